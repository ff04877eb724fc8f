"""The procedures in a skill or command: runs of numbered headings such as `Phase 1`, and their loops.

All of this is inferred from prose, and the diagram says so.
"""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.document import Document, as_flag, field_at
from skillgraph.model.flow import Flow, Link, Step, UniqueIds
from skillgraph.model.reference import Reference
from skillgraph.scan.facts import Procedure
from skillgraph.scan.markdown import Markdown, Span
from skillgraph.wording import one_line, shorten_at_word

_NUMBER = r"[0-9]{1,4}(?:\.[0-9]{1,2})*[a-zA-Z]?|[A-Z]"
# An emoji, a bullet or a section number may come first.
_MARK = Cue(
    r"\W{0,20}(?:[0-9]+(?:\.[0-9]+)*[.)、\ufe0f]?\W{1,6}|{=section_numbers})?"
    r"(?P<keyword>(?i:{=step_words}))\s*(?P<number>" + _NUMBER + r")(?![A-Za-z0-9]|\.[0-9])"
)
_RANGE = Cue(
    r"(?:[-–—~]|\s*(?:{=range_words}|[&+/,])\s*)(?:(?i:{=step_words})\s*)?(?:[0-9]+|[A-Z])(?![A-Za-z0-9])"
    r"|\s*[-–—~]\s*(?:(?i:{=step_words})\s*)?[0-9]+\s*(?:[:：]|$)"
)
_NOT_A_PROCEDURE = Cue("{=no_procedure_titles}", any_case=True)
_HIDDEN_HEADING = re.compile(r"^(#{1,6})[ \t]+(.*)", re.MULTILINE)
# Only HTML's own inline tags: in a skill, `<name>` is more often a placeholder.
_TAG_OR_ID = re.compile(
    r"`([^`]*+)`|</?(?:a|b|code|em|i|img|kbd|small|span|strong|sub|sup|u)(?:\s[^<>]*+)?/?>|\{#[\w-]++\}$"
)
_FEWEST = 3

_CAPTION = "Inferred from headings and prose."
_MOST_NOTES = 2
_BEFORE_A_NAME = Cue(r"(?:[`@]|{=before_an_agent})\Z", any_case=True)

_RETURN = Cue(
    r"(?i:{=goes_back})"
    r"(?: [\w -]{1,30} \()?"  # A phase's title may come first: "back to review (Step 1)".
    r"[\s*_`\[]{0,6}(?P<keyword>(?i:{=step_words}))s?\s*(?P<number>" + _NUMBER + r")(?![A-Za-z0-9])"
)
_NO_RETURN = Cue(r"{=not_going_back}[\s*_]*$", any_case=True)
_CAP = Cue("{=round_limits}", any_case=True)
_FALLBACK = Cue(r"(\*\*|__)(?P<marker>{=fallback_labels})\1", any_case=True)
# A blank line, or a line that starts another block.
_PARAGRAPH_END = re.compile(r"\n[ \t>]*(?:\r?\n|[-*+] |[0-9]+[.)] |[#|]|\*\*|\Z)")
_SENTENCE_END = Cue(r"{=abbreviations} |(?P<end>(?<=[.!?]) (?=[A-Z])|(?<=[。！？]))")
_MARKS = re.compile(r"\]\([^()]*\)|[\[`]|\*\*|(?<!\w)[*_]++(?=\w)|(?<=[^\W_])[*_]++(?!\w)")
_LONGEST_NOTE = 240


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
    match = _MARK.match(title)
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


def phases_are_off(document: Document) -> bool:
    """Whether the frontmatter says `metadata.workflow.phases: false`."""
    return as_flag(field_at(document.fields, "metadata", "workflow", "phases")) is False


