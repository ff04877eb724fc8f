"""What is wrong with one step of a pipeline, taken alone."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from skillgraph.flows.findings import quoted
from skillgraph.flows.formats.faults import Faults
from skillgraph.flows.formats.pipeline.expression import inspect
from skillgraph.flows.formats.pipeline.reader import LOOPS, TYPES, Node
from skillgraph.flows.formats.value import Value
from skillgraph.model.rules import flows as rules

_ID = re.compile(r"[A-Za-z0-9_.-]+")
_COMMON_KEYS = (
    *("id", "name", "role", "type", "depends_on", "inputs", "outputs"),
    *("retry", "timeout", "fallback", "default_value", "comment"),
)
_OWN_KEYS = {name: (*filter(None, [each.expression]), *each.fields) for name, each in TYPES.items()}
_TYPE_OF_KEY = {key: name for name, keys in reversed(_OWN_KEYS.items()) for key in keys}
_TEMPLATE_KEYS = ("role", "retry", "timeout", "fallback", "inputs", "outputs")
_RETRY_KEYS = ("count", "backoff_base", "fallback_chain")
# The fields of each type that hold an object, with an example of it.
_OBJECTS = {
    "switch": {"cases": '{"a value": ["a step"]}'},
    "for-each": {"template": '{"role": "what to do with each item"}'},
    "pipeline": dict.fromkeys(("params", "outputs"), '{"a name": "an expression"}'),
}
_FALLBACKS = ("skip", "default", "abort", "retry")
_MOST_RETRIES = 10
_LONGEST_TIMEOUT = 3600


def check_step(node: Node, faults: Faults) -> None:
    """Its id, its usual fields, and those of its type."""
    _check_id(node, faults)
    source = node.source
    for key, advice in (("name", "Add one, for people to read."), ("role", "Say what the step is to do.")):
        if not source[key]:
            faults.of(node, rules.INCOMPLETE, None, f"has no '{key}'", advice)
    if "depends_on" not in source:
        faults.of(node, rules.INCOMPLETE, None, "has no 'depends_on'", "Write [] if it is a first step.")
    _check_settings(node, source, faults)
    if node.step.type in TYPES and (source["type"].raw in (None, node.step.type)):
        _check_keys(node, faults)
        _check_required(node, faults)
        _check_optional(node, faults)
    else:
        advice = faults.nearest(source["type"].text, TYPES, f"The types are {', '.join(TYPES)}.")
        predicate = f"has {_unknown(source['type'])}, so it runs as a task"
        faults.of(node, rules.UNKNOWN_TYPE, source["type"], predicate, advice)


def misspelt_keys(fields: Value, known: Sequence[str], faults: Faults) -> Iterator[tuple[Value, str]]:
    """Each unknown field that is near an absent known one. Other keys are the author's own business."""
    for key in fields.raw if fields.is_object else ():
        if (
            key not in known
            and len(key) < 40
            and not key.startswith(("_", "$"))
            and faults.may_compare(known)
        ):
            absent = [each for each in known if each not in fields]
            same_stem = [each for each in absent if key.isalpha() and each[:4] == key[:4]]
            if meant := get_close_matches(key.lower(), absent, 1, cutoff=0.75) or same_stem:
                yield fields[key], meant[0]


def _unknown(field: Value) -> str:
    """A setting that is none of the words that it can be."""
    if isinstance(field.raw, str):
        return f"the unknown {field.key} {quoted(field.raw)}"
    return f"a '{field.key}' that is not text"


def _check_id(node: Node, faults: Faults) -> None:
    written = node.source["id"]
    advice = "Use text of ASCII letters, digits, '_', '.' and '-'."
    if not written:
        faults.of(node, rules.BAD_ID, None, "has no id", advice)
    elif not isinstance(written.raw, str):
        faults.of(node, rules.BAD_ID, None, "has an id that is not text", advice)
    elif not _ID.fullmatch(written.raw):
        faults.of(node, rules.BAD_ID, None, "has characters in its id that are not allowed", advice)


