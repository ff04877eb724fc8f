"""Gathering all that a site shows."""

from collections.abc import Sequence
from dataclasses import replace

from skillgraph.analysis.relations import whole_graph
from skillgraph.analysis.select import require_kit, select_graph
from skillgraph.api.check import inspect
from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.paths import is_markdown, upwards
from skillgraph.read.facts_cache import FactsCache
from skillgraph.read.gate import is_hidden
from skillgraph.read.globs import glob_matcher
from skillgraph.site.content import Content
from skillgraph.site.repository import repository_of
from skillgraph.site.run_errors import without_error_text

_MOST_QUOTED = 20


def site_content(catalog: Catalog, kit: str | None, heuristic: bool, cache: FactsCache) -> Content:
    """Raises SkillgraphError if there is nothing to publish."""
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
    content = content if kit is None else _within_kit(content, kit)
    if not (content.offered_kits or content.remote_entries or content.flows or content.runs):
        message = f"Nothing to publish under {catalog.root}: it holds no skill, agent, command, flow or run."
        raise SkillgraphError(
            f"{message} Choose another folder with --root.{quoted(content.faults)}", "empty_root"
        )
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

    def holds(path: str) -> bool:
        return next((folders[folder] for folder in upwards(path) if folder in folders), False)

    return replace(
        content,
        flows=tuple(flow for flow in content.flows if holds(flow.path)),
        runs=tuple(run for run in content.runs if holds(run.path)),
        series=tuple(series for series in content.series if all(holds(run.path) for run in series.runs)),
        unreadable_runs=tuple(finding for finding in content.unreadable_runs if holds(finding.path)),
        findings=tuple(finding for finding in content.findings if holds(finding.path)),
    )
