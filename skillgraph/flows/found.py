"""Finding the flows and the runs under a root."""

from dataclasses import replace
from functools import partial

from skillgraph.flows.discovery import discover
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import in_order
from skillgraph.model.flow import FoundFlows
from skillgraph.resolve.index import Index
from skillgraph.runs.comparison import FoundRuns
from skillgraph.workspace import index_of

_WRITTEN_IN_PHASES = ("skill", "command")


def find_flows(catalog: Catalog, *, phases: bool = True, include_values: bool = False) -> FoundFlows:
    """Every flow under a root, by path. Without `phases`, skills and commands are not searched for theirs.

    `include_values` shows the values that conditions compare with, which could be secrets.
    """
    parts = [part for part in catalog.parts if part.type in _WRITTEN_IN_PHASES] if phases else []
    return flows_in(index_of(catalog, ("delegations", "phases"), parts=parts), include_values=include_values)


def flows_in(index: Index, *, include_values: bool = False) -> FoundFlows:
    """The flow files under an index's root, and the procedures that it holds."""
    found = discover(index.catalog, include_values=include_values)
    # An internal kit's file counts in the first kit that inherits it.
    written = [
        file
        for file in index.files.values()
        if file.facts.procedures and file.owner.type in _WRITTEN_IN_PHASES
    ]
    if not found.flows and not written:
        return found
    from skillgraph.flows.collect import FlowResolver
    from skillgraph.flows.procedures import procedure_flows

    resolver = FlowResolver(index.catalog)
    flows, listed = resolver.resolve_all(found), {part.id for part in index.catalog.parts}
    for file in (file for file in written if file.owner.id in listed):
        part, resolve = file.owner, partial(index.resolver.resolve, owner=file.owner)
        for flow in procedure_flows(file.facts.procedures, part.name, part.description, resolve):
            if part.type == "command":
                flows.append(
                    replace(flow, kit_id=part.kit_id, command_id=part.id, variant="Command in phases")
                )
            else:
                flows.append(replace(flow, kit_id=part.kit_id, skill_id=part.id))
    return replace(found, flows=tuple(sorted(flows, key=lambda flow: (flow.path, flow.part))))


def find_runs(catalog: Catalog, *, flows: FoundFlows | None = None) -> FoundRuns:
    """All runs under a root, each tied to the nearest pipeline of its name. A bad file gives a finding.

    Pass the result of `find_flows` as `flows` to save finding them again.
    """
    from skillgraph.runs.compare import build_series, record_of, sort_time
    from skillgraph.runs.pipeline_finder import PipelineFinder
    from skillgraph.runs.state_files.run_files import RunFiles, named_like_runs

    flows = flows or find_flows(catalog, phases=False)
    files = RunFiles(within={*catalog.files, *flows.states})
    known = (*flows.states, *flows.histories)
    for path in known:
        files.add_file(catalog.root / path, path)
    for path in named_like_runs(catalog.files, beside=known):
        files.add_file(catalog.root / path, path, expected=False)
    files.add_snapshots(catalog.root)
    pipelines = PipelineFinder(flows.flows)
    runs = [replace(run, pipeline_path=pipelines.path_for(run.name, run.path)) for run in files.runs]
    series = build_series(
        [*map(record_of, runs), *files.records],
        pipeline_of=lambda record: pipelines.path_for(record.name, record.path),
    )
    runs.sort(key=lambda run: (sort_time(run.created), sort_time(run.updated)), reverse=True)
    return FoundRuns(
        runs=tuple(runs),
        pipelines=series,
        findings=in_order(files.findings),
        unreadable=in_order(files.unreadable),
    )
