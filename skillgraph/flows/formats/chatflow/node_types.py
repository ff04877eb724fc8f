"""The node types of CHAT_FLOW: their spellings, roles and fixed exits."""

from typing import NamedTuple

from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Role

# The handle of a node that has one way out.
SOURCE = "SOURCE"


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
