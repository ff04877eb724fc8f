"""Skills written as phases. All of this is inferred from prose, and the diagram says so."""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise, product

from skillgraph.model.document import Document, field_at
from skillgraph.model.flow import Dependency, Flow, Link, Step
from skillgraph.model.mention import Mention, Resolution
from skillgraph.read.flows.phase_headings import MARK, Phase, Procedure, may_have_phases, procedures
from skillgraph.read.flows.phase_prose import cap_in, fallbacks_in, returns_in
from skillgraph.read.flows.value import UniqueIds
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.delegations import delegation_mentions
from skillgraph.wording import one_line

Resolve = Callable[[Mention], Resolution]

_CAPTION = "Inferred from the skill's headings and prose."
_MOST_NOTES = 2


def phases_are_off(document: Document) -> bool:
    """Whether the frontmatter says `metadata.workflow.phases: false`."""
    setting = field_at(document.fields, "metadata", "workflow", "phases")
    return isinstance(setting, str) and setting.strip().lower() in ("false", "no", "off")


def phase_flows(document: Document, name: str, description: str | None, resolve: Resolve) -> list[Flow]:
    """A flow for each procedure in a skill. `resolve` is called only if one is found."""
    if phases_are_off(document) or not may_have_phases(document.utf8):
        return []
    markdown = Markdown.of(document)
    found = procedures(markdown)
    if not found:
        return []
    agents = _Delegations(markdown, found, resolve)
    flows = []
    for part, procedure in enumerate(found, 1):
        steps, links = _steps_and_links(markdown, procedure.phases, agents)
        entered = {link.target for link in links if link.waits}
        flows.append(
            Flow(
                name=one_line(f"{name}: {procedure.title or part}" if len(found) > 1 else name),
                format="phases",
                path=document.path,
                part=part,
                description=description and one_line(description),
                entry=tuple(step.id for step in steps if step.type == "phase" and step.id not in entered),
                steps=tuple(steps),
                links=tuple(links),
                captions=(_CAPTION,),
            )
        )
    return flows


class _Delegations:
    """The agents that each phase hands work to, in its own section or on its line of an overview fence."""

    def __init__(self, markdown: Markdown, found: list[Procedure], resolve: Resolve) -> None:
        self._markdown = markdown
        self._calls: list[tuple[int, Dependency]] = []
        for mention in delegation_mentions(markdown):
            resolution = resolve(mention)
            if resolution.matches or mention.certain:
                agent = resolution.target
                reference = Dependency(
                    "agent",
                    agent.name if agent else mention.written,
                    agent.id if agent else None,
                    mention.line,
                )
                self._calls.append((mention.line, reference))
        self._known = {each.name: each for _, each in reversed(self._calls) if each.target}
        names = "|".join(map(re.escape, sorted(self._known, key=len, reverse=True))) or "(?!)"
        self._bare = re.compile(rf"(?<![A-Za-z0-9_/.-])(?:{names})(?![A-Za-z0-9_/-]|\.[a-z])")
        self._overview: dict[Phase, list[tuple[int, int]]] = defaultdict(list)
        if self._calls:
            self._read_overviews(found)
        self._overview_lines = {
            markdown.line_at(start) for spans in self._overview.values() for start, _ in spans
        }

    def of(self, phase: Phase) -> Iterator[Dependency]:
        """With repeats."""
        line_at = self._markdown.line_at
        for start, end in [(phase.start, phase.end), *self._overview[phase]] if self._calls else ():
            first, last = line_at(start), line_at(end - 1)
            lower, upper = (
                bisect_right(self._calls, line, key=lambda call: call[0]) for line in (first - 1, last)
            )
            bare = self._bare.finditer(self._markdown.uncommented, start, end)
            for line, agent in [
                *self._calls[lower:upper],
                *((line_at(m.start()), self._known[m[0]]) for m in bare),
            ]:
                # An overview may stand in the section of one phase, and speak of the others.
                if start != phase.start or line not in self._overview_lines:
                    yield agent

    def _read_overviews(self, found: list[Procedure]) -> None:
        """An overview is of the procedure that it stands in or before, or else of the last."""
        ends = [procedure.phases[-1].end for procedure in found]
        named = [{(each.keyword, each.number): each for each in reversed(p.phases)} for p in found]
        for start, end in self._markdown.fences:
            phases = named[min(bisect_right(ends, start), len(found) - 1)]
            for line in re.finditer(".+", self._markdown.text[start:end]):
                if (mark := MARK.match(line[0].lstrip())) and (
                    phase := phases.get((mark["keyword"].lower(), mark["number"]))
                ):
                    self._overview[phase].append((start + line.start(), start + line.end()))


def _steps_and_links(
    markdown: Markdown, phases: list[Phase], agents: _Delegations
) -> tuple[list[Step], list[Link]]:
    unique = UniqueIds()
    ids = {phase: unique.claim(phase.number) for phase in phases}
    steps = []
    agent_steps: dict[str, Step] = {}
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
        for agent in agents.of(phase):
            step = agent_steps.setdefault(agent.name, _agent_step(agent))
            links.append(Link(source=ids[phase], target=step.id, kind="delegates", waits=False))
    return [*steps, *agent_steps.values()], list(dict.fromkeys(links))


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


def _agent_step(agent: Dependency) -> Step:
    return Step(
        id=f"agent:{agent.name}",
        label=one_line(agent.name),
        type="agent",
        role="model",
        notes=() if agent.target else ("outside this kit",),
        reference=agent,
        line=agent.line,
    )
