"""The procedures of a part: their steps, where each stands, and what leads from one to another.

`outline` lists what is numbered, `choice` tells procedures from other lists, and `links` reads the jumps.
`script` reads a plugin's workflow instead. What a step calls is for the judge to say.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence

from skillgraph.languages import Cue
from skillgraph.model.document import Document, as_flag, field_at
from skillgraph.model.flow import Flow, Step, UniqueIds
from skillgraph.scan.facts import Procedure, StepSpan
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.phases.choice import Run, procedure_runs
from skillgraph.scan.phases.links import BLOCK_END, Written, links_among
from skillgraph.scan.phases.outline import mark_of, plain, sentences
from skillgraph.scan.phases.script import script_procedures
from skillgraph.wording import one_line, shorten_at_word

_CAPTION = "Inferred from headings and prose."
_FALLBACK = Cue(r"(\*\*|__)(?P<marker>{=fallback_labels})\1", any_case=True)
_MOST_NOTES, _LONGEST_NOTE = 2, 240


def phases_are_off(document: Document) -> bool:
    """Whether the frontmatter says `metadata.workflow.phases: false`."""
    return as_flag(field_at(document.fields, "metadata", "workflow", "phases")) is False


def procedures_in(markdown: Markdown) -> tuple[Procedure, ...]:
    """A file's procedures, the main one first."""
    if markdown.document.path.lower().endswith(".js"):
        return script_procedures(markdown.document)
    runs = [] if phases_are_off(markdown.document) else procedure_runs(markdown)
    return tuple(_procedure(markdown, run, part, len(runs) == 1) for part, run in enumerate(runs, 1))


def _procedure(markdown: Markdown, run: Run, part: int, is_alone: bool) -> Procedure:
    spans = list(_spans(markdown, run))
    written = [
        Written(span.step, mark, markdown.prose[span.start : span.end])
        for span, (_, mark) in zip(spans, run.steps, strict=True)
    ]
    links = links_among(written)
    goes_on = {link.source for link in links if link.kind == "next" or link.label}
    choosers = {link.source for link in links if link.kind == "branch"} - goes_on
    steps = [
        Step(
            id=span.step,
            label=one_line(section.title),
            type="phase",
            role="decision" if span.step in choosers else "step",
            notes=tuple(dict.fromkeys(_fallbacks_in(each.prose)))[:_MOST_NOTES],
            line=markdown.line_at(span.start),
            digest=hashlib.sha256(markdown.text[span.start : span.end].strip().encode()).hexdigest(),
        )
        for span, each, (section, _) in zip(spans, written, run.steps, strict=True)
    ]
    entered = {link.target for link in links if link.waits}
    flow = Flow(
        name=run.title or "",
        format="phases",
        path=markdown.document.path,
        part=part,
        entry=tuple(step.id for step in steps if step.id not in entered),
        steps=tuple(steps),
        links=tuple(links),
        captions=(_CAPTION,),
    )
    return Procedure(flow, tuple(spans), tuple(_overview_lines(markdown, written)) if is_alone else ())


def _spans(markdown: Markdown, run: Run) -> Iterator[StepSpan]:
    unique = UniqueIds()
    for index, (section, mark) in enumerate(run.steps):
        end = run.steps[index + 1].section.start if index + 1 < len(run.steps) else section.end
        # The prose or code that splits a list belongs to the item before it.
        is_split = section.form == "list" and "\n#" not in markdown.prose[section.end - 1 : end]
        yield StepSpan(section.start, end if is_split else min(end, section.end), unique.claim(mark.number))


def _overview_lines(markdown: Markdown, steps: Sequence[Written]) -> Iterator[StepSpan]:
    """The lines of code blocks that list the steps of a file's only procedure."""
    named = {step.mark[:2]: step.id for step in reversed(steps) if step.mark.keyword}
    for fence in markdown.fences if named else ():
        for line in re.compile(".+").finditer(markdown.text, fence.start, fence.end):
            if (mark := mark_of(line[0].lstrip()[:200])) and mark[:2] in named:
                yield StepSpan(*line.span(), named[mark[:2]])


def _fallbacks_in(prose: str) -> Iterator[str]:
    """A note for each bold marker, with the sentence that follows it, however that is wrapped."""
    for match in _FALLBACK.pattern.finditer(prose):
        paragraph = BLOCK_END.split(prose[match.end() : match.end() + 4 * _LONGEST_NOTE], maxsplit=1)[0]
        rest = sentences(plain(paragraph).lstrip(":：-–— "))[0]
        yield shorten_at_word(match["marker"].rstrip(":：. ") + (f": {rest}" if rest else ""), _LONGEST_NOTE)
