"""A pipeline's steps and links."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from skillgraph import limits
from skillgraph.flows.formats.faults import Node, over_limit
from skillgraph.flows.formats.pipeline.expression import inspect, summary
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Dependency, Flow, Link, Role, Step, UniqueIds
from skillgraph.wording import count, one_line

DEFAULT_TIMEOUT = 60
_DEFAULT_ATTEMPTS = 3
_HIGHEST_CAP = 1000


class NodeType(NamedTuple):
    """A type's role, the field that holds its expression, and its other fields."""

    role: Role
    expression: str | None = None
    fields: tuple[str, ...] = ()


class Loop(NamedTuple):
    """The fields that hold what a loop repeats and its cap, and the label of its link."""

    body: str
    cap: str
    default_cap: int
    when: str


TYPES = {
    "task": NodeType("model"),
    "approval": NodeType("human", None, ("timeout_seconds", "timeout_action")),
    "condition": NodeType("decision", "condition", ("on_true", "on_false")),
    "switch": NodeType("decision", "switch", ("cases", "default")),
    "for-each": NodeType("step", "items", ("template", "join")),
    "while-loop": NodeType("decision", "condition", ("loop_body", "max_iterations")),
    "evaluate": NodeType("decision", "quality_expr", ("retry_targets", "max_eval_rounds")),
    "pipeline": NodeType("subflow", None, ("pipeline_ref", "params", "outputs")),
}
LOOPS = {
    "while-loop": Loop("loop_body", "max_iterations", 10, "repeat while true"),
    "evaluate": Loop("retry_targets", "max_eval_rounds", 3, "redo while false"),
}
_FALLBACKS = {"skip": "skip", "default": "use default", "abort": "abort"}


def read_nodes(pipeline: Value, *, as_run: bool = False) -> list[Node]:
    """A step for each object in `agents`, whatever is wrong with it. Raises UnreadableError past a limit.

    With `as_run` the nodes come from a run state, where the children of a for-each are among them.
    """
    _check_expression_size(pipeline)
    ids = UniqueIds()
    return [
        Node(_step(node, ids.claim(node["id"].text if node["id"].label else f"#{number}"), as_run), node)
        for number, node in enumerate(pipeline["agents"], 1)
        if node.is_object
    ]


def _check_expression_size(pipeline: Value) -> None:
    """Parsing an expression costs far more than reading any other text."""
    lengths = []
    for node in pipeline["agents"]:
        if key := TYPES.get(node["type"].label, TYPES["task"]).expression:
            lengths.append(len(node[key].text))
        elif node["type"].label == "pipeline":
            lengths += (len(each.text) for key in ("params", "outputs") for _, each in node[key].entries())
    if len(lengths) > limits.EXPRESSIONS:
        raise over_limit(pipeline.path, f"has over {limits.EXPRESSIONS:,} expressions")
    if sum(lengths) > limits.EXPRESSION_CHARACTERS:
        raise over_limit(
            pipeline.path, f"has over {limits.EXPRESSION_CHARACTERS:,} characters of expressions"
        )


def assemble(pipeline: Value, nodes: list[Node]) -> Flow:
    """The flow that these nodes make."""
    needs = {step.id: dict.fromkeys(each.text for each in listed(node["depends_on"])) for step, node in nodes}
    special = [link for node in nodes for link in _control_links(node, needs)]
    replaced = {(link.source, link.target) for link in special if link.waits}
    plain = [
        Link(source=source, target=target)
        for target, sources in needs.items()
        for source in sources
        if source in needs and (source, target) not in replaced
    ]
    position = {step_id: index for index, step_id in enumerate(needs)}
    return Flow(
        name=pipeline["pipeline_name"].label or PurePosixPath(pipeline.path).stem,
        format="pipeline",
        path=pipeline.path,
        description=pipeline["description"].label or None,
        entry=tuple(step_id for step_id, sources in needs.items() if not sources),
        steps=tuple(node.step for node in nodes),
        links=tuple(sorted(dict.fromkeys(plain + special), key=lambda link: position[link.source])),
    )


