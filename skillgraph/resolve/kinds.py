"""The kind of relation that the words around a reference give. The words are in `languages`.

The nearest cue wins: the clause, then the sentence, the list's lead-in or table's column, and the heading.
When in doubt it is `related`, as a missed kind costs little and an order drawn backwards misleads.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from skillgraph.languages import Cue, kind_of
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import Kind, Reference
from skillgraph.resolve.doers import is_only_counted, is_ruled_out
from skillgraph.resolve.wording import SENTENCE_END, Wording
from skillgraph.runtimes import TOOL_PREFIX


class Reading(NamedTuple):
    """A kind, and the words that decided it. They are empty where nothing did."""

    kind: Kind
    cue: str = ""


A_STEP = Reading("requires", "a step")
# In the text that is read, this stands for each name of a part, and markup is gone.
NAME = "§"
# An underscore within a word stays.
_MARKS = re.compile(r"[`*\"“”\[\]_](?<!\w_(?=\w))")
_MARKUP = re.compile(rf"§\]\([^()\s]*\)|\[[^\[\]§]*\]\((?=§)|\S*/(?=§)|(?<=§)[\w./#-]*\.md|{_MARKS.pattern}")
_JOINERS = r"(?:(?:[,、/+&]|{joiners})\s*){1,2}"
_FILLERS = r"(?:(?:{fillers}|{nouns})\s*|[:：(\s])*+"
# A cue reaches every name of a list: "delegate to A, B or C".
_EARLIER_NAMES = Cue(r"(?:§\s*{nouns}?\s*(?:\([^()]{0,80}\))?\s*" + _JOINERS + _FILLERS + r")+\Z")
_FILLED = Cue("{fillers}|{nouns}")
_LATER_NAMES = Cue(
    r"\)?\s*(?:{nouns}\s*)?(?:" + _JOINERS + _FILLERS + r"§\s*(?:{nouns}\s*)?)*(?:\([^()§]{0,40}\)\s*)?"
)
_CLAUSE_END = re.compile(r"[;；|]|\s[—–]\s|\s--?\s")
_BEFORE = Cue(r"{*before}\s*" + _FILLERS + r"\Z")
_AFTER, _CALLED = Cue("{*after}"), Cue("{called}")
# "Run a long § session": a few words may follow a plain call, but not a vaguer one.
_VERB = Cue(
    r"(?:(?P<calls>{calls})\s*"
    + _FILLERS
    + r"(?:(?!{not_nouns})[a-z-]+ ){0,2}?|(?P<uses>{uses})|(?P<points>{points}))\s*"
    + _FILLERS
    + r"\Z"
)
_SHARED_VERB = Cue(r"(?P<calls>{calls})\s*" + _FILLERS + r"§[^§]{0,80}, {joiners} {definite} \Z")
_USE_FOR = Cue(r"\s*{plain_use} (?:{definite} )?§{another_need}")
_NEGATED = Cue(r"{negations}\s*(?:\w+ )?\Z")
# "Do not tag, deploy, or spawn X".
_BANNED = Cue(r"{bans} [^;:]*{last_of_a_ban} \Z")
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
_ANOTHER_LEADS = Cue(r"(?:^\W*|, )§ (?:{nouns} )?\Z")
_ANOTHER_ACTS = Cue(r"(?:^\W*|, )§ (?:{nouns} )?{predicates} ")
_NARRATES, _LOADS = Cue("{narrates}"), Cue("{loads}")
_INFLECTED = Cue(r"\w*{=verb_endings}\b")
_AROUND_A_CALL = Cue("{=around_a_call}")
_ENDS_A_PHRASE = re.compile(r"\w{3} \w+ \w+ \W*\Z")
_CONDITION, _WAY_BACK, _LACKS = Cue("{hedges}"), Cue("{ways_back}"), Cue("{lacks}")
_TO_THE_USER, _SAID_TO_ANYONE = Cue("{to_the_user}"), Cue("{said_to_anyone}")
_ASKS, _ROUTES = (
    re.compile(r"[?？][\s*]*(?:→|->|[—–:-])?[\s*`]*(?:\w+ [`*]*)?\Z"),
    re.compile(r"\w[^→>]*(?:→|->|=>)[^→>]{0,50}\Z"),
)
_CALLED_A_SKILL = Cue(r"[`*]*(?: {joiners} \S+)? {nouns.skill}")
_LABELLED_STEP = re.compile(r"\s*\d+[.)] \*\*")
_FIRST = Cue("{first}")
_A_ROUTE = re.compile(r"(?:→|->) (?:\w+ )?[`*]*/\w")
_CHECKBOX = re.compile(r"[\s>]*[-*] \[.\]")
_REACH, _CUE_REACH = 240, 70


def read_kind(wording: Wording, target: Part, others: Sequence[Reference]) -> Reading:
    """What a text says of the part that it names. `others` are the names of parts in the same block."""
    reference, context = wording.reference, wording.reference.context
    if wording.is_in_a_program:
        reading = Reading("related")
    else:
        before, after = _masked_sides(wording, others)
        reading = _read_words(before.removesuffix(TOOL_PREFIX), after, reference, target)
    # A command is for users to type, so "use `/x`" is more often advice than a call.
    is_advice = target.type == "command" and reading.kind == "requires" and _ADVICE.fullmatch(reading.cue)
    if is_advice and context.block != "row":
        return Reading("related", reading.cue)
    if reading.kind != "alternative" and is_ruled_out(reference):
        return Reading("related", reading.cue)
    if reading is A_STEP and is_only_counted(wording):
        return Reading("related")
    if reading.kind == "requires" and not reference.kind and _is_for_the_user(wording, target, reading):
        reading = _as_advice(wording, reading)
    if reading.kind == "typically_precedes" and _is_a_way_back(wording):
        return Reading("related", reading.cue)
    # A prompt has a tool's full name so that the model will call it.
    if reference.mark == "tool" and not (reading.kind == "related" and reading.cue):
        return Reading("requires", "its tool")
    return reading


def is_conditional(wording: Wording) -> bool:
    """Whether what is said of the part holds only sometimes."""
    before, after = wording.sentence
    return _CONDITION.search(f"{before} {after[:60]}".lower()) is not None


def is_in_passing(wording: Wording, cue: str) -> bool:
    """Whether an order rests on a word such as "after" deep in some other sentence."""
    is_deep = wording.reference.context.zone != "frontmatter" and len(wording.sentence.before) > 32
    is_aside = is_deep or wording.sentence.before.count("(") > wording.sentence.before.count(")")
    return is_aside and tells_of_the_time_around_a_call(cue)


def _is_a_way_back(wording: Wording) -> bool:
    """As in "or X if it needs rethinking", "on failure, run X again" and "Missing epics? X"."""
    before, after = wording.sentence
    cause = before.lower()
    condition = _CONDITION.search(after.lower())
    return bool(
        _ASKS.search(wording.before)
        or _WAY_BACK.search(cause[-120:])
        or _LACKS.search(cause)
        or _WAY_BACK.match(after.lower().lstrip("`* "))
        or (condition and _WAY_BACK.search(after.lower(), condition.end(), condition.end() + 60))
    )


def _is_for_the_user(wording: Wording, target: Part, reading: Reading) -> bool:
    """Whether what reads as a call is advice on what to type, or a choice among needs."""
    reference, context = wording.reference, wording.reference.context
    if target.type not in ("skill", "command") or reference.mark == "path" or reference.form == "link":
        return False
    before, is_said_to_anyone = wording.sentence.before.lower(), may_be_advice(reading.cue)
    if _TO_THE_USER.search(before) or (is_said_to_anyone and not target.model_invocable):
        return True
    if reference.written[0] not in "/$" or context.zone == "frontmatter":
        if reference.written[0] == "/" and is_said_to_anyone:  # A description lists what users may type.
            return True
        is_for_a_need = context.zone == "frontmatter" or _ROUTES.search(before)
        return bool(is_for_a_need and _PLAIN_USE.fullmatch(reading.cue))
    # A slash is how users type it, and what is quoted or fenced is said to them.
    text = wording.document.text
    line = text[text.rfind("\n", 0, reference.start) + 1 : reference.start]
    is_quoted = line.lstrip().startswith(">") or wording.before.count('"') % 2 == 1
    is_quoted = is_quoted or (line.count("[") > line.count("]") and not context.in_link)
    is_in_code = context.zone in ("fence", "code") and not wording.is_in_a_program
    is_in_a_message = is_in_code and (line if context.zone == "fence" else line.rpartition("`")[2]).strip()
    is_under_advice = any(
        _TO_THE_USER.search(each.lower()[-80:])
        for each in (*context.lead_ins, *context.headings[:1])
        if not each.endswith(".")
    )
    is_a_remedy = _lack(before, wording) or _ROUTES.search(before)
    is_own_work = _CALLED_A_SKILL.match(wording.after) or _LABELLED_STEP.match(text, context.start)
    is_a_choice = is_said_to_anyone and (is_a_remedy or (_CONDITION.search(before) and not is_own_work))
    near = text[max(0, reference.start - 500) : reference.end + 500]
    is_a_choice = is_a_choice or (_ROUTES.search(before) and len(_A_ROUTE.findall(near)) > 3)
    return bool(
        is_quoted or is_in_a_message or is_under_advice or is_a_choice or _CHECKBOX.match(text, context.start)
    )


def may_be_advice(cue: str) -> bool:
    """Whether the verb of a call, such as "run", is as often said to the user."""
    return _SAID_TO_ANYONE.fullmatch(cue) is not None


def _as_advice(wording: Wording, reading: Reading) -> Reading:
    """Advice is an order if it says what is lacking or what to do at the end, and else only a mention."""
    context = wording.reference.context
    if context.zone == "frontmatter" and _PLAIN_USE.fullmatch(reading.cue):
        return Reading("alternative", reading.cue)
    sections = filter(None, map(_section, (*context.lead_ins, *context.headings)))
    if order := next((each for each in sections if each.kind == "typically_precedes"), None):
        return order
    if lack := _lack(wording.before[-160:], wording):
        return Reading("typically_follows", lack[0])
    return Reading("related", reading.cue)


def _lack(before: str, wording: Wording) -> re.Match[str] | None:
    """After the name it takes a condition: "run X if it is missing", but not "run X to find missing keys"."""
    after = wording.sentence.after.lower()
    condition = _CONDITION.search(after)
    return _LACKS.search(f"{before} {after[condition.start() :] if condition else ''}")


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


def _read_words(before: str, after: str, reference: Reference, target: Part) -> Reading:
    opening = before = _LABELLED_LINE.split(before)[-1]
    after = _LABELLED_LINE.split(after, 1)[0]
    before = SENTENCE_END.split(_plain(before[-_REACH:] + NAME)[:-1])[-1]
    after = SENTENCE_END.split(_plain(NAME + after[:_REACH])[1:], 1)[0]
    sentence, clause = before, _without_earlier_names(_CLAUSE_END.split(before)[-1])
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
    # "When using §" and "merged via §" tell of it, and ask for nothing.
    if verb and not near and _is_narrated(clause, verb):
        return Reading("related", verb[0].strip())
    # In "§ hands off to §", the order is that of two other parts.
    if near and near.lastgroup in WORKFLOW_KINDS and _ANOTHER_LEADS.search(clause, 0, near.start()):
        return Reading("related")
    if lead and (negation := _NEGATED.search(clause, max(0, lead.start() - 30), lead.start())):
        return Reading("related", f"{negation[0]}{lead[0]}".strip())
    if lead and (ban := _BANNED.search(clause, 0, lead.start())):
        return Reading("related", f"{ban[0].split()[0]} … {lead[0]}".strip())
    later = _LATER_NAMES.match(after)
    rest = later.end() if later else 0
    trailing = _AFTER.match(after, rest)
    # What is loaded first, or run before some other work, is so within the part.
    is_loaded = verb and _LOADS.match(verb[0])
    is_first = trailing and trailing.lastgroup == "typically_follows"
    if is_first and ((is_loaded and not near) or _ORDERS_OTHER_WORK.search(f"{sentence}§{after}")):
        trailing = None
    # "Recommend X first" says where the user should go first, which may be before or after this part.
    is_advice = near and near.lastgroup == "typically_precedes" and _TO_THE_USER.match(near[0])
    if is_advice and trailing and trailing.lastgroup == "typically_follows":
        lack = _LACKS.search(opening.lower()[-_REACH:])
        return Reading("typically_follows", lack[0]) if lack else Reading("related")
    # In a step, "first invoke X" is the first thing that the step does.
    if near and verb and near.end() == verb.end() and near.start() < verb.start() and _STEP.match(opening):
        near = None if near.lastgroup == "typically_follows" and _FIRST.match(near[0]) else near
    # "For scans, suggest X" sends another need elsewhere.
    if near and near.lastgroup == "typically_precedes" and _is_for_another_need(sentence, reference):
        return Reading("alternative", near["typically_precedes"])
    if found := (near if near and near.lastgroup == "related" else trailing or near):
        return _reading(found)
    if verb is None and (called := _CALLED.match(after, rest)):
        return Reading("requires", called[0])
    # "It does this; use X for that."
    if (
        verb
        and clause != sentence
        and _USE_FOR.match(f"{clause}§{after[rest:]}")
        and not _STEP.match(opening)
    ):
        return Reading("alternative", verb[0].strip())
    # "Apply X for this, and Y for that."
    shared = _SHARED_VERB.search(clause) if NAME in clause else None
    reading = _by_context(verb or shared, sentence, opening, reference)
    # What is spawned or loaded works within the part, whatever the title above says of the time.
    is_read = is_loaded and (reading.kind == "typically_follows" or reference.mark == "path")
    is_within = reading.kind in WORKFLOW_KINDS and (
        is_read or (target.type == "agent" and verb and verb["calls"])
    )
    return Reading("requires", verb[verb.lastgroup or 0]) if verb and is_within else reading


def _is_for_another_need(sentence: str, reference: Reference) -> bool:
    title = next(filter(None, map(_section, reference.context.headings[:1])), None)
    return title.kind == "alternative" if title else _ANOTHER_NEED.match(sentence) is not None


def _without_earlier_names(words: str) -> str:
    return _EARLIER_NAMES.pattern.sub("", words) if NAME in words else words


def _is_narrated(clause: str, verb: re.Match[str]) -> bool:
    told = _NARRATES.pattern.finditer(clause + " ", max(0, verb.start() - 30))
    return any(each.end() + 1 == verb.start() for each in told)


def _by_context(verb: re.Match[str] | None, sentence: str, opening: str, reference: Reference) -> Reading:
    """A verb alone is a call, unless the wider context says when, or instead of what, it is to be made."""
    context, strength = reference.context, verb and verb.lastgroup
    words = verb[strength] if verb and strength else ""
    is_step = _STEP.match(opening) is not None
    label = _LABEL.match(_plain(opening[:80])) if ":" in opening or "：" in opening else None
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
    # A title such as "Sub-skills" calls what opens an item or a cell under it, and no name amid a sentence.
    titles = (
        each
        for each in map(_section, sections)
        if each and (each.kind != "requires" or not (verb or _is_amid_words(sentence, opening)))
    )
    readings = filter(None, (_in_sentence(sentence), *titles))
    # That it is required may be known already, and then only its place in an order is news.
    wider = next((each for each in readings if each.kind != reference.kind), None)
    if wider and not (wider.kind == "related" and strength == "calls" and not _EXAMPLE.search(wider.cue)):
        # Under "Next steps", a name amid a sentence about something else is only mentioned.
        is_subject = not _ENDS_A_PHRASE.search(_without_earlier_names(sentence))
        # A long paragraph under "Handoff" tells of much else than what comes next.
        is_long = context.block == "paragraph" and context.end - context.start > 300
        if is_long and wider.kind in WORKFLOW_KINDS and not _in_sentence(sentence) and not label:
            is_subject = False
        if wider.kind == "related" or verb or is_subject or wider.kind == "alternative":
            return Reading("related", words) if strength == "points" and wider.kind == "requires" else wider
    need = _ANOTHER_NEED.search(sentence) if verb and not is_step else None
    if need and (_PLAIN_USE.fullmatch(words) or context.zone == "frontmatter"):
        return Reading("alternative", f"{need[1]} … {words}")
    if strength in ("calls", "uses"):
        return Reading("requires", words)
    is_a_list = context.block in ("item", "code")
    if is_step and not verb and not (is_a_list and re.search(r"\w\w", _STEP.pattern.sub("", sentence, 1))):
        return A_STEP
    return Reading("related", words)


def _is_amid_words(sentence: str, opening: str) -> bool:
    rest = _without_earlier_names(sentence).rpartition("|")[2].rpartition(":")[2]
    return bool(re.search(r"\w\w", _FILLED.pattern.sub("", rest)) or _CHECKBOX.match(opening))


def _plain(text: str) -> str:
    text = text.lower()
    # Few names are in a link or a path, and marks alone are found many times faster.
    if "§](" in text or "](§" in text or "/§" in text or ".md" in text:
        bare = _MARKUP.sub(lambda match: NAME * match[0].startswith(NAME), text)
    else:
        bare = _MARKS.sub("", text)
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
    # "Before you start, load these:"
    if match and match.lastgroup == "typically_follows" and (loads := _LOADS.search(match.string)):
        return Reading("requires", loads[0])
    return match and _reading(match)
