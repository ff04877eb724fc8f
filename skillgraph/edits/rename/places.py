"""Each place that a rename changes or lists. The index is asked first, and then the search of all text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from skillgraph.edits.patch import Changes, Edit, Remark
from skillgraph.edits.rename.anchors import anchor_edits
from skillgraph.edits.rename.leftovers import leftovers
from skillgraph.edits.rename.neighbours import is_about_the_part, is_key_in_a_program, is_subject
from skillgraph.edits.rename.references import Verdict, verdicts_in
from skillgraph.edits.rename.renaming import Renaming
from skillgraph.model.document import Document
from skillgraph.model.graph import Location
from skillgraph.model.part import PART_TYPES
from skillgraph.model.paths import last_part, normalised, parent, upwards
from skillgraph.model.reference import Reference
from skillgraph.resolve.chains import parts_named
from skillgraph.resolve.index import Index
from skillgraph.resolve.occurrences.meaning import Meanings
from skillgraph.resolve.occurrences.records import is_changelog, is_in_a_changelog_section
from skillgraph.scan.occurrence import Occurrence

_LINK_AFTER = re.compile(r"[`*]*\]\([^()\s]*")
_WORDS_AFTER_A_SLASH = re.compile(r"(?:/[\w-]+)+")


def rename_changes(
    index: Index,
    renaming: Renaming,
    found: Iterable[tuple[Document, list[Occurrence]]],
    listed: Iterable[Location],
    files: Sequence[str],
) -> Changes:
    """`found` has the old names in all `files`. Each of `listed` quotes a manifest's entry for the part."""
    changes = Changes(moves=dict(renaming.moves))
    verdicts: dict[str, list[Verdict]] = defaultdict(list)
    for file in index.with_documents():
        if not is_changelog(index.catalog, file.path):
            verdicts[file.path] = [*verdicts_in(index.catalog, file, renaming)]
            for reference, edit, doubt in verdicts[file.path]:
                changes.edits += [edit] if edit else []
                changes.unsure += [Remark(*file.location(reference), doubt)] if doubt else []
    changes.edits += _name_fields(renaming)
    edits = defaultdict(list)
    for edit in changes.edits:
        edits[edit.path].append(edit)
    judge = _Judge(index, renaming, listed, files)
    for document, occurrences in found:
        if not is_changelog(index.catalog, document.path):
            judge.add(changes, document, occurrences, verdicts[document.path], edits[document.path])
    changes.edits = _apart(changes.edits)
    changes.edits = _apart([*changes.edits, *anchor_edits(index, changes.edits)])
    changes.unsure += leftovers(index, renaming, changes.edits, files)
    return changes


