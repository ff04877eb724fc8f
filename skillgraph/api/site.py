"""Building the site."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from skillgraph.analysis.edges import graph_of
from skillgraph.analysis.relations import whole_graph
from skillgraph.analysis.select import require_kit, select_graph
from skillgraph.api.check import inspect
from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import is_markdown, upwards
from skillgraph.model.site import BuiltSite
from skillgraph.read.gate import is_hidden
from skillgraph.read.globs import glob_matcher
from skillgraph.render.json.graph import graph_json
from skillgraph.site.build import write_site
from skillgraph.site.content import Content
from skillgraph.site.repository import repository_of
from skillgraph.wording import count

DEFAULT_OUTPUT = "build/site"
_MOST_QUOTED = 20


def build_site(
    catalog: Catalog,
    output: str | os.PathLike[str] = DEFAULT_OUTPUT,
    *,
    kit: str | None = None,
    heuristic: bool = False,
    strict: bool = False,
    progress: Callable[[int], None] | None = None,
) -> BuiltSite:
    """Build the site into a folder that is new, empty or an earlier site.

    `heuristic` opens the map with prose on, `strict` refuses to build while there is an error or a warning,
    and `progress` is told the number of pages so far. On SkillgraphError the folder is as it was.
    """
    content = _gather(catalog, kit, heuristic)
    faults = [finding for finding in content.findings if finding.severity != "info"]
    quoted = "".join(f"\n  {finding}" for finding in faults[:_MOST_QUOTED])
    if not (content.offered_kits or content.remote_entries or content.flows or content.runs):
        message = f"Nothing to publish under {catalog.root}: it holds no skill, agent, command, flow or run."
        raise SkillgraphError(f"{message} Choose another folder with --root.{quoted}", "empty_root")
    if strict and faults:
        raise SkillgraphError(
            f"Not built: --strict, and {count(len(faults), 'finding')} to mend.{quoted}", "strict"
        )
    folder = Path(os.path.realpath(output))
    pages, rebuilt, notes = write_site(content, folder, progress)
    return BuiltSite(
        output=folder,
        pages=pages,
        rebuilt=rebuilt,
        skills=len(content.skills),
        findings=content.findings,
        notes=(*notes, *_unmatched_pages(content)),
    )


def _gather(catalog: Catalog, kit: str | None, heuristic: bool) -> Content:
    if kit is not None:
        require_kit(catalog.kits, kit)
    settings, matches = catalog.config.site, glob_matcher(catalog.config.site.pages)
    markdown = filter(is_markdown, catalog.files if settings.pages else ())
    chosen = tuple(path for path in markdown if matches(path) and not is_hidden(path))
    inspection = inspect(catalog, prose=True, include_values=settings.include_values, documents=chosen)
    index = inspection.index
    # `check` does not read these, and the site reports only what it does.
    unchecked = {*index.documents} - {*catalog.readmes}
    whole = select_graph(whole_graph(index, heuristic=True), kit=kit)
    content = Content(
        catalog=catalog,
        index=index,
        graph=select_graph(graph_of(index, heuristic=True, agents=True), kit=kit),
        graph_json=graph_json(select_graph(graph_of(index, heuristic=heuristic, agents=False), kit=kit)),
        whole=whole,
        whole_json=graph_json(
            whole if heuristic else select_graph(whole_graph(index, heuristic=False), kit=kit)
        ),
        heuristic=heuristic,
        repository=repository_of(catalog),
        chosen_pages=chosen,
        is_narrowed=kit is not None,
        flows=inspection.flows,
        runs=inspection.runs.runs,
        series=inspection.runs.pipelines,
        unreadable_runs=inspection.runs.unreadable,
        findings=tuple(each for each in inspection.findings() if each.path not in unchecked),
    )
    return content if kit is None else _within_kit(content, kit)


def _unmatched_pages(content: Content) -> Iterator[str]:
    for pattern in content.catalog.config.site.pages:
        if not any(map(glob_matcher([pattern]), content.chosen_pages)):
            yield f"warning: site.pages: '{pattern}' matches no Markdown file under {content.catalog.root}."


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
