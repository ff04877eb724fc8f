"""The home page, the list of kits and each kit's page."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from skillgraph.model.catalog import Kit
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job
from skillgraph.site.map.files import Maps, sheet_svg
from skillgraph.site.pages.page import Later, Page
from skillgraph.site.pages.planner import Planner
from skillgraph.site.pages.reports import health
from skillgraph.site.pages.runs import runs_table

_KITS_AT_HOME, _SKILLS_AT_HOME, _FLOWS_AT_HOME, _RUNS_AT_HOME = 12, 18, 8, 5


def jobs(planner: Planner, maps: Maps) -> Iterator[Job]:
    content = planner.content
    yield _home(planner, maps)
    if content.kits:
        page = Page(at.KITS, "kits", "Kits", menus=planner.kit_menus.around())
        yield planner.job(page, kits=[_kit_card(planner, kit) for kit in content.offered_kits])
    flows_in = grouped(content.flows, lambda flow: flow.kit_id)
    for kit in content.kits:
        skills, agents = content.skills_in[kit.id], content.agents_in[kit.id]
        address = planner.addresses.kits[kit.id]
        trail = (("Kits", at.KITS),) if len(content.kits) > 1 else ()
        inherited = grouped(
            (each for each in (*skills, *agents) if each.inherited_from), lambda each: each.inherited_from
        )
        yield planner.job(
            Page(address, "kit", kit.id, kit.description, trail, planner.member_menus(kit.id)),
            kit=_kit_card(planner, kit),
            **_map(maps, kit.id, address),
            skills=[_skill_row(planner, skill) for skill in skills],
            categories=sorted({skill.category for skill in skills if skill.category}, key=str.casefold),
            tags=sorted(
                {tag for skill in skills for tag in skill.tags}, key=lambda tag: (tag.casefold(), tag)
            ),
            agents=[planner.card(agent, kit.id) | {"description": agent.description} for agent in agents],
            commands=[
                planner.card(each, kit.id) | {"description": each.description}
                for each in content.commands_in[kit.id]
            ],
            others=[
                (PART_TYPES[part.type].noun, part.name, unquote(planner.link(part)[1].partition("#")[2]))
                for part in content.parts_in[kit.id]
                if part.type not in at.PAGED_TYPES
            ],
            inherited=[
                (
                    parent,
                    planner.kit_links.get(parent),
                    [planner.card(each, kit.id) for each in inherited[parent]],
                )
                for parent in kit.ancestors
            ],
            flows=[planner.flow_row(flow) for flow in flows_in[kit.id]],
        )


def _home(planner: Planner, maps: Maps) -> Job:
    content = planner.content
    kinds = Counter(edge.kind for edge in content.graph.edges)
    figures = {
        "Skills": len(content.skills),
        "Kits": 0 if content.only_kit else len(content.offered_kits),
        "Agents": len(content.agents),
        "Workflow links": len({edge.order for edge in content.graph.edges if edge.kind in WORKFLOW_KINDS}),
        "Mentions": kinds["related"],
        "Flows": len(content.flows),
        "Runs": len(content.runs),
    }
    only_kit = content.only_kit.id if content.only_kit else None
    largest = sorted(content.offered_kits, key=lambda kit: -len(content.skills_in[kit.id]))[:_KITS_AT_HOME]
    # A flow that someone wrote says more than one inferred from a skill's headings.
    flows = sorted(content.flows, key=lambda flow: flow.traits.is_inferred)[:_FLOWS_AT_HOME]
    menus = planner.member_menus(only_kit) if only_kit else planner.kit_menus.around()
    return planner.job(
        Page(at.HOME, "home", content.title, content.description, menus=menus),
        figures={name: number for name, number in figures.items() if number},
        **_map(maps, None, at.HOME),
        kits=[_kit_card(planner, kit) for kit in largest],
        skills=[_skill_row(planner, skill) for skill in content.skills[:_SKILLS_AT_HOME]] if only_kit else [],
        flows=[planner.flow_row(flow) for flow in flows],
        runs=runs_table(planner, content.runs[:_RUNS_AT_HOME], at.HOME),
        health=health(content),
    )


def _map(maps: Maps, kit_id: str | None, page: str) -> dict[str, Any]:
    opening = maps.opening(kit_id)
    if opening is None:
        return {"map": None}
    sheet = opening.pop("sheet")
    shown = {name: sheet.facts[name] for name in ("id", "unconnected", "unconnectedCount")}
    return {"map": opening | shown, "map_svg": Later(sheet_svg, (sheet, at.href("", page)))}


def _kit_card(planner: Planner, kit: Kit) -> dict[str, Any]:
    return {
        "name": kit.id,
        "url": planner.kit_links[kit.id][1],
        "description": kit.description,
        "version": kit.version,
        "runtimes": kit.runtime_support,
        "skills": len(planner.content.skills_in[kit.id]),
        "agents": len(planner.content.agents_in[kit.id]),
    }


def _skill_row(planner: Planner, skill: Part) -> dict[str, Any]:
    content = planner.content
    edges = (*content.edges_from[skill.id], *content.edges_to[skill.id])
    return planner.card(skill, skill.kit_id) | {
        "description": skill.description,
        "category": skill.category,
        "tags": skill.tags,
        "inherited_from": skill.inherited_from,
        "links": len({end for edge in edges for end in edge.order} - {skill.id}),
        "tokens": content.tokens[skill.id],
    }
