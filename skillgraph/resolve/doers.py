"""Whether a step of a procedure gives its work to an agent, though it has no verb such as "spawn"."""

from skillgraph.languages import Cue
from skillgraph.resolve.wording import Wording

_STEP = Cue(r"\W*(?:(?:{=step_words}|{=before_step_number})\s*\w|[0-9]+[a-z]?[.)] )", any_case=True)
_GIVEN = Cue(r"{gives_work}[\s*`@]*(?:(?:{definite}|{indefinite})[\s*`@]+)?\Z", any_case=True)
_NEGATED = Cue("{negations}", any_case=True)
# As in "- **tester** (if there is code): run the tests".
_OPENS_A_LINE = Cue(r"\s*(?:[-*+]|[0-9]+[.)])?\s*(?:\*\*`?|`)@?\Z")
_THEN_ITS_TASK = Cue(r"[`*]*(?: {nouns.agent})?[\s*]*(?:\([^()]*\)[\s*]*)?(?:[:：→]|[-–—] )[\s*]*\w")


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
