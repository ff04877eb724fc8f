"""The pages of skills, of the Markdown files bundled with them, and of agents."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from skillgraph.model import paths
from skillgraph.model.catalog import Kit
from skillgraph.model.document import as_flag, as_list, as_text
from skillgraph.model.graph import WORKFLOW_KINDS, Edge
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job
from skillgraph.site.pages.lead import lead
from skillgraph.site.pages.neighbourhood import Neighbour, neighbourhood_svg
from skillgraph.site.pages.page import Later, Page
from skillgraph.site.pages.planner import Menus, Planner

_MOST_QUOTES = 2
_MOST_FILES = 300


def jobs(planner: Planner) -> Iterator[Job]:
    for kit in planner.content.kits:
        for skill in planner.content.skills_in[kit.id]:
            yield _skill(planner, kit, skill)
            yield from _bundled(planner, skill)
        for agent in planner.content.agents_in[kit.id]:
            yield _agent(planner, agent)
        for command in planner.content.commands_in[kit.id]:
            yield planner.job(
                _member_page(planner, command, "command"),
                invocation=command.invocation,
                flows=[planner.flow_row(flow) for flow in planner.content.flows_of_command[command.id]],
                findings=planner.file_findings(command.source_path),
            )


def _member_page(planner: Planner, node: Part, kind: str) -> Page:
    address = planner.addresses.nodes[node.id]
    return Page(
        address,
        kind,
        node.name,
        node.description,
        (planner.kit_links[node.kit_id],),
        planner.member_menus(node.kit_id, node),
        node.tags if node.type == "skill" else (),
        planner.targets.page_text(node.source_path, address, node),
        planner.targets.source_url(node.source_path),
    )


def _skill(planner: Planner, kit: Kit, skill: Part) -> Job:
    content, fields = planner.content, skill.document.fields
    page = _member_page(planner, skill, "skill")
    outgoing, incoming = content.edges_from[skill.id], content.edges_to[skill.id]
    workflow = [edge for edge in (*outgoing, *incoming) if edge.kind in WORKFLOW_KINDS]
    before = _relations(planner, skill, (edge for edge in workflow if edge.order[1] == skill.id))
    after = _relations(planner, skill, (edge for edge in workflow if edge.order[0] == skill.id))
    # A statement of order is a mention too, and need not be listed twice.
    stated = {location for edge in workflow for location in edge.locations}
    mentioned_by = _relations(
        planner, skill, (e for e in incoming if e.kind == "related" and {*e.locations} - stated)
    )
    mentions = _relations(
        planner, skill, (e for e in outgoing if e.kind == "related" and {*e.locations} - stated)
    )

    drawn = [(before, mentioned_by), (after, mentions)]
    sides = [
        _neighbours(declared + (loose if content.heuristic else []), before + after)
        for declared, loose in drawn
    ]
    pages = planner.targets.bundled_pages(skill)
    files = planner.targets.visible_files(skill)
    flows = [*content.flows_in_folder[skill.folder], *content.flows_naming[skill.id]]
    return planner.job(
        page,
        skill={
            "command": _command(kit, skill),
            "arguments": as_text(fields.get("argument-hint")),
            "by_user": as_flag(fields.get("user-invocable")) is not False,
            "by_model": not as_flag(fields.get("disable-model-invocation")),
            "when_to_use": lead(as_text(fields.get("when_to_use"))),
            "category": skill.category,
            "inherited_from": skill.inherited_from,
            "tokens": content.tokens[skill.id],
            "tools": as_list(fields.get("allowed-tools")),
            "license": as_text(fields.get("license")),
        },
        diagram=Later(neighbourhood_svg, (skill.name, *sides, "../" * page.address.count("/")))
        if any(sides)
        else None,
        before=before,
        after=after,
        mentioned_by=mentioned_by,
        mentions=mentions,
        agents=_relations(planner, skill, (edge for edge in outgoing if edge.kind == "delegates_to")),
        used_by=_relations(planner, skill, (edge for edge in incoming if edge.kind == "uses")),
        phases=[
            planner.flow_row(flow)
            | {"labels": [step.label for step in flow.steps if not step.reference][:30]}
            for flow in flows
            if flow.traits.is_inferred
        ],
        flows=[planner.flow_row(flow) for flow in flows if not flow.traits.is_inferred],
        files=[
            {
                "path": paths.relative_to(path, skill.folder),
                "url": quote(pages[path]) if path in pages else None,
                "source_url": planner.targets.source_url(path),
            }
            for number, path in enumerate(files)
            if number < _MOST_FILES or path in pages
        ],
        file_count=len(files),
        findings=planner.file_findings(skill.source_path),
    )


def _bundled(planner: Planner, skill: Part) -> Iterator[Job]:
    pages = planner.targets.bundled_pages(skill)
    links = [(paths.relative_to(path, skill.folder), quote(address)) for path, address in pages.items()]
    menus = Menus(planner.link(skill), links, "page")
    for (path, address), (title, url) in zip(pages.items(), links, strict=True):
        file = planner.content.index.files[path]
        document, faults = file.document, file.facts.findings
        is_readable = bool(document.utf8) or not faults
        source = planner.targets.page_text(path, address, skill) if is_readable else None
        trail = (planner.kit_links[skill.kit_id], planner.link(skill))
        yield planner.job(
            Page(
                address,
                "file",
                title,
                None,
                trail,
                menus.around(url),
                (),
                source,
                planner.targets.source_url(path),
            ),
            path=title,
            problem=None if source else faults[0].message,
            frontmatter=document.text[: document.body_start].strip(),
            findings=planner.file_findings(path),
        )


def _agent(planner: Planner, agent: Part) -> Job:
    content = planner.content
    return planner.job(
        _member_page(planner, agent, "agent"),
        agent={"tools": agent.tools, "model": agent.model, "inherited_from": agent.inherited_from},
        skills=_relations(planner, agent, content.edges_from[agent.id]),
        delegators=_relations(planner, agent, content.edges_to[agent.id]),
        flows=[planner.flow_row(flow) for flow in content.flows_naming[agent.id]],
        findings=planner.file_findings(agent.source_path),
    )


def _relations(planner: Planner, node: Part, edges: Iterable[Edge]) -> list[dict[str, Any]]:
    """The other ends of some edges, each once, with its evidence."""
    rows = []
    for other, shared in grouped(
        edges, lambda edge: edge.target if edge.source == node.id else edge.source
    ).items():
        shared.sort(key=lambda edge: CONFIDENCES.index(edge.confidence))
        places = list(dict.fromkeys(location for edge in shared for location in edge.locations))
        quotes = [
            {"text": words, "path": path, "line": line, "url": planner.targets.source_url(path, line)}
            for path, line, words in places[:_MOST_QUOTES]
        ]
        card = planner.card(planner.content.nodes[other or ""], node.kit_id)
        rows.append(card | {"confidence": shared[0].confidence, "quotes": quotes})
    return sorted(rows, key=lambda row: (row["name"].casefold(), row["url"]))


def _neighbours(rows: list[dict[str, Any]], declared: list[dict[str, Any]]) -> list[Neighbour]:
    ordered = {row["url"] for row in declared}
    return [
        Neighbour(row["name"], row["url"], row["kit"], row["confidence"])
        for row in rows
        if row["confidence"] != "heuristic" or row["url"] not in ordered
    ]


def _command(kit: Kit, skill: Part) -> str:
    name = (skill.folder_name if " " in skill.name else skill.name).lstrip("/")
    return f"/{kit.id}:{name}" if kit.is_plugin and ":" not in name else f"/{name}"
