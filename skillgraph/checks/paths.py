"""Paths and links that lead to no file or heading, and advice on what was meant."""

import posixpath
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from skillgraph.model.finding import Finding, Rule
from skillgraph.model.paths import has_file_ending, last_part, normalised, parent, relative_to
from skillgraph.model.reference import PathResolution, Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index, IndexedFile
from skillgraph.resolve.names import fold
from skillgraph.resolve.paths import STANDARD_FOLDERS
from skillgraph.resolve.wording import Wording, is_placeholder
from skillgraph.runtimes import INSTRUCTION_FILES, SKILL_VARIABLES
from skillgraph.wording import nearest

# Any project has these, so a text that names one need not mean the skill's own.
_EVERYDAY_FILES = {
    *(f"{name}.md" for name in ("readme", "skill", "changelog", "contributing", "license", "security")),
    *map(str.lower, INSTRUCTION_FILES),
}
_SHELLS = frozenset({"!", "bash", "sh", "shell", "zsh", "console", "powershell"})
_LEADS_TO_A_PART = re.compile(r"SKILL\.md$|(?:^|/)(?:skills|agents|commands)/[^/]+/?$")
_PROJECT_FOLDER = re.compile(r"(?:src|app|lib|docs?|tests?|packages|github|specs?|public|config)/")
# Finding a near name costs time for every known one, so a root full of faults gets only so many.
MOST_COMPARED = 20_000
# In a larger folder, a path is compared only with so many names around it in the alphabet.
_NEIGHBOURS = 1000
_SLIP = 80


def broken_paths(index: Index) -> Iterator[Finding]:
    found = [each for file in index.with_documents() for each in index.of_file(file, _broken_in)]
    # What one line tells the user to create, any other may tell them to read.
    to_be_created = {path for key, finding in found if not finding for path in key}
    return (finding for key, finding in found if finding and key.isdisjoint(to_be_created))


def _broken_in(index: Index, file: IndexedFile) -> Iterator[tuple[set[str], Finding | None]]:
    """The names of each file that is not there, with no finding where the text says to create it."""
    adviser = Adviser(index)
    for reference, resolution in file.paths:
        if resolution.status in ("found", "foreign") or not _counts(file, reference) or file.role == "record":
            continue
        if resolution.status == "missing" and not _names_one_file(reference, resolution.path):
            continue
        if resolution.status == "case" and _is_namesake(file, reference, resolution.path):
            continue
        # A path in prose counts from each skill's own folder, but skills share the files that they make.
        key = {resolution.path, *([f"written:{reference.name}"] * _may_be_shared(reference))}
        if (reference.form != "link" or resolution.status == "missing") and Wording(
            file.document, reference
        ).creates_file:
            yield key, None
        elif finding := _finding(adviser, file, reference, resolution):
            yield key, finding


def _may_be_shared(reference: Reference) -> bool:
    return reference.form != "link" and not reference.name.removeprefix("./").startswith("references/")


def _counts(file: IndexedFile, reference: Reference) -> bool:
    """Code blocks are examples, but a skill runs the shell commands in them that start from a variable."""
    if file.is_document:  # A README is checked only for what it says of parts.
        return reference.form == "link" and _LEADS_TO_A_PART.search(reference.name) is not None
    is_from_its_folder = file.owner.type == "instructions" or reference.name.startswith(
        ("./", "../", "~", "$")
    )
    if reference.mark == "import" and not is_from_its_folder:
        return False  # In a command or a skill, it counts from the user's project.
    is_run = reference.form == "variable" and reference.context.language in _SHELLS
    return reference.certain and (is_run or not reference.is_in_code_block)


def _names_one_file(reference: Reference, path: str) -> bool:
    if is_placeholder(path if reference.mark == "import" else reference.name):
        return False
    if reference.form == "variable" or has_file_ending(reference.name):
        return True
    if reference.form == "link":
        # `[text](url)` is a placeholder, and `../../issues` a page on GitHub.
        return "/" in reference.name and not path.startswith("..")
    # `scripts/` alone is a convention, and `assets/liabilities` two words.
    return reference.name.endswith("/") and reference.name.removeprefix("./").count("/") > 1


def _is_namesake(file: IndexedFile, reference: Reference, path: str) -> bool:
    """A file that rightly names its own `references/plan.md` means another by `PLAN.md`."""
    if reference.form == "link" or "/" in reference.written or parent(path) == parent(file.path):
        return False
    return any(resolution[:2] == ("found", path) for _, resolution in file.paths)


