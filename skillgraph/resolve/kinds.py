"""The kind of relation that the words around a reference give. The words are in `languages`.

The nearest cue wins: the clause, then the sentence, the list's lead-in or table's column, and the heading.
When in doubt it is `related`, as a missed kind costs little and an order drawn backwards misleads.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from skillgraph.languages import Cue, kind_of
from skillgraph.model.part import Part
from skillgraph.model.reference import Kind, Reference
from skillgraph.resolve.wording import SENTENCE_END, Wording


class Reading(NamedTuple):
    """A kind, and the words that decided it. They are empty where nothing did."""

    kind: Kind
    cue: str = ""


A_STEP = Reading("requires", "a step")
# In the text that is read, this stands for each name of a part, and markup is gone.
NAME = "§"
_MARKUP = re.compile(
    r"§\]\([^()\s]*\)|\[[^\[\]§]*\]\((?=§)|\S*/(?=§)|(?<=§)[\w./#-]*\.md|[`*\"“”\[\]]|(?<!\w)_|_(?!\w)"
)
_JOINERS = r"(?:(?:[,、/+&]|{joiners})\s*){1,2}"
_FILLERS = r"(?:(?:{fillers}|{nouns})\s*|[:：(\s])*+"
# A cue reaches every name of a list: "delegate to A, B or C".
_EARLIER_NAMES = Cue(r"(?:§\s*{nouns}?\s*(?:\([^()]{0,80}\))?\s*" + _JOINERS + _FILLERS + r")+\Z")
_LATER_NAMES = Cue(r"\)?\s*(?:{nouns}\s*)?(?:" + _JOINERS + _FILLERS + r"§\s*(?:{nouns}\s*)?)*")
_CLAUSE_END = re.compile(r"[;；|]|\s[—–]\s|\s--?\s")
_BEFORE = Cue(r"{*before}\s*" + _FILLERS + r"\Z")
_AFTER, _CALLED = Cue("{*after}"), Cue("{called}")
# "Run a long § session": a few words may follow a plain call, but not a vaguer one.
_VERB = Cue(
    r"(?:(?P<calls>{calls})\s*"
    + _FILLERS
    + r"(?:[a-z-]+ ){0,2}?|(?P<uses>{uses})|(?P<points>{points}))\s*"
    + _FILLERS
    + r"\Z"
)
_NEGATED = Cue(r"{negations}\s*(?:\w+ )?\Z")
_ANOTHER_NEED = Cue(r"(?:^|[;；:(])\W*({another_need})[^:]*\Z")
_PLAIN_USE, _ADVICE, _EXAMPLE = (
    Cue("{plain_use}"),
    Cue("{advises}"),
    Cue("{=example_titles}|{example_labels}"),
)
_SENTENCE, _SECTION = Cue("{*sentence}"), Cue("{*section}")
_STEP = Cue(r"\s*(?:\d+[.)]\s+|\|\W*{=step_words}?\s*\d|#+\s*{=step_words}\s*\w)")
_LABEL = re.compile(r"[\s>]*(?:[-+]|\d+[.)])?\s*([^§:：.]{2,40})[:：]")
# Authors put `**Label:** text` lines one under another, in one paragraph.
_LABELLED_LINE = re.compile(r"\n(?=[\s>]*\*\*[^*\n§]+(?::\*\*|\*\*:))")
# Prompts often have a tag, such as `<Do_Not_Use_When>`, in place of a heading.
_TAG = re.compile(r"\s*<([\w-]+)>\s*")
_ORDERS_OTHER_WORK = Cue("{other_work}")
_ANOTHER_ACTS = Cue(r"(?:^\W*|, )§ (?:{nouns} )?{predicates} ")
_INFLECTED = Cue(r"\w*{=verb_endings}\b")
_AROUND_A_CALL = Cue("{=around_a_call}")
_ENDS_A_PHRASE = re.compile(r"\w{3} \w+ \w+ \W*\Z")
_REACH, _CUE_REACH = 240, 70


def read_kind(wording: Wording, target: Part, others: Sequence[Reference]) -> Reading:
    """What a text says of the part that it names. `others` are the names of parts in the same block."""
    reference = wording.reference
    if wording.is_in_a_program:
        reading = Reading("related")
    else:
        before, after = _masked_sides(wording, others)
        reading = _read_words(before.removesuffix("mcp__"), after, reference)
    # A command is for users to type, so "use `/x`" is more often advice than a call.
    is_advice = target.type == "command" and reading.kind == "requires" and _ADVICE.fullmatch(reading.cue)
    if is_advice and reference.context.block != "row":
        return Reading("related", reading.cue)
    # A prompt has a tool's full name so that the model will call it.
    if reference.mark == "tool" and not (reading.kind == "related" and reading.cue):
        return Reading("requires", "its tool")
    return reading


def tells_of_the_time_around_a_call(cue: str) -> bool:
    """Whether the cue of an order, such as "after", may only say when a part's own call is made."""
    return _AROUND_A_CALL.fullmatch(cue) is not None


