"""A JSON or YAML file, parsed and recognised."""

import re
from typing import Any, NamedTuple

from skillgraph import limits
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files
from skillgraph.model.rules import flows as rules
from skillgraph.read.flows.faults import over_limit
from skillgraph.read.flows.recognise import recognise
from skillgraph.read.flows.sniff import YAML_ENDINGS
from skillgraph.read.flows.value import LineOf, Value
from skillgraph.read.json_data import JsonLines, load_json
from skillgraph.read.text import UnreadableError

_RUN_KINDS = ("state", "history")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_ADVICE = {
    files.SYNTAX.code: "Mend the syntax at that line or just before it.",
    files.OVER_LIMIT.code: "Split it into smaller flows.",
    files.UNREADABLE.code: "Check its path and permissions.",
}


class Source(NamedTuple):
    """A file's content, its kind if it has one, and a finding if its encoding was a guess."""

    value: Value
    kind: str | None
    findings: list[Finding]

    @property
    def is_run(self) -> bool:
        return self.kind in _RUN_KINDS


def parse(text: str, path: str, findings: list[Finding], *, may_be_yaml: bool) -> Source:
    """Raises UnreadableError if the text does not parse, or holds a flow that is past a limit."""
    name = path.lower()
    try:
        _check_value_count(text, path)
        raw, is_json = load_json(text, path), True
        line_of: LineOf = JsonLines(text).line_of
    except UnreadableError:
        looks_like_json = name.endswith(".json") or text.lstrip()[:1] in ("{", "[")
        if not may_be_yaml or (looks_like_json and not name.endswith(YAML_ENDINGS)):
            raise
        raw, line_of, is_json = *_yaml(text, path), False
    kind = recognise(
        raw, exports=any(key in text for key in ("chatFlowGraph", "multiAgentGraph", '"agents"'))
    )
    # The other formats' tools read JSON only, and much unrelated YAML has `agents` or `nodes`.
    if not is_json and kind != "dify":
        kind = None
    if kind is not None and kind not in _RUN_KINDS:
        _check_size(raw, path)
    return Source(Value(raw, path, line_of), kind, findings)


def refusal(error: UnreadableError) -> Finding:
    """What is a warning for any file is an error for one that is meant as a flow."""
    finding = error.finding
    advice = finding.suggestion or _ADVICE.get(finding.code)
    return rules.UNREADABLE.at(finding.path, finding.line, finding.message, advice)


def _yaml(text: str, path: str) -> tuple[Any, LineOf]:
    from skillgraph.read.yaml_data import load_yaml

    data = load_yaml(text, path, nulls=True, most_values=limits.FLOW_VALUES)

    def line_of(*keys: str | int) -> int:
        while keys and keys not in data.lines:
            keys = keys[:-1]
        return data.lines.get(keys, 1)

    return data.value, line_of


def _check_value_count(text: str, path: str) -> None:
    """Count before parsing, as a few megabytes of JSON can become hundreds in memory."""

    def is_over(json: str) -> bool:
        return sum(map(json.count, ",[{")) > limits.FLOW_VALUES

    if is_over(text) and is_over(_STRING.sub("", text)):
        message = f"The JSON was not read: it has over {limits.FLOW_VALUES:,} values."
        raise UnreadableError(files.OVER_LIMIT.at(path, None, message))


def _check_size(raw: Any, path: str) -> None:
    """One bound for every format, before any reader or check has spent time on the file."""
    steps = others = 0
    level: list[tuple[object, Any]] = [(None, raw)]
    for _ in range(limits.NESTING + 1):
        lists = [(key, value) for key, value in level if isinstance(value, list)]
        steps += sum(len(value) for key, value in lists if key in ("agents", "nodes"))
        others += sum(len(value) for key, value in lists if key not in ("agents", "nodes"))
        if steps > limits.FLOW_STEPS or others > limits.FLOW_LINKS:
            break
        inner = [pair for _, value in level if isinstance(value, dict) for pair in value.items()]
        inner += [(None, item) for _, value in lists for item in value]
        level = [pair for pair in inner if isinstance(pair[1], dict | list)]
        if not level:
            return
    problem = f"nests over {limits.NESTING} levels deep"
    if steps > limits.FLOW_STEPS:
        problem = f"has {steps:,} steps, and the limit is {limits.FLOW_STEPS:,}"
    elif others > limits.FLOW_LINKS:
        problem = f"has over {limits.FLOW_LINKS:,} links and other list items"
    raise over_limit(path, problem)
