"""The old name or path of a part, left standing in any text file of the repository.

Only the name is ever quoted: the line may be a hook's or a setting's, and hold a secret.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from skillgraph.diffs.pairing import Pairing
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import normalised, parent, upwards
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.occurrences.meaning import Meaning, Meanings, copy_folder, homes_of, names_of
from skillgraph.resolve.occurrences.records import is_archive, is_changelog, is_in_a_changelog_section
from skillgraph.scan.occurrence import NameSearch, Occurrence


def stale_names(
    base: Index, head: Index, pairing: Pairing, search: NameSearch, known: Iterable[Finding]
) -> Iterator[Finding]:
    """One for each line and part that no `known` finding covers."""
    words = set(_lost_words(head, pairing))
    if not words:
        return
    subjects = defaultdict(list)
    for finding in known:
        if finding.severity != "info":
            subjects[finding.path, finding.line].append(finding.subject or "")
    judge = _Judge(base, head, pairing)
    for document, occurrences in search(words):
        if is_changelog(head.catalog, document.path) or is_archive(head.catalog, document.path):
            continue
        found: dict[tuple[int, str], tuple[Part, Finding]] = {}
        # A path says more than the name beside it, as in `[plan](skills/plan)`.
        for each in sorted(occurrences, key=lambda each: each.mark != "path"):
            is_covered = any(each.name in subject for subject in subjects.get((document.path, each.line), ()))
            if not (is_covered or each.is_embedded or is_in_a_changelog_section(each)):
                for part, finding in judge.faults(document, each):
                    found.setdefault((each.line, part.id), (part, finding))
        # A hook that reads a lost skill's file has that one fault, not two.
        lines = {finding.line for part, finding in found.values() if not PART_TYPES[part.type].in_settings}
        for part, finding in found.values():
            if not (PART_TYPES[part.type].in_settings and finding.line in lines):
                yield finding


def _lost_words(head: Index, pairing: Pairing) -> Iterator[str]:
    fates: list[tuple[Part, Part | None]] = [*pairing.pairs, *((each, None) for each in pairing.removed)]
    for before, after in fates:
        is_in_same_kit = after is not None and after.kit_id == before.kit_id
        yield from names_of(before) - (names_of(after) if after and is_in_same_kit else set())
        yield from before.flat_names - (after.flat_names if after else set())
        yield from (word for word, path in homes_of(before) if _is_gone(head, before, path))


def _is_gone(head: Index, part: Part, home: str) -> bool:
    """A skill's folder can outlive it, for the sake of some file that git ignores."""
    path = part.source_path if part.owns_folder else home
    return head.listing.spelling(path) != path


class _Judge:
    def __init__(self, base: Index, head: Index, pairing: Pairing) -> None:
        self._head, self._pairing = head, pairing
        self._then, self._now = (Meanings(each.catalog, each.resolver) for each in (base, head))
        self._earlier_paths = {pairing.new_path(path): path for path in base.catalog.files}
        self._copy_folders = {copy_folder(part.source_path) for part in head.catalog.parts}

    def faults(self, document: Document, occurrence: Occurrence) -> Iterator[tuple[Part, Finding]]:
        then = self._then.of(document, occurrence, self._earlier_paths.get(document.path))
        prefix = occurrence.lead.strip("/$@:") if occurrence.mark == "prefix" else None
        reference = Reference("name", occurrence.name, prefix, f"{prefix}:" * bool(prefix) + occurrence.name)
        if not then.is_sure or self._head.resolver.is_external(reference):
            return
        if self._is_about_another(document.path, occurrence):
            return
        now = self._now.of(document, occurrence)
        meant = self._without_spare_copies(then.parts)
        if then.path is not None:
            # A whole path names one place, but `skills/plan` could be any that ends so.
            is_lost = all(_is_gone(self._head, part, then.path) for part in meant) and not any(
                now.fit >= then.fit and self._pairing.answers_for(meant[0], each) for each in now.parts
            )
        else:
            wants = None if occurrence.mark == "sigil" else then.wants
            is_lost = not any(
                self._pairing.answers_for(part, each, wants) for part in meant for each in now.parts
            )
        # A pattern that fits nothing does no harm, unless what it was for is now elsewhere.
        is_pattern = document.path.endswith((".gitignore", ".gitattributes"))
        if is_lost and (not is_pattern or self._pairing.successor(meant[0])):
            yield meant[0], self._finding(document, occurrence, then, meant[0])

    def _is_about_another(self, path: str, occurrence: Occurrence) -> bool:
        """Beyond the root, a repository may keep other skills of the same names, as a test's fixtures do."""
        name, listing = occurrence.name, self._head.listing
        places = [f"{name}/SKILL.md", f"skills/{name}/SKILL.md", f"agents/{name}.md", f"commands/{name}.md"]
        folders = [each for each in upwards(parent(path)) if each.startswith("../") and each.strip("./")]
        candidates = [normalised(folder, place) for folder in folders for place in places]
        if occurrence.mark == "path" and listing.top:
            candidates.append(normalised(listing.top, f"{occurrence.lead}{name}/SKILL.md"))
        return any(listing.spelling(each) == each for each in candidates)

    def _without_spare_copies(self, parts: tuple[Part, ...]) -> list[Part]:
        """A file that is in no runtime's folder speaks of the first copy that the repository still keeps."""
        folders = {copy_folder(part.source_path) for part in parts}
        first = min(folders & self._copy_folders or folders, key=lambda each: (each != ".claude", each))
        return [part for part in parts if copy_folder(part.source_path) in ("", first)]

    def _finding(self, document: Document, occurrence: Occurrence, then: Meaning, part: Part) -> Finding:
        noun, after = PART_TYPES[part.type].noun, self._pairing.successor(part)
        if then.path is not None:
            subject, moved = then.path, self._pairing.new_path(then.path)
            if PART_TYPES[part.type].in_settings:
                if runner := _runner(then.parts, subject, document.path):
                    message = f"{runner.id} still runs {subject}, which is gone."
                    return rules.BROKEN_BY_CHANGE.at(document.path, occurrence.line, message, subject=subject)
                part = next((each for each in then.parts if _runner([each], subject, each.source_path)), part)
                message = f"The text still has the path of {subject}, which is gone. {part.id} used it."
            else:
                fate = f"is now at {moved}" if after and moved != subject else "was removed"
                message = f"The text still has the path of {subject}, but that {noun} {fate}."
            return rules.STALE_NAME.at(document.path, occurrence.line, message, subject=subject)
        subject = occurrence.lead + occurrence.name
        fate = "was removed"
        if after:
            fate = f"is now {after.id}" if after.name == part.name else f"is now '{after.name}'"
        file = self._head.files.get(document.path)
        # In a part's own text, "the `tester` subagent" is an instruction that can no longer be followed.
        is_instruction = file and occurrence.mark == "code" and occurrence.context.zone in ("prose", "code")
        is_broken = is_instruction and then.wants == part.type
        message = f"The text still says '{subject}', but that {noun} {fate}."
        rule = rules.BROKEN_BY_CHANGE if is_broken else rules.STALE_NAME
        return rule.at(document.path, occurrence.line, message, subject=subject)


def _runner(parts: Iterable[Part], script: str, settings: str) -> Part | None:
    """The hook or server whose own command, in a file of settings, names a script."""
    for part in parts:
        scripts = {each.target for each in part.named_files}
        if settings not in scripts and any(each[:2] == (script, settings) for each in part.named_files):
            return part
    return None
