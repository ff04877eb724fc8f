"""A kit that was forked or renamed, whose text still uses the old prefix."""

from collections import defaultdict
from collections.abc import Iterator

from skillgraph.model.catalog import Kit
from skillgraph.model.finding import Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.index import UNRESOLVED, Index
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.names import fold
from skillgraph.runtimes import NAME_PREFIXES
from skillgraph.wording import nearest

# `npm run test:lint` can name one skill by chance, and another plugin can share a name or two.
_NAMES_BEYOND_CHANCE = 3


def stale_prefixes(index: Index) -> Iterator[Finding]:
    uses = list(stale_uses(index))
    # A workflow statement has its own finding, with the same advice.
    stated = {(path, each.line, each.written) for path, each, _ in uses if each.relation in WORKFLOW_KINDS}
    for path, reference, right in uses:
        if (path, reference.line, reference.written) not in stated:
            message = f"'{reference.written}' has a prefix that no kit here uses, but this kit has that name."
            cause = f"No kit here uses the prefix '{fold(reference.qualifier or '')}'."
            advice = f"Did you mean '{right}'?"
            yield rules.STALE_PREFIX.at(
                path, reference.line, message, advice, subject=reference.written, cause=cause
            ).mended_by(right)


def stale_uses(index: Index) -> Iterator[tuple[str, Reference, str]]:
    """Each reference with a stale prefix, between its file and its right spelling."""
    kits = index.catalog.kits_by_id
    uses: dict[tuple[str, str], list[tuple[str, Verdict, Part | None]]] = defaultdict(list)
    for file, verdict in index.ask(UNRESOLVED):
        if verdict.owner is (owner := file.owner):
            reference = verdict.reference
            is_foreign = (
                verdict.status == "outside" and reference.qualifier and not reference.is_in_code_block
            )
            is_foreign = is_foreign and fold(reference.qualifier or "") not in NAME_PREFIXES
            if is_foreign and reference.form != "path":
                own = index.resolver.without_prefix(reference, owner.kit_id)
                uses[owner.kit_id, fold(reference.qualifier or "")].append((file.path, verdict, own))
    # A stance is costly to read, and most prefixes stand before none of the kit's own names.
    for (kit_id, prefix), found in (each for each in uses.items() if any(own for _, _, own in each[1])):
        written_with = [(path, each.reference, own) for path, each, own in found if each.stance != "past"]
        ours = {reference.name for _, reference, own in written_with if own}
        theirs = {reference.name for _, reference, own in written_with if not own}
        if not ours:
            continue
        # `kit-proxy:plan`, once, is more likely some service of the kit's than its old name.
        is_a_service = len(written_with) == 1 and prefix.startswith(f"{fold(kit_id)}-")
        if (is_a_service or not _resembles(prefix, kits[kit_id])) and len(ours) < max(
            _NAMES_BEYOND_CHANCE, 4 * len(theirs)
        ):
            continue
        for path, reference, own in written_with:
            if own:
                yield path, reference, NameAdvice(index.resolver).with_own_prefix(reference, kit_id)


def _resembles(prefix: str, kit: Kit) -> bool:
    """`kit` is like `kit-zh`, `my-kit` and `kits`."""
    own = [fold(name) for name in (kit.id, *kit.prefixes)]
    is_part = any(f"-{prefix}-" in f"-{name}-" or f"-{name}-" in f"-{prefix}-" for name in own)
    return is_part or bool(nearest(prefix, own))
