"""Parses a JSON or YAML file that may hold a flow, within the limits."""

from collections.abc import Sequence
from typing import Any

from skillgraph import limits
from skillgraph.files.json_data import JsonLines, load_json
from skillgraph.files.text import UnreadableError, decode
from skillgraph.flows.formats.faults import over_limit
from skillgraph.flows.formats.format import Format, ParsedFile
from skillgraph.flows.formats.table import recognise
from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files
from skillgraph.model.rules import flows as rules

YAML_ENDINGS = (".yml", ".yaml")
RUN_KINDS = ("state", "history")
_ADVICE = {
    files.SYNTAX.code: "Mend the syntax at that line or just before it.",
    files.OVER_LIMIT.code: "Split it into smaller flows.",
    files.UNREADABLE.code: "Check its path and permissions.",
}


def parse(data: bytes, path: str, formats: Sequence[Format], include_values: bool = False) -> ParsedFile:
    """A file, recognised among `formats`. Raises UnreadableError if it does not parse or is past a limit."""
    (text, findings), name = decode(data, path), path.lower()
    try:
        value = Value(load_json(text, path, limits.FLOW_VALUES), path, JsonLines(text).line_of)
    except UnreadableError:
        formats = [format for format in formats if format.reads_yaml]
        looks_like_json = name.endswith(".json") or text.lstrip()[:1] in ("{", "[")
        if not formats or (looks_like_json and not name.endswith(YAML_ENDINGS)):
            raise
        value = _yaml(text, path)
    value.include_values = include_values
    file = recognise(value, formats)
    if file.kind not in (None, *RUN_KINDS):
        _check_size(value.raw, path)
    return file._replace(findings=findings)


def unreadable_flow(error: UnreadableError) -> Finding:
    """The finding for a flow that cannot be read. For other files this is a warning, but here an error."""
    finding = error.finding
    advice = finding.suggestion or _ADVICE.get(finding.code)
    return rules.UNREADABLE.at(finding.path, finding.line, finding.message, advice)


def _yaml(text: str, path: str) -> Value:
    from skillgraph.files.yaml_data import load_yaml

    data = load_yaml(text, path, nulls=True, most_values=limits.FLOW_VALUES)

    def line_of(*keys: str | int) -> int:
        while keys and keys not in data.lines:
            keys = keys[:-1]
        return data.lines.get(keys, 1)

    return Value(data.value, path, line_of)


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
