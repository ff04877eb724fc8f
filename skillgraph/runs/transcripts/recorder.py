"""Building a conversation from what a format's reader finds, record by record.

The rules of nesting and time are here, so that a reader only says what each record is.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from skillgraph.runs.conversation import (
    NO_TOKENS,
    Activity,
    Conversation,
    Ending,
    Kind,
    Span,
    TokenCounts,
    as_name,
    fingerprints,
    sum_tokens,
)

Record = dict[str, Any]
# `json.loads` without its checks of the text around the value, which take long beside a short line.
decode: Callable[[str], tuple[Record, int]] = json.JSONDecoder().raw_decode

# A shell command may take this long. A longer silence within a turn is a wait for a person.
_LONGEST_SILENCE = timedelta(minutes=10)
_NEVER = datetime.min.replace(tzinfo=UTC)


class Head(NamedTuple):
    """What the first records of a file say. An agent's file has the id of its `parent`."""

    id: str
    parent: str | None = None
    # Another id by which its agents may know it, as where the file was renamed.
    alias: str | None = None


class Reader(Protocol):
    def read(self, record: Record) -> None:
        """Take the file's next record. It may raise on one of an unexpected shape."""

    def skim(self, line: str) -> Record | None:
        """A long line's record without a tool's output, if all that matters comes before that."""


def record_before(line: str, key: str, depth: int) -> Record | None:
    """The record in a whole line, up to a key that is `depth` objects deep. Most of a file is past such keys.

    Within a string the key's quotes would be escaped, and at another depth the braces would not match.
    """
    cut = line.find(f',"{key}":')
    try:
        return decode(line[:cut] + "}" * depth)[0] if cut > 0 and line.endswith("}\n") else None
    except ValueError:
        return None


class TranscriptFormat(NamedTuple):
    """How one runtime writes its transcripts."""

    runtime: str
    # Gives None for a record that does not show the format.
    head: Callable[[Record, Path], Head | None]
    reader: Callable[["Recorder", Head, Path], Reader]
    # The folders in which the agents of a conversation that ends at some time may have files, with a glob.
    agent_places: Callable[[Path, datetime], Iterable[tuple[Path, str]]]


