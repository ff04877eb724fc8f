"""Faults in flows."""

from skillgraph.model.finding import Rule

UNREADABLE = Rule("flow-unreadable", "error", "A flow file is missing, past a limit, or does not parse.")
UNKNOWN_FORMAT = Rule("flow-unknown-format", "error", "A file that was named as a flow holds none.")
EMPTY = Rule("flow-empty", "error", "A flow has no steps.")
MISSING_FIELD = Rule(
    "flow-missing-field", "error", "A flow or step lacks something that it cannot run without."
)
BAD_FIELD = Rule("flow-bad-field", "error", "A field has the wrong type, or a value that is not allowed.")
DUPLICATE_ID = Rule("flow-duplicate-id", "error", "Two steps have one id.")
UNKNOWN_STEP = Rule("flow-unknown-step", "error", "A dependency, edge, branch or entry names no step.")
UNKNOWN_TYPE = Rule("flow-unknown-type", "warning", "A step or action has a type that its format lacks.")
START = Rule("flow-start", "error", "A chatflow or Dify export has no start, or a chatflow has several.")
CYCLE = Rule("flow-cycle", "error", "Steps form a cycle, in a format that allows none.")
UNREACHABLE = Rule("flow-unreachable", "warning", "Nothing leads from the start to an agent or a Dify node.")
UNKNOWN_EXIT = Rule("flow-unknown-exit", "warning", "An edge leaves a step by an exit that the step lacks.")

PIPELINE_ENCODING = Rule("pipeline-encoding", "error", "A pipeline is not Unicode, so it will be refused.")
PIPELINE_SIZE = Rule("pipeline-size", "warning", "A pipeline has more than the 100 steps that can be run.")
BAD_ID = Rule("pipeline-bad-id", "error", "A step's id is missing, or has characters that are not allowed.")
CHILD_ID_CLASH = Rule("pipeline-id-clash", "error", "A step has the id that a for-each will give to a child.")
INCOMPLETE = Rule(
    "pipeline-incomplete", "warning", "A step or template lacks a usual field, such as a name or a role."
)
ODD_SETTING = Rule("pipeline-odd-setting", "warning", "A retry, timeout, fallback or cap is out of range.")
RETRY_FALLBACK = Rule("pipeline-retry-fallback", "info", "The fallback 'retry' is accepted, but it aborts.")
IGNORED_KEY = Rule(
    "pipeline-ignored-key", "warning", "A key is misspelt, or belongs to another type of step."
)
ISOLATED = Rule("pipeline-isolated", "warning", "A step depends on no other, and none depends on it.")
UNORDERED = Rule(
    "pipeline-unordered", "warning", "A branch, join or loop is not backed by depends_on, so nothing waits."
)
EXPRESSION = Rule(
    "pipeline-expression", "error", "An expression does not parse, or reads a missing or later step."
)
EXPRESSION_SLIP = Rule(
    "pipeline-expression-slip",
    "warning",
    "An expression has a lower-case 'true', a '.0' index, a dot after a subscript or an unknown field.",
)
SUB_PIPELINE_MISSING = Rule("pipeline-not-found", "warning", "A sub-pipeline is not under the root.")
SELF_INCLUSION = Rule(
    "pipeline-includes-itself", "error", "A pipeline runs itself, directly or through others."
)

CHAT_UNREACHABLE = Rule("chatflow-unreachable", "error", "Nothing leads from the start to a chatflow's node.")
MISSING_EXIT = Rule("chatflow-missing-exit", "error", "A node has no edge for an exit that needs one.")
OPEN_AGENT = Rule("chatflow-open-agent", "warning", "An agent node has no next steps and no edge out.")
SUB_GRAPH_EXIT = Rule("chatflow-sub-graph-exit", "error", "An edge leaves a sub-graph, which never returns.")
TERMINAL_EXIT = Rule("chatflow-terminal-exit", "warning", "An edge leaves a finish or a transfer.")
BAD_EDGE = Rule("chatflow-bad-edge", "error", "An edge has a blank field, or repeats another or its id.")
TITLE = Rule("chatflow-title", "error", "A node's title is blank, or another node has it too.")
REPEATED_BRANCH = Rule("chatflow-repeated-branch", "error", "Two replies or intents of a node have one name.")
SELECTOR = Rule("chatflow-selector", "error", "A selector reads a node that is missing or not upstream.")
UNKNOWN_SELECTOR = Rule(
    "chatflow-unknown-selector", "warning", "A selector does not start with a kind, such as TOOL or SYSTEM."
)
METADATA = Rule("chatflow-metadata", "error", "A node uses a metadata path, which chatflows cannot read.")
FRAGMENT = Rule("chatflow-fragment", "error", "A node or edge is in the wrong file of a flow in fragments.")
COPY_DIFFERS = Rule(
    "chatflow-copy-differs", "info", "Two files of one chatflow have different steps or links."
)

MISSING_AGENT = Rule("multi-agent-missing-agent", "warning", "An edge or action names an agent that is gone.")
INFERRED_ENTRY = Rule("multi-agent-inferred-entry", "info", "No entry agent is set, so one was inferred.")
ONLY_OPTIONAL = Rule("multi-agent-only-optional", "info", "An agent is reached only if the model chooses to.")
UNHANDLED_STATUS = Rule(
    "multi-agent-unhandled-status", "warning", "A tool's status has no action, and there is no fallback."
)
NO_KNOWLEDGE = Rule("multi-agent-no-knowledge", "warning", "A knowledge plugin is on but has no directories.")
UNBOUND_TOOL = Rule("multi-agent-unbound-tool", "warning", "A prompt names a tool that its agent lacks.")
GARBLED_PROMPT = Rule("multi-agent-garbled-prompt", "warning", "A prompt was saved in the wrong encoding.")

CONTAINER = Rule(
    "dify-container", "warning", "An iteration or loop, and the nodes in it, do not fit together."
)
DIFY_SELECTOR = Rule(
    "dify-selector", "warning", "A node uses a node that is gone, or a variable that is not declared."
)
DIFY_MODE = Rule(
    "dify-mode", "warning", "A node is not allowed in its app's mode, such as an answer in a workflow."
)