def _check_settings(node: Node, fields: Value, faults: Faults) -> None:
    """The settings that a step shares with the template of a for-each."""

    def odd(field: Value, what: str, advice: str) -> None:
        faults.of(node, rules.ODD_SETTING, field, f"has a '{field.key}' {what}", advice)

    holder, key = (fields["retry"], "count") if fields["retry"].is_object else (fields, "retry")
    _check_spelling(node, fields["retry"], _RETRY_KEYS, faults)
    if key in holder:
        attempts = holder[key].whole_number
        if attempts is None or attempts < 0:
            odd(holder[key], "that is not a whole number of 0 or more", "Write the number of attempts.")
        elif attempts > _MOST_RETRIES:
            odd(holder[key], f"of {attempts:,}", f"Use at most {_MOST_RETRIES}.")
    if "timeout" in fields:
        seconds = fields["timeout"].number
        if seconds is None or seconds < 0 or (seconds == 0 and node.step.type != "approval"):
            odd(fields["timeout"], "that is not a positive number", "Write it in seconds, without quotes.")
        elif seconds > _LONGEST_TIMEOUT:
            odd(fields["timeout"], f"of {seconds:,} seconds", f"Use at most {_LONGEST_TIMEOUT:,}.")
    fallback, advice = fields["fallback"], "Use skip, default or abort."
    if fallback.raw == "retry":
        faults.of(node, rules.RETRY_FALLBACK, fallback, "has the fallback 'retry', which aborts", advice)
    elif "fallback" in fields and fallback.raw not in _FALLBACKS:
        faults.of(node, rules.ODD_SETTING, fallback, f"has {_unknown(fallback)}, so it aborts", advice)


def _check_keys(node: Node, faults: Faults) -> None:
    known = (*_COMMON_KEYS, *_OWN_KEYS[node.step.type])
    for key in node.source.raw:
        if key in _TYPE_OF_KEY and key not in known:
            predicate = f"has '{key}', which a step of type {node.step.type} ignores"
            advice = f"Remove it, or set the type to {_TYPE_OF_KEY[key]}."
            faults.of(node, rules.IGNORED_KEY, node.source[key], predicate, advice)
    _check_spelling(node, node.source, known, faults)


def _check_spelling(node: Node, fields: Value, known: Sequence[str], faults: Faults) -> None:
    for field, meant in misspelt_keys(fields, known, faults):
        if field.key not in _TYPE_OF_KEY:
            predicate = f"has the unknown key {quoted(str(field.key))}, which is ignored"
            faults.of(node, rules.IGNORED_KEY, field, predicate, f"Did you mean '{meant}'?")


def _check_required(node: Node, faults: Faults) -> None:
    source, type_name = node.source, node.step.type
    expression = TYPES[type_name].expression
    texts = [*filter(None, [expression]), *(["pipeline_ref"] if type_name == "pipeline" else [])]
    others = ["cases"] if type_name == "switch" else [LOOPS[type_name].body] if type_name in LOOPS else []
    for key in texts + others:
        if not source[key]:
            advice = f"Every step of type {type_name} needs one."
            faults.of(node, rules.MISSING_FIELD, source[key], f"has no '{key}', or an empty one", advice)
        elif key in texts and not isinstance(source[key].raw, str):
            faults.of(node, rules.BAD_FIELD, source[key], f"has no text in '{key}'", "Put it in quotes.")
    expressions = [source[expression]] if expression else []
    if type_name == "pipeline":
        expressions += [field for key in ("params", "outputs") for _, field in source[key].entries()]
    for field in expressions:
        if field and isinstance(field.raw, str):
            found = inspect(field.raw)
            for rule, problems in ((rules.EXPRESSION, found.errors), (rules.EXPRESSION_SLIP, found.slips)):
                for what, advice in problems:
                    predicate = f"has an expression in {quoted(str(field.key))} that {what}"
                    faults.of(node, rule, field, predicate, advice)


def _check_optional(node: Node, faults: Faults) -> None:
    source, type_name = node.source, node.step.type
    for key, example in _OBJECTS.get(type_name, {}).items():
        if key in source and not source[key].is_object and (key != "cases" or source[key]):
            faults.of(
                node, rules.BAD_FIELD, source[key], f"has no object in '{key}'", f"Write it as {example}."
            )
    if type_name == "for-each":
        _check_settings(node, source["template"], faults)
        _check_spelling(node, source["template"], _TEMPLATE_KEYS, faults)
    elif type_name == "condition" and not (source["on_true"] or source["on_false"]):
        faults.of(node, rules.INCOMPLETE, None, "has neither branch", "Add 'on_true' or 'on_false'.")
    elif type_name == "approval":
        if "timeout_seconds" in source and (source["timeout_seconds"].number or 0) <= 0:
            predicate = "has a 'timeout_seconds' that is not above 0, so it waits for ever"
            advice = "Leave it out if that is meant."
            faults.of(node, rules.ODD_SETTING, source["timeout_seconds"], predicate, advice)
        if "timeout_action" in source and source["timeout_action"].raw not in ("approve", "reject"):
            predicate = f"has {_unknown(source['timeout_action'])}"
            faults.of(node, rules.ODD_SETTING, source["timeout_action"], predicate, "Use approve or reject.")
    elif (loop := LOOPS.get(type_name)) and loop.cap in source and (source[loop.cap].whole_number or 0) <= 0:
        predicate = f"has a '{loop.cap}' that is not a positive whole number"
        faults.of(
            node, rules.ODD_SETTING, source[loop.cap], predicate, f"Leave it out for {loop.default_cap}."
        )
