"""What leads from one step to another: their order, and the branches and loops in their prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.flow import Link
from skillgraph.scan.phases.outline import NUMBER, Mark, plain, rank_of, sentences
from skillgraph.wording import one_line, shorten_at_word

_JUMP = Cue(
    r"(?i:(?P<back>{=goes_back})|(?P<on>{=goes_on})|(?P<over>{=skips}))"
    r"(?: [\w -]{1,30} \()?"  # A step's title may come first: "back to review (Step 1)".
    rf"\s*(?P<keyword>(?i:{{=step_words}}|{{=before_step_number}}))s?\s*(?P<number>{NUMBER})(?![A-Za-z0-9])"
    r"(?:(?:[-–]| (?:{=range_words}) )(?P<last>[0-9]{1,2}))?"
)
_STEP_WORD = Cue("{=step_words}|{=after_step_number}")
_NO_JUMP = Cue(r"{=not_going_back}\s*$", any_case=True)
_CONDITION = Cue(r"{jump_conditions}(?:[^,;:，；：→—.(]|\.\w|\([^()]*\))*", any_case=True)
_LABEL = re.compile(r"(.{2,60})[:：→]")
_CAP, _CAP_IN_LOWER_CASE = Cue("{=round_limits}", any_case=True), Cue("{=round_limits}")
_MODE = Cue("{mode_words}", any_case=True)
_TOGETHER = Cue("{in_parallel}", any_case=True)
# A blank line, or a line that starts another block.
BLOCK_END = re.compile(r"\n[ \t>]*(?:\r?\n|[-*+] |[0-9]+[.)] |[#|]|(?=\*\*)|\Z)")
_LONGEST_CONDITION = 80


class Written(NamedTuple):
    """A step with its text, in which code blocks are blank."""

    id: str
    mark: Mark
    prose: str


def links_among(steps: Sequence[Written]) -> list[Link]:
    """Those that give the order, then each step's jumps."""
    rows = list(_rows(steps))
    place = {step.id: number for number, row in enumerate(rows) for step in row}
    by_number = {step.mark.number.lower(): step.id for step in reversed(steps)}
    by_rank = {n: step.id for step in reversed(steps) for n in range(step.mark.rank, step.mark.last + 1)}
    links: dict[tuple[str, str], Link] = {}
    for row, next_row in pairwise(rows):
        is_choice = len(next_row) > 1 and _are_modes(next_row)
        # A mode goes on in the step that has its letter.
        keeps_mode = is_choice and [s.mark.number[-1] for s in row] == [s.mark.number[-1] for s in next_row]
        for before, after in zip(row, next_row, strict=True) if keeps_mode else product(row, next_row):
            links[before.id, after.id] = Link(
                source=before.id, target=after.id, kind="branch" if is_choice and not keeps_mode else "next"
            )
    for step in steps:
        ahead: dict[str, str | None] = {}
        back: dict[str, tuple[str | None, str | None]] = {}
        for jump, condition in _jumps_in(step):
            number = jump["number"]
            if jump["over"]:
                # To skip the steps that come next is to go to the one after them.
                is_next = rank_of(number) == step.mark.last + 1 and number.isdigit()
                target = by_rank.get(int(jump["last"] or number) + 1) if is_next and condition else None
            else:
                target = by_number.get(number.lower()) or by_rank.get(rank_of(number))
            if target and place[target] > place[step.id]:
                ahead[target] = ahead.get(target) or condition
            elif target and jump["back"]:
                cap, earlier = back.get(target, (None, None))
                back[target] = cap or _cap_in(jump.string), earlier or condition
        # "Go on to the next step" is news only where the step can also lead elsewhere.
        if len(ahead) > 1 or any((step.id, target) not in links for target in ahead):
            for target, condition in ahead.items():
                if condition or (step.id, target) not in links:
                    links[step.id, target] = Link(
                        source=step.id, target=target, kind="branch", label=condition
                    )
        links |= {(link.source, link.target): link for link in _loops(step, back)}
    return [*links.values()]


def _rows(steps: Sequence[Written]) -> Iterator[list[Written]]:
    """The steps in order. `2A` and `2B` with no plain `2` share a row."""
    numbers = {step.mark.number for step in steps}

    def row_of(step: Written) -> object:
        stem = step.mark.number[:-1]
        return stem if stem[:1].isdigit() and step.mark.number[-1].isalpha() and stem not in numbers else step

    for _, row in groupby(steps, row_of):
        side_by_side = list(row)
        # Rows are joined each to each, so a row is no wider than the alphabet.
        yield from (side_by_side[start : start + 26] for start in range(0, len(side_by_side), 26))


def _are_modes(row: Sequence[Written]) -> bool:
    """Whether just one of the steps that stand side by side is taken."""
    titles = [step.mark.words for step in row]
    return not any(map(_TOGETHER.search, titles)) and 2 * sum(map(bool, map(_MODE.search, titles))) >= len(
        row
    )


def _jumps_in(step: Written) -> Iterator[tuple[re.Match[str], str | None]]:
    """Each phrase that leads to a numbered step, with its condition."""
    for block in BLOCK_END.split(step.prose) if _STEP_WORD.search(step.prose.lower()) else ():
        said = sentences(plain(block[:4000])) if _STEP_WORD.search(block.lower()) else []
        for index, sentence in enumerate(said):
            start = 0
            for jump in _JUMP.pattern.finditer(sentence):
                word, own = jump["keyword"].lower(), step.mark.keyword
                # A translation may leave the headings in one language and the prose in the other.
                is_same_word = word == own or not own or not (word + own).isascii()
                if is_same_word and not _NO_JUMP.search(sentence, max(0, jump.start() - 30), jump.start()):
                    earlier = said[index - 1] if index and not start else ""
                    yield jump, _condition(sentence[start : jump.start()], sentence[jump.end() :], earlier)
                start = jump.end()


def _condition(before: str, after: str, earlier: str) -> str | None:
    """In its author's words: "if it fails" near the jump, a label before it, or the last sentence's "If"."""
    found = [each[0] for each in _CONDITION.pattern.finditer(before)][-1:]
    found += [each[0] for each in [_CONDITION.search(re.split("[;；]", after)[0])] if each]
    found += [each[1] for each in [_LABEL.match(before)] if each]
    found += [each[0] for each in [_CONDITION.match(earlier)] if each]
    words = found[0].strip(" ,;.。-–|)(") if found else ""
    words += ")" * (words.count("(") - words.count(")"))
    return shorten_at_word(one_line(words), _LONGEST_CONDITION) or None


def _loops(step: Written, back: dict[str, tuple[str | None, str | None]]) -> Iterator[Link]:
    """`back` has the cap and the condition of each way back."""
    if not any(cap for cap, _ in back.values()) and (cap := _cap_in(step.prose)):
        # A cap that stands apart belongs to the step's one way back, if it has just one.
        target = next(iter(back)) if len(back) == 1 else step.id
        back = back | {target: (cap, back.get(target, (None, None))[1])}
    for target, (cap, condition) in back.items():
        if cap or target != step.id:
            label = cap if cap and (not condition or cap in condition) else None
            label = label or ", ".join(filter(None, (condition, cap))) or "go back"
            yield Link(source=step.id, target=target, kind="loop", label=one_line(label), waits=False)


def _cap_in(prose: str) -> str | None:
    """The first limit on rounds, in its author's words."""
    words = " ".join(prose.replace("*", "").replace("`", "").split())
    match = _CAP_IN_LOWER_CASE.search(words.lower()) and _CAP.search(words)  # The first is much quicker.
    return match[0] if match else None
