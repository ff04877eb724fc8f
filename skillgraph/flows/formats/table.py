"""The table of flow formats, and which of them a file is in."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from skillgraph.flows.formats import chatflow, dify, multi_agent, pipeline
from skillgraph.flows.formats.faults import with_findings
from skillgraph.flows.formats.format import Format, ParsedFile
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import Flow, FormatTraits

# It has no reader: the scan of a Markdown file finds these flows.
_PHASES = Format(
    name="phases",
    traits=FormatTraits("Skill in phases", is_inferred=True, usual_type="phase"),
    summary="a SKILL.md or a command written in phases",
)
# Nor has this: it is what called what in a conversation.
_TRANSCRIPT = Format(
    name="transcript", traits=FormatTraits("Conversation", usual_type="start"), summary="a transcript"
)

# A file that several formats recognise belongs to the last of them.
FORMATS = (
    pipeline.FORMAT,
    chatflow.FORMAT,
    multi_agent.FORMAT,
    dify.FORMAT,
    _PHASES,
    _TRANSCRIPT,
)


def recognise(file: Value, formats: Iterable[Format] = FORMATS) -> ParsedFile:
    """A file with its format and kind, which its content alone decides."""
    for format in reversed([*formats]):
        if kind := format.recognise(file):
            return ParsedFile(file, format, kind)
    return ParsedFile(file)


def kind_of(content: Any) -> str | None:
    """The kind of a JSON value, in any format."""
    return recognise(Value(content)).kind


def flows_of_file(file: ParsedFile) -> list[Flow]:
    """The checked flows of a file, numbered from 1. Raises UnreadableError past a limit."""
    if not file.format or not file.kind or file.kind in file.format.other_kinds:
        return []
    findings = file.findings
    if rule := file.format.encoding_rule:
        findings = [replace(each, code=rule.code, severity=rule.severity) for each in findings]
    flows = enumerate(file.format.read(file.value, file.kind), 1)
    return [with_findings(with_traits(replace(flow, part=part)), findings) for part, flow in flows]


def with_traits(flow: Flow) -> Flow:
    """The flow with the traits of the format that it names."""
    return next((replace(flow, traits=each.traits) for each in FORMATS if each.name == flow.format), flow)