def _masked_sides(wording: Wording, others: Sequence[Reference]) -> tuple[str, str]:
    """The text of a reference's block before it and after it, with `NAME` in place of each other name."""
    text, reference = wording.document.text, wording.reference

    def masked(start: int, end: int) -> str:
        pieces = []
        for other in others:
            if start <= other.start and other.end <= end:
                pieces += [text[start : other.start], NAME]
                start = other.end
        return "".join([*pieces, text[start:end]])

    context, end = reference.context, reference.end
    if context.zone == "code":  # The rest of its code span is its arguments.
        end = max(end, text.find("`", end, context.end))
    return (
        masked(max(context.start, reference.start - 2000), reference.start),
        masked(end, min(context.end, end + 400)),
    )


def _read_words(before: str, after: str, reference: Reference) -> Reading:
    opening = before = _LABELLED_LINE.split(before)[-1]
    after = _LABELLED_LINE.split(after, 1)[0]
    before = SENTENCE_END.split(_plain(before[-_REACH:] + NAME)[:-1])[-1]
    after = SENTENCE_END.split(_plain(NAME + after[:_REACH])[1:], 1)[0]
    sentence, clause = before, _CLAUSE_END.split(before)[-1]
    if NAME in clause:
        clause = _EARLIER_NAMES.pattern.sub("", clause)
    verb = _VERB.search(clause, max(0, len(clause) - _CUE_REACH))
    near = _BEFORE.search(clause, max(0, len(clause) - _CUE_REACH))
    lead = near or verb
    # In "§ builds it by running §", the text tells what another part does.
    if (
        verb
        and not near
        and _ANOTHER_ACTS.search(clause, 0, verb.end())
        and _INFLECTED.match(verb[verb.lastgroup or 0])
    ):
        return Reading("related")
    if lead and (negation := _NEGATED.search(clause, max(0, lead.start() - 30), lead.start())):
        return Reading("related", f"{negation[0]}{lead[0]}".strip())
    later = _LATER_NAMES.match(after)
    rest = later.end() if later else 0
    trailing = _AFTER.match(after, rest)
    if (
        trailing
        and trailing.lastgroup == "typically_follows"
        and _ORDERS_OTHER_WORK.search(f"{sentence}§{after}")
    ):
        trailing = None
    if found := (near if near and near.lastgroup == "related" else trailing or near):
        return _reading(found)
    if verb is None and (called := _CALLED.match(after, rest)):
        return Reading("requires", called[0])
    return _by_context(verb, sentence, opening, reference)


def _by_context(verb: re.Match[str] | None, sentence: str, opening: str, reference: Reference) -> Reading:
    """A verb alone is a call, unless the wider context says when, or instead of what, it is to be made."""
    context, strength = reference.context, verb and verb.lastgroup
    words = verb[strength] if verb and strength else ""
    is_step = _STEP.match(opening) is not None
    label = _LABEL.match(_plain(opening[:80]))
    # A paragraph above a list introduces it only if it ends in a colon, or is short enough to be a title.
    lead_ins = (
        each for each in context.lead_ins if len(each) < 50 or each.rstrip("* ").endswith((":", "："))
    )
    tag = _TAG.match(opening)
    sections = (
        label[1] if label else "",
        tag[0] if tag else "",
        context.column,
        *lead_ins,
        *context.headings[:2],
    )
    readings = filter(None, (_in_sentence(sentence), *map(_section, sections)))
    # That it is required may be known already, and then only its place in an order is news.
    wider = next((each for each in readings if each.kind != reference.kind), None)
    if wider and not (wider.kind == "related" and strength == "calls" and not _EXAMPLE.search(wider.cue)):
        # Under "Next steps" or "Requires", a name amid a sentence about something else is only mentioned.
        is_subject = not _ENDS_A_PHRASE.search(_EARLIER_NAMES.pattern.sub("", sentence))
        if wider.kind == "related" or verb or is_subject or wider.kind == "alternative":
            return Reading("related", words) if strength == "points" and wider.kind == "requires" else wider
    need = _ANOTHER_NEED.search(sentence) if verb and not is_step else None
    if need and (_PLAIN_USE.fullmatch(words) or context.zone == "frontmatter"):
        return Reading("alternative", f"{need[1]} … {words}")
    if strength in ("calls", "uses"):
        return Reading("requires", words)
    if is_step and not verb and (context.block != "item" or not re.search(r"\w\w", sentence)):
        return A_STEP
    return Reading("related", words)


def _plain(text: str) -> str:
    bare = _MARKUP.sub(lambda match: NAME * match[0].startswith(NAME), text.lower())
    return " ".join(bare.split()).replace("’", "'")


def _reading(match: re.Match[str]) -> Reading:
    kind = kind_of(match)
    return Reading(kind, match[kind].lstrip("#-> "))


def _in_sentence(words: str) -> Reading | None:
    """The last cue counts, but "if it is missing, tell the user to run X" still puts X first."""
    found = [*map(_reading, _SENTENCE.pattern.finditer(words))]
    return next((each for each in found if each.kind == "typically_follows"), found[-1] if found else None)


@lru_cache(maxsize=2048)
def _section(title: str) -> Reading | None:
    # Of a paragraph that leads into a list, only the last sentence is about the list.
    if tag := _TAG.fullmatch(title):
        title = re.sub("[-_]", " ", tag[1])
    match = _SECTION.search(SENTENCE_END.split(_plain(title))[-1]) if title else None
    return match and _reading(match)
