"""Skills written as phases. All of this is inferred from prose, and the diagram says so."""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

from skillgraph.flows.formats.phases import FORMAT
from skillgraph.flows.formats.value import UniqueIds
from skillgraph.model.document import Document, as_flag, field_at
from skillgraph.model.flow import Flow, Link, Step
from skillgraph.model.reference import Reference
from skillgraph.scan.facts import Procedure
from skillgraph.scan.markdown import Markdown, Span
from skillgraph.scan.phases.headings import MARK, Phase, PhaseGroup, phase_groups
from skillgraph.scan.phases.prose import cap_in, fallbacks_in, returns_in
from skillgraph.wording import one_line

_CAPTION = "Inferred from headings and prose."
_MOST_NOTES = 2
_BEFORE_A_NAME = re.compile(r"(?:[`@]|\b(?:with|to|ask)\s+the\s+|\bwith\s+)\Z", re.IGNORECASE)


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
            format=FORMAT.name,
            traits=FORMAT.traits,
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
            mark = MARK.match(line[0].lstrip())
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
                notes=tuple(dict.fromkeys(fallbacks_in(prose)))[:_MOST_NOTES],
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
    for word, number, cap in returns_in(prose):
        # A translation may leave the headings in one language and the prose in the other.
        is_same_word = word == keyword or word.isascii() != keyword.isascii()
        if is_same_word and (target := earlier.get(number.lower())):
            caps[target] = caps.get(target) or cap
    if not any(caps.values()) and (cap := cap_in(prose)):
        # A cap that stands apart belongs to the phase's one way back, if it has just one.
        caps[next(iter(caps)) if len(caps) == 1 else step_id] = cap
    return [
        Link(source=step_id, target=target, kind="loop", label=one_line(cap or "go back"), waits=False)
        for target, cap in caps.items()
        if cap or target != step_id
    ]