def procedures_in(markdown: Markdown, names: Sequence[Reference]) -> tuple[Procedure, ...]:
    """A procedure for each group of phases in a file, whose references to parts are `names`."""
    groups = [] if phases_are_off(markdown.document) else phase_groups(markdown)
    agents = _agents_by_phase(markdown, groups, names) if groups else {}
    found = []
    for part, group in enumerate(groups, 1):
        steps, links = _steps_and_links(markdown, group.phases)
        entered = {link.target for link in links if link.waits}
        flow = Flow(
            name=group.title or str(part),
            format="phases",
            path=markdown.document.path,
            part=part,
            entry=tuple(step.id for step in steps if step.id not in entered),
            steps=tuple(steps),
            links=tuple(links),
            captions=(_CAPTION,),
        )
        pairs = zip(steps, group.phases, strict=True)
        found.append(
            Procedure(flow, tuple((step.id, each) for step, phase in pairs for each in agents[phase]))
        )
    return tuple(found)


def _agents_by_phase(
    markdown: Markdown, groups: list[PhaseGroup], names: Sequence[Reference]
) -> dict[Phase, list[Reference]]:
    """The agents that each phase names, in its own section or on its line of an overview fence."""
    agents: dict[Phase, list[Reference]] = defaultdict(list)
    calls = [each for each in names if each.relation == "delegates_to" and each.start >= markdown.body_start]
    if not calls:
        return agents
    overviews = list(_overview_lines(markdown, groups))
    sections = [((phase.start, phase.end), phase) for group in groups for phase in group.phases]
    for reference in (*calls, *_named_again(markdown, calls)):
        # An overview may stand in the section of one phase, and speak of the others.
        for spans in (overviews, sections):
            index = bisect_right(spans, reference.start, key=lambda each: each[0][0]) - 1
            if index >= 0 and reference.start < spans[index][0][1]:
                agents[spans[index][1]].append(reference)
                break
    return agents


def _named_again(markdown: Markdown, calls: Sequence[Reference]) -> Iterator[Reference]:
    """Once an agent has been called, its bare name is enough: `fact-checker`, or "the fact checker"."""
    known: dict[tuple[str, ...], Reference] = {}
    for each in sorted(calls, key=lambda each: not each.certain):
        known.setdefault(_words(each.name), each)
    choices = "|".join(r"[-\s]".join(map(re.escape, words)) for words in sorted(known, key=len, reverse=True))
    bare = re.compile(rf"(?<![A-Za-z0-9_/.-])(?i:{choices})(?![A-Za-z0-9_/-]|\.[a-z])")
    for match in bare.finditer(markdown.text, markdown.body_start):
        call = known.get(_words(match[0]))
        if call is None or markdown.zone_at(match.start()) == "comment":
            continue
        # A name such as Plan is also a plain word, so only its place shows that the agent is meant.
        is_placed = bool(_BEFORE_A_NAME.search(markdown.text, max(0, match.start() - 20), match.start()))
        if match[0] == call.name:
            yield call._replace(start=match.start(), certain=call.certain and (is_placed or "-" in call.name))
        elif is_placed or "-" in match[0]:
            yield call._replace(start=match.start(), certain=call.certain and "-" in call.name)


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.split(r"[-\s]", name.lower()))


def _overview_lines(markdown: Markdown, groups: list[PhaseGroup]) -> Iterator[tuple[Span, Phase]]:
    """An overview is of the procedure that it stands in or before, or else of the last."""
    ends = [group.phases[-1].end for group in groups]
    named = [{(each.keyword, each.number): each for each in reversed(group.phases)} for group in groups]
    for fence in markdown.fences:
        phases = named[min(bisect_right(ends, fence.start), len(groups) - 1)]
        for line in re.compile(".+").finditer(markdown.text, fence.start, fence.end):
            mark = _MARK.match(line[0].lstrip())
            if mark and (phase := phases.get((mark["keyword"].lower(), mark["number"]))):
                yield line.span(), phase


