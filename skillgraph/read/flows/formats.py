"""The table of formats: for each kind that `recognise` gives, the function that reads and checks it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from skillgraph import limits
from skillgraph.model.flow import Flow, Reference
from skillgraph.model.rules import flows as rules
from skillgraph.read.flows import pipeline
from skillgraph.read.flows.chatflow import Chatflow, task_name
from skillgraph.read.flows.chatflow_checks import check_chatflow
from skillgraph.read.flows.dify import Dify
from skillgraph.read.flows.dify_checks import check_dify
from skillgraph.read.flows.faults import Faults, over_limit, with_findings
from skillgraph.read.flows.multi_agent import MultiAgent
from skillgraph.read.flows.multi_agent_checks import check_multi_agent
from skillgraph.read.flows.pipeline_checks import check_pipeline, check_template
from skillgraph.read.flows.recognise import agent_graph_of, chat_graph_of, unwrapped
from skillgraph.read.flows.source import Source
from skillgraph.read.flows.value import Value


def flows_in(source: Source) -> list[Flow]:
    """The flows of a file whose kind is in `READERS`. Only a list of exports holds more than one.

    Raises UnreadableError past a limit.
    """
    findings = source.findings
    if source.kind in ("pipeline", "template"):
        error = rules.PIPELINE_ENCODING
        findings = [replace(each, code=error.code, severity=error.severity) for each in findings]
    flows = READERS[source.kind or ""](source.value)
    return [with_findings(replace(flow, part=part), findings) for part, flow in enumerate(flows, 1)]


def flow_of_fragments(name: str, path: str, integration: Source | None, fragments: Sequence[Source]) -> Flow:
    """The one flow that several files make."""
    main = integration.value if integration else Value(None)
    flow = _chatflow(Chatflow(main, [each.value for each in fragments]), name, path)
    return with_findings(
        flow, (finding for each in (integration, *fragments) if each for finding in each.findings)
    )


def _pipeline(file: Value) -> Iterator[Flow]:
    faults, nodes = Faults(), pipeline.read_nodes(file)
    flow = pipeline.assemble(file, nodes)
    check_pipeline(file, nodes, flow, faults)
    yield faults.attach(flow)


def _template(file: Value) -> Iterator[Flow]:
    faults = Faults()
    check_template(file, faults)
    skills = [each["skill_id"] for each in file["dependencies"]]
    requires = tuple(Reference("skill", skill.label, line=skill.line) for skill in skills if skill.label)
    for flow in _pipeline(file["pipeline"]):
        description = flow.description or file["description"].label or None
        yield faults.attach(replace(flow, description=description, requires=requires))


def _chatflow(chat: Chatflow, name: str, path: str, flows_in_file: int = 1) -> Flow:
    faults, flow = Faults(flows_in_file), chat.flow(name, path)
    check_chatflow(chat, flow, faults)
    return faults.attach(flow)


def _chatflow_source(file: Value) -> Iterator[Flow]:
    yield _chatflow(Chatflow(file), task_name(file.path), file.path)


def _chatflow_compiled(file: Value) -> Iterator[Flow]:
    graph = file["graph"] if file["graph"].is_object else file
    yield _chatflow(Chatflow(graph, compiled=True), task_name(file.path), file.path)


def _exports(file: Value) -> Iterator[Flow]:
    """A list of agents can hold both types."""
    exports = [
        each for each in unwrapped(file) if (chat_graph_of(each), agent_graph_of(each)) != (None, None)
    ]
    if len(exports) > limits.FLOWS_IN_FILE:
        raise over_limit(file.path, f"is one of over {limits.FLOWS_IN_FILE:,} in its file")
    for export in exports:
        name = export["name"].label or PurePosixPath(file.path).stem
        if (graph := chat_graph_of(export)) is not None:
            yield _chatflow(Chatflow(graph, compiled=True), name, file.path, len(exports))
        elif (graph := agent_graph_of(export)) is not None:
            faults, agents = Faults(len(exports)), MultiAgent(graph)
            flow = agents.flow(name)
            check_multi_agent(agents, flow, faults)
            yield faults.attach(flow)


def _dify(file: Value) -> Iterator[Flow]:
    faults, export = Faults(), Dify(file)
    flow = export.flow()
    check_dify(export, flow, faults)
    yield faults.attach(flow)


READERS: dict[str, Callable[[Value], Iterator[Flow]]] = {
    "pipeline": _pipeline,
    "template": _template,
    "chatflow_source": _chatflow_source,
    # With no integration file beside it, a fragment is a source that lacks its entry.
    "chatflow_fragment": _chatflow_source,
    "chatflow_compiled": _chatflow_compiled,
    "chatflow_export": _exports,
    "multi_agent": _exports,
    "dify": _dify,
}
