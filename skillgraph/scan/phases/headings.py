"""Finds the runs of numbered headings that are a skill's procedure, and not an example or a roadmap."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.scan.markdown import Markdown

KEYWORD = "(?i:phase|stage|step)|阶段|步骤"
NUMBER = r"[0-9]{1,4}(?:\.[0-9]{1,2})*[a-zA-Z]?|[A-Z]"
# An emoji, a bullet or a section number may come first.
MARK = re.compile(
    rf"\W{{0,20}}(?:[0-9]+(?:\.[0-9]+)*[.)、\ufe0f]?\W{{1,6}}|[一二三四五六七八九十]+、)?"
    rf"(?P<keyword>{KEYWORD})\s*(?P<number>{NUMBER})(?![A-Za-z0-9]|\.[0-9])"
)
_RANGE = re.compile(
    rf"(?:[-–—~]|\s*(?:to|through|and|[&+/,到至])\s*)(?:(?:{KEYWORD})\s*)?(?:[0-9]+|[A-Z])(?![A-Za-z0-9])"
    rf"|\s*[-–—~]\s*(?:(?:{KEYWORD})\s*)?[0-9]+\s*(?:[:：]|$)"
)
_NOT_A_PROCEDURE = re.compile(
    r"\b(?:examples?|samples?|templates?|tutorials?|walk-?throughs?|roadmaps?|case stud(?:y|ies)|timelines?"
    r"|future|strateg(?:y|ies)|migrations?|roll-?outs?)\b|示例|范例|模板|教程|路线图|案例",
    re.IGNORECASE,
)
_HIDDEN_HEADING = re.compile(r"^(#{1,6})[ \t]+(.*)", re.MULTILINE)
# Only HTML's own inline tags: in a skill, `<name>` is more often a placeholder.
_TAG_OR_ID = re.compile(
    r"`([^`]*+)`|</?(?:a|b|code|em|i|img|kbd|small|span|strong|sub|sup|u)(?:\s[^<>]*+)?/?>|\{#[\w-]++\}$"
)
_FEWEST = 3


class Phase(NamedTuple):
    """A phase heading. `number` is as written; `rank` is its main number, with A as 1."""

    keyword: str
    number: str
    rank: int
    title: str
    level: int
    start: int
    end: int


class PhaseGroup(NamedTuple):
    """Phases in order, and the title of the section that holds them."""

    title: str | None
    phases: list[Phase]


def phase_groups(markdown: Markdown) -> list[PhaseGroup]:
    """Each group of headings that passes, in the order of the file."""
    headings = markdown.headings
    marked = {index: mark for index, each in enumerate(headings) if (mark := _mark(each.title))}
    if len(marked) < _FEWEST:
        return []
    groups: dict[tuple[int, int, str, bool], list[Phase]] = defaultdict(list)
    # The headings above the current one, each with whether it rules out what stands under it.
    above: list[tuple[int, bool]] = []
    for index, heading in enumerate(headings):
        while above and headings[above[-1][0]].level >= heading.level:
            above.pop()
        parent, is_ruled_out = above[-1] if above else (-1, False)
        if index in marked and not is_ruled_out:
            keyword, number = marked[index]
            end = markdown.section(index)[1]
            phase = Phase(
                keyword, number, _rank(number), _untagged(heading.title), heading.level, heading.start, end
            )
            groups[parent, heading.level, keyword, number.isalpha()].append(phase)
        is_title = index == 0 and heading.level == 1
        rules_out = index in marked or (not is_title and bool(_NOT_A_PROCEDURE.search(heading.title)))
        above.append((index, is_ruled_out or rules_out))
    found = [
        PhaseGroup(_untagged(headings[parent].title) if parent >= 0 else None, run)
        for (parent, *_), phases in groups.items()
        for run in _runs(phases)
        if _is_whole(run) and not _is_cut_short(markdown, run[-1])
    ]
    return sorted(found, key=lambda group: group.phases[0].start)


def _untagged(title: str) -> str:
    """Without inline HTML or a closing `{#anchor}`."""
    return " ".join(_TAG_OR_ID.sub(r"\1", title).split())


def _mark(title: str) -> tuple[str, str] | None:
    title = _untagged(title).lstrip("_")
    match = MARK.match(title)
    return (
        (match["keyword"].lower(), match["number"])
        if match and not _RANGE.match(title, match.end())
        else None
    )


def _rank(number: str) -> int:
    return ord(number) - ord("A") + 1 if number.isalpha() else int(re.split(r"\D", number)[0])


def _runs(phases: list[Phase]) -> Iterator[list[Phase]]:
    """Numbering that starts again is another procedure."""
    run: list[Phase] = []
    for phase in phases:
        if run and phase.rank < run[-1].rank and phase.rank <= 1:
            yield run
            run = []
        run.append(phase)
    yield run


def _is_whole(run: list[Phase]) -> bool:
    ranks = [phase.rank for phase in run]
    mains = sorted(set(ranks))
    return (
        ranks == sorted(ranks)
        and len(mains) >= _FEWEST
        and mains[0] <= 1
        and mains[-1] - mains[0] < len(mains)
    )


def _is_cut_short(markdown: Markdown, last: Phase) -> bool:
    """Whether the next phase is there, but a stray fence hides it."""
    for match in _HIDDEN_HEADING.finditer(markdown.text, last.start, last.end):
        mark = (
            _mark(match[2])
            if len(match[1]) == last.level and markdown.zone_at(match.start()) == "fence"
            else None
        )
        if mark and mark[0] == last.keyword and _rank(mark[1]) == last.rank + 1:
            return True
    return False