def _steps_and_links(markdown: Markdown, phases: list[Phase]) -> tuple[list[Step], list[Link]]:
    unique = UniqueIds()
    ids = {phase: unique.claim(phase.number) for phase in phases}
    steps = []
    links = [
        Link(source=ids[before], target=ids[after])
        for row, next_row in pairwise(_rows(phases))
        for before, after in product(row, next_row)
    ]
    # What a phase can go back to: those so far, by their number and by their main number.
    earlier: dict[str, str] = {}
    for phase in phases:
        prose = markdown.prose[phase.start : phase.end]
        earlier.setdefault(phase.number.lower(), ids[phase])
        earlier.setdefault(str(phase.rank) if phase.number[0].isdigit() else "", ids[phase])
        steps.append(
            Step(
                id=ids[phase],
                label=one_line(phase.title),
                type="phase",
                notes=tuple(dict.fromkeys(_fallbacks_in(prose)))[:_MOST_NOTES],
                line=markdown.line_at(phase.start),
                digest=hashlib.sha256(markdown.text[phase.start : phase.end].strip().encode()).hexdigest(),
            )
        )
        links += _loops(ids[phase], phase.keyword, prose, earlier)
    return steps, links


def _rows(phases: list[Phase]) -> Iterator[list[Phase]]:
    """The phases in order. `2A` and `2B` with no plain `2` share a row."""
    numbers = {phase.number for phase in phases}

    def row_of(phase: Phase) -> object:
        stem = phase.number[:-1]
        return stem if stem and phase.number[-1].isalpha() and stem not in numbers else phase

    for _, row in groupby(phases, row_of):
        side_by_side = list(row)
        # Rows are joined each to each, so a row is no wider than the alphabet.
        yield from (side_by_side[start : start + 26] for start in range(0, len(side_by_side), 26))


def _loops(step_id: str, keyword: str, prose: str, earlier: dict[str, str]) -> list[Link]:
    caps: dict[str, str | None] = {}
    for word, number, cap in _returns_in(prose):
        # A translation may leave the headings in one language and the prose in the other.
        is_same_word = word == keyword or word.isascii() != keyword.isascii()
        if is_same_word and (target := earlier.get(number.lower())):
            caps[target] = caps.get(target) or cap
    if not any(caps.values()) and (cap := _cap_in(prose)):
        # A cap that stands apart belongs to the phase's one way back, if it has just one.
        caps[next(iter(caps)) if len(caps) == 1 else step_id] = cap
    return [
        Link(source=step_id, target=target, kind="loop", label=one_line(cap or "go back"), waits=False)
        for target, cap in caps.items()
        if cap or target != step_id
    ]


def _returns_in(prose: str) -> Iterator[tuple[str, str, str | None]]:
    """The keyword and number of each phase that the text goes to, and any cap on the same line."""
    for match in _RETURN.pattern.finditer(prose):
        before = prose[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        if not _NO_RETURN.search(before[-30:]):
            after = prose[match.end() : match.end() + 200].partition("\n")[0]
            yield match["keyword"].lower(), match["number"], _cap_in(after) or _cap_in(before)


def _cap_in(prose: str) -> str | None:
    """The first limit on rounds, in its author's words."""
    match = _CAP.search(" ".join(prose.replace("*", "").replace("`", "").split()))
    return match[0] if match else None


def _fallbacks_in(prose: str) -> Iterator[str]:
    """A note for each bold marker, with the sentence that follows it, however that is wrapped."""
    for match in _FALLBACK.pattern.finditer(prose):
        paragraph = _PARAGRAPH_END.split(prose[match.end() : match.end() + 4 * _LONGEST_NOTE], maxsplit=1)[0]
        words = _MARKS.sub("", re.sub(r"\n[ \t>]*", " ", paragraph)).split()
        text = " ".join(words).lstrip(":：-–— ")
        rest = text[
            : next(
                (each.start() for each in _SENTENCE_END.pattern.finditer(text) if each["end"] is not None),
                None,
            )
        ]
        yield shorten_at_word(match["marker"].rstrip(":：. ") + (f": {rest}" if rest else ""), _LONGEST_NOTE)
