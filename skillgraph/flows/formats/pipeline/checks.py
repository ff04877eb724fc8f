"""What is wrong with a pipeline: as a whole, in the ways its steps name each other, and in each step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import TYPE_CHECKING

from skillgraph.flows.formats.faults import (
    Faults,
    Node,
    check_cycles,
    check_ids,
    check_list,
    quoted,
    step_name,
)
from skillgraph.flows.formats.pipeline.expression import MASKED, inspect, output_of
from skillgraph.flows.formats.pipeline.reader import LOOPS, TYPES, assemble, branches, listed, read_nodes
from skillgraph.flows.formats.value import Value
from skillgraph.flows.order import not_upstream, order_of
from skillgraph.model.flow import Dependency, Flow, Link
from skillgraph.model.rules import flows as rules
from skillgraph.wording import nearest

if TYPE_CHECKING:
    from skillgraph.flows.order import Order


# A step that must have ended before another starts, with the field that says so.
_Claim = tuple[str, Node, Value]

_LONGEST_NAME = 100
_MOST_STEPS = 100
_PIPELINE_KEYS = ("pipeline_name", "version", "description", "agents", "state_store")
_CHILD_ID = re.compile(r"(.*)__(?:0|[1-9][0-9]?)")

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


def checked_flow(pipeline: Value) -> Flow:
    """The flow of a pipeline, with all its findings."""
    nodes, faults = read_nodes(pipeline), Faults()
    flow = assemble(pipeline, nodes)
    _check_header(pipeline, faults)
    check_ids(((node, node.source["id"].text) for node in nodes), faults)
    by_id = {node.step.id: node for node in nodes}
    linked = {end for link in flow.links for end in (link.source, link.target)}
    read: list[_Claim] = []
    repeated: list[_Claim] = []
    for node in nodes:
        _check_step(node, faults)
        _check_child_clash(node, by_id, faults)
        for what, ids in _id_lists(node):
            _check_id_list(node, what, ids, by_id, faults)
        for field in _expressions(node):
            read.extend((step_id, node, field) for step_id in _check_expression(node, field, by_id, faults))
        if loop := LOOPS.get(node.step.type):
            repeated.extend((each.text, node, each) for each in node.source[loop.body] if each.text in by_id)
        if len(nodes) > 1 and node.step.id not in linked and not node.source["depends_on"]:
            advice = "Add it to a depends_on, or remove it."
            faults.of(node, rules.ISOLATED, None, "is isolated: it is linked to no other step", advice)

    graph = order_of(flow)
    check_cycles(graph, by_id, faults, "Drop one of these dependencies. To repeat steps, use a while-loop.")
    _check_order(flow, graph, by_id, read, repeated, faults)
    hides_values = not pipeline.include_values and any(
        MASKED in note for step in flow.steps for note in step.notes
    )
    return faults.attach(replace(flow, hides_values=hides_values, broken_links=tuple(_broken_links(by_id))))


def _check_order(
    flow: Flow,
    graph: "Order",
    by_id: dict[str, Node],
    read: list[_Claim],
    repeated: list[_Claim],
    faults: Faults,
) -> None:
    """Only depends_on orders steps, so it must back every other way in which one needs another."""
    late = not_upstream(graph, [(step_id, node.step.id) for step_id, node, _ in read + repeated])
    # A branch must list its condition, but it is enough that a join comes after its for-each.
    unordered = [link for link in flow.links if link.kind != "loop" and not link.waits]
    early = not_upstream(graph, [(link.source, link.target) for link in unordered])
    independent = not_upstream(graph, [(second, first) for first, second in late | early])

    def advice_to_wait(first: str, second: str, advice: str) -> str:
        if (second, first) in independent:
            return advice
        return f"{quoted(first)} waits for this step, so depending on it would make a cycle. Reorder them."

    for rule, verb, claims in ((rules.EXPRESSION, "reads", read), (rules.UNORDERED, "repeats", repeated)):
        for step_id, node, field in claims:
            if (step_id, node.step.id) in late:
                predicate = f"{verb} {step_name(by_id[step_id].step)}, which is not upstream of it"
                advice = advice_to_wait(step_id, node.step.id, f"Add {quoted(step_id)} to its depends_on.")
                faults.of(node, rule, field, predicate, advice)
    for link in unordered:
        is_early = (link.source, link.target) in early
        if (
            is_early
            or link.source == link.target
            or (link.kind == "branch" and not graph.has_edge(link.source, link.target))
        ):
            target, relation = by_id[link.target], "a branch" if link.kind == "branch" else "the join"
            predicate = f"is {relation} of {step_name(by_id[link.source].step)} but does not depend on it"
            advice = f"Add {quoted(link.source)} to its depends_on"
            if link.source == link.target:
                advice = "Name another step."
            elif is_early:
                advice = advice_to_wait(link.source, link.target, f"{advice}, or it can run too early.")
            else:
                advice += "."
            faults.of(target, rules.UNORDERED, target.source["depends_on"], predicate, advice)


def _broken_links(by_id: dict[str, Node]) -> Iterator[Link]:
    for step_id, node in by_id.items():
        for each in listed(node.source["depends_on"]):
            if each.label and each.text not in by_id:
                yield Link(source=each.text, target=step_id)
        for label, targets in branches(node):
            for each in listed(targets):
                if each.label and each.text not in by_id:
                    yield Link(source=step_id, target=each.text, kind="branch", label=label)


def checked_template(template: Value) -> Flow:
    """The pipeline in a template. Older templates lack `three_elements`, so that is not required."""
    flow, faults = checked_flow(template["pipeline"]), Faults()
    for key in ("name", "description", "category", "version"):
        if not template[key].label:
            faults.add(
                rules.MISSING_FIELD, template[key], f"The template has no '{key}'.", "Add it, as text."
            )
    parts = [(each, ("skill_id", "install_link", "description")) for each in template["dependencies"]]
    if "three_elements" in template:
        parts.append((template["three_elements"], ("time_estimate", "api_key_required", "output_files")))
    for part, keys in parts:
        what = "A dependency" if isinstance(part.key, int) else f"'{part.key}'"
        for key in keys:
            if key not in part:
                faults.add(rules.INCOMPLETE, part, f"{what} of the template has no '{key}'.", "Add it.")
    skills = [each["skill_id"] for each in template["dependencies"]]
    requires = tuple(Dependency("skill", skill.label, line=skill.line) for skill in skills if skill.label)
    description = flow.description or template["description"].label or None
    return faults.attach(replace(flow, description=description, requires=requires))


def _check_header(pipeline: Value, faults: Faults) -> None:
    name, agents = pipeline["pipeline_name"], pipeline["agents"]
    if not name:
        faults.add(rules.MISSING_FIELD, name, "The pipeline has no 'pipeline_name'.", "Give it a name.")
    elif not isinstance(name.raw, str):
        faults.add(rules.BAD_FIELD, name, "'pipeline_name' is not text.", "Put the name in quotes.")
    elif len(name.raw) > _LONGEST_NAME:
        message = f"'pipeline_name' is {len(name.raw):,} characters long."
        faults.add(rules.BAD_FIELD, name, message, f"Shorten it to {_LONGEST_NAME}.")
    check_list(agents, "step", faults, required=True)
    if agents.is_list and len(agents.raw) > _MOST_STEPS:
        message = (
            f"The pipeline has {len(agents.raw):,} steps, and Multi-Agent Pro runs at most {_MOST_STEPS}."
        )
        faults.add(rules.PIPELINE_SIZE, agents, message, "Move some into sub-pipelines.")
    for field, meant in _misspelt_keys(pipeline, _PIPELINE_KEYS, faults):
        message = f"The pipeline has the unknown key {quoted(str(field.key))}, which is ignored."
        faults.add(rules.IGNORED_KEY, field, message, f"Did you mean '{meant}'?")


def _check_child_clash(node: Node, by_id: dict[str, Node], faults: Faults) -> None:
    match = _CHILD_ID.fullmatch(node.step.id)
    if match and (parent := by_id.get(match[1])) and parent.step.type == "for-each":
        predicate = f"has the id of a child of the for-each {step_name(parent.step)}"
        faults.of(node, rules.CHILD_ID_CLASH, None, predicate, "Rename it: the child would replace it.")


def _id_lists(node: Node) -> Iterator[tuple[str, Value]]:
    """Each list of ids that a step has, and what to call it."""
    source = node.source
    keys = ["depends_on", *(["join"] if node.step.type == "for-each" else [])]
    if loop := LOOPS.get(node.step.type):
        keys.append(loop.body)
    yield from ((f"'{key}'", source[key]) for key in keys if key in source)
    for _, targets in branches(node):
        key = str(targets.key)
        if key in source and source[key].raw is targets.raw:
            yield f"'{key}'", targets
        elif node.step.type == "switch" and key in source["cases"]:
            yield f"case {quoted(key)}", targets


def _check_id_list(node: Node, what: str, ids: Value, by_id: dict[str, Node], faults: Faults) -> None:
    if not ids.is_list:
        advice = 'Write it as a list of ids, such as ["first"] or [].'
        faults.of(node, rules.BAD_FIELD, ids, f"has no list in {what}", advice)
    for item in listed(ids):
        if not isinstance(item.raw, str):
            advice = "Write each id as text in quotes."
            faults.of(node, rules.BAD_FIELD, item, f"has an item in {what} that is not an id", advice)
        elif item.raw not in by_id:
            advice = faults.nearest(item.raw, by_id, "Add that step, or take it off the list.")
            predicate = f"names the unknown step {quoted(item.raw)} in {what}"
            faults.of(node, rules.UNKNOWN_STEP, item, predicate, advice)


def _expressions(node: Node) -> Iterator[Value]:
    """The expressions that read this pipeline's own steps."""
    if node.step.type in TYPES and (key := TYPES[node.step.type].expression):
        yield node.source[key]
    if node.step.type == "pipeline":
        yield from (field for _, field in node.source["params"].entries())


def _check_expression(node: Node, field: Value, by_id: dict[str, Node], faults: Faults) -> Iterator[str]:
    """Give the ids that it reads and that exist."""
    for step_id in inspect(field.text).reads if isinstance(field.raw, str) else ():
        if step_id in by_id:
            yield step_id
        else:
            advice = "Name a step that comes before this one."
            for meant in nearest(step_id, by_id) if faults.may_compare(by_id) else ():
                advice = f"Did you mean {quoted(meant)}?"
                if len(meant) <= _LONGEST_NAME and (output := output_of(meant)).endswith("]"):
                    advice += f" That id needs subscripts all the way: {output}."
            predicate = f"reads the unknown step {quoted(step_id)} in {quoted(str(field.key))}"
            faults.of(node, rules.EXPRESSION, field, predicate, advice)


def _check_step(node: Node, faults: Faults) -> None:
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


def _misspelt_keys(fields: Value, known: Sequence[str], faults: Faults) -> Iterator[tuple[Value, str]]:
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
    for field, meant in _misspelt_keys(fields, known, faults):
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