class Recorder:
    """One conversation as it is read. `seen` is shared with others, which may have copied its past."""

    def __init__(self, seen: set[int]) -> None:
        self.seen = seen
        self.now = _NEVER
        self.top: list[Activity] = []
        self.calls: dict[Hashable, Activity] = {}
        # The call that started an agent, by the agent's id; and the calls that were given each prompt.
        self.callers: dict[Hashable, Activity] = {}
        self.prompted: dict[int, list[Activity]] = {}
        self.threads: list[Thread] = []
        self.broken_lines = self.unknown_records = 0
        self.first_broken = ""
        self.undercounts = False
        self._requests: dict[Hashable, tuple[Activity, str, tuple[int, ...]]] = {}
        self._heard: list[Span] = []
        self._from = self._to = _NEVER

    def tick(self, timestamp: str) -> None:
        """Move to a record's time. Files are often out of order."""
        now = datetime.fromisoformat(timestamp)
        self.now = now = now if now.tzinfo is UTC else now.replace(tzinfo=now.tzinfo or UTC).astimezone(UTC)
        if now > self._to:
            if now - self._to > _LONGEST_SILENCE:
                self._heard.append((self._from, self._to))
                self._from = now
            self._to = now
        elif now < self._from:
            self._heard.append((self._from, self._to))
            self._from = self._to = now

    def is_new(self, key: Hashable) -> bool:
        """Whether this is the first time that any file has shown an id."""
        if (number := hash(key)) in self.seen:
            return False
        self.seen.add(number)
        return True

    def request(self, key: Hashable, owner: Activity, model: object, tokens: tuple[int, ...]) -> None:
        """Count a request to a model once. Its records repeat its tokens, and the early ones have too few.

        `tokens` are the fields of `TokenCounts`, as a plain tuple is much quicker to make.
        """
        known = self._requests.get(key)
        if known and known[2] == tokens:
            return
        if type(sum(tokens)) is not int or min(tokens) < 0:
            raise ValueError
        if known:
            self._requests[key] = known[0], known[1], tuple(map(max, known[2], tokens))
        elif self.is_new(key):
            self._requests[key] = owner, model if isinstance(model, str) else "", tokens

    def close(self, call: Activity | None, ending: Ending) -> None:
        """End a call now, unless it has ended."""
        if call and call.ending == "unfinished":
            call.end, call.ending = max(call.start, self.now), ending

    @property
    def last_heard(self) -> datetime:
        return max([self._to, *(end for _, end in self._heard)])

    def conversation(self, runtime: str) -> Conversation | None:
        """All that was recorded. None if nothing ran."""
        heard = sorted(span for span in (*self._heard, (self._from, self._to)) if span[0] != _NEVER)
        for thread in self.threads:
            thread.finish()
        by_owner: dict[Activity, list[tuple[int, ...]]] = defaultdict(list)
        by_model: dict[str, list[tuple[int, ...]]] = defaultdict(list)
        for owner, model, tokens in self._requests.values():
            by_owner[owner].append(tokens)
            by_model[model].append(tokens)
        for owner, requests in by_owner.items():
            owner.tokens = sum_tokens(requests)
        models: dict[str, TokenCounts] = {}
        for model, requests in by_model.items():
            models[as_name(model)] = sum_tokens([*requests, models.get(as_name(model), NO_TOKENS)])
        self._attach_agents()
        self.threads.clear()  # They refer back here, which would keep all of this in memory.
        if not heard or all(each.kind == "hook" for each in self.top):
            return None
        start, end = heard[0][0], self.last_heard
        activities = [each for top in self.top for each in top.walk()]
        for each in activities:
            each.start, each.end = max(each.start, start), max(each.end, each.start, start)
            if each.ending == "unfinished" and each.parent:
                each.end_estimated = True
                each.end = each.end if each.end > each.start else max(each.start, each.parent.end)
        for siblings in (self.top, *(each.children for each in activities)):
            siblings.sort(key=lambda each: each.start)
        return Conversation(
            runtime=runtime,
            start=start,
            end=end,
            top=tuple(self.top),
            activities=tuple(each for top in self.top for each in top.walk()),
            by_model=models,
            idle=_idle(activities, heard, start, end),
            broken_lines=self.broken_lines,
            first_broken=self.first_broken,
            unknown_records=self.unknown_records,
            undercounts=self.undercounts,
        )

    def _attach_agents(self) -> None:
        """Put each agent's own records under the call that started it."""
        unclaimed = set(self.calls.values()) - set(self.callers.values())
        attached = set()
        for thread in self.threads:
            if (own := thread.agent) is None:
                continue
            same_prompt = (each for each in self.prompted.get(thread.prompt or 0, ()) if each in unclaimed)
            # A call that was refused may have been made again.
            call = self.callers.get(thread.id) or min(same_prompt, key=lambda c: c.failed, default=None)
            if call is None or call in own.walk():
                self.top += [own] * bool(own.children or any(own.tokens))
                continue
            unclaimed.discard(call)
            attached.add(call)
            for child in own.children:
                child.parent = call
            call.children += own.children
            call.tokens = call.tokens.plus(own.tokens)
            if call.ending == "unfinished":
                call.end, call.ending = own.end, own.ending
        for call in self.calls.values():
            call.lacks_records = call.lacks_records and call not in attached


