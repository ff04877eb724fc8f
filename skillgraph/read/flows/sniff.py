"""What a file's bytes suggest, so that unrelated JSON and YAML is passed over without being parsed."""

import re
from collections.abc import Iterable
from pathlib import Path

from skillgraph import limits
from skillgraph.read.text import UnreadableError, decode, read_bytes

YAML_ENDINGS = (".yml", ".yaml")
ENDINGS = (".json", *YAML_ENDINGS)

_DIFY_APP = re.compile(rb"""\n["']?app["']?[ \t]*:""")
_DIFY_WORKFLOW = re.compile(rb"""\n["']?workflow["']?[ \t]*:""")
_DIFY_GRAPH = re.compile(rb"""\n[ \t]+["']?graph["']?[ \t]*:""")
_DIFY_MODE = re.compile(rb"""mode: *["']?(?:workflow|advanced-chat)\b""")
_CHATFLOW_TYPE = re.compile(
    rb'"(?:type|category)"\s*:\s*"(?i:intent|if.?else|rag.?reply|reply|question|human.?review|sub.?graph)"'
)
_NODES_OBJECT = re.compile(rb'"nodes"\s*:\s*\{')
_RUN_START = re.compile(rb'\s*(\[\s*)?\{\s*"pipeline_id"')


def as_utf8(data: bytes) -> bytes:
    """Bytes in which ASCII keys can be looked for."""
    is_wide = b"\0" in data[:4] or data[:2] in (b"\xff\xfe", b"\xfe\xff")
    return (
        decode(data, "")[0].encode() if is_wide else data.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    )


def may_hold_flows(root: Path, files: Iterable[str]) -> bool:
    """Whether any file could matter. Most roots have none, and then need not even import the readers."""
    try:
        candidates = (path for path in files if path.lower().endswith(ENDINGS))
        return any(
            may_matter(as_utf8(read_bytes(root / path, path, limits.FLOW_BYTES))) for path in candidates
        )
    except UnreadableError:
        return True


def may_matter(data: bytes) -> bool:
    """Whether the file could be a flow, a registry or a run. It errs towards yes."""
    return (
        _has(data, "pipeline_name", "pipeline_id", "chatFlowGraph", "multiAgentGraph")
        or (
            _has(data, "agents")
            and _has(data, "depends_on", "agentEdges", "entryAgentId", "entry_agent_id", "pipeline")
        )
        or (_has(data, "nodes") and _has(data, "entry", "key", "category", "start", "START", "Start"))
        or (_has(data, "pipelines") and _has(data, "path"))
        or may_be_dify(data)
    )


def is_plainly_flow(data: bytes) -> bool:
    """Whether a file that cannot be parsed was meant as a flow. It errs towards no."""
    if not data.lstrip().startswith((b"{", b"[")):
        return may_be_dify(data)
    return (
        _has(data, "chatFlowGraph", "multiAgentGraph")
        or (_has(data, "agents") and _has(data, "pipeline_name", "depends_on", "agentEdges", "entryAgentId"))
        or (
            _has(data, "nodes")
            and _has(data, "entry", "key", "category")
            and bool(_CHATFLOW_TYPE.search(data))
        )
        or (_has(data, "nodes") and _has(data, "entry") and _has(data, "key"))
        or may_be_dify(data)
    )


def run_kind(data: bytes) -> str | None:
    """`state` or `history` for a file that is plainly one, from as little as its first bytes."""
    if not _has(data, "pipeline_id") or _has(data, "node_states"):
        return None
    if data.lstrip().startswith(b"["):
        return "history" if _has(data, "pipeline_name") else None
    is_state = _NODES_OBJECT.search(data) or (_has(data, "pipeline_name") and _RUN_START.match(data))
    return "state" if is_state else None


def _has(data: bytes, *keys: str) -> bool:
    return any(f'"{key}"'.encode() in data for key in keys)


def may_be_dify(data: bytes) -> bool:
    if b"workflow" not in data and b"advanced-chat" not in data:
        return False
    if _has(data, "app") and _has(data, "workflow") and _has(data, "graph"):
        return True
    data = b"\n" + data
    if not _DIFY_APP.search(data):
        return False
    return bool(_DIFY_MODE.search(data) or (_DIFY_WORKFLOW.search(data) and _DIFY_GRAPH.search(data)))
