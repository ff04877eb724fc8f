"""A CHAT_FLOW's steps and links, read alike from its source and its compiled form."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from skillgraph.flows.formats.chatflow.syntax import SOURCE, TYPES, NodeType, category_of
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import FINISH, START, TRANSFER, Flow, Fragment, Link, Step, UniqueIds
from skillgraph.wording import count, one_line

TERMINALS = {
    START: Step(id=START, label="Start", type="START", role="start"),
    FINISH: Step(id=FINISH, label="Finish", type="FINISH", role="end"),
    TRANSFER: Step(id=TRANSFER, label="Transfer to a human", type="TRANSFER_TO_HUMAN", role="end"),
}
UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)

_BRANCH_LISTS = {
    "QUESTION": ("replies",),
    "INTENT": ("intents",),
    "IF_ELSE": ("cases",),
    "AGENT": ("next_steps", "next_step"),
    "KNOWLEDGE_REPLY": ("next_step",),
}
_UNKNOWN = NodeType("step", ())


class Branch(NamedTuple):
    """A way out that a node declares. `name` is empty where the compiler dropped it."""

    handle: str
    name: str
    label: str
    source: Value


class Node:
    """A step, and where it was read from."""

    def __init__(self, source: Value, step_id: str, *, compiled: bool, parent: str | None = None) -> None:
        self.source = source
        self.compiled = compiled
        self.category = TERMINALS[step_id].type if source.raw is None else category_of(source)
        self.type = TYPES.get(self.category, _UNKNOWN)
        # A source node's overrides are merged into the compiled node, so a field may be in any of these.
        overrides = [source["node"]["data"], source["data"], source["extra"], source["extra"]["data"], source]
        configs = [each["config"] for each in overrides if each["config"].is_object]
        names = (self.type.section, "humanInLoop")
        self.sections = [config[name] for config in configs for name in names if config[name]]
        self._holders = [*self.sections, *configs, *([] if compiled else [source])]
        titles = [*(each["title"] for each in overrides), source["name"]]
        self.title = next((title.label for title in titles if title.label), "")
        self.step = TERMINALS[step_id] if source.raw is None else self._step(step_id, parent)

    def field(self, *keys: str) -> Value:
        """The first of these fields that holds anything, wherever the node keeps it."""
        found = (holder.first(*keys) for holder in self._holders)
        return next((value for value in found if value), self.source[keys[0]])

    @cached_property
    def branch_list(self) -> Value:
        """Its replies, intents, cases or next steps."""
        is_open_question = self.category == "QUESTION" and self._question_mode() == "VARIABLE"
        keys = None if is_open_question else _BRANCH_LISTS.get(self.category)
        return self.field(*keys) if keys else Value(None)

    @cached_property
    def branches(self) -> list[Branch]:
        """The ways out that it declares."""
        branches = []
        for number, item in enumerate(self.branch_list, 1):
            name = item.text or item.first("name", "title").text
            handle = item["id"].text or cleaned(name)
            is_readable = handle and not UUID.fullmatch(handle)
            label = one_line(name) or (one_line(handle) if is_readable else f"case {number}")
            branches.append(Branch(handle or label, name, label, item))
        return branches

    @cached_property
    def required_exits(self) -> dict[str, str]:
        """The label of each handle that needs an edge."""
        fixed = self.type.exits
        if self.category == "QUESTION":
            fixed = ("OTHER",) if self.branches else (SOURCE,)
        elif self.category == "HUMAN_REVIEW":
            fixed = (SOURCE,) if self.field("method").text.lower() == "fill" else ("AGREE", "REJECT")
        return {name: name for name in fixed} | {branch.handle: branch.label for branch in self.branches}

    def handle_for(self, on: str) -> str:
        """The handle that an edge's `on` means."""
        return self._handles.get(on) or self._handles.get(cleaned(on)) or on

    def allows(self, handle: str) -> bool:
        """Whether it can be left by this handle."""
        if self.category not in TYPES or (self.category == "TOOL" and self.has_statuses):
            return True  # Neither an unknown type's exits nor a tool's statuses are in the file.
        return handle in self.required_exits if self.required_exits else handle == SOURCE

    @property
    def has_statuses(self) -> bool:
        """Whether a tool is left by its statuses."""
        return self.field("enable_action_status").is_true

    @property
    def hides_values(self) -> bool:
        """Whether it compares with values that are not shown."""
        conditions = (each for branch in self.branches for each in branch.source["conditions"])
        return not self.source.include_values and any(each["value"] for each in conditions)

    @cached_property
    def _handles(self) -> dict[str, str]:
        handles = {name: name for name in self.required_exits}
        for branch in self.branches:
            handles.setdefault(branch.name, branch.handle)
        for branch in self.branches:
            handles.setdefault(cleaned(branch.name), branch.handle)
        handles.pop("", None)
        return handles

    def _question_mode(self) -> str:
        written = self.source["mode"] or next((each["type"] for each in self.sections), None)
        return written.label.upper() if written else ""

    def _step(self, step_id: str, parent: str | None) -> Step:
        notes = []
        if rounds := self.field("max_rounds").whole_number:
            notes.append(f"at most {count(rounds, 'round')}")
        if self.category == "SUB_GRAPH" and (target := self.field("target_agent_id").label):
            notes.append(f"hands over to agent {target}")
        if self.category == "IF_ELSE" and self.source.include_values:
            notes += (f"{branch.label}: {_tests(branch.source)}" for branch in self.branches)
        untitled = self.category.replace("_", " ").capitalize() if self.compiled else ""
        return Step(
            id=step_id,
            label=self.title or untitled or one_line(step_id),
            type=self.category or "UNKNOWN",
            role=self.type.role,
            parent=parent,
            notes=tuple(notes),
            line=self.source["id" if self.compiled else "key"].line,
            digest=self.source.digest(),
        )