def listed(ids: Value) -> list[Value]:
    """The items of a list of ids. A lone id is a fault, but its meaning is plain enough to draw."""
    return [ids] if isinstance(ids.raw, str) and ids else list(ids)


def branches(node: Node) -> list[tuple[str, Value]]:
    """The label and the list of targets of each branch."""
    source = node.source
    if node.step.type == "condition":
        return [("true", source["on_true"]), ("false", source["on_false"])]
    if node.step.type == "switch":
        cases = [(one_line(case) or "(empty)", targets) for case, targets in source["cases"].entries()]
        return [*cases, ("default", source["default"])]
    return []


def _control_links(node: Node, needs: dict[str, dict[str, None]]) -> Iterator[Link]:
    step, source = node

    def known(ids: Value) -> list[str]:
        return [each.text for each in listed(ids) if each.text in needs]

    for label, targets in branches(node):
        for target in known(targets):
            yield Link(
                source=step.id, target=target, kind="branch", label=label, waits=step.id in needs[target]
            )
    if step.type == "for-each":
        for target in known(source["join"]):
            # In a run the join waits for the children, if there were any, in place of their parent.
            is_run = step.per_item is None
            if not (is_run and f"{step.id}__0" in needs[target]):
                yield Link(
                    source=step.id, target=target, label="join", waits=is_run or step.id in needs[target]
                )
    if (loop := LOOPS.get(step.type)) and (body := dict.fromkeys(known(source[loop.body]))):
        first = next(
            (each for each in body if not any(need in body for need in needs[each])), next(iter(body))
        )
        cap = source[loop.cap].whole_number
        cap = min(cap, _HIGHEST_CAP) if cap and cap > 0 else loop.default_cap
        label = f"{loop.when}, at most {count(cap, 'time')}"
        yield Link(source=step.id, target=first, kind="loop", label=label, waits=False)


def _step(node: Value, step_id: str, as_run: bool) -> Step:
    type_name = node["type"].label or "task"
    node_type = TYPES.get(type_name, TYPES["task"])
    notes = [
        summary(node[node_type.expression].text, node.include_values) if node_type.expression else None,
        _on_failure(node),
    ]
    timeout = node["timeout"].number
    per_item = reference = None
    if type_name == "approval" and (wait := node["timeout_seconds"].number) and wait > 0:
        timeout = wait
        action = "approves" if node["timeout_action"].raw == "approve" else "rejects"
        notes.insert(0, f"{action} itself after {wait:,g} s")
    elif type_name == "for-each" and not as_run:
        # The node itself is instant; its children take the time, side by side.
        timeout = node["template"]["timeout"].number  # Its children do not inherit its own.
        per_item = tuple(filter(None, [_on_failure(node["template"])]))
    elif type_name == "pipeline" and node["pipeline_ref"].label:
        reads = dict.fromkeys(
            read for _, each in node["outputs"].entries() for read in inspect(each.text).reads
        )
        ref = node["pipeline_ref"]
        reference = Dependency("pipeline", ref.label, line=ref.line, reads=tuple(reads))
    return Step(
        id=step_id,
        label=node["name"].label or one_line(step_id),
        type=type_name,
        role=node_type.role,
        notes=tuple(filter(None, notes)),
        description=node["role"].label or None,
        timeout=DEFAULT_TIMEOUT if timeout is None or timeout < 0 else timeout,
        per_item=per_item,
        reference=reference,
        line=node["id"].line,
        digest="" if as_run else node.digest(),
    )


def _on_failure(node: Value) -> str | None:
    """Such as `2 attempts, then skip`; None where both are the default."""
    retry = node["retry"]
    given = (retry["count"] if retry.is_object else retry).whole_number
    attempts = _DEFAULT_ATTEMPTS if given is None else max(given, 1)
    chain = [each.text for each in retry["fallback_chain"] if each.text in ("reparam", "skip", "abort")]
    then = ", ".join(dict.fromkeys(chain)) or _FALLBACKS.get(node["fallback"].text, "abort")
    if (attempts, then) == (_DEFAULT_ATTEMPTS, "abort"):
        return None
    return f"{count(attempts, 'attempt')}, then {then}"