class Thread:
    """One line of work: the main one, which has turns, or an agent's."""

    def __init__(self, recorder: Recorder, id: Hashable = None, *, is_agent: bool = False) -> None:
        recorder.threads.append(self)
        self._recorder, self.id = recorder, id
        # It stands in for the call that started the agent, until that is known.
        self.agent = Activity("unasked", "", _NEVER, _NEVER) if is_agent else None
        # A checksum of an agent's first prompt.
        self.prompt: int | None = None
        # How the turn would have ended, if its last record were the one just read.
        self.ending: Ending = "unfinished"
        self._turn = self.agent
        self._command: Activity | None = None
        self.skill: Activity | None = None
        self._asked_at: datetime | None = None
        self._last = _NEVER

    def begin_turn(self) -> None:
        """A prompt came. It is a turn only once something runs."""
        self._end_turn("succeeded" if self.ending == "unfinished" else self.ending)
        self._turn, self._asked_at, self.ending = self.agent, self._recorder.now, "unfinished"

    def work(self) -> Activity:
        """Note that the turn goes on, and give what is at work in it."""
        now = self._recorder.now
        if self._turn is None:
            self._turn = Activity("turn", "", min(self._asked_at or now, now), now)
            self._recorder.top.append(self._turn)
        elif self._turn.start == _NEVER:
            self._turn.start = min(self._asked_at or now, now)
        if now > self._last:
            self._last = now
        return self.skill or self._command or self._turn

    def stop(self, ending: Ending) -> None:
        """Say how a turn ended, if one has begun."""
        if self._turn:
            self.work()
            self.ending = ending

    def call(self, kind: Kind, name: str, key: Hashable = None) -> Activity:
        """Something starts. Two skills in a row are siblings: nothing shows that one called the other."""
        parent = self.work()
        if kind == "skill" and parent is self.skill and parent.parent:
            parent = parent.parent
        activity = Activity(kind, name, self._recorder.now, self._recorder.now, parent=parent)
        parent.children.append(activity)
        if key is not None:
            self._recorder.calls[key] = activity
        return activity

    def typed(self, name: str) -> None:
        """A person typed a command or a skill, which lasts as long as the turn."""
        self._command = self.call("command", name)
        self._command.typed = self._command.end_estimated = True

    def load(self, skill: Activity) -> None:
        """A skill is at work from now until the turn ends or the next is loaded."""
        self.end_skill(skill.start)
        self.skill, skill.ending, skill.end_estimated = skill, "succeeded", True

    def end_skill(self, time: datetime) -> None:
        if self.skill:
            self.skill.end, self.skill = max(self.skill.start, time), None

    def attribute(self, name: object) -> None:
        """Newer transcripts name the skill behind each reply. Its end is then recorded, and no estimate."""
        loaded = self.skill or self._command
        if loaded and isinstance(name, str) and name.rpartition(":")[2] == loaded.name.rpartition(":")[2]:
            loaded.end_estimated = False
        elif self.skill and not self.skill.end_estimated:
            self.end_skill(self._last)

    def hook(
        self, event: str, key: Hashable, command: str, seconds: float | None, *, failed: bool = False
    ) -> None:
        """A record of an event's hooks, which end now, or start if there are no `seconds`."""
        recorder, now = self._recorder, self._recorder.now
        start = now - timedelta(seconds=seconds or 0)
        if (hook := recorder.calls.get((event, key))) is None:
            # Some hooks fire between turns, and must not prolong the one before.
            if self._turn and (self.ending == "unfinished" or event == "Stop"):
                hook = recorder.calls[event, key] = self.call("hook", event)
            else:
                hook = recorder.calls[event, key] = Activity("hook", event, now, now)
                recorder.top.append(hook)
        elif hook.parent:
            self.work()
        hook.start, hook.end = min(hook.start, start), hook.end if seconds is None else max(hook.end, now)
        hook.ending = "failed" if failed or hook.failed else "succeeded"
        hook.scripts = hook.scripts | fingerprints(command) if hook.scripts else fingerprints(command)

    def finish(self) -> None:
        self._end_turn(self.ending)

    def _end_turn(self, ending: Ending) -> None:
        if self.skill and ending == "unfinished":
            self.skill.ending = ending
        self.end_skill(self._last)
        for each in filter(None, (self._command, self._turn)):
            each.end, each.ending = max(each.start, self._last), ending
        self._command = None


def _idle(activities: list[Activity], heard: list[Span], start: datetime, end: datetime) -> tuple[Span, ...]:
    """Where nothing ran, and where a turn stood silent. An agent without records works unheard."""
    unheard = [(each.start, each.end) for each in activities if each.lacks_records]
    gaps = [*_gaps([(each.start, each.end) for each in activities], start, end)]
    gaps += (gap for gap in _gaps(heard + unheard, start, end) if gap[1] - gap[0] > _LONGEST_SILENCE)
    return tuple(_gaps(_gaps(gaps, start, end), start, end))


def _gaps(spans: Iterable[Span], start: datetime, end: datetime) -> Iterator[Span]:
    """The stretches from `start` to `end` that no span covers."""
    for first, last in (*sorted(spans), (end, end)):
        if first > start:
            yield start, first
        start = max(start, last)
