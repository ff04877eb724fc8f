"""Whether a part does a step, where no verb such as "spawn" says so and only its place can tell."""

from functools import lru_cache

from skillgraph.languages import Cue
from skillgraph.model.reference import Reference
from skillgraph.resolve.wording import Wording

_STEP = Cue(r"\W*(?:(?:{=step_words}|{=before_step_number})\s*\w|[0-9]+[a-z]?[.)] )", any_case=True)
_GIVEN = Cue(r"{gives_work}[\s*`@]*(?:(?:{definite}|{indefinite})[\s*`@]+)?\Z", any_case=True)
_NEGATED = Cue("{negations}", any_case=True)
# As in "- **tester** (if there is code): run the tests".
_OPENS_A_LINE = Cue(r"\s*(?:[-*+]|[0-9]+[.)])?\s*(?:\*\*`?|`)@?\Z")
_THEN_ITS_TASK = Cue(r"[`*]*(?: {nouns.agent})?[\s*]*(?:\([^()]*\)[\s*]*)?(?:[:：→]|[-–—] )[\s*]*\w")

_BANNED_TITLE, _CONTENTS = Cue("{banned_titles}"), Cue("{contents_titles}", any_case=True)
_OF_WORK = Cue("{order_titles}|{step_words}|{order_columns}|{in_order}|{calls}", any_case=True)


def is_ruled_out(reference: Reference) -> bool:
    """Whether it stands under a title such as "Common mistakes"."""
    return _is_banned(reference.context.headings, reference.context.lead_ins)


@lru_cache(maxsize=256)
def _is_banned(headings: tuple[str, ...], lead_ins: tuple[str, ...]) -> bool:
    titles = (*headings[:1], *(each for each in lead_ins if len(each) < 30))
    return any(_BANNED_TITLE.search(each.lower()) for each in titles)


def is_only_counted(wording: Wording) -> bool:
    """Whether the number of its row or item counts the entries of a catalogue, and is that of no step."""
    context, text = wording.reference.context, wording.document.text
    titles = [*context.lead_ins[:1], *context.headings[:2]]
    if context.block == "row":
        table = text[text.rfind("\n\n", 0, context.start) + 1 : context.start]
        header = table.partition("|")[2].partition("|")[0]
        return not any(map(_OF_WORK.search, (header, text[context.start : context.start + 12], *titles)))
    return any(map(_CONTENTS.search, titles[:1])) and not any(map(_OF_WORK.search, titles[:2]))


def is_given_a_step(wording: Wording) -> bool:
    """As in "give the diff to the `critic` agent", or an item that opens with the name and then its task."""
    reference, text = wording.reference, wording.document.text
    context = reference.context
    places = (text[context.start : context.start + 20], *context.lead_ins, *context.headings)
    if reference.is_in_code_block or not any(map(_STEP.match, places)):
        return False
    line = text[max(reference.start - 200, text.rfind("\n", 0, reference.start) + 1) : reference.start]
    if _OPENS_A_LINE.match(line):
        return bool(_THEN_ITS_TASK.match(text, reference.end, reference.end + 200))
    before = wording.sentence.before
    return bool(_GIVEN.search(before[-120:])) and not _NEGATED.search(before[-60:])
