"""Links to a heading that the file does not have."""

from collections.abc import Iterator

from skillgraph.checks.path_advice import MOST_COMPARED, slip_for
from skillgraph.model.finding import Finding
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.wording import is_placeholder


def dead_anchors(index: Index) -> Iterator[Finding]:
    compared = 0
    for file in index.files.values():
        for reference, (_, target, reached) in file.paths:
            anchor = (reference.anchor or "").lower().removeprefix("user-content-")
            if reached is not None or is_placeholder(anchor) or not reference.certain:
                continue
            compared += len(index.anchors[target])
            near = slip_for(anchor, index.anchors[target]) if compared <= MOST_COMPARED else None
            where = "this file" if target == file.path else f"'{reference.name}'"
            rule = rules.UNSURE if file.role == "template" and not near else rules.DEAD_ANCHOR
            message = f"There is no heading for '#{reference.anchor}' in {where}."
            advice = f"Did you mean '#{near}'?" if near else None
            yield rule.at(file.path, reference.line, message, advice, subject=reference.written)
