"""How CHAT_FLOW is written: its node types, and the agent exports that wrap a graph."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from skillgraph import limits
from skillgraph.flows.formats.faults import Faults, over_limit
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Flow, Role

# The handle of a node that has one way out.
SOURCE = "SOURCE"

_KEYS = frozenset({"data", "meta", "multiAgentGraph", "agents"})


class NodeType(NamedTuple):
    """`exits` are required whatever the node holds; `section` is its key in a compiled `data.config`."""

    role: Role
    exits: tuple[str, ...] = (SOURCE,)
    section: str = ""


TYPES = {
    "START": NodeType("start"),
    "FINISH": NodeType("end", ()),
    "REPLY": NodeType("step", (), "replyContent"),
    "QUESTION": NodeType("human", (), "collectInfo"),
    "INTENT": NodeType("decision", ("OTHER",)),
    "IF_ELSE": NodeType("decision", ("FALSE",)),
    "AGENT": NodeType("model", (), "agentData"),
    "LLM": NodeType("model", section="llm"),
    "TOOL": NodeType("tool", (), "tool"),
    "RAG_REPLY": NodeType("model", ("TRUE", "LACK_KNOWLEDGE"), "ragReply"),
    "HUMAN_REVIEW": NodeType("human", (), "humanReview"),
    "TRANSFER_TO_HUMAN": NodeType("end", (), "transferToHuman"),
    "SUB_GRAPH": NodeType("subflow", (), "subGraph"),
    "CODE": NodeType("code", (), "code"),
    "VARIABLE_PROCESS": NodeType("step", section="variableProcess"),
    "BUSINESS_TRACK": NodeType("step", section="businessTrack"),
    "KNOWLEDGE_REPLY": NodeType("model", ("RESOLVED", "UNRESOLVED"), "knowledgeReply"),
    "COLLECT_ORDER": NodeType("human", section="collectOrderException"),
    "VARIABLE_EXTRACT": NodeType("step", section="variableExtract"),
    "VARIABLE_ASSIGNMENT": NodeType("step", section="variableAssignment"),
}
_ALIASES = {name.replace("_", ""): name for name in TYPES} | {
    "MODEL": "LLM",
    "RAG": "RAG_REPLY",
    "KNOWLEDGE": "RAG_REPLY",
    "TRANSFER": "TRANSFER_TO_HUMAN",
}


def category_of(node: Value) -> str:
    """A source or compiled node's type as the compiler spells it, known or not."""
    written = node["node"]["data"]["category"] or node["data"]["category"] or node.first("type", "category")
    if node["type"].raw == "CUSTOM_NOTE":
        return "NOTE"
    word = written.label.upper().replace("-", "_")
    return _ALIASES.get(word, word)


def is_integration(file: Value) -> bool:
    """Whether a file could be the one that joins fragments. It counts only if fragments are beside it."""
    return "entry" in file and "nodes" not in file and file.path.lower().endswith(".json")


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
