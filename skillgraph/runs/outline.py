"""The rows in which a conversation is shown. One a step would bury the work under turns and hooks."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from skillgraph.output.units import UNKNOWN, duration
from skillgraph.runs.conversation import Activity, Conversation, TokenCounts, sum_tokens
from skillgraph.runs.run import Run
from skillgraph.runs.words import ENDING_LOOKS, KIND_LOOKS, Look

# Each of so few has a row of its own.
_FEW_TURNS = 5


class OutlineRow(NamedTuple):
    """One step, or several: a stretch of plain turns, a caller's calls of a server, an event's hooks."""

    label: str
    depth: int
    activities: list[Activity]

    @property
    def look(self) -> Look:
        """How they ended, if all went wrong alike; else their kind."""
        looks = {look_of_activity(each) for each in self.activities}
        return looks.pop() if len(looks) == 1 else KIND_LOOKS[self.activities[0].kind]

    @property
    def mishaps(self) -> str:
        """`2 failed, 1 unfinished`, for a row of several."""
        endings = Counter(each.ending for each in self.activities if each.ending != "succeeded")
        return ", ".join(f"{n:,} {word}" for word, n in endings.items()) if self.activities[1:] else ""

    @property
    def tokens(self) -> TokenCounts:
        return sum_tokens(each.tokens_within for each in self.activities)

    def time(self, conversation: Conversation) -> str:
        seconds = sum(conversation.working_seconds(each.start, each.end) for each in self.activities)
        if not seconds:
            return UNKNOWN
        if any(each.ending == "unfinished" for each in self.activities):
            return f"≥ {duration(seconds)}"
        return "~" * any(each.end_estimated for each in self.activities) + duration(seconds)


def look_of_activity(activity: Activity) -> Look:
    """Its kind, unless it went wrong. The shape of a bar shows that it is unfinished."""
    return ENDING_LOOKS[activity.ending] if activity.failed else KIND_LOOKS[activity.kind]


def outline(run: Run, conversation: Conversation) -> list[OutlineRow]:
    """Each turn with what ran in it, then the runtime's own agents, then the hooks."""
    labels = {step.activity: step.label for step in run.steps}

    def rows_of(activities: list[Activity], depth: int) -> Iterator[OutlineRow]:
        groups: dict[object, list[Activity]] = {}
        for each in activities:
            is_grouped = each.kind in ("mcp", "hook", "unasked") and not _calls(each)
            groups.setdefault((each.kind, each.name) if is_grouped else each, []).append(each)
        for group in groups.values():
            yield OutlineRow(labels[group[0]] + f" ×{len(group):,}" * (len(group) > 1), depth, group)
            yield from rows_of(_calls(group[0]), depth + 1)

    rows: list[OutlineRow] = []
    turns = [each for each in conversation.top if each.kind == "turn"]
    for is_plain, stretch in groupby(turns, key=lambda turn: not _calls(turn)):
        first, *rest = stretch
        if is_plain and rest and len(turns) > _FEW_TURNS:
            numbers = (labels[each].rpartition(" ")[2] for each in (first, rest[-1]))
            rows.append(OutlineRow(f"Turns {'–'.join(numbers)}", 0, [first, *rest]))
        else:
            rows += rows_of([first, *rest], 0)
    rows += rows_of([each for each in conversation.top if each.kind not in ("turn", "hook")], 0)
    return [*rows, *rows_of([each for each in conversation.activities if each.kind == "hook"], 0)]


def _calls(activity: Activity) -> list[Activity]:
    return [each for each in activity.children if each.kind != "hook"]