def _finding(
    adviser: "Adviser", file: IndexedFile, reference: Reference, resolution: PathResolution
) -> Finding | None:
    wording = Wording(file.document, reference)
    written, (status, path, _) = reference.written.partition("#")[0].strip("<>"), resolution
    is_words = status == "case" and reference.form != "link"
    if is_words and (wording.is_example or written.lower() in _EVERYDAY_FILES):
        return None
    if status in ("case", "displaced"):
        right = adviser.respelt(file, reference, path) + "/" * written.endswith("/")
        if status == "case":
            rule = rules.PATH_CASE if reference.form in ("link", "variable") else rules.PATH_CASE.as_warning
            message = f"'{written}' is in the wrong letter case, so it is not found on Linux."
        else:
            rule, message = rules.WRONG_BASE, f"The link '{written}' is dead from this file's folder."
        finding = rule.at(
            file.path, reference.line, message, f"Did you mean '{right}'?", subject=reference.written
        )
        mended = adviser.mended(file, reference, resolution)
        return finding.mended_by(mended) if mended else finding
    if reference.form != "link" and wording.is_example:
        return None
    meant = adviser.file_meant(file, path)
    if reference.form != "link" or reference.mark == "import":
        message = f"'{written}' does not exist."
    else:
        what = "skill" if last_part(path) == "SKILL.md" else "folder" if written.endswith("/") else "file"
        message = f"The link '{written}' leads to no {what}."
    if file.role == "template":
        rule = rules.WRONG_BASE if meant and reference.form == "link" else rules.UNSURE
    else:
        rule_of = {"link": _link_rule, "variable": _variable_rule}.get(reference.form, _prose_rule)
        rule = rule_of(_Missing(adviser.index, file, reference, wording, path, bool(meant)))
    advice = meant and f"Did you mean '{adviser.respelt(file, reference, meant)}'?"
    cause = f"There is no '{adviser.first_missing(path)}'."
    return rule.at(file.path, reference.line, message, advice, subject=reference.written, cause=cause)


class _Missing(NamedTuple):
    """A reference to `path`, where nothing is. It `has_namesake` if a file with a like name is near."""

    root: Index
    file: IndexedFile
    reference: Reference
    wording: Wording
    path: str
    has_namesake: bool

    @property
    def first_folder(self) -> str:
        return self.reference.name.removeprefix("./").partition("/")[0]

    def exists(self, path: str) -> bool:
        return self.root.listing.spelling(path) is not None


def _link_rule(missing: _Missing) -> Rule:
    file, name = missing.file, missing.reference.name
    if name[0] in "~$":  # An import from where the kit is installed, and an installer may add files.
        return rules.MISSING_PATH
    has_folder = missing.exists(normalised(parent(file.path), missing.first_folder))
    # `wiki/runbook` has the look of a route.
    if not (has_file_ending(name) or name[0] == "." or name[-1] == "/" or has_folder):
        return rules.UNSURE
    if missing.has_namesake or name.endswith("SKILL.md"):
        return rules.DEAD_LINK
    if missing.wording.is_example or missing.wording.is_optional:
        return rules.UNSURE
    # Once the part is installed, these may well lead into the user's project.
    top = missing.root.listing.top
    leaves = missing.path.startswith(f"{top}/../" if top else "../")
    is_theirs = _PROJECT_FOLDER.match(name.lstrip("./")) and not missing.exists(parent(missing.path))
    return (
        rules.DEAD_LINK.as_warning
        if leaves or (is_theirs and file.owner.type != "instructions")
        else rules.DEAD_LINK
    )


def _variable_rule(missing: _Missing) -> Rule:
    if missing.wording.is_optional:
        return rules.UNSURE
    answers = {
        reference.name: resolution.status == "found"
        for file in missing.root.files_of(missing.file.owner)
        for reference, resolution in file.paths
        if reference.form == "variable"
    }
    # A skill that teaches how to write plugins is full of such paths, and none is its own.
    if not missing.has_namesake and len(answers) > 3 and sum(answers.values()) * 4 < len(answers):
        return rules.UNSURE
    # Few runtimes fill in `{baseDir}`, so to the others it is prose.
    is_prose = missing.reference.is_in_code_block or missing.reference.written.startswith("{")
    return rules.MISSING_PATH if is_prose else rules.MISSING_VARIABLE_PATH


def _prose_rule(missing: _Missing) -> Rule:
    """The user's own project may have `scripts/`, `assets/` and `docs/` too."""
    reference, wording, first = missing.reference, missing.wording, missing.first_folder
    if wording.is_optional:
        return rules.UNSURE
    if missing.has_namesake or first in ("references", "..") or "skills/" in reference.name:
        return rules.MISSING_PATH
    if wording.is_about_the_users_project:
        return rules.UNSURE
    if first not in STANDARD_FOLDERS:
        return rules.MISSING_PATH if missing.exists(parent(missing.path)) else rules.UNSURE
    has_folder = missing.exists(normalised(missing.file.owner.folder, first))
    return rules.MISSING_PATH if has_folder or wording.points_at_a_bundled_file else rules.UNSURE


