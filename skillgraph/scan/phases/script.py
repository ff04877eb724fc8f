"""The phases of a plugin's workflow, from what the catalog keeps of its script. The script is never run.

`meta.phases` lists them, `phase("Scan")` starts one, and `agent(..., {phase: "Scan"})` names its own.
"""

import re
from itertools import pairwise

from skillgraph.model.document import Document, as_text
from skillgraph.model.flow import Flow, Link, Step
from skillgraph.scan.facts import Procedure, StepSpan
from skillgraph.wording import one_line

_TITLE = r"""(["'`])(?P<title>(?:\\.|(?!\1)[^\\\n])+)\1"""
_CALL = re.compile(rf"\bphase\s*\(\s*{_TITLE}|\bagent\s*\(|\Z")
_OWN_PHASE = re.compile(rf"""\bphase["']?\s*:\s*{_TITLE}""")
_CAPTION = "Read from the script, without its conditions and loops."


def script_procedures(document: Document) -> tuple[Procedure, ...]:
    """One, or none if the script names no phase."""
    text, listed = document.text, document.fields.get("phases", ())
    lines = {each["title"]: document.line_of("phases", number) for number, each in enumerate(listed)}
    details = {each["title"]: as_text(each.get("detail")) for each in listed}
    spans: list[StepSpan] = []
    current = None
    for call, following in pairwise(_CALL.finditer(text)):
        named = call if call["title"] else _OWN_PHASE.search(text, call.end(), following.start())
        title = re.sub(r"\\(\W)", r"\1", named["title"]) if named else current
        current = title if named is call else current
        if title:
            spans.append(StepSpan(call.start(), following.start(), title))
            lines[title] = lines.get(title) or text.count("\n", 0, call.start()) + 1
    steps = tuple(
        Step(id=title, label=one_line(title), type="phase", description=details.get(title), line=line)
        for title, line in lines.items()
    )
    flow = Flow(
        name="",
        format="phases",
        path=document.path,
        entry=tuple(lines)[:1],
        steps=steps,
        links=tuple(Link(source=before, target=after) for before, after in pairwise(lines)),
        captions=(_CAPTION,),
        variant="Workflow script",
    )
    return (Procedure(flow, tuple(spans)),) if steps else ()
