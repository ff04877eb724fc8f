"""Gathering all that a site shows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from skillgraph.catalog.load import left_out_notes, publishable
from skillgraph.checks.api import inspect
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import is_hidden
from skillgraph.files.globs import glob_matcher
from skillgraph.graph.relations import whole_graph
from skillgraph.graph.select import require_kit, select_graph
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.paths import is_markdown, last_part, upwards
from skillgraph.scan.facts_cache import FactsCache
from skillgraph.site.content import Content
from skillgraph.site.repository import repository_of
from skillgraph.site.run_errors import without_error_text

_MOST_QUOTED = 20


def site_content(catalog: Catalog, kit: str | None, heuristic: bool, cache: FactsCache) -> Content:
    """Raises SkillgraphError if there is nothing to publish."""
    catalog = publishable(catalog)
    if kit is not None:
        require_kit(catalog.kits, kit)
    settings, matches = catalog.config.site, glob_matcher(catalog.config.site.pages)
    markdown = filter(is_markdown, catalog.files if settings.pages else ())
    chosen = tuple(path for path in markdown if matches(path) and not is_hidden(path))
    inspection = inspect(
        catalog, prose=True, include_values=settings.include_values, documents=chosen, cache=cache
    )
    cache.forget_the_rest()
    index = inspection.index
    # `check` does not read these, and the site reports only what it does.
    unchecked = {*index.documents} - {*catalog.readmes}
    whole = select_graph(whole_graph(index, heuristic=True), kit=kit)
    content = Content(
        catalog=catalog,
        index=index,
        whole=whole,
        heuristic=heuristic,
        repository=repository_of(catalog),
        chosen_pages=chosen,
        kit=kit,
        flows=inspection.flows,
        runs=inspection.runs.runs,
        series=inspection.runs.pipelines,
        unreadable_runs=inspection.runs.unreadable,
        findings=tuple(each for each in inspection.findings() if each.path not in unchecked),
    )
    content = content if settings.include_errors else without_error_text(content)
    content = _without_internal(content if kit is None else _within_kit(content, kit))
    if not (content.offered_kits or content.remote_entries or content.flows or content.runs):
        message = f"Nothing to publish under {catalog.root}: it holds no skill, agent, command, flow or run."
        advice = " ".join([*left_out_notes(catalog), "Choose another folder with --root."])
        raise SkillgraphError(f"{message} {advice}{quoted(content.faults)}", "empty_root")
    return content


def quoted(findings: Sequence[Finding]) -> str:
    """The first findings, to end a message with."""
    return "".join(f"\n  {finding}" for finding in findings[:_MOST_QUOTED])


def _within_kit(content: Content, kit_id: str) -> Content:
    """Only the flows, runs and findings in the folders of one kit and of the kits that it extends."""
    kits = content.catalog.kits
    [chosen] = (kit for kit in kits if kit.id == kit_id)
    folders = {kit.path: False for kit in kits} | {
        k.path: True for k in kits if k.id in (kit_id, *chosen.ancestors)
    }
    # Kits can share a folder, so a skill's own folder decides first.
    folders |= {skill.folder: False for skill in content.catalog.skills}
    folders |= {skill.folder: True for skill in content.skills}
    return _only(content, lambda path: _nearest(path, folders, False))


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
    content = _only(content, lambda path: _nearest(path, shared, True))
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

    def shows_warning(warning: str) -> bool:
        place, _, words = warning.partition(": ")
        return _nearest(re.sub(r":\d+$", "", place), places, True) and not tells(words)

    return replace(content, findings=tuple(findings), shows_warning=shows_warning)


def _nearest(path: str, places: Mapping[str, bool], otherwise: bool) -> bool:
    return next((places[each] for each in upwards(path) if each in places), otherwise)


def _only(content: Content, holds: Callable[[str], bool]) -> Content:
    return replace(
        content,
        flows=tuple(flow for flow in content.flows if holds(flow.path)),
        runs=tuple(run for run in content.runs if holds(run.path)),
        series=tuple(series for series in content.series if all(holds(run.path) for run in series.runs)),
        unreadable_runs=tuple(finding for finding in content.unreadable_runs if holds(finding.path)),
        findings=tuple(finding for finding in content.findings if holds(finding.path)),
    )
