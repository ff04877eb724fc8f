"""Gathering all that a site shows, and leaving out what must not be published."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from skillgraph.catalog.load import left_out_notes, load_catalog, publishable
from skillgraph.checks.api import inspect
from skillgraph.checks.table import CHECK_QUESTIONS
from skillgraph.errors import SkillgraphError
from skillgraph.graph.edges import edges_question
from skillgraph.graph.kept import kept_graph
from skillgraph.graph.relations import whole_graph_questions
from skillgraph.graph.select import require_kit, select_graph
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.paths import last_part, upwards
from skillgraph.resolve.index import Index
from skillgraph.runs.comparison import FoundRuns, RunSeries
from skillgraph.runs.run import Run
from skillgraph.site.content import Content
from skillgraph.site.origin import repository_of
from skillgraph.site.page_facts import PAGE_FACTS
from skillgraph.site.usage import site_usage
from skillgraph.workspace import Workspace

_MOST_QUOTED = 20

_HIDDEN_ERROR = "The error's text is not published (site.include_errors)."


def site_workspace(
    catalog: Catalog, reload: Callable[[], Catalog] = load_catalog, *, heuristic: bool = False
) -> Workspace:
    """What may be published of a catalog, and of each later one that `reload` gives."""
    ahead = (
        *CHECK_QUESTIONS,
        *whole_graph_questions(heuristic=True),
        *whole_graph_questions(heuristic=heuristic),
        edges_question(heuristic=heuristic, agents=False),
        PAGE_FACTS,
    )
    return Workspace(
        publishable(catalog),
        prose=True,
        pages=True,
        ahead=ahead,
        cached=True,
        reload=lambda: publishable(reload()),
    )


def site_content(workspace: Workspace, kit: str | None, heuristic: bool) -> Content:
    """What the site of a `site_workspace` shows. Raises SkillgraphError if there is nothing to publish."""
    catalog, settings = workspace.catalog, workspace.catalog.config.site
    if kit is not None:
        require_kit(catalog.kits, kit)
    inspection = inspect(workspace, include_values=settings.include_values)
    index = _without_installed_text(inspection.index)
    # `check` does not read these, and the site reports only what it does.
    unchecked, findings = {*index.documents} - {*catalog.readmes}, inspection.findings()
    runs = inspection.runs or FoundRuns()
    graph, shape = kept_graph(index)
    whole = select_graph(graph, kit=kit)
    content = Content(
        catalog=catalog,
        index=index,
        whole=whole,
        shape=shape,
        heuristic=heuristic,
        repository=repository_of(catalog),
        # One kit's site does not show the README that links to the guides.
        chosen_pages=() if kit and settings.publishes_guides else workspace.pages,
        kit=kit,
        flows=inspection.flows,
        runs=runs.runs,
        series=runs.pipelines,
        unreadable_runs=runs.unreadable,
        findings=tuple(each for each in findings if each.path not in unchecked) if unchecked else findings,
        wanted=inspection.findings,
        usage=site_usage(catalog, whole),
    )
    if catalog.copies or catalog.samples or index is not inspection.index:
        # A fault of a copy is the author's to mend, so it stays in the reports.
        own = _only_paths(content, lambda path: catalog.role_at(path) in (None, "shipped", "project"))
        faults = (each for each in content.findings if catalog.role_at(each.path) != "installed")
        content = replace(own, findings=tuple(faults), shows_warning=content.shows_warning)
    content = content if settings.include_errors else _without_error_text(content)
    content = _without_internal(content if kit is None else _within_kit(content, kit))
    if not (content.offered_kits or content.remote_entries or content.flows or content.runs):
        message = f"Nothing to publish under {catalog.root}: it holds no skill, agent, command, flow or run."
        advice = " ".join([*left_out_notes(catalog), "Choose another folder with --root."])
        raise SkillgraphError(f"{message} {advice}{quoted(content.faults)}", "empty_root")
    return content


def quoted(findings: Sequence[Finding]) -> str:
    """The first findings, to end a message with."""
    return "".join(f"\n  {finding}" for finding in findings[:_MOST_QUOTED])


def _without_installed_text(index: Index) -> Index:
    """Other people's parts are published by their name and description alone."""
    if index.catalog.has_only_its_own:
        return index
    theirs = {path: file for path, file in index.files.items() if file.owner.role == "installed"}
    readmes = [path for path in index.documents if index.catalog.role_at(path) == "installed"]
    if not theirs:
        return index
    files = {path: file for path, file in index.files.items() if path not in theirs}
    for path, file in theirs.items():
        if not file.is_bundled:
            files[path] = file.afresh(Document(path, b""))
    documents = {path: file for path, file in index.documents.items() if path not in readmes}
    imported = {path: file for path, file in index.imported.items() if file.owner.role != "installed"}
    return replace(index, files=files, documents=documents, imported=imported)


