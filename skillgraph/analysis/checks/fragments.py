"""Links to a heading that the file does not have."""

import re
from collections.abc import Iterator

from skillgraph.analysis.checks.intent import is_placeholder, is_template, sentence_at
from skillgraph.analysis.checks.path_advice import MOST_COMPARED, slip_for
from skillgraph.analysis.survey import Survey
from skillgraph.model.finding import Finding
from skillgraph.model.paths import is_markdown
from skillgraph.model.rules import references as rules
from skillgraph.read.anchors import anchors_in

# Browsers and GitHub know these without a heading.
_ALWAYS_THERE = re.compile(r"|top|readme|l\d+(?:c\d+)?(?:-l\d+(?:c\d+)?)?|fn(?:ref)?[-:].+|:~:.*")


def dead_anchors(survey: Survey) -> Iterator[Finding]:
    known: dict[str, frozenset[str] | None] = {}
    compared = 0
    for source in survey.sources:
        for mention, (status, target) in survey.paths_in(source):
            if mention.anchor is None or status != "found" or not is_markdown(target):
                continue
            anchor = mention.anchor.lower().removeprefix("user-content-")
            if target not in known:
                markdown = survey.texts.markdown(target)
                known[target] = anchors_in(markdown) if markdown else None
            anchors = known[target]
            if anchors is None or anchor in anchors or _ALWAYS_THERE.fullmatch(anchor):
                continue
            if is_placeholder(anchor) or sentence_at(survey, source.path, mention.offset).is_indented_code:
                continue
            compared += len(anchors)
            near = slip_for(anchor, anchors) if compared <= MOST_COMPARED else None
            where = "this file" if target == source.path else f"'{mention.path}'"
            rule = rules.UNSURE if is_template(source) and not near else rules.DEAD_ANCHOR
            message = f"There is no heading for '#{mention.anchor}' in {where}."
            yield rule.at(source.path, mention.line, message, f"Did you mean '#{near}'?" if near else None)
