"""The home page."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from skillgraph.model.part import PART_TYPES, Part
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job
from skillgraph.site.map.scripts import Maps
from skillgraph.site.pages.kits import categories, kit_card, map_of, offer, part_card, set_apart
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import Planner
from skillgraph.site.pages.reports import health
from skillgraph.site.pages.runs import runs_table
from skillgraph.site.pages.way_in import guides, kit_links, kits_picture, way_in

_KITS, _PARTS_OF_A_TYPE, _FLOWS, _RUNS = 12, 6, 8, 5
_FEW_KITS = 3


def jobs(planner: Planner, maps: Maps) -> Iterator[Job]:
    content, only_kit = planner.content, planner.content.only_kit
    everything = (*content.skills, *content.commands, *content.agents)
    members = grouped((each for each in everything if each.role == "shipped"), lambda each: each.type)
    offered = {kit.id for kit in content.offered_kits}
    menus = planner.member_menus(only_kit.id) if only_kit else planner.kit_menus.around()
    page = Page(at.HOME, "home", content.title, content.description, menus=menus)
    page, findings = planner.with_readme(page, content.readmes.get(None))
    # A part's own procedure is on its page.
    flows = [flow for flow in content.flows if not flow.traits.is_inferred]
    # With no map, the cards are all that the page has to show.
    most = _PARTS_OF_A_TYPE * (1 if content.whole.edges else 3)
    yield planner.job(
        page,
        **(_of_one_kit(planner) if only_kit else _of_many_kits(planner)),
        **map_of(maps, None, at.HOME),
        guides=guides(planner),
        repository=content.repository and content.repository.files_url and content.repository.url,
        members=[
            (noun, len(parts), [part_card(planner, each) for each in _main_ones(planner, parts, most)])
            for noun, parts in members.items()
            if only_kit
        ],
        apart=set_apart(planner, [each for each in everything if only_kit or each.kit_id not in offered]),
        flows=[planner.flow_row(flow) for flow in flows[:_FLOWS]],
        flow_count=len(content.flows),
        runs=runs_table(planner, content.runs[:_RUNS], at.HOME),
        health=health(content),
        findings=findings,
    )


def _main_ones(planner: Planner, parts: list[Part], most: int) -> list[Part]:
    """The most connected of those that the main line does not show already."""
    content, line = planner.content, {*planner.content.main_lines[None]}

    def links(part: Part) -> int:
        return len(content.relations_from[part.id]) + len(content.relations_to[part.id])

    return sorted(parts, key=lambda part: (part.id in line, -links(part)))[:most]


def _of_one_kit(planner: Planner) -> dict[str, Any]:
    [kit] = planner.content.offered_kits
    return offer(planner, kit) | {"way_in": way_in(planner, None), "kit_count": 0, "kits_svg": None}


def _of_many_kits(planner: Planner) -> dict[str, Any]:
    content, links = planner.content, kit_links(planner.content)
    numbers = Counter(part.type for part in content.whole.nodes if part.role == "shipped")
    largest = sorted(content.offered_kits, key=lambda kit: -len(content.parts_in[kit.id]))[:_KITS]
    calls = grouped(sorted(links), lambda ends: ends[0])
    # Among many plugins, any one line is an example, unless the config starts there.
    has_a_way = content.catalog.config.workflow.start or len(content.offered_kits) <= _FEW_KITS
    return {
        "kit": None,
        "ways": planner.install.for_marketplaces(),
        "way_in": way_in(planner, None) if has_a_way else None,
        **(kits_picture(planner, links) or {"kits_svg": None}),
        "figures": [(PART_TYPES[each].noun, numbers[each]) for each in at.PAGED_TYPES if numbers[each]],
        "kits": [
            kit_card(planner, kit) | {"calls": [other for _, other in calls[kit.id]]}
            for kit in content.offered_kits
            if kit in largest
        ],
        "kit_count": len(content.offered_kits) + len(content.remote_entries),
        "automatic_kits": [
            planner.kit_links[it.id] for it in content.offered_kits if content.automatic_in[it.id]
        ],
        "categories": categories(planner),
    }
