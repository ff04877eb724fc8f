"""The old name of a skill, left standing in a text in no form that counts as a mention."""

import re
from collections.abc import Iterator

from skillgraph.analysis.checks.intent import is_history
from skillgraph.analysis.diff.pairing import Pairing
from skillgraph.analysis.survey import Survey
from skillgraph.model.finding import Finding
from skillgraph.model.mention import Mention
from skillgraph.model.part import Part
from skillgraph.model.rules import references as rules
from skillgraph.read.markdown import Markdown

# Part of a URL or a path is no name.
_WORD = re.compile(r"(?<![\w./:@<-])/?(\w++(?:-\w++)*+)(?![/:@]\w|\.\w)")
_SKILL_WORD = re.compile(r"\bskills?\b|技能", re.IGNORECASE)
_SKILL_AFTER = re.compile(r"\s+skills?\b", re.IGNORECASE)
_MARKS = ("``", "**", '""', "“”")
_REACH = 60


def stale_names(head: Survey, pairing: Pairing) -> Iterator[tuple[Finding, str]]:
    """Each with the name. They are warnings, as `code-review` can also be just two words."""
    lost = _lost_names(head, pairing)
    for source in head.sources:
        names = lost.get(pairing.earlier_kits.get(source.owners[0].kit_id, ""))
        markdown = head.texts.markdown(source.path) if names and not is_history(source) else None
        if not names or not markdown:
            continue
        for match in _WORD.finditer(markdown.text):
            if (name := match[1]) in names and _is_a_name(match, markdown):
                fate = f"is now '{after.name}'" if (after := names[name]) else "was removed"
                message = f"The text still says '{name}', but that skill {fate}."
                yield rules.STALE_NAME.at(source.path, markdown.line_at(match.start()), message), name


def _is_a_name(match: re.Match[str], markdown: Markdown) -> bool:
    """One word needs a sign that it is a name: `/plan`, "the plan skill" or "the skills `plan` and"."""
    text, (start, end) = markdown.text, match.span()
    if markdown.in_comment(start):
        return False
    if "-" in match[0] and match[0][0] != "/":
        return True
    if markdown.in_fence(start):
        return False
    if match[0][0] == "/":
        return text[start - 1 : start].isspace()
    before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    after = text[end : end + _REACH].partition("\n")[0]
    if before[-1:] + after[:1] in _MARKS:
        return _SKILL_WORD.search(f"{before} {after}") is not None
    return before.lower().endswith("the ") and _SKILL_AFTER.match(after) is not None


def _lost_names(head: Survey, pairing: Pairing) -> dict[str, dict[str, Part | None]]:
    """For each kit of the base, its skills' names that nothing has today, and what became of the skill."""
    resolver = head.references.resolver
    lost: dict[str, dict[str, Part | None]] = {}
    kits_today = {
        earlier: kit.id for kit in head.catalog.kits if (earlier := pairing.earlier_kits.get(kit.id))
    }
    fates: list[tuple[Part, Part | None]] = [*pairing.pairs, *((each, None) for each in pairing.removed)]
    for before, after in fates:
        if before.type != "skill" or (after and (after.id, after.name) == (before.id, before.name)):
            continue
        for name in (before.name, before.slug, before.folder_name):
            mention = Mention("name", name, None, name, 1, name)
            kit_id = kits_today.get(before.kit_id)
            if kit_id and resolver.resolve(mention, kit_id).status == "missing":
                lost.setdefault(before.kit_id, {})[name] = after
    return lost