def _tests(case: Value) -> str:
    """A case's conditions with their values, such as `status EQUAL "paid"`."""
    tests = []
    for condition in case["conditions"]:
        selector, value = condition.first("variable_selector"), condition["value"]
        variable = [part.label for part in selector.walk() if part.label][-1:]
        values = ", ".join(f'"{part.label}"' for part in value.walk() if part.label)
        name = [selector["field"].label] if selector["field"] else variable
        tests.append(" ".join([*name, condition.first("comparison_operator").label, values]).strip())
    return (" or " if case.first("logical_operator").label.lower() == "or" else " and ").join(tests)


def cleaned(name: str) -> str:
    """A name as the compiler turns it into a handle."""
    return re.sub(r"(?:[^\w-]|_)+", "_", name).strip("_")


class Edge(NamedTuple):
    """An edge as written. Its ends may not exist."""

    tail: Value
    head: Value
    handle: str
    source: Value


class Chatflow:
    """The nodes and edges of one flow.

    `main` holds the entry: it is the whole flow, or the integration file of its `fragments`.
    """

    def __init__(self, main: Value, fragments: Sequence[Value] = (), *, compiled: bool = False) -> None:
        self.main = main
        self.fragments = fragments
        self.compiled = compiled
        self.nodes: dict[str, Node] = {}
        self.written_ids: list[tuple[Node, str]] = []
        self._notes: set[str] = set()
        self._ids = UniqueIds()
        self._parts = _name_fragments(fragments)
        for file, part in zip(fragments, self._parts, strict=True) if fragments else [(main, None)]:
            self._add_nodes(file, part.id if part else None)
        self.edges: list[Edge] = []
        self.uses_entry = bool(main["entry"]) and not compiled and not self.starts()
        if self.uses_entry:
            self._add_edge(Value(START), main["entry"], main["entry"])
        for file in (*fragments, main):
            for edge in file["edges"]:
                if edge.is_object:
                    self._add_edge(edge.first("from", "source"), edge.first("to", "target"), edge)

    def starts(self) -> list[Node]:
        """The START nodes, of which there should be one."""
        return [node for node in self.nodes.values() if node.category == "START"]

    def flow(self, name: str, path: str) -> Flow:
        """Its steps and links, with no findings yet."""
        links = [self._link(edge) for edge in self.edges if self.has_both_ends(edge)]
        steps = [node.step for node in self.nodes.values()]
        return Flow(
            name=name,
            format="chatflow",
            path=path,
            entry=tuple(node.step.id for node in self.starts()),
            steps=tuple(sorted(steps, key=lambda step: (step.id != START, step.id in TERMINALS))),
            links=tuple(dict.fromkeys(links)),
            fragments=tuple(self._parts),
            hides_values=any(node.hides_values for node in self.nodes.values()),
            broken_links=tuple(
                self._link(edge)
                for edge in self.edges
                if edge.tail.text in self.nodes and edge.head.label and edge.head.text not in self.nodes
            ),
        )

    def has_both_ends(self, edge: Edge) -> bool:
        """Whether both its ends exist."""
        return edge.tail.text in self.nodes and edge.head.text in self.nodes

    def _add_nodes(self, file: Value, parent: str | None) -> None:
        for index, source in enumerate(file["nodes"]):
            written = source["id"].text if self.compiled else _key(source, index)
            if category_of(source) == "NOTE":
                self._notes.add(written)
            elif source.is_object:
                step_id = self._ids.claim(written or f"#{index + 1}")
                self.nodes[step_id] = Node(source, step_id, compiled=self.compiled, parent=parent)
                self.written_ids.append((self.nodes[step_id], written))

    def _add_edge(self, tail: Value, head: Value, source: Value) -> None:
        if any(end.text in self._notes and end.text not in self.nodes for end in (tail, head)):
            return
        for end in (tail.text, head.text):
            if end in TERMINALS and end not in self.nodes and not self.compiled:
                self.nodes[end] = Node(Value(None, source.path), end, compiled=False)
        handle, on = source.first("source_handle", "handle").text, source["on"]
        if not handle and on and (node := self.nodes.get(tail.text)):
            # The compiler is Python, which spells a bare true as True.
            handle = node.handle_for(str(on.raw) if isinstance(on.raw, bool) else on.text)
        self.edges.append(Edge(tail, head, handle or SOURCE, source))

    def _link(self, edge: Edge) -> Link:
        if edge.handle == SOURCE:
            return Link(source=edge.tail.text, target=edge.head.text)
        label = self.nodes[edge.tail.text].required_exits.get(edge.handle) or one_line(edge.handle)
        return Link(source=edge.tail.text, target=edge.head.text, kind="branch", label=label)


def task_name(path: str) -> str:
    """The name that the usual files of a flow share: `<task>_source.json` and `<task>_graph.json`."""
    stem = PurePosixPath(path).stem
    return stem.removesuffix("_source").removesuffix("_graph") or stem


def _name_fragments(files: Sequence[Value]) -> list[Fragment]:
    """Steps name their fragment as `parent`, so its id must be no step's."""
    ids = UniqueIds()
    keys = {ids.claim(_key(node, index)) for file in files for index, node in enumerate(file["nodes"])}
    paths = [PurePosixPath(file.path) for file in files]
    return [Fragment(ids.claim(path.name if path.stem in keys else path.stem), str(path)) for path in paths]


def _key(node: Value, index: int) -> str:
    return node.first("key", "name", "title").text or f"node_{index}"
