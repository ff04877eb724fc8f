"""The home page."""

from collections import Counter
from collections.abc import Iterator

from skillgraph.site import addresses as at
from skillgraph.site.jobs import Job
from skillgraph.site.map.files import Maps
from skillgraph.site.pages import kits
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import Planner
from skillgraph.site.pages.reports import health
from skillgraph.site.pages.runs import runs_table

_KITS, _PARTS_OF_A_TYPE, _FLOWS, _RUNS = 12, 18, 8, 5


def jobs(planner: Planner, maps: Maps) -> Iterator[Job]:
    content, only_kit = planner.content, planner.content.only_kit
    numbers = Counter(part.type for part in content.whole.nodes)
    kit_count = len(content.offered_kits) + len(content.remote_entries)
    figures = {
        planner.kits_section[0]: 0 if only_kit else kit_count,
        "Skills": numbers["skill"],
        "Commands": numbers["command"],
        "Agents": numbers["agent"],
        "Hooks": numbers["hook"],
        "MCP servers": numbers["mcp"],
        "Flows": len(content.flows),
        "Runs": len(content.runs),
    }
    largest = sorted(content.offered_kits, key=lambda kit: -len(content.parts_in[kit.id]))[:_KITS]
    # A flow that someone wrote says more than one inferred from a skill's headings.
    flows = sorted(content.flows, key=lambda flow: flow.traits.is_inferred)[:_FLOWS]
    menus = planner.member_menus(only_kit.id) if only_kit else planner.kit_menus.around()
    members = {"skill": content.skills, "command": content.commands, "agent": content.agents}
    page = Page(at.HOME, "home", content.title, content.description, menus=menus)
    page, findings = planner.with_readme(page, content.readmes.get(None))
    yield planner.job(
        page,
        figures={name: number for name, number in figures.items() if number},
        **kits.offer(planner, only_kit)
        if only_kit
        else {"kit": None, "ways": planner.install.for_marketplaces()},
        **kits.map_of(maps, None, at.HOME),
        kits=[kits.kit_card(planner, kit) for kit in content.offered_kits if kit in largest],
        kit_count=kit_count,
        categories=kits.categories(planner),
        members=[
            (noun, len(parts), [kits.part_card(planner, part) for part in parts[:_PARTS_OF_A_TYPE]])
            for noun, parts in members.items()
            if parts and only_kit
        ],
        flows=[planner.flow_row(flow) for flow in flows],
        runs=runs_table(planner, content.runs[:_RUNS], at.HOME),
        health=health(content),
        findings=findings,
    )
