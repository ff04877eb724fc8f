"""Dify exports. They often hold keys, so only titles, types, descriptions and branch labels are taken."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Flow, Link, Role, Step, UniqueIds
from skillgraph.wording import one_line, shorten

MODES = {"advanced-chat": "chatflow", "workflow": "workflow", "rag_pipeline": "knowledge pipeline"}
CONTAINERS = ("iteration", "loop")
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("start", "datasource", "iteration-start", "loop-start"), "start"),
    **dict.fromkeys(("end", "loop-end", "knowledge-index"), "end"),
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

_MOST_TESTS = 6
_LONGEST_PART = 80

IN_TEXT = re.compile(r"\{\{#([\w-]{1,50})\.([A-Za-z_]\w{0,99}(?:\.\w{1,99}){0,9})#\}\}", re.ASCII)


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
        self.mode = export["app"]["mode"].label if "app" in export else "rag_pipeline"
        self.nodes: dict[str, Node] = {}
        titles = {node["id"].text: node["data"]["title"].label for node in self.graph["nodes"]}
        ids, notes = UniqueIds(), set()
        for number, source in enumerate(self.graph["nodes"], 1):
            if source["type"].raw == "custom-note":
                notes.add(source["id"].text)
            elif source.is_object:
                step = _step(source, ids.claim(source["id"].text or f"#{number}"))
                self.nodes[step.id] = Node(step, source, _exits(source["data"], titles))
        self.edges = [
            edge
            for edge in self.graph["edges"]
            if edge.is_object and notes.isdisjoint((edge["source"].text, edge["target"].text))
        ]
        self._nest()
        self._end_at_last_answers()

    def flow(self) -> Flow:
        """Its steps and links, with no findings yet."""
        app = self.export.first("app", "rag_pipeline")
        steps = tuple(node.step for node in self.nodes.values())
        return Flow(
            name=app["name"].label or PurePosixPath(self.export.path).stem,
            format="dify",
            path=self.export.path,
            description=app["description"].label or None,
            entry=tuple(step.id for step in steps if step.role == "start" and not step.is_inner_start),
            steps=steps,
            links=tuple(
                self._link(edge) for edge in self._in_order_of_exits() if edge["target"].text in self.nodes
            ),
            variant=f"Dify {MODES[self.mode]}" if self.mode in MODES else None,
            hides_values=any(
                hides_values(case)
                for node in self.nodes.values()
                for case in _cases(node.source["data"]).values()
            ),
            broken_links=tuple(
                self._link(edge)
                for edge in self.edges
                if edge["source"].text in self.nodes
                and edge["target"].label
                and edge["target"].text not in self.nodes
            ),
        )

    def _in_order_of_exits(self) -> Iterator[Value]:
        """Each node's edges, IF before ELSE. The file has them as they were drawn."""
        leaving = defaultdict(list)
        for edge in self.edges:
            leaving[edge["source"].text].append(edge)
        for step_id, edges in leaving.items():
            if node := self.nodes.get(step_id):
                rank = {handle: index for index, handle in enumerate(node.exits)}
                yield from sorted(edges, key=lambda edge: rank.get(handle_of(edge), len(rank)))

    def _end_at_last_answers(self) -> None:
        """A chatflow has no end nodes: it stops at an answer that nothing follows."""
        continued = {edge["source"].text for edge in self.edges}
        for step_id, node in self.nodes.items():
            if node.step.type == "answer" and step_id not in continued and node.step.parent is None:
                self._change(step_id, role="end")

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

    def _change(self, step_id: str, **fields: Any) -> None:
        node = self.nodes[step_id]
        self.nodes[step_id] = node._replace(step=replace(node.step, **fields))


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


def _cases(data: Value) -> dict[str, Value]:
    """An if-else's cases by handle. Old exports have the one case's conditions on the node itself."""
    if data["type"].raw != "if-else":
        return {}
    return {_handle(case.first("case_id", "id")): case for case in data["cases"]} or {"true": data}


def _exits(data: Value, titles: Mapping[str, str]) -> dict[str, str | None]:
    exits: dict[str, str | None]
    if cases := _cases(data):
        exits = dict(zip(cases, case_labels([*cases.values()], titles), strict=True))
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


def case_labels(cases: Sequence[Value], titles: Mapping[str, str]) -> list[str]:
    """A label for each case, such as `IF topic is …`, and no two alike. `titles` are the nodes', by id."""
    names = _variable_names(cases, titles)
    labels = [
        f"{'ELIF' if index else 'IF'} {_tests(case, names)}".strip() for index, case in enumerate(cases)
    ]
    if len(set(labels)) < len(labels):
        labels = [f"{label} (case {number})" for number, label in enumerate(labels, 1)]
    return labels


def hides_values(case: Value) -> bool:
    """Whether a case's label leaves a value out."""
    compared = map(_compared, case["conditions"])
    return not case.include_values and any(each and not _variable_in(each) for each in compared)


def _tests(case: Value, names: Mapping[tuple[str, ...], str]) -> str:
    tests = []
    for condition in case["conditions"]:
        value = _compared(condition)
        shown = (_variable_in(value) or (_spelt(value) if value.include_values else "…")) if value else ""
        words = (names[_selector(condition)], condition["comparison_operator"].label, shown)
        tests.append(" ".join(shorten(word, _LONGEST_PART) for word in words if word))
    tests = list(dict.fromkeys(filter(None, tests)))
    if len(tests) > _MOST_TESTS:
        tests[_MOST_TESTS - 1 :] = [f"{len(tests) - _MOST_TESTS + 1:,} more"]
    return _joint(case).join(tests)


def _joint(case: Value) -> str:
    return " or " if case["logical_operator"].raw == "or" else " and "


def _compared(condition: Value) -> Value:
    """Dify keeps the last value of a test that has been changed to one that needs none."""
    if condition["comparison_operator"].label.endswith(("empty", "null", "exists")):
        return Value(None)
    return condition.first("sub_variable_condition", "value")


def _variable_in(value: Value) -> str | None:
    """The name of the variable that stands in place of a value, which is no secret."""
    match = IN_TEXT.fullmatch(value.text.strip())
    return match and match[2]


def _spelt(value: Value) -> str:
    if value.is_object:  # Tests of a file's own fields.
        tests = (
            f"{each['key'].label} {each['comparison_operator'].label} {_spelt(each['value'])}".strip()
            for each in value["conditions"]
        )
        return f"({_joint(value).join(tests)})"
    return ", ".join(f'"{each.label}"' for each in (value if value.is_list else [value]) if each)


def _selector(condition: Value) -> tuple[str, ...]:
    return tuple(part.label for part in condition["variable_selector"])


def _variable_names(cases: Sequence[Value], titles: Mapping[str, str]) -> dict[tuple[str, ...], str]:
    """A variable's own name, with its node's if two that are tested have the same."""
    namesakes = defaultdict(set)
    for selector in (_selector(condition) for case in cases for condition in case["conditions"]):
        namesakes["".join(selector[-1:])].add(selector)
    return {
        selector: ".".join([titles.get(selector[0]) or selector[0], *selector[1:]])
        if name and len(selectors) > 1
        else name
        for name, selectors in namesakes.items()
        for selector in selectors
    }