def dead_anchors(index: Index) -> Iterator[Finding]:
    """Links to a heading that the file does not have."""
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


def slip_for(word: str, known: Iterable[str]) -> str | None:
    """The nearest known word, if it is very near. Files and headings share long parts by habit."""
    from rapidfuzz.fuzz import ratio

    for near in nearest(word, known):
        if near in word or word in near or ratio(word.lower(), near.lower()) >= _SLIP:
            return near
    return None


class Adviser:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._near: dict[str, str | None] = {}
        self._by_name: dict[str, dict[str, list[str]]] = {}

    def file_meant(self, file: IndexedFile, path: str) -> str | None:
        """The one file of that name in the same skill, else a near name where the path breaks off."""
        meant = self._namesake(file, last_part(path)) or self._near_path(path)
        return None if meant == file.path else meant

    def first_missing(self, path: str) -> str:
        """The outermost folder of a path that does not exist, or else the path."""
        while (folder := parent(path)) and self.index.listing.spelling(folder) is None:
            path = folder
        return path

    def _namesake(self, file: IndexedFile, name: str) -> str | None:
        skill = file.owner
        if not skill.owns_folder or name == "SKILL.md":
            return None
        if skill.folder not in self._by_name:
            files = self._by_name[skill.folder] = {}
            for each in self.index.catalog.files_of(skill):
                files.setdefault(last_part(each).lower(), []).append(each)
        namesakes = self._by_name[skill.folder].get(name.lower(), [])
        return namesakes[0] if len(namesakes) == 1 else None

    def _near_path(self, path: str) -> str | None:
        if path not in self._near:
            listing, folder = self.index.listing, parent(path)
            while folder and listing.spelling(folder) is None:
                folder = parent(folder)
            name, _, rest = relative_to(path, folder).partition("/")
            stem, ending = posixpath.splitext(name)
            names = listing.names_in(folder)
            first = max(0, min(bisect(names, name) - _NEIGHBOURS // 2, len(names) - _NEIGHBOURS))
            names = names[first : first + _NEIGHBOURS]
            stems = [each.removesuffix(ending) for each in names if each.endswith(ending)]
            near = slip_for(stem, stems) if stems else None
            self._near[path] = (
                listing.spelling(normalised(folder, f"{near}{ending}/{rest}")) if near else None
            )
        return self._near.get(path)

    def mended(self, file: IndexedFile, reference: Reference, resolution: PathResolution) -> str | None:
        """A miscased or displaced path as it should be written. None if two files would fit."""
        status, path, _ = resolution
        if sum(each.lower() == path.lower() for each in self.index.listing.named(last_part(path))) > 1:
            return None
        is_link = reference.form == "link"
        written = re.split("[#?]", reference.written)[0].strip("<>") if is_link else reference.written

        def escaped(text: str) -> str:
            is_bare = is_link and not reference.written.startswith("<")
            return re.sub("[ ()%#?]", lambda match: quote(match[0]), text) if is_bare else text

        if status == "case":
            # Only the letters change, so a path keeps the folder that it counts from.
            steps = re.split(r"([/\\]+)", written)
            names = path.split("/")
            for index in range(len(steps) - 1, -1, -2):
                if names and fold(step := unquote(steps[index])) == fold(names[-1]):
                    name = names.pop()
                    steps[index] = steps[index] if step == name else escaped(name)
            right = "".join(steps)
        else:
            right = escaped(self.respelt(file, reference, path)) + "/" * written.endswith("/")
            right = "./" * (written.startswith("./") and not right.startswith("../")) + right
        return None if right == written else reference.written.replace(written, right, 1)

    def respelt(self, file: IndexedFile, reference: Reference, path: str) -> str:
        """A path as it would be written from the folder that the reference counts from."""
        owner, start, lead = file.owner, parent(file.path), ""
        if reference.qualifier:
            lead = reference.written.removesuffix(reference.name)
        if reference.qualifier and reference.qualifier not in SKILL_VARIABLES:
            start = self.index.catalog.kits_by_id[owner.kit_id].path
        elif reference.form != "link" and owner.owns_folder and not reference.name.startswith(".."):
            start = owner.folder
        above, found, _ = f"/{path}".rpartition(f"/{reference.name.partition('skills/')[0]}skills/")
        if reference.form in ("code", "bare") and "skills/" in reference.name and found:
            start = above.lstrip("/")
        # The path may start above the root, so both get a made-up place deep enough for that.
        depth = "/_" * (path.count("../") + 1)
        return lead + posixpath.relpath(f"{depth}/{path}", f"{depth}/{start}")
