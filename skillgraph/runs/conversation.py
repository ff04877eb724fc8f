"""A conversation as a tree of what ran, whichever runtime wrote it down."""

import re
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Literal, NamedTuple

# `unasked` is an agent that the runtime started by itself, such as to compact the conversation.
Kind = Literal["turn", "command", "skill", "agent", "hook", "mcp", "unasked"]
Ending = Literal["succeeded", "failed", "interrupted", "unfinished"]
Span = tuple[datetime, datetime]

UNNAMED = "(unnamed)"
_LONGEST_NAME = 100
_FILE_NAME = re.compile(r"[\w.-]+")


class TokenCounts(NamedTuple):
    """The four kinds of token. `input` leaves out what came from the cache."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def plus(self, other: "TokenCounts") -> "TokenCounts":
        return TokenCounts(self[0] + other[0], self[1] + other[1], self[2] + other[2], self[3] + other[3])


NO_TOKENS = TokenCounts()


def sum_tokens(counts: Iterable[tuple[int, ...]]) -> TokenCounts:
    return TokenCounts(*map(sum, zip(*counts, strict=True)))


@dataclass(eq=False, slots=True)
class Activity:
    """A turn, or something that ran in one. Its `tokens` are its own, without those of its children."""

    kind: Kind
    name: str
    start: datetime
    end: datetime
    ending: Ending = "unfinished"
    parent: "Activity | None" = field(default=None, repr=False)
    children: list["Activity"] = field(default_factory=list, repr=False)
    tokens: TokenCounts = NO_TOKENS
    typed: bool = False
    end_estimated: bool = False
    in_background: bool = False
    # An agent that ran, but whose own records are not there.
    lacks_records: bool = False
    # The plugin that holds a skill, where the name does not say.
    plugin: str | None = None
    # A hook's command lines are private, so only the `fingerprints` of their words are kept.
    scripts: frozenset[int] = field(default=frozenset(), repr=False)

    @property
    def failed(self) -> bool:
        return self.ending in ("failed", "interrupted")

    def walk(self) -> Iterator["Activity"]:
        """Itself and all below it, each before its children."""
        stack = [self]
        while stack:
            yield (activity := stack.pop())
            stack += reversed(activity.children)

    @property
    def tokens_within(self) -> TokenCounts:
        """Its tokens with those of all that it called."""
        return sum_tokens(each.tokens for each in self.walk()) if self.children else self.tokens


@dataclass(frozen=True, kw_only=True)
class Conversation:
    """One conversation with its agents. `top` holds the turns, and what ran outside any."""

    runtime: str
    start: datetime
    end: datetime
    top: tuple[Activity, ...] = field(repr=False)
    # All of them with all below them, each before its children.
    activities: tuple[Activity, ...] = field(repr=False)
    by_model: Mapping[str, TokenCounts]
    # The stretches in which nothing ran, in order.
    idle: tuple[Span, ...] = field(repr=False)
    broken_lines: int = 0
    # The file's name and the line.
    first_broken: str = ""
    unknown_records: int = 0
    # Whether the runtime's version is one that records too few output tokens.
    undercounts: bool = False

    def counts(self, kind: Kind) -> Counter[str]:
        """How often each name of one kind ran."""
        return Counter(each.name for each in self.activities if each.kind == kind)

    @property
    def seconds(self) -> float:
        """From the first record to the last, idle time included."""
        return round((self.end - self.start).total_seconds(), 3)

    @property
    def tokens(self) -> TokenCounts:
        return sum_tokens(self.by_model.values())

    @property
    def agents_without_records(self) -> int:
        return sum(each.lacks_records for each in self.activities)

    @property
    def at_least(self) -> bool:
        """Whether its tokens are only a lower bound."""
        return bool(self.undercounts or self.broken_lines or self.agents_without_records)

    def lacks_tokens(self, activity: Activity) -> bool:
        """Whether the `tokens_within` an activity are only a lower bound."""
        if activity.kind in ("hook", "mcp"):
            return False
        return bool(self.undercounts or self.broken_lines) or any(a.lacks_records for a in activity.walk())

    def working_seconds(self, start: datetime, end: datetime) -> float:
        """The time between two moments, without the idle time."""
        total = end - start
        for index in range(bisect_right(self.idle, start, key=lambda span: span[1]), len(self.idle)):
            if self.idle[index][0] >= end:
                break
            total -= min(end, self.idle[index][1]) - max(start, self.idle[index][0])
        return round(total.total_seconds(), 3)


def as_name(value: object) -> str:
    """A name from a transcript. A model can put any text in such a field, and text is private."""
    is_name = isinstance(value, str) and 0 < len(value.strip()) <= _LONGEST_NAME and "\n" not in value
    return str(value).strip() if is_name else UNNAMED


@lru_cache(maxsize=256)
def fingerprints(command: str) -> frozenset[int]:
    """A checksum of each word of a command line that could be a file's name."""
    words = (word for word in _FILE_NAME.findall(command) if "." in word.strip("."))
    return frozenset(zlib.crc32(word.encode("utf-8", "replace")) for word in words)
