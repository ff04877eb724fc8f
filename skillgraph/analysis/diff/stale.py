"""The old name of a skill, left standing in a text in no form that counts as a mention."""

import re
from collections.abc import Iterable, Iterator

from skillgraph.analysis.checks.intent import is_history
from skillgraph.analysis.diff.pairing import Pairing
from skillgraph.analysis.index import Index
from skillgraph.analysis.sentence import Sentence, sentence_of
from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules

_SKILL_WORD = re.compile(r"\bskills?\b|技能", re.IGNORECASE)
_MARKS = ("``", "**", '""', "“”")


def stale_names(head: Index, pairing: Pairing, known: Iterable[Finding]) -> Iterator[Finding]:
    """Those that no `known` finding covers. They are warnings, as `code-review` can be just two words."""
    lost, reported = _lost_names(head, pairing), {(each.path, each.line, each.subject) for each in known}
    for file in head.files.values():
        names = lost.get(pairing.earlier_kits.get(file.owner.kit_id, ""))
        if not names or is_history(file):
            continue
        covered = {
            (each.line, word)
            for each in (*file.facts.names, *file.facts.paths)
            if (file.path, each.line, each.written) in reported
            for word in (each.name, *each.name.split("/"))
        }
        for reference in file.facts.names:
            name = reference.name
            if reference.form != "known" or name not in names or (reference.line, name) in covered:
                continue
            if _is_a_name(reference, sentence_of(file.document, reference)):
                fate = f"is now '{after.name}'" if (after := names[name]) else "was removed"
                message = f"The text still says '{name}', but that skill {fate}."
                yield rules.STALE_NAME.at(file.path, reference.line, message, subject=name)


def _is_a_name(reference: Reference, sentence: Sentence) -> bool:
    """One word needs a sign that it is a name: `/plan`, "the plan skill" or "the skills `plan` and"."""
    before, after = sentence
    if reference.written[0] == "/" or "-" in reference.name:
        return reference.written[0] != "/" or not reference.is_example
    if reference.is_example:
        return False
    if before[-1:] + after[:1] in _MARKS:
        return _SKILL_WORD.search(f"{before} {after}") is not None
    return before.lower().endswith("the") and _SKILL_WORD.match(after) is not None


def _lost_names(head: Index, pairing: Pairing) -> dict[str, dict[str, Part | None]]:
    """For each kit of the base, its skills' names that nothing has today, and what became of the skill."""
    resolver = head.resolver
    lost: dict[str, dict[str, Part | None]] = {}
    kits_today = {
        earlier: kit.id for kit in head.catalog.kits if (earlier := pairing.earlier_kits.get(kit.id))
    }
    fates: list[tuple[Part, Part | None]] = [*pairing.pairs, *((each, None) for each in pairing.removed)]
    for before, after in fates:
        if before.type != "skill" or (after and (after.id, after.name) == (before.id, before.name)):
            continue
        for name in (before.name, before.slug, before.folder_name):
            reference = Reference("name", name, None, name)
            kit_id = kits_today.get(before.kit_id)
            if kit_id and resolver.resolve_in(reference, kit_id).status == "missing":
                lost.setdefault(before.kit_id, {})[name] = after
    return lost
