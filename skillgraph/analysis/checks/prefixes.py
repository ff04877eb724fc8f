"""A kit that was forked or renamed, whose text still uses the old prefix."""

from collections import defaultdict
from collections.abc import Iterator

from skillgraph.analysis.checks.intent import is_history
from skillgraph.analysis.resolve import fold
from skillgraph.analysis.survey import Survey
from skillgraph.model.catalog import Kit
from skillgraph.model.finding import Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.mention import Mention
from skillgraph.model.part import Part
from skillgraph.model.rules import references as rules
from skillgraph.wording import nearest

# `npm run test:lint` can name one skill by chance, and another plugin can share a name or two.
_NAMES_BEYOND_CHANCE = 3


def stale_prefixes(survey: Survey) -> Iterator[Finding]:
    kits = {kit.id: kit for kit in survey.catalog.kits}
    uses: dict[tuple[str, str], list[tuple[str, Mention, Part | None]]] = defaultdict(list)
    for source in survey.sources:
        owner, references = next(survey.names_in(source))
        for mention, resolution in references:
            is_foreign = resolution.status == "outside" and mention.qualifier and not mention.example
            if is_foreign and mention.form != "path" and not is_history(source):
                own = survey.references.resolver.without_prefix(mention, owner.kit_id)
                uses[owner.kit_id, fold(mention.qualifier or "")].append((source.path, mention, own))
    for (kit_id, prefix), mentions in uses.items():
        ours = {mention.name for _, mention, own in mentions if own}
        theirs = {mention.name for _, mention, own in mentions if not own}
        if not ours:
            continue
        if not _resembles(prefix, kits[kit_id]) and len(ours) < max(_NAMES_BEYOND_CHANCE, 4 * len(theirs)):
            continue
        # A workflow statement has its own finding, with the same advice.
        stated = {(path, each.line) for path, each, _ in mentions if each.relation in WORKFLOW_KINDS}
        for path, mention, own in mentions:
            if own and (path, mention.line) not in stated:
                message = (
                    f"'{mention.written}' has a prefix that no kit here uses, but this kit has that name."
                )
                advice = f"Did you mean '{survey.references.with_own_prefix(mention, kit_id)}'?"
                yield rules.STALE_PREFIX.at(path, mention.line, message, advice)


def _resembles(prefix: str, kit: Kit) -> bool:
    """`kit` is like `kit-zh`, `my-kit` and `kits`."""
    own = [fold(name) for name in (kit.id, *kit.prefixes)]
    is_part = any(f"-{prefix}-" in f"-{name}-" or f"-{name}-" in f"-{prefix}-" for name in own)
    return is_part or bool(nearest(prefix, own))
