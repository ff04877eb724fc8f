"""Dify exports. They often hold keys, so only titles, types, descriptions and branch labels are taken."""

from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from skillgraph.model.flow import Flow, Link, Role, Step
from skillgraph.read.flows.value import UniqueIds, Value
from skillgraph.wording import one_line, shorten

CONTAINERS = ("iteration", "loop")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("start", "datasource", "iteration-start", "loop-start"), "start"),
    **dict.fromkeys(("end", "loop-end"), "end"),
    **dict.fromkeys(("if-else", "question-classifier"), "decision"),
    **dict.fromkeys(("llm", "agent", "parameter-extractor"), "model"),
    **dict.fromkeys(("code", "template-transform"), "code"),
    **dict.fromkeys(("tool", "http-request", "knowledge-retrieval", "document-extractor"), "tool"),
    **dict.fromkeys(CONTAINERS, "subflow"),
    "human-input": "human",
}
_PLAIN_HANDLES = ("source", "success-branch")
_FAIL_HANDLE = "fail-branch"
_DEEPEST = 10
_LONGEST_TEST = 60


class Node(NamedTuple):
    """A step, where it was read from, and the label of each handle that it can be left by."""

    step: Step
    source: Value
    exits: dict[str, str | None]


class Dify:
    """The nodes and edges of one export, without its notes."""

    def __init__(self, export: Value) -> None:
        self.export = export
        self.graph = export["workflow"]["graph"]
        self.nodes: dict[str, Node] = {}
        ids, notes = UniqueIds(), set()
        for number, source in enumerate(self.graph["nodes"], 1):
            if source["type"].raw == "custom-note":
                notes.add(source["id"].text)
            elif source.is_object:
                step = _step(source, ids.claim(source["id"].text or f"#{number}"))
                self.nodes[step.id] = Node(step, source, _exits(source["data"]))
        self.edges = [
            edge
            for edge in self.graph["edges"]
            if edge.is_object and notes.isdisjoint((edge["source"].text, edge["target"].text))
        ]
        self._nest()

    def flow(self) -> Flow:
        """Its steps and links, with no findings yet."""
        app, steps = self.export["app"], tuple(node.step for node in self.nodes.values())
        return Flow(
            name=app["name"].label or PurePosixPath(self.export.path).stem,
            format="dify",
            path=self.export.path,
            description=app["description"].label or None,
            entry=tuple(step.id for step in steps if step.role == "start" and not step.is_inner_start),
            steps=steps,
            links=tuple(
                self._link(edge)
                for edge in self.edges
                if edge["source"].text in self.nodes and edge["target"].text in self.nodes
            ),
        )

    def _link(self, edge: Value) -> Link:
        handle = handle_of(edge)
        unknown = (
            None if handle in _PLAIN_HANDLES else "on error" if handle == _FAIL_HANDLE else one_line(handle)
        )
        label = self.nodes[edge["source"].text].exits.get(handle, unknown)
        return Link(
            source=edge["source"].text,
            target=edge["target"].text,
            kind="error" if handle == _FAIL_HANDLE else "branch" if label else "next",
            label=label,
        )

    def _nest(self) -> None:
        """Give each node its container, and each container its first node."""
        children = defaultdict(list)
        for step_id, node in self.nodes.items():
            if self._is_soundly_nested(node):
                children[node.source["parentId"].text].append(step_id)
        targets = {edge["target"].text for edge in self.edges}
        for parent, inside in children.items():
            for child in inside:
                self._change(child, parent=parent)
            first = self.nodes[parent].source["data"]["start_node_id"].text
            if first not in inside:
                first = min(
                    inside, key=lambda each: (not self.nodes[each].step.is_inner_start, each in targets)
                )
            self._change(parent, first_child=first)

    def _is_soundly_nested(self, node: Node) -> bool:
        """Whether its parents are containers, and end at the top."""
        for depth in range(_DEEPEST + 1):
            if not node.source["parentId"]:
                return depth > 0
            parent = self.nodes.get(node.source["parentId"].text)
            if parent is None or parent.step.type not in CONTAINERS:
                return depth > 0
            node = parent
        return False

    def _change(self, step_id: str, *, parent: str | None = None, first_child: str | None = None) -> None:
        node = self.nodes[step_id]
        step = replace(
            node.step, parent=parent or node.step.parent, first_child=first_child or node.step.first_child
        )
        self.nodes[step_id] = node._replace(step=step)


def handle_of(edge: Value) -> str:
    """The handle by which an edge leaves."""
    return _handle(edge["sourceHandle"]) or "source"


def _handle(written: Value) -> str:
    return written.text.lower() if written.text.lower() in ("true", "false") else written.text


def _step(node: Value, step_id: str) -> Step:
    data = node["data"]
    type_name = data["type"].label or "unknown"
    notes = []
    if type_name == "iteration" and data["is_parallel"].is_true:
        notes.append("in parallel")
    if type_name == "loop" and data["loop_count"].text.isdecimal():
        times = shorten(data["loop_count"].text, 9)
        notes.append("at most once" if times == "1" else f"at most {times} times")
    if data["error_strategy"].raw == "default-value":
        notes.append("default value on error")
    return Step(
        id=step_id,
        label=data["title"].label or type_name.replace("-", " ").capitalize(),
        type=type_name,
        role="start" if type_name.startswith(("trigger-", "datasource")) else _ROLES.get(type_name, "step"),
        notes=tuple(notes),
        is_inner_start=type_name in ("iteration-start", "loop-start"),
        description=data["desc"].label or None,
        line=node["id"].line,
        digest=node.digest(),
    )


def _exits(data: Value) -> dict[str, str | None]:
    exits: dict[str, str | None]
    if data["type"].raw == "if-else":
        # Old exports have the one case's conditions on the node itself.
        cases = [(_handle(case.first("case_id", "id")), case) for case in data["cases"]] or [("true", data)]
        exits = {
            handle: f"{'ELIF' if index else 'IF'} {_test(case)}".strip()
            for index, (handle, case) in enumerate(cases)
        }
        if len(set(exits.values())) < len(exits):  # They differ only in values, which are hidden.
            exits = {handle: f"{label} (case {n})" for n, (handle, label) in enumerate(exits.items(), 1)}
        exits["false"] = "ELSE"
    elif data["type"].raw == "question-classifier":
        exits = {_handle(each["id"]): each.first("label", "name", "id").label for each in data["classes"]}
    elif data["type"].raw == "human-input":
        exits = {_handle(each["id"]): each.first("title", "id").label for each in data["user_actions"]}
        exits["__timeout"] = "timeout"
    else:
        exits = dict.fromkeys(_PLAIN_HANDLES)
    if data["error_strategy"].raw == _FAIL_HANDLE:
        exits[_FAIL_HANDLE] = "on error"
    return exits


def _test(case: Value) -> str:
    """Variables and operators only: the value that is compared could be a password."""
    tests = []
    for condition in case["conditions"]:
        variable = [part.label for part in condition["variable_selector"]][-1:]
        hidden = ["…"] if condition.first("value", "sub_variable_condition") else []
        tests.append(" ".join([*variable, condition["comparison_operator"].label, *hidden]).strip())
    joint = " or " if case["logical_operator"].raw == "or" else " and "
    return shorten(joint.join(dict.fromkeys(filter(None, tests))), _LONGEST_TEST)
