"""What is wrong with a pipeline as a whole, and with the ways its steps name each other."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from skillgraph.flows.findings import quoted, step_name
from skillgraph.flows.formats.faults import Faults
from skillgraph.flows.formats.graph_checks import check_cycles, check_ids, check_list
from skillgraph.flows.formats.pipeline.expression import MASKED, inspect, output_of
from skillgraph.flows.formats.pipeline.reader import (
    LOOPS,
    TYPES,
    Node,
    assemble,
    branches,
    listed,
    read_nodes,
)
from skillgraph.flows.formats.pipeline.step_checks import check_step, misspelt_keys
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
        check_step(node, faults)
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
    for field, meant in misspelt_keys(pipeline, _PIPELINE_KEYS, faults):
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
