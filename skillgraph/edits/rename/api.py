"""Renaming or merging a skill, agent or command, and renaming a kit."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace

from skillgraph.catalog.layout import Layout
from skillgraph.catalog.load import require_known_excludes
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.edits.api import make_patch, top_of
from skillgraph.edits.patch import Patch, Remark
from skillgraph.edits.rename.kit import kit_changes, plan_kit_renaming
from skillgraph.edits.rename.merge import plan_merge, redirect
from skillgraph.edits.rename.places import account_for_the_rest, change_places, with_anchors
from skillgraph.edits.rename.renaming import Renaming, plan_renaming, require_free
from skillgraph.edits.rename.summaries import follow_in_summaries
from skillgraph.errors import SkillgraphError
from skillgraph.files.apply import require_finished
from skillgraph.files.excludes import Excludes
from skillgraph.files.gate import repository_top
from skillgraph.files.tracked import texts_with, tracked_files, tracked_links
from skillgraph.files.walk import walk
from skillgraph.graph.select import matching_parts
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.graph import Location
from skillgraph.model.paths import is_markdown, last_part, normalised, parent
from skillgraph.resolve.any_text import verdicts_on
from skillgraph.resolve.index import Index
from skillgraph.resolve.judge import Verdict
from skillgraph.scan.references.options import ALL_REFERENCES
from skillgraph.workspace import index_of


def rename(catalog: Catalog, old: str, new: str, *, merge: bool = False, kit: bool = False) -> Patch:
    """A patch that renames a skill, agent or command, and every reference to it. It changes nothing.

    `old` is an id, a name or a path. With `merge`, `new` is a part that exists, and `old` is removed. With
    `kit`, `old` is a plugin or kit. Raises SkillgraphError if `old` fits several, or `new` cannot be had.
    """
    root = catalog.root
    require_finished(root)  # Before the name is looked up, as it may be half changed.
    require_known_excludes(catalog)
    if merge and kit:
        raise SkillgraphError("Plugins are not merged. Give only one of merge and kit.", "cannot_merge")
    if kit:
        return _rename_kit(catalog, old, new)

    def real(path: str) -> str:
        return os.path.realpath(root / path)

    matches = matching_parts(catalog, old)
    if merge:
        renaming = plan_merge(catalog, (old, matches), (new, matching_parts(catalog, new)), real)
    else:
        renaming = plan_renaming(catalog, matches, old, new, real)
    links = [*tracked_links(catalog), *(path for path in renaming.moves if os.path.islink(root / path))]
    # A link such as `.claude/skills/plan -> ../../skills/plan` is one more home of the part.
    moved = {(last_part(home), real(home)): last_part(to) for home, to in renaming.moves.items()}
    aliases = {each: name for each in links if (name := moved.get((last_part(each), real(each))))}
    more = {link: normalised(parent(link), name) for link, name in aliases.items()}
    renaming = replace(renaming, moves=renaming.moves | more)

    files = _files_to_search(catalog)
    # The root may be one of several in a repository, and the others have their own skills.
    own = tuple(
        f"/{last_part(home)}" + "/SKILL.md" * renaming.parts[0].owns_folder for home in renaming.moves
    )
    outsiders = tuple(path for path in files if path.startswith("../") and path.endswith(own))
    renaming = replace(renaming, outsiders=outsiders)

    index, judged, unread = _judge_texts(catalog, files, renaming.spellings)
    judged = [each for each in judged if not renaming.removes(each[0].path)]
    listed = [*_listed(catalog, renaming)]
    changes = change_places(index, renaming, judged, listed)
    if merge:
        redirect(changes, index, renaming, judged, listed)
    else:
        require_free(index, renaming)
    changes.edits = with_anchors(index, changes.edits)
    account_for_the_rest(changes, index, renaming, judged, [e for e in files if not renaming.removes(e)])
    follow_in_summaries(changes, (document for document, _ in judged), _new_ids(renaming))
    changes.unsure += unread
    if any(part.owns_folder and not part.folder for part in renaming.parts):
        changes.unsure.append(
            Remark("SKILL.md", 1, "", "The skill's folder is the root. Rename that yourself.")
        )
    return make_patch(root, changes, links)


def _new_ids(renaming: Renaming) -> dict[str, str]:
    ids = {}
    for part in renaming.parts:
        lead, _, name = part.id.rpartition("/")
        ids[part.id] = renaming.into.id if renaming.into else f"{lead}/{renaming.names.get(name, name)}"
    return ids


def _rename_kit(catalog: Catalog, old: str, new: str) -> Patch:
    manifests = _manifests(catalog)
    kit, name = plan_kit_renaming(catalog, manifests, old, new)
    files = sorted({*_files_to_search(catalog), *(each.path for each in manifests)})
    index, judged, unread = _judge_texts(catalog, files, [name])
    changes = kit_changes(index, manifests, kit, (name, new), judged)
    ids = {e.id: new + e.id.removeprefix(name) for e in catalog.parts if e.kit_id == kit.id == name}
    follow_in_summaries(changes, (document for document, _ in judged), ids)
    changes.unsure += unread
    return make_patch(catalog.root, changes, tracked_links(catalog))


def _judge_texts(
    catalog: Catalog, files: list[str], names: Collection[str]
) -> tuple[Index, list[tuple[Document, list[Verdict]]], list[Remark]]:
    """The verdicts on each file that has one of some names, and a remark on each that cannot be read."""
    unread: list[Finding] = []
    texts = dict(texts_with(catalog.root, files, names, unread))
    index = index_of(catalog, ALL_REFERENCES, prose=True, documents=filter(is_markdown, texts))
    judged = list(verdicts_on(index, texts.items(), index.judge.search(names), index.judge))
    return index, judged, [Remark(e.path, 1, "", f"{e.message} It may have the old name.") for e in unread]


def _manifests(catalog: Catalog) -> list[Manifest]:
    """A catalog does not keep them, as lines cost time."""
    return Layout(walk(catalog.root, Excludes(catalog.root, catalog.config)), catalog.name, "", {}).manifests


def _files_to_search(catalog: Catalog) -> list[str]:
    """A part's files count even if git ignores them, as they are in the graph."""
    root, files = catalog.root, set(tracked_files(catalog))
    top, config = top_of(root), catalog.config.file
    if not repository_top(root) and (root == top / "kits" or (config and config.parent == top != root)):
        # Outside git, the folder that chose the root is the project.
        beside = (os.path.relpath(top / path, root).replace(os.sep, "/") for path in walk(top).files)
        files.update(path for path in beside if path.startswith("../"))
    own = (
        path
        for part in (*catalog.parts, *catalog.unlisted)
        for path in (part.source_path, *catalog.files_of(part))
    )
    others = {*own, *[catalog.config_path] * bool(config)} - files
    known = {os.path.normpath(root / path) for path in files} if others else set()
    return sorted(files | {path for path in others if os.path.realpath(root / path) not in known})


def _listed(catalog: Catalog, renaming: Renaming) -> Iterator[Location]:
    """The entries of manifests that lead to the part."""
    for manifest in _manifests(catalog):
        commands = manifest.setting.at("commands")
        if isinstance(commands.value, dict) and any(part.kit_id == manifest.id for part in renaming.parts):
            for name in commands.value.keys() & renaming.names if renaming.parts[0].type == "command" else ():
                yield Location(manifest.path, commands.at(name).line, name)
        for entry in (each for entries in manifest.listed.values() for each in entries):
            if any(
                f"{entry.path}/".startswith(f"{home}/") or home == f"{entry.path}.md"
                for home in renaming.moves
            ):
                keys = [key for key in ("name", "path", "source") if entry.setting.text(key)]
                for setting in [*map(entry.setting.at, keys)] or [entry.setting]:
                    yield Location(setting.path, setting.line, str(setting.value))
