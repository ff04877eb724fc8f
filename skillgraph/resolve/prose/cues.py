"""The kind of relation that the words around a reference give. The words are in `model.cues`.

The nearest cue wins: the clause, then the sentence, the list's lead-in or table's column, and the heading.
When in doubt it is `related`, as a missed kind costs little and an order drawn backwards misleads.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from skillgraph.languages import phrases
from skillgraph.languages.language import Language
from skillgraph.memory import remembered
from skillgraph.model.reference import KINDS, Kind, Reference


class Reading(NamedTuple):
    """A kind, and the words that decided it. They are empty where nothing did."""

    kind: Kind
    cue: str = ""


def _by_kind(table: Callable[[Language], Mapping[Kind, str]]) -> str:
    """A pattern whose matching group is named after the kind."""

    def group(kind: Kind) -> str:
        return f"(?P<{kind}>{phrases(lambda language: table(language).get(kind, ''))})"

    return "|".join(map(group, KINDS))


# In the text that is read, this stands for each name of a part, and markup is gone.
NAME = "§"
_MARKUP = re.compile(
    r"§\]\([^()\s]*\)|\[[^\[\]§]*\]\((?=§)|\S*/(?=§)|(?<=§)[\w./#-]*\.md|[`*\"“”\[\]]|(?<!\w)_|_(?!\w)"
)
_NOUN = phrases(lambda language: "|".join(language.nouns.values()))
_JOINER = rf"(?:[,、/+&]|{phrases(lambda language: language.joiners)})"
_FILLERS = rf"(?:(?:{phrases(lambda language: language.fillers)}|{_NOUN})\s*|[:：(\s])*+"
_ASIDE = r"(?:\([^()]{0,80}\))?"
# A cue reaches every name of a list: "delegate to A, B or C".
_EARLIER_NAMES = re.compile(rf"(?:§\s*{_NOUN}?\s*{_ASIDE}\s*(?:{_JOINER}\s*){{1,2}}{_FILLERS})+\Z")
_LATER_NAMES = re.compile(rf"\)?\s*(?:{_NOUN}\s*)?(?:(?:{_JOINER}\s*){{1,2}}{_FILLERS}§\s*(?:{_NOUN}\s*)?)*")
_SENTENCE_END = re.compile(r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!vs\.)(?<!\d\.)\s|[。！？]")
_CLAUSE_END = re.compile(r"[;；|]|\s[—–]\s|\s--?\s")
_BEFORE = re.compile(rf"(?:{_by_kind(lambda each: each.before)})\s*{_FILLERS}\Z")
_AFTER = re.compile(_by_kind(lambda each: each.after))
_CALLED = re.compile(phrases(lambda each: each.called))
# "Run a long § session": a few words may follow a plain call, but not a vaguer one.
_VERB = re.compile(
    rf"(?:(?P<calls>{phrases(lambda each: each.calls)})\s*{_FILLERS}(?:[a-z-]+ ){{0,2}}?"
    rf"|(?P<uses>{phrases(lambda each: each.uses)})"
    rf"|(?P<points>{phrases(lambda each: each.points)}))\s*{_FILLERS}\Z"
)
_NEGATED = re.compile(rf"{phrases(lambda each: each.negations)}\s*(?:\w+ )?\Z")
_NEED = phrases(lambda each: each.another_need)
_ANOTHER_NEED = re.compile(rf"(?:^|[;；:(])\W*({_NEED})[^:]*\Z")
_PLAIN_USE = re.compile(phrases(lambda each: each.plain_use))
_SENTENCE = re.compile(_by_kind(lambda each: each.sentence))
_SECTION = re.compile(_by_kind(lambda each: each.section))
_STEP_WORD = r"(?:phase|step|stage|阶段|步骤)"
_STEP = re.compile(rf"\s*(?:\d+[.)]\s+|\|\W*{_STEP_WORD}?\s*\d|#+\s*{_STEP_WORD}\s*\w)")
_LABEL = re.compile(r"[\s>]*(?:[-+]|\d+[.)])?\s*([^§:：.]{2,40})[:：]")
# Authors put `**Label:** text` lines one under another, in one paragraph.
_LABELLED_LINE = re.compile(r"\n(?=[\s>]*\*\*[^*\n§]+(?::\*\*|\*\*:))")
# Prompts often have a tag, such as `<Do_Not_Use_When>`, in place of a heading.
_TAG = re.compile(r"\s*<([\w-]+)>\s*")
_ORDERS_OTHER_WORK = re.compile(phrases(lambda each: each.other_work))
_ANOTHER_ACTS = re.compile(rf"(?:^\W*|, )§ (?:{_NOUN} )?\w+s ")
_ENDS_A_PHRASE = re.compile(r"\w{3} \w+ \w+ \W*\Z")
_REACH, _CUE_REACH = 240, 70


@remembered
def read_words(before: str, after: str, reference: Reference) -> Reading:
    """`before` and `after` are the text of its block on each side, with `NAME` for other parts' names."""
    opening = before = _LABELLED_LINE.split(before)[-1]
    after = _LABELLED_LINE.split(after, 1)[0]
    before = _SENTENCE_END.split(_plain(before[-_REACH:] + NAME)[:-1])[-1]
    after = _SENTENCE_END.split(_plain(NAME + after[:_REACH])[1:], 1)[0]
    sentence, clause = before, _CLAUSE_END.split(before)[-1]
    if NAME in clause:
        clause = _EARLIER_NAMES.sub("", clause)
    verb = _VERB.search(clause, max(0, len(clause) - _CUE_REACH))
    near = _BEFORE.search(clause, max(0, len(clause) - _CUE_REACH))
    lead = near or verb
    # In "§ builds it by running §", the text tells what another part does.
    if (
        verb
        and not near
        and _ANOTHER_ACTS.search(clause, 0, verb.end())
        and verb[verb.lastgroup or 0].split()[0].endswith(("s", "ing"))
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
    if wider and not (wider.kind == "related" and strength == "calls" and "example" not in wider.cue):
        # Under "Next steps" or "Requires", a name amid a sentence about something else is only mentioned.
        is_subject = not _ENDS_A_PHRASE.search(_EARLIER_NAMES.sub("", sentence))
        if wider.kind == "related" or verb or is_subject or wider.kind == "alternative":
            return Reading("related", words) if strength == "points" and wider.kind == "requires" else wider
    need = _ANOTHER_NEED.search(sentence) if verb and not is_step else None
    if need and (_PLAIN_USE.fullmatch(words) or context.zone == "frontmatter"):
        return Reading("alternative", f"{need[1]} … {words}")
    if strength in ("calls", "uses"):
        return Reading("requires", words)
    if is_step and not verb and (context.block != "item" or not re.search(r"\w\w", sentence)):
        return Reading("requires", "a step")
    return Reading("related", words)


def _plain(text: str) -> str:
    bare = _MARKUP.sub(lambda match: NAME * match[0].startswith(NAME), text.lower())
    return " ".join(bare.split()).replace("’", "'")


def _reading(match: re.Match[str]) -> Reading:
    kind = next(kind for kind in KINDS if kind == match.lastgroup)
    return Reading(kind, match[kind].lstrip("#-> "))


def _in_sentence(words: str) -> Reading | None:
    """The last cue counts, but "if it is missing, tell the user to run X" still puts X first."""
    found = [*map(_reading, _SENTENCE.finditer(words))]
    return next((each for each in found if each.kind == "typically_follows"), found[-1] if found else None)


@lru_cache(maxsize=2048)
def _section(title: str) -> Reading | None:
    # Of a paragraph that leads into a list, only the last sentence is about the list.
    if tag := _TAG.fullmatch(title):
        title = re.sub("[-_]", " ", tag[1])
    match = _SECTION.search(_SENTENCE_END.split(_plain(title))[-1]) if title else None
    return match and _reading(match)
