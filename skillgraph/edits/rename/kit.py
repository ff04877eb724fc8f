"""Renaming a plugin or kit: its folder, manifests, entries, prefixes, dependents and install commands."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from skillgraph.catalog.kits import dependencies_of
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.settings import Setting
from skillgraph.edits.patch import ANOTHER_PART, ORDINARY_WORD, THE_PAST, Changes, Edit, Remark
from skillgraph.edits.rename.places import NOT_OURS, apart, remark_at
from skillgraph.edits.rename.renaming import require_well_formed
from skillgraph.errors import SkillgraphError
from skillgraph.graph.select import from_root
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.document import Document
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.resolve.index import Index
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.kit_names import kit_places
from skillgraph.resolve.names import fold
from skillgraph.wording import did_you_mean, listing


def plan_kit_renaming(catalog: Catalog, manifests: Sequence[Manifest], old: str, new: str) -> tuple[Kit, str]:
    """The kit that `old` names, and the name to replace. Raises SkillgraphError if it cannot be renamed."""
    path = from_root(catalog, old).rstrip("/")
    kits = [kit for kit in catalog.kits if kit.id == old] or [
        kit for kit in catalog.kits if kit.path == path or any(each.name == old for each in kit.entries)
    ]
    if not kits:
        ids = [kit.id for kit in catalog.kits]
        advice = did_you_mean(old, ids) or f"The kits are {listing(ids) or 'none'}."
        raise SkillgraphError(f"No plugin or kit is called '{old}'. {advice}", "unknown_kit")
    if kits[1:]:
        raise SkillgraphError(f"'{old}' could mean {listing([kit.id for kit in kits])}.", "ambiguous_name")
    kit = kits[0]
    names = [each.name for each in manifests if each.id == kit.id and each.folder == kit.path]
    roles = {part.role for part in catalog.parts if part.kit_id == kit.id}
    if roles == {"installed"}:
        message = f"{kit.id} is installed from elsewhere, and its next update would undo a rename."
        raise SkillgraphError(message, "cannot_rename")
    if not names and not kit.path:
        message = f"{kit.id} has no manifest, and is called after the root. Set `name` in skillgraph.toml."
        raise SkillgraphError(message, "cannot_rename")
    require_well_formed("skill", new, len(new))
    name = old if old in names else names[0] if names else last_part(kit.path)
    others = [each for each in catalog.kits if each is not kit]
    taken = {
        name,
        *(word for each in others for word in (each.id, *each.prefixes, *(e.name for e in each.entries))),
        *(each.name for market in catalog.marketplaces for each in market.remote_entries),
    }
    if new in map(fold, taken):
        raise SkillgraphError(f"A plugin or kit is called '{new}' already.", "name_taken")
    return kit, name


def kit_changes(
    index: Index,
    manifests: Sequence[Manifest],
    kit: Kit,
    names: tuple[str, str],
    judged: Iterable[tuple[Document, list[Verdict]]],
) -> Changes:
    """Each line with the old name is changed, listed or counted."""
    (old, new), changes, settings = names, Changes(), defaultdict(list)
    if last_part(kit.path) == old:
        changes.moves[kit.path] = normalised(parent(kit.path), new)
    elif not kit.path and not kit.is_plugin:
        changes.unsure.append(
            Remark(kit.manifest or "", 1, "", "The kit is called after the root. Rename that.")
        )
    for setting in _settings_that_name(manifests, kit, old, moves=bool(changes.moves)):
        settings[setting.path].append(setting)
    for document, verdicts in judged:
        stated = {start for each in settings[document.path] for start in _starts(document, each, old)}
        foreign = NOT_OURS.get(index.catalog.role_at(document.path) or "")
        unsure, kept = dict[int, Remark](), dict[int, Remark]()
        for start, certainty, is_past, is_other in kit_places(index.judge, kit, old, document, verdicts):
            is_name = certainty in ("sure", "likely") and not (is_past or is_other)
            if start in stated or (is_name and not foreign):
                changes.edits.append(Edit(document.path, start, old, new))
            elif is_past or is_other or certainty == "word":
                reason = THE_PAST if is_past else ANOTHER_PART if is_other else ORDINARY_WORD
                remark = remark_at(document, start, reason)
                kept.setdefault(remark.line, remark)
            else:
                remark = remark_at(document, start, foreign or "It may not mean the plugin.")
                unsure.setdefault(remark.line, remark)
        changes.unsure += unsure.values()
        changes.kept += (remark for line, remark in kept.items() if line not in unsure)
    changes.edits = apart(changes.edits)
    return changes


def _settings_that_name(
    manifests: Sequence[Manifest], kit: Kit, old: str, *, moves: bool
) -> Iterator[Setting]:
    markets = {None, *(each.marketplace for each in kit.entries)}
    for manifest in manifests:
        if manifest.folder == kit.path and manifest.id == kit.id and manifest.setting.text("name") == old:
            yield manifest.setting.at("name")
        if moves and manifest.folder == kit.path and manifest.kind == "entry":
            source = manifest.setting.at("source")
            yield source.at("path") if source.text("path") else source
        for name, marketplace, item in dependencies_of(manifest):
            if name == old and marketplace in markets:
                yield item.at("name") if item.text("name") else item
        if moves and manifest.kind == "kit":
            yield from (each for each in manifest.setting.at("extends").items() if each.value == old)


def _starts(document: Document, setting: Setting, name: str) -> Iterator[int]:
    """Where a setting's value has the name. Its line may hold other values, as in minified JSON."""
    text, value, key = document.text, str(setting.value), setting.keys[-1]
    line = sum(len(each) + 1 for each in text.split("\n")[: setting.line - 1])
    lead = (
        rf"""{re.escape(key)}["']?\s*:\s*["']?""" if isinstance(key, str) else r"""[\[,-]\s*["']?|^\s*["']"""
    )
    whole = re.compile(rf"(?m)(?:{lead})({re.escape(value)})(?![\w/-])")
    if name in value and (found := whole.search(text, _after_keys(text, line, setting))):
        yield found.start(1) + (value.rfind(name) if key in ("source", "path") else 0)


def _after_keys(text: str, start: int, setting: Setting) -> int:
    """The offset after those keys above a value that stand on its own line."""
    end = text.find("\n", start) % (len(text) + 1)
    for key in setting.keys[:-1]:
        start = max(start, text.find(f'"{key}"', start, end))
    return start
