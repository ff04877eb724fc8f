"""The pages that show a Markdown file: a skill, command or agent, a bundled file, or a doc."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from skillgraph.model import paths
from skillgraph.model.document import as_list, as_text, field_at
from skillgraph.model.flow import Flow, Step
from skillgraph.model.part import Part
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job
from skillgraph.site.pages.connections import connections_of
from skillgraph.site.pages.page import Page, lead
from skillgraph.site.pages.planner import Menus, Planner
from skillgraph.site.pages.usage import part_usage

_MOST_FILES, _MOST_PHASES, _MOST_NAMESAKES = 300, 12, 12


def jobs(planner: Planner, near: str | None = None) -> Iterator[Job]:
    """The pages of every part, or with `near` of the one in whose folder that address is."""
    content = planner.content
    for kit in content.kits:
        for part in content.members_in[kit.id]:
            if near is None or near.startswith(planner.addresses.nodes[part.id].removesuffix("index.html")):
                yield _part(planner, part)
                yield from _bundled(planner, part) if part.owns_folder else ()


def _part(planner: Planner, part: Part) -> Job:
    content, address = planner.content, planner.addresses.nodes[part.id]
    page = Page(
        address,
        part.type,
        part.name,
        part.description,
        (planner.kit_links[part.kit_id],),
        planner.member_menus(part.kit_id, part),
        part.tags if part.type == "skill" else (),
        planner.targets.page_text(part.source_path, address, part),
        planner.targets.source_url(part.source_path),
        tuple(sorted({load.name for load in part.loads} - {part.name})),
    )
    own_flows = (
        content.flows_in_folder[part.folder] if part.owns_folder else content.flows_of_command[part.id]
    )
    inferred = (each for each in own_flows if each.traits.is_inferred and each.path == part.source_path)
    procedure = next(inferred, None)
    namesakes = content.named[part.name.casefold()]
    return planner.job(
        page,
        part=_facts(planner, part),
        **connections_of(planner, part, at.href("", address)),
        namesakes=[planner.card(each) for each in namesakes[: _MOST_NAMESAKES + 1] if each is not part],
        ways=planner.install.for_part(part),
        procedure=procedure and _procedure(planner, part, procedure),
        flows=[
            planner.flow_row(it) for it in (*own_flows, *content.flows_naming[part.id]) if it is not procedure
        ],
        usage=part_usage(planner, part),
        automatic_count=len(content.automatic_in[part.kit_id]) if part.plugin else 0,
        **_files(planner, part),
        findings=planner.file_findings(part.source_path),
    )


def _procedure(planner: Planner, part: Part, flow: Flow) -> dict[str, Any]:
    """Its main steps, each with the parts that it calls."""
    nodes, calls = planner.content.nodes, grouped(flow.links, lambda link: (link.source, link.kind))

    def called(step: Step) -> list[dict[str, Any]]:
        references = (flow.steps_by_id[link.target].reference for link in calls[step.id, "delegates"])
        targets = dict.fromkeys(each.target for each in references if each)
        return [planner.card(nodes[each], part.kit_id) for each in targets if each in nodes]

    steps = [step for step in flow.own_steps if step.parent is None]
    rows = [(step.label, at.step_anchor(step.id), called(step)) for step in steps[:_MOST_PHASES]]
    return planner.flow_row(flow) | {"rows": rows, "more": len(steps) - len(rows)}


def _facts(planner: Planner, part: Part) -> dict[str, Any]:
    fields = {} if part.role == "installed" else part.document.fields

    def stated(key: str) -> str | None:
        values = (fields.get(key), field_at(fields, "metadata", key))
        return next(filter(None, (as_text(each) or ", ".join(as_list(each)) for each in values)), None)

    # A skill wins over a command that would be typed in the same way.
    is_hidden = part.type == "command" and part.user_invocable and not part.invocation
    skills = (each for each in planner.content.named[part.name.casefold()] if is_hidden)
    winner = next((each for each in skills if (each.type, each.kit_id) == ("skill", part.kit_id)), None)
    runtime, typed = planner.install.how_to_start(part) if part.type == "agent" else (None, part.invocation)
    return {
        "role": part.role,
        "copies": [(path, planner.targets.source_url(path)) for path in part.copies],
        "invocation": typed,
        "started_in": runtime,
        "arguments": as_text(fields.get("argument-hint")),
        "by_user": part.user_invocable,
        "by_model": part.model_invocable,
        "hidden_by": winner and planner.card(winner, part.kit_id),
        "when_to_use": lead(as_text(fields.get("when_to_use"))),
        "category": part.category if part.type == "skill" else None,
        "inherited_from": part.inherited_from,
        "tools": part.tools if part.type == "agent" else as_list(fields.get("allowed-tools")),
        "model": part.model,
        "place": planner.content.places.get(part.id),
        **{key: stated(key) for key in ("version", "compatibility", "license", "author")},
    }


def _files(planner: Planner, part: Part) -> dict[str, Any]:
    pages, files = planner.targets.bundled_pages(part), planner.targets.visible_files(part)
    rows = [
        {
            "path": paths.relative_to(path, part.folder),
            "url": quote(pages[path]) if path in pages else None,
            "source_url": planner.targets.source_url(path),
        }
        for number, path in enumerate(files)
        if number < _MOST_FILES or path in pages
    ]
    return {"files": rows, "file_count": len(files)}


def _bundled(planner: Planner, skill: Part) -> Iterator[Job]:
    pages = planner.targets.bundled_pages(skill)
    links = [(paths.relative_to(path, skill.folder), quote(address)) for path, address in pages.items()]
    menus = Menus(planner.link(skill), links, "page")
    for (path, address), (title, url) in zip(pages.items(), links, strict=True):
        file = planner.content.index.files[path]
        document, faults = file.document, file.faults
        is_readable = bool(document.utf8) or not faults
        source = planner.targets.page_text(path, address, skill) if is_readable else None
        trail = (planner.kit_links[skill.kit_id], planner.link(skill))
        source_url = planner.targets.source_url(path)
        yield planner.job(
            Page(address, "file", title, None, trail, menus.around(url), (), source, source_url),
            path=title,
            problem=None if source else faults[0].message,
            frontmatter=document.text[: document.body_start].strip(),
            findings=planner.file_findings(path),
        )


def doc_jobs(planner: Planner) -> Iterator[Job]:
    """The pages of `site.pages`: Markdown that belongs to no part."""
    content, section = planner.content, ("Docs", at.DOCS)
    pages = planner.addresses.docs
    links = {path: planner.doc_link(path) for path in pages}
    menus = Menus(section, [*links.values()], "page")
    for path, (title, url) in links.items():
        file = content.file_at(path)
        yield planner.job(
            Page(
                pages[path],
                "doc",
                title,
                as_text(file.document.fields.get("description")),
                (section,),
                menus.around(url),
                source=planner.targets.page_text(path, pages[path], file.owner),
                source_url=planner.targets.source_url(path),
            ),
            path=path,
            findings=planner.file_findings(path),
        )
    if links:
        folders = {
            folder: [links[each] for each in held] for folder, held in grouped(links, paths.parent).items()
        }
        yield planner.job(Page(at.DOCS, "docs", "Docs", menus=menus.around()), folders=folders)
