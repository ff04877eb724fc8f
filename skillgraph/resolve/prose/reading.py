"""Which of a file's references are really meant as such, and the kind that its prose gives each."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from skillgraph.memory import remembered
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference, ResolvedName
from skillgraph.resolve.prose.cues import NAME, Reading, read_words
from skillgraph.resolve.prose.ordinary_words import Mention, is_in_a_program, is_meant

_ARROW = re.compile(r"[`*\s]*(?:\([^()]{0,60}\)\s*)?(?:-+>|=>|[→⇒⟶➜➔])[`*\s]*")


def read_prose(document: Document, owner: Part, resolved: Sequence[ResolvedName]) -> Iterator[ResolvedName]:
    """The references without those that are ordinary words. Those in prose get their `prose_kind`."""
    found = _distinct(resolved)
    starts = [reference.start for reference, _ in found]
    kept = {id(reference) for reference, _ in found}
    for reference, resolution in resolved:
        target = resolution.target
        if reference.form == "known" and id(reference) not in kept:
            continue
        if (
            target is None
            or target.id == owner.id
            or reference.confidence == "explicit"
            or (reference.kind and not reference.is_mention and reference.kind != "requires")
        ):
            yield reference, resolution
            continue
        first, last = (bisect_left(starts, end) for end in (reference.context.start, reference.context.end))
        others = [each for each, _ in found[first : min(last, first + 200)]]
        before, after = _sides(document, reference, tuple(others))
        is_tool = target.type == "mcp" and before.endswith("mcp__")
        before = before.removesuffix("mcp__")
        reading = Reading("related") if is_in_a_program(reference) else read_words(before, after, reference)
        # A command is for users to type, so "use `/x`" is more often advice than a call.
        if target.type == "command" and reading.kind == "requires" and reading.cue in ("use", "via"):
            reading = reading if reference.context.block == "row" else Reading("related", reading.cue)
        # A prompt has a tool's full name so that the model will call it.
        if is_tool and not (reading.kind == "related" and reading.cue):
            reading = Reading("requires", "its tool")
        if is_meant(Mention(reference, owner, target, before, after, reading)):
            yield reference._replace(prose_kind=reading.kind, prose_cue=reading.cue), resolution


def chains_in(
    document: Document, resolved: Sequence[ResolvedName]
) -> Iterator[tuple[ResolvedName, ResolvedName]]:
    """Each two neighbours among names that are joined only by arrows."""
    found = _distinct(resolved)
    for one, other in pairwise(found):
        if one[0].context.start == other[0].context.start and _ARROW.fullmatch(
            document.text, one[0].end, other[0].start
        ):
            yield one, other


def _distinct(resolved: Sequence[ResolvedName]) -> list[ResolvedName]:
    """Those that name a part, in order. Of several that share their words, the first that a finder gave."""
    found: list[ResolvedName] = []
    for each in sorted((each for each in resolved if each[1].target), key=lambda each: each[0].start):
        if not found or found[-1][0].end <= each[0].start:
            found.append(each)
        elif found[-1][0].form == "known":
            found[-1] = each
    return found


@remembered
def _sides(document: Document, reference: Reference, others: tuple[Reference, ...]) -> tuple[str, str]:
    """The text of a reference's block before it and after it, with a mark in place of each other name."""
    text = document.text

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
