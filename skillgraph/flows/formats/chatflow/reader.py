"""A CHAT_FLOW's steps and links."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from skillgraph.flows.formats.chatflow.node_types import SOURCE, category_of
from skillgraph.flows.formats.chatflow.nodes import TERMINALS, Node
from skillgraph.flows.formats.value import UniqueIds, Value
from skillgraph.model.flow import START, Flow, Fragment, Link
from skillgraph.wording import one_line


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