def _within_kit(content: Content, kit_id: str) -> Content:
    """Only the flows, runs, findings and warnings in the folders of one kit and of those it extends."""
    kits = content.catalog.kits
    [chosen] = (kit for kit in kits if kit.id == kit_id)
    folders = {kit.path: False for kit in kits} | {
        k.path: True for k in kits if k.id in (kit_id, *chosen.ancestors)
    }
    # Kits can share a folder, so a skill's own folder decides first.
    folders |= {skill.folder: False for skill in content.catalog.skills}
    folders |= {skill.folder: True for skill in content.skills}
    return _only_paths(content, lambda path: _nearest(path, folders, False))


def _without_internal(content: Content) -> Content:
    """Of an internal kit, only what a published kit inherits."""
    catalog = content.catalog
    internal = [kit for kit in catalog.kits if kit.internal]
    if not internal:
        return content
    places = {kit.path: False for kit in internal} | {k.path: True for k in catalog.kits if not k.internal}
    hidden = [part for part in catalog.unlisted if catalog.kits_by_id[part.kit_id].internal]
    for parts, is_shown in ((hidden, False), (catalog.parts, True)):
        places |= {part.folder if part.owns_folder else part.source_path: is_shown for part in parts}
    # A flow that lies in no skill serves every heir of its kit.
    inherited = {each for kit in catalog.kits if not kit.internal for each in kit.ancestors}
    shared = places | {kit.path: True for kit in internal if kit.id in inherited}
    content = _only_paths(content, lambda path: _nearest(path, shared, True))
    places |= {each.path: True for each in content.flows} | {each.path: True for each in content.runs}
    # Advice is drawn from all that was read.
    names = {part.name for part in hidden} - {part.name for part in catalog.parts}
    words = [*(rf"{re.escape(name)}(?![\w-])" for name in names)]
    words += [re.escape(f"{last_part(kit.path)}/") for kit in internal if kit.path]
    tells = re.compile(rf"(?<![\w-])(?:{'|'.join(words) or '(?!)'})").search
    findings = (
        replace(each, suggestion=None, replacement=None) if tells(each.suggestion or "") else each
        for each in content.findings
        if _nearest(each.path, places, True)
    )
    content = _only_warnings(content, lambda path, words: _nearest(path, places, True) and not tells(words))
    return replace(content, findings=tuple(findings))


def _only_warnings(content: Content, holds: Callable[[str, str], bool]) -> Content:
    """Also hide each warning of a graph whose path and words `holds` refuses."""

    def shows_warning(warning: str) -> bool:
        place, _, words = warning.partition(": ")
        return content.shows_warning(warning) and holds(re.sub(r":\d+$", "", place), words)

    return replace(content, shows_warning=shows_warning)


def _nearest(path: str, places: Mapping[str, bool], otherwise: bool) -> bool:
    return next((places[each] for each in upwards(path) if each in places), otherwise)


def _only_paths(content: Content, holds: Callable[[str], bool]) -> Content:
    return replace(
        _only_warnings(content, lambda path, _: holds(path)),
        flows=tuple(flow for flow in content.flows if holds(flow.path)),
        runs=tuple(run for run in content.runs if holds(run.path)),
        series=tuple(series for series in content.series if all(holds(run.path) for run in series.runs)),
        unreadable_runs=tuple(finding for finding in content.unreadable_runs if holds(finding.path)),
        findings=tuple(finding for finding in content.findings if holds(finding.path)),
    )


def _without_error_text(content: Content) -> Content:
    """Hide the text of runs' errors, which can hold keys. A page still knows which steps had one."""
    return replace(
        content,
        runs=tuple(map(_run_without_errors, content.runs)),
        series=tuple(map(_series_without_errors, content.series)),
    )


def _series_without_errors(series: RunSeries) -> RunSeries:
    return replace(
        series,
        runs=tuple(replace(each, run=each.run and _run_without_errors(each.run)) for each in series.runs),
    )


def _run_without_errors(run: Run) -> Run:
    steps = (
        replace(
            step,
            error=step.error and _HIDDEN_ERROR,
            sub_run=step.sub_run and _run_without_errors(step.sub_run),
        )
        for step in run.steps
    )
    return replace(run, steps=tuple(steps))
