"""The names that a text puts one after another: by arrows, by words such as "then", or in its own steps."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, product
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.resolve.doers import is_ruled_out
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.kinds import is_conditional
from skillgraph.resolve.wording import SENTENCE_END
from skillgraph.scan.facts import Procedure
from skillgraph.scan.markdown import Markdown

# The parts of one step, which are done side by side or in place of one another.
Step = tuple[Verdict, ...]


class Sequence(NamedTuple):
    """Steps in their order. It `is_plain` unless only a title or a word in a sentence makes it an order.

    One that `needs_backing` may as well be a list by topic, and counts only if other witnesses agree with it.
    One that `may_be_a_catalogue` is taken for one if it is long and its neighbours do not name each other.
    """

    form: str
    steps: tuple[Step, ...]
    is_plain: bool = True
    needs_backing: bool = False
    may_be_a_catalogue: bool = False


ARROW = r"(?:[-─━=]+[>►▶]|[→⇒⟶➜➔➡⮕])"
HAS_ARROW = re.compile(ARROW)
_ONWARD = Cue(ARROW + "|{then}", any_case=True)
# Between two lines of a drawing: an arrow that ends the one or opens the other, or one that points down.
_NEXT_LINE = re.compile(
    rf"[^\n]*{ARROW} *\n[^\n]*|[^\n]*\n[\s│|]*{ARROW}[^\n]*"
    r"|[^\n]*\n(?:[^\n]*\n){0,4}?[ │|]*[↓▼⬇v](?![\w-])[^\n]*(?:\n[\s─━┌┐╭╮+=-]*)?\n[^\n]{0,40}"
)
_ASIDE = re.compile(
    r"\]\([^()\s]*\)?|\([^()]*\)|（[^（）]*）|\[[^\[\]]*\](?!\()|<[^<>]*>|\"[^\"]*\"|--[\w-]+"
)
_PROMPT = Cue(r"[\s>$❯]*(?:{speakers}[:：>]\s*)?")
_SHORT_ARGUMENTS = re.compile(r"[^\n#\"`]{0,14}(?:\s*#.*)*\s*")
_JOINED = Cue(r"(?:[\W_]|{joiners}|{nouns}|{definite})*+", any_case=True)
_AFTER_ONE = Cue(r"(?:^|[.!:|] )[\W\d]*{once}[^.,;]{0,25}\Z", any_case=True)
_THE_OTHER = Cue(r"[^.,;，]{0,50}[,，] ?(?:\w+ ){0,2}(?:{runs}|{may_run})[^.,;]{0,12}", any_case=True)
WAY_BACK, _CONDITION = Cue("{ways_back}", any_case=True), Cue(r"[\W\d]*{hedges}", any_case=True)
RUNS = Cue("{runs}|{may_run}|{then}", any_case=True)
ORDER_TITLE, HIERARCHY_TITLE = Cue("{order_titles}", any_case=True), Cue("{hierarchy_titles}", any_case=True)
_CONSULTS = Cue("{consults}")
_ON_FAILURE = Cue(r"[\W\d]*{jump_conditions}[^.]{0,60}{ways_back}", any_case=True)
_WIDEST_STEP, _LONGEST_GAP = 4, 45


class Names:
    """The places in one file that name a skill, a command or an agent."""

    def __init__(self, document: Document, verdicts: Iterable[Verdict]) -> None:
        self.document, self.text = document, document.text
        self.all = [
            each
            for each in verdicts
            if each.target and each.target.type in ("skill", "command", "agent")
            if each.reference.context.zone != "comment" and not each.reference.context.is_embedded
            if each.is_name
        ]
        self._starts = [each.reference.start for each in self.all]

    def within(self, start: int, end: int) -> list[Verdict]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def between(self, one: Verdict, other: Verdict) -> str:
        return self.text[one.reference.end : other.reference.start]

    def line_end(self, offset: int) -> int:
        return end if (end := self.text.find("\n", offset)) >= 0 else len(self.text)

    def opens_its_line(self, name: Verdict) -> bool:
        start = name.reference.start
        return not re.search(r"[^\W\d_]", self.text[self.text.rfind("\n", 0, start) + 1 : start])

    def is_typed(self, name: Verdict) -> bool:
        """Whether it is a command that opens a line of a code block, perhaps after a prompt."""
        reference = name.reference
        is_a_command = reference.written[0] in "/$" and reference.context.block == "code"
        return is_a_command and _PROMPT.fullmatch(name.wording.before) is not None

    def steps_in(self, start: int, end: int) -> list[Step]:
        """What an item, a row or a section is about: its first name, and those that are joined to it."""
        names = self.within(start, self.line_end(start))
        if not names:
            names = self.within(start, end)
            # Further down, a name is the step only where it is typed or run, and else only mentioned.
            run = (
                number
                for number, each in enumerate(names)
                if self.opens_its_line(each) or RUNS.search(each.wording.before[-25:])
            )
            is_near = bool(names) and names[0].reference.start - start < 200
            names = names[next(run, 0 if is_near else len(names)) :]
        # An agent beside a command is who does that step.
        names = [each for each in names if each.matches[0].type != "agent"] or names
        if not names or _CONDITION.match(self.text, start) or self.is_a_way_back(names[0]):
            return []
        steps = next(self.runs(names))
        # A step may be several commands in one block. With a request each, they are separate examples.
        for one, other in pairwise(names if self.is_typed(names[0]) and steps == [(names[0],)] else ()):
            if not self.is_typed(other) or not _SHORT_ARGUMENTS.fullmatch(self.between(one, other)):
                break
            steps.append((other,))
        return steps

    def is_a_way_back(self, name: Verdict) -> bool:
        return WAY_BACK.search(_ASIDE.sub("", name.wording.sentence.before[-60:])) is not None

    def runs(self, names: list[Verdict]) -> Iterator[list[Step]]:
        """The names, split wherever neither an arrow nor a word such as "or" joins two."""
        steps: list[Step] = [(each,) for each in names[:1]]
        for one, other in pairwise(names):
            joint = self._joint(one, other)
            if joint == "beside":
                steps[-1] += (other,)
            elif joint == "onward":
                steps.append((other,))
            else:
                yield steps
                steps = [(other,)]
        yield steps

    def _joint(self, one: Verdict, other: Verdict) -> str | None:
        if other.reference.start - one.reference.end > 600:
            return None
        gap, context = self.between(one, other), one.reference.context
        if context.start != other.reference.context.start:
            is_drawn = context.block == other.reference.context.block == "code" and "```" not in gap
            return "onward" if is_drawn and _NEXT_LINE.fullmatch(gap) and not WAY_BACK.search(gap) else None
        # The text and the target of one link are one name.
        if one.target is other.target:
            return "beside"
        words = re.sub(r"[`*\s]+", " ", _ASIDE.sub("", gap))
        if SENTENCE_END.search(words) and not _ONWARD.match(SENTENCE_END.split(words, 1)[1].lstrip()):
            return None
        if (context.block == "row" and "|" in words) or WAY_BACK.search(words) or re.search("[←;]|<-", words):
            return None
        pieces = _ONWARD.pattern.split(words)
        if pieces[1:]:
            # In "a: for this → b", and on the next line of a routing list, the arrow starts from a need.
            is_routing = bool(re.search(r"[?,，:] ?\w|\?", pieces[0]) and HAS_ARROW.search(words))
            is_routing = is_routing or bool(re.search(rf"^[^→>]*: ?\w[^→>]*{ARROW}", words))
            is_routing = is_routing or bool(pieces[0][12:] and re.search(rf"\n[^\n]*\w[^\n]*{ARROW}", gap))
            is_near = max(map(len, pieces)) <= _LONGEST_GAP and not _CONDITION.search(words)
            return "onward" if is_near and not is_routing else None
        if _THE_OTHER.fullmatch(words) and _AFTER_ONE.search(one.wording.before):
            return "onward"
        return (
            "beside"
            if "\n" not in gap and _JOINED.fullmatch(words) and not re.search("[—–:]| - ", words)
            else None
        )


def chains_in(names: Names) -> Iterator[Sequence]:
    """Names that arrows join, or words such as "then"."""
    in_text = [each for each in names.all if each.reference.context.language not in ("mermaid", "dot")]
    for steps in names.runs(in_text):
        if (
            steps[1:]
            and not is_under(HIERARCHY_TITLE, steps[0][0])
            and not is_ruled_out(steps[0][0].reference)
        ):
            has_arrow = re.search(ARROW + "|[↓▼⬇]|\n *v", names.between(steps[0][-1], steps[1][0]))
            yield from sequence_of("→" if has_arrow else "then", steps, is_plain=bool(has_arrow))


def steps_of_a_coordinator(
    names: Names, owner: Part, procedures: Collection[Procedure] | None
) -> Iterator[Sequence]:
    """The parts that the steps of a part's procedures call, each where it is first called.

    Agents are put in order among agents. One that does a step is not before or after the skill that it uses.
    `procedures` are those that a scan has found, or None if it did not look.
    """
    calls = [
        each
        for each in names.all
        if each.target is not owner and (each.reference.kind or each.reading.kind) == "requires"
        if not names.is_a_way_back(each) and not _is_consulted(each) and not _is_a_remedy(each)
    ]
    agents = [each for each in calls if each.matches[0].type == "agent"]
    others = [each for each in calls if each.matches[0].type != "agent"]
    groups = [group for group in (agents, others) if len({each.matches[0].id for each in group}) > 1]
    if not groups:
        return
    from skillgraph.scan.phases import procedures_in

    found = procedures_in(Markdown(names.document)) if procedures is None else procedures
    for procedure, group in product(found, groups):
        by_step: dict[str | None, Step] = defaultdict(tuple)
        for each in group:
            by_step[procedure.step_at(each.reference.start)] += (each,)
        earlier: dict[str, set[str]] = defaultdict(set)
        for link in (each for each in procedure.flow.links if each.waits):
            earlier[link.target].add(link.source)
        # The calls that may have been the last before each step. Branches side by side are in no order.
        last: dict[str, list[Step]] = defaultdict(list)
        seen = set[str]()
        for step in (span.step for span in procedure.spans):
            before = [*dict.fromkeys(each for source in sorted(earlier[step]) for each in last[source])]
            fresh = tuple(each for each in by_step[step] if each.matches[0].id not in seen)
            seen.update(each.matches[0].id for each in fresh)
            # The steps on each side of a call that is made only sometimes are in order without it.
            always = tuple(each for each in fresh if not is_conditional(each.wording))
            for other in before if always else ():
                yield from sequence_of(f"steps of {owner.name}", [other, always])
            last[step] = [always] if always else before


def _is_a_remedy(name: Verdict) -> bool:
    """Whether it is called under a title such as "When the tests fail:", and so off the way of the work."""
    return any(map(_ON_FAILURE.match, name.reference.context.lead_ins))


def _is_consulted(name: Verdict) -> bool:
    """Whether a skill is knowledge for a step, and not the step: "per X", or one that users cannot run."""
    target = name.matches[0]
    is_called_a_skill = name.reference.wants or name.reference.form == "prose"
    is_read = _CONSULTS.fullmatch(name.reading.cue) and not is_called_a_skill
    return target.type == "skill" and bool(is_read or not target.user_invocable)


def sequence_of(form: str, steps: Iterable[Step], *, is_plain: bool = True) -> Iterator[Sequence]:
    """A part counts where it first stands, as to come to it again is a way back."""
    seen, kept = set[str](), []
    for step in steps:
        fresh = {each.matches[0].id: each for each in reversed(step) if each.matches[0].id not in seen}
        if 0 < len(fresh) <= _WIDEST_STEP:
            seen.update(fresh)
            kept.append(tuple(reversed(fresh.values())))
    if kept[1:]:
        yield Sequence(form, tuple(kept), is_plain)


def titles_over(name: Verdict) -> list[str]:
    """What the list, table or fence of a name stands under, nearest first."""
    context = name.reference.context
    return [*context.lead_ins[-1:], *context.headings]


def is_under(words: Cue, name: Verdict) -> bool:
    """Whether the nearest title that says anything has those words."""
    for title in titles_over(name)[:2]:
        if words.search(title) or ORDER_TITLE.search(title):
            return words.search(title) is not None
    return False