class _Judge:
    """Decides the occurrences that no reference covers."""

    def __init__(
        self, index: Index, renaming: Renaming, listed: Iterable[Location], files: Sequence[str]
    ) -> None:
        self._index, self._renaming = index, renaming
        self._meanings = Meanings(index.catalog, index.resolver)
        self._names = renaming.spellings
        # By file and line: the entries that are known to name the part, each with any rival.
        self._entries: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
        for path, line, written in listed:
            self._entries[path, line][written] = ""
        catalog = index.catalog
        for name, line in (member for chain in catalog.config.workflow.chains for member in chain):
            parts = parts_named(name, catalog, index.resolver)
            if any(map(renaming.holds, parts)):
                rivals = (part.id for part in parts if not renaming.holds(part))
                self._entries[catalog.config_path, line][name] = next(rivals, "")
        self._vague = f"It may not mean the {PART_TYPES[renaming.parts[0].type].noun}."
        self._file_names = {*map(last_part, files)}
        self._skill_folders = {skill.folder_name for skill in catalog.skills}
        self._in_paths = {
            (file.path, reference.start): reference.wants
            for file in index.files.values()
            for reference, resolution in file.names[file.owner.id]
            if reference.mark == "path" and resolution.target and renaming.holds(resolution.target)
        }
        # The root may be one of several in a repository, and the others have their own skills.
        own = {last_part(home) + "/SKILL.md" * renaming.parts[0].owns_folder for home in renaming.moves}
        self._outsiders = [
            path
            for path in files
            if path.startswith("../") and path.endswith(tuple(f"/{each}" for each in own))
        ]

    def add(
        self,
        changes: Changes,
        document: Document,
        occurrences: list[Occurrence],
        verdicts: list[Verdict],
        edits: list[Edit],
    ) -> None:
        # A path can have the name twice, and a link to another part can lead through this one's folder.
        covered = {
            offset
            for reference, *_ in verdicts
            if reference.form not in ("link", "code", "bare", "variable")
            for offset in range(reference.start, reference.end)
        }
        changed = {offset for edit in edits for offset in range(edit.start, edit.end)}
        doubts = {}
        for each in reversed(occurrences):  # So a link's path is settled before its text, which follows it.
            if each.end - 1 in covered or each.end - 1 in changed or is_in_a_changelog_section(each):
                continue
            link = _LINK_AFTER.match(document.text, each.end + len(each.tail))
            is_set_apart = each.mark or not each.name.isalnum()
            is_link_text = link and is_set_apart and not changed.isdisjoint(range(*link.span()))
            if doubt := "" if is_link_text else self._doubt(document, each):
                doubts[each] = doubt
            elif doubt is not None:
                edits.append(Edit(document.path, each.start, each.name, self._names[each.name]))
                changed.update(range(each.start, each.end))
        edits += _link_labels(document, edits)
        if is_about_the_part(document, edits):
            subjects = (each for each in doubts if doubts[each] == self._vague and is_subject(document, each))
            edits += [Edit(document.path, each.start, each.name, self._names[each.name]) for each in subjects]
        if edits:
            keys = (each for each in occurrences if is_key_in_a_program(document, each))
            doubts |= dict.fromkeys(keys, "It is a key, in a program where the name was changed.")
        changes.edits += edits
        starts = {edit.start for edit in edits}
        changes.unsure += (
            Remark(document.path, each.line, document.quote(each.start, each.end), doubt)
            for each, doubt in doubts.items()
            if each.start not in starts
        )

    def _doubt(self, document: Document, occurrence: Occurrence) -> str | None:
        """Why it is left to a person: empty if it is sure, and None if it is plainly something else."""
        name, holds, part = occurrence.name, self._renaming.holds, self._renaming.parts[0]
        for written, rival in self._entries.get((document.path, occurrence.line), {}).items():
            if document.text.startswith(written, occurrence.start - written.rfind(name)) and name in written:
                return rival and f"It could also mean {rival}."
        if name in self._renaming.flat_names:
            is_typed = occurrence.mark == "sigil" and occurrence.lead in "/$"
            return "" if is_typed else "It may be the name with a hyphen for its colon."
        if name not in self._renaming.names:
            prefix, _, rest = name.partition(":")
            target = self._index.resolver.resolve_in(
                Reference("prefixed", rest, prefix, name), part.kit_id
            ).target
            return "" if target and holds(target) else None
        meaning = self._meanings.of(document, occurrence)
        if self._leads_elsewhere(document, occurrence):
            return None
        if not meaning.parts and self._is_in_an_unknown_file_name(occurrence):
            return "It is in the name of a file that is not here, which may have to follow."
        if not any(map(holds, meaning.parts)):
            # The graph also takes `skills/any-group/plan` for the skill, wherever that really is.
            is_in_a_skill = last_part(parent(occurrence.lead)) in self._skill_folders
            wants = (
                None
                if meaning.parts or is_in_a_skill
                else self._in_paths.get((document.path, occurrence.start))
            )
            return None if wants is None else "" if wants == part.type else "It may be a path to this part."
        if not meaning.is_sure:
            if "://" in occurrence.lead:
                return "It is in a web address, which may not follow the rename."
            # "Plan/build" is two words, unless the skill's folder has a `build`.
            inside = f"{meaning.path}{occurrence.tail}"
            is_pair = not occurrence.lead and _WORDS_AFTER_A_SLASH.fullmatch(occurrence.tail)
            is_marked = self._index.listing.spelling(inside) if is_pair else occurrence.mark
            is_plain_word = name.isalnum() and not (is_marked or meaning.wants)
            return None if is_plain_word else self._vague
        rivals = [each.id for each in meaning.parts if not holds(each)]
        if document.path.startswith("../") and meaning.fit < 3:
            rivals += self._outsiders
        return f"It could also mean {rivals[0]}." if rivals else ""

    def _is_in_an_unknown_file_name(self, occurrence: Occurrence) -> bool:
        """Such as `~/.config/write-plan.toml`, which a user or a script makes after the part's name."""
        file = occurrence.name + occurrence.tail
        is_file = occurrence.tail.startswith(".") and "/" not in file and "://" not in occurrence.lead
        return is_file and not occurrence.name.isalnum() and file not in self._file_names

    def _leads_elsewhere(self, document: Document, occurrence: Occurrence) -> bool:
        """Whether a path reaches a namesake that stays, such as a test's `fixtures/skills/plan`."""
        listing, homes = self._index.listing, self._renaming.moves
        written = occurrence.lead.lstrip("@!/") + occurrence.name + occurrence.tail.partition("/")[0]
        for folder in (*upwards(parent(document.path)), listing.top) if occurrence.mark == "path" else ():
            path = normalised(folder, written)
            if listing.spelling(path) == path:
                return path not in homes and listing.behind_links(path, "") not in homes
        return False


def _link_labels(document: Document, edits: list[Edit]) -> list[Edit]:
    """`[plan]` and its definition `[plan]: ...` change together, or the link would break."""
    text = document.text
    labels = {each.old: each.new for each in edits if text.startswith(f"[{each.old}]", each.start - 1)}
    return [
        Edit(document.path, match.start(1), match[1], new)
        for old, new in labels.items()
        if re.search(rf"(?im)^ *\[{re.escape(old)}\]: ", text)
        for match in re.finditer(rf"(?i)\[({re.escape(old)})\](?!\(|\[[^\]])", text)
    ]


def _name_fields(renaming: Renaming) -> Iterator[Edit]:
    for document in (part.document for part in renaming.parts):
        if isinstance(name := document.fields.get("name"), str) and (name := name.strip()) in renaming.names:
            line = sum(len(each) + 1 for each in document.text.split("\n")[: document.line_of("name") - 1])
            if (start := document.text.find(name, line + len("name:"), document.body_start)) >= 0:
                yield Edit(document.path, start, name, renaming.names[name])


def _apart(edits: Iterable[Edit]) -> list[Edit]:
    """Two finders may meet one name, and both `ak:plan` and its `plan` be changed. The wider edit stays."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda each: (each.path, each.start, -len(each.old))):
        if not kept or kept[-1].path != edit.path or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept
