"""One CHAT_FLOW node, read alike from its source and its compiled form."""

import re
from functools import cached_property
from typing import NamedTuple

from skillgraph.flows.formats.chatflow.node_types import SOURCE, TYPES, NodeType, category_of
from skillgraph.flows.formats.value import Value
from skillgraph.model.flow import FINISH, START, TRANSFER, Step
from skillgraph.wording import count, one_line

TERMINALS = {
    START: Step(id=START, label="Start", type="START", role="start"),
    FINISH: Step(id=FINISH, label="Finish", type="FINISH", role="end"),
    TRANSFER: Step(id=TRANSFER, label="Transfer to a human", type="TRANSFER_TO_HUMAN", role="end"),
}
UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)

_BRANCH_LISTS = {
    "QUESTION": ("replies",),
    "INTENT": ("intents",),
    "IF_ELSE": ("cases",),
    "AGENT": ("next_steps", "next_step"),
    "KNOWLEDGE_REPLY": ("next_step",),
}
_UNKNOWN = NodeType("step", ())


class Branch(NamedTuple):
    """A way out that a node declares. `name` is empty where the compiler dropped it."""

    handle: str
    name: str
    label: str
    source: Value


class Node:
    """A step, and where it was read from."""

    def __init__(self, source: Value, step_id: str, *, compiled: bool, parent: str | None = None) -> None:
        self.source = source
        self.compiled = compiled
        self.category = TERMINALS[step_id].type if source.raw is None else category_of(source)
        self.type = TYPES.get(self.category, _UNKNOWN)
        # A source node's overrides are merged into the compiled node, so a field may be in any of these.
        overrides = [source["node"]["data"], source["data"], source["extra"], source["extra"]["data"], source]
        configs = [each["config"] for each in overrides if each["config"].is_object]
        names = (self.type.section, "humanInLoop")
        self.sections = [config[name] for config in configs for name in names if config[name]]
        self._holders = [*self.sections, *configs, *([] if compiled else [source])]
        titles = [*(each["title"] for each in overrides), source["name"]]
        self.title = next((title.label for title in titles if title.label), "")
        self.step = TERMINALS[step_id] if source.raw is None else self._step(step_id, parent)

    def field(self, *keys: str) -> Value:
        """The first of these fields that holds anything, wherever the node keeps it."""
        found = (holder.first(*keys) for holder in self._holders)
        return next((value for value in found if value), self.source[keys[0]])

    @cached_property
    def branch_list(self) -> Value:
        """Its replies, intents, cases or next steps."""
        is_open_question = self.category == "QUESTION" and self._question_mode() == "VARIABLE"
        keys = None if is_open_question else _BRANCH_LISTS.get(self.category)
        return self.field(*keys) if keys else Value(None)

    @cached_property
    def branches(self) -> list[Branch]:
        """The ways out that it declares."""
        branches = []
        for number, item in enumerate(self.branch_list, 1):
            name = item.text or item.first("name", "title").text
            handle = item["id"].text or cleaned(name)
            is_readable = handle and not UUID.fullmatch(handle)
            label = one_line(name) or (one_line(handle) if is_readable else f"case {number}")
            branches.append(Branch(handle or label, name, label, item))
        return branches

    @cached_property
    def required_exits(self) -> dict[str, str]:
        """The label of each handle that needs an edge."""
        fixed = self.type.exits
        if self.category == "QUESTION":
            fixed = ("OTHER",) if self.branches else (SOURCE,)
        elif self.category == "HUMAN_REVIEW":
            fixed = (SOURCE,) if self.field("method").text.lower() == "fill" else ("AGREE", "REJECT")
        return {name: name for name in fixed} | {branch.handle: branch.label for branch in self.branches}

    def handle_for(self, on: str) -> str:
        """The handle that an edge's `on` means."""
        return self._handles.get(on) or self._handles.get(cleaned(on)) or on

    def allows(self, handle: str) -> bool:
        """Whether it can be left by this handle."""
        if self.category not in TYPES or (self.category == "TOOL" and self.has_statuses):
            return True  # Neither an unknown type's exits nor a tool's statuses are in the file.
        return handle in self.required_exits if self.required_exits else handle == SOURCE

    @property
    def has_statuses(self) -> bool:
        """Whether a tool is left by its statuses."""
        return self.field("enable_action_status").is_true

    @property
    def hides_values(self) -> bool:
        """Whether it compares with values that are not shown."""
        conditions = (each for branch in self.branches for each in branch.source["conditions"])
        return not self.source.include_values and any(each["value"] for each in conditions)

    @cached_property
    def _handles(self) -> dict[str, str]:
        handles = {name: name for name in self.required_exits}
        for branch in self.branches:
            handles.setdefault(branch.name, branch.handle)
        for branch in self.branches:
            handles.setdefault(cleaned(branch.name), branch.handle)
        handles.pop("", None)
        return handles

    def _question_mode(self) -> str:
        written = self.source["mode"] or next((each["type"] for each in self.sections), None)
        return written.label.upper() if written else ""

    def _step(self, step_id: str, parent: str | None) -> Step:
        notes = []
        if rounds := self.field("max_rounds").whole_number:
            notes.append(f"at most {count(rounds, 'round')}")
        if self.category == "SUB_GRAPH" and (target := self.field("target_agent_id").label):
            notes.append(f"hands over to agent {target}")
        if self.category == "IF_ELSE" and self.source.include_values:
            notes += (f"{branch.label}: {_tests(branch.source)}" for branch in self.branches)
        untitled = self.category.replace("_", " ").capitalize() if self.compiled else ""
        return Step(
            id=step_id,
            label=self.title or untitled or one_line(step_id),
            type=self.category or "UNKNOWN",
            role=self.type.role,
            parent=parent,
            notes=tuple(notes),
            line=self.source["id" if self.compiled else "key"].line,
            digest=self.source.digest(),
        )


def _tests(case: Value) -> str:
    """A case's conditions with their values, such as `status EQUAL "paid"`."""
    tests = []
    for condition in case["conditions"]:
        selector, value = condition.first("variable_selector"), condition["value"]
        variable = [part.label for part in selector.walk() if part.label][-1:]
        values = ", ".join(f'"{part.label}"' for part in value.walk() if part.label)
        name = [selector["field"].label] if selector["field"] else variable
        tests.append(" ".join([*name, condition.first("comparison_operator").label, values]).strip())
    return (" or " if case.first("logical_operator").label.lower() == "or" else " and ").join(tests)


def cleaned(name: str) -> str:
    """A name as the compiler turns it into a handle."""
    return re.sub(r"(?:[^\w-]|_)+", "_", name).strip("_")
