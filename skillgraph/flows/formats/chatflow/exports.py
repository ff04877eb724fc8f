"""Agent exports as the platform's API returns them: alone, in lists, or inside `data` wrappers."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePosixPath

from skillgraph import limits
from skillgraph.flows.formats.faults import Faults, over_limit
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Flow

_KEYS = frozenset({"data", "meta", "multiAgentGraph", "agents"})


def exports_in(file: Value) -> Iterator[Value]:
    """The objects that may be exports, in the file's order."""
    pending = [file]
    room = limits.FLOW_STEPS  # So that a huge table of something else costs little.
    while pending:
        value = pending.pop()
        if value.is_object:
            yield value
            pending.append(value["data"])
        elif value.is_list:
            items = [*enumerate(islice(value.raw, room))]
            room -= len(items)
            pending += [
                value.child(index, item)
                for index, item in reversed(items)
                if isinstance(item, list) or (isinstance(item, dict) and not _KEYS.isdisjoint(item))
            ]


def chat_graph_of(export: Value) -> Value:
    """The compiled CHAT_FLOW graph, which is an object if the export has one."""
    return export["meta"]["chatFlowGraph"]


def read_exports(exports: list[Value], read: Callable[[Value, str, Faults], Flow]) -> list[Flow]:
    """What `read` gives for each export of one file and its name. Raises UnreadableError past a limit."""
    path = exports[0].path
    if len(exports) > limits.FLOWS_IN_FILE:
        raise over_limit(path, f"is one of over {limits.FLOWS_IN_FILE:,} in its file")
    return [
        read(each, each["name"].label or PurePosixPath(path).stem, Faults(len(exports))) for each in exports
    ]
