"""How sure it is that a path which leads nowhere is meant as one of the root's own files."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from skillgraph.catalog.roles import is_everyday_file, is_in_everyday_folder, is_made_by_running
from skillgraph.model.document import Document
from skillgraph.model.paths import has_file_ending, normalised, parent
from skillgraph.model.reference import PathResolution, Reference
from skillgraph.resolve.certainty import Certainty
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.path_advice import PathAdvice
from skillgraph.resolve.paths import STANDARD_FOLDERS
from skillgraph.resolve.wording import Stance, Wording, is_placeholder
from skillgraph.runtimes import RUNTIMES, SHELL_FENCES

_LEADS_TO_A_PART = re.compile(r"SKILL\.md$|(?:^|/)(?:skills|agents|commands)/[^/]+/?$")
_ANY_SKILL_FILE, _OFTEN = re.compile(r"SKILL\.md(?<![/\w(\[]SKILL\.md)"), 5
_FENCE = re.compile(r"(?m)^(```+) *(\w?)")
_TESTS_FOR_IT = re.compile(r"""(?:\[|test) (?:! )?-[defx] ["']?$""")

# The ways in which texts may know one file.
Names = tuple[str, ...]
_Doubt = tuple[Certainty, Stance]
_SURE: _Doubt = ("sure", "meant")
_LIKELY: _Doubt = ("likely", "meant")
# The evidence is so thin that the file may well be someone else's.
_THIN: _Doubt = ("likely", "optional")


class DeadPath(NamedTuple):
    """A path that does not lead to a file as it is written. `meant` is the file that it should reach."""

    file: IndexedFile
    reference: Reference
    resolution: PathResolution
    meant: str | None
    certainty: Certainty
    stance: Stance


def dead_paths_in(index: Index, file: IndexedFile) -> Iterator[tuple[Names, DeadPath | None]]:
    """The names of each file that is not there, sure or likely, with None where the text says to create it.

    What any text tells the user to create, any other may tell them to read.
    """
    advice = PathAdvice(index)
    for reference, resolution in file.paths:
        status, path, _ = resolution
        if status in ("found", "foreign") or not _counts(file, reference) or file.role == "record":
            continue
        if status == "missing" and not _names_one_file(reference, path):
            continue
        if status == "case" and _is_namesake(index, file, reference, path):
            continue
        # A path in prose counts from each skill's own folder, but skills share the files that they make.
        key = (path, f"written:{reference.name}") if _may_be_shared(reference) else (path,)
        wording, is_link = Wording(file.document, reference), reference.form == "link"
        if (not is_link or status == "missing") and (wording.creates_file or _is_made_in(file, path)):
            yield key, None
        elif not is_link and wording.is_example:
            continue
        elif status == "missing":
            meant = advice.file_meant(file, path)
            doubt = _doubt(_Missing(index, file, reference, wording, path, meant))
            yield key, DeadPath(file, reference, resolution, meant, *doubt)
        elif status == "displaced" and file.role == "template" and index.catalog.part_at(path) is None:
            continue  # It counts from the project that the template is copied to, and ours has a namesake.
        elif is_link or not is_everyday_file(reference.written):
            doubt = _SURE if reference.form in ("link", "variable") else _LIKELY
            yield key, DeadPath(file, reference, resolution, path, *doubt)


def _is_made_in(file: IndexedFile, path: str) -> bool:
    """Whether the file says to create a path, by its spelling from the top of the user's project."""
    return any(
        leads.status == "foreign"
        and "/" in each.name
        and f"/{path}".endswith(f"/{each.name}")
        and Wording(file.document, each).creates_file
        for each, leads in file.paths
    )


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
    is_run = reference.form == "variable" and reference.context.language in SHELL_FENCES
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


def _is_namesake(index: Index, file: IndexedFile, reference: Reference, path: str) -> bool:
    """`PLAN.md` is another file where `plan.md` is its template, or the text rightly names that one too."""
    if reference.form == "link" or "/" in reference.written:
        return False
    if index.judge.roles.of(path) == "template":
        return True
    return parent(path) != parent(file.path) and any(
        resolution[:2] == ("found", path) for _, resolution in file.paths
    )


class _Missing(NamedTuple):
    """A reference to `path`, where nothing is. Its `namesake` is a file nearby with a like name."""

    root: Index
    file: IndexedFile
    reference: Reference
    wording: Wording
    path: str
    namesake: str | None

    @property
    def first_folder(self) -> str:
        return self.reference.name.removeprefix("./").partition("/")[0]

    @property
    def has_template(self) -> bool:
        """Whether the skill has a template for it, and so makes it in the user's project."""
        name, namesake = self.reference.name.removeprefix("./"), self.namesake or ""
        return namesake.endswith(f"/{name}") and self.root.judge.roles.of(namesake) == "template"

    def exists(self, path: str) -> bool:
        return self.root.listing.spelling(path) is not None


def _doubt(missing: _Missing) -> _Doubt:
    form = missing.reference.form
    if missing.reference.context.is_in_a_template:
        return "likely", "shown"
    if missing.file.role == "template":
        # Another template gets its name and place only when it is copied.
        is_slip = missing.namesake and missing.root.judge.roles.of(missing.namesake) != "template"
        return _LIKELY if is_slip and form == "link" else ("likely", "shown")
    if form != "link" and not missing.namesake and is_made_by_running(missing.reference.name):
        return _THIN
    return {"link": _of_a_link, "variable": _from_a_variable}.get(form, _in_prose)(missing)


def _of_a_link(missing: _Missing) -> _Doubt:
    file, name = missing.file, missing.reference.name
    if name[0] in "~$":  # An import from where the kit is installed, and an installer may add files.
        return _LIKELY
    has_folder = missing.exists(normalised(parent(file.path), missing.first_folder))
    # `wiki/runbook` has the look of a route.
    if not (has_file_ending(name) or name[0] == "." or name[-1] == "/" or has_folder):
        return _THIN
    if missing.namesake or name.endswith("SKILL.md"):
        return _SURE
    if missing.wording.is_example or missing.wording.is_optional or _is_meant_as_code(missing):
        return _THIN
    # Once the part is installed, these may well lead into the user's project.
    top = missing.root.listing.top
    leaves = missing.path.startswith(f"{top}/../" if top else "../")
    is_theirs = is_in_everyday_folder(name.lstrip("./")) and not missing.exists(parent(missing.path))
    # From `.claude/skills/plan`, three steps up is the top of that project.
    in_project = missing.path.removeprefix(normalised(file.owner.folder, "../../..") + "/")
    if (is_theirs or (leaves and not in_project.startswith("../"))) and file.is_bundled:
        return _THIN
    is_attached = missing.reference.mark == "attachment"
    return _LIKELY if leaves or is_attached or (is_theirs and file.owner.type != "instructions") else _SURE


def _is_meant_as_code(missing: _Missing) -> bool:
    """Whether a fence above tried to hold another, and the next fence looks like the end of the outer one."""
    fences = _fences(missing.file.document)
    following = bisect(fences, (missing.reference.start, True))
    return following < len(fences) and fences[following][1]


@lru_cache(maxsize=1)
def _fences(document: Document) -> list[tuple[int, bool]]:
    """Where each fence's line starts, and whether it may end one that has tried to hold another."""
    found, opened, is_nested = [], "", False
    for fence in _FENCE.finditer(document.text):
        found.append((fence.start(), is_nested and not fence[2]))
        if not opened:
            opened = fence[1]
        elif fence[1].startswith(opened):
            opened, is_nested = (opened, True) if fence[2] else ("", is_nested)
    return found


def _from_a_variable(missing: _Missing) -> _Doubt:
    owner, variable = missing.file.owner, missing.reference.qualifier
    # A repository's instructions are in no plugin, and can only tell how to write such a path.
    is_spoken_of = owner.type == "instructions" and not any(each.package for each in owner.loads)
    if missing.wording.is_optional or is_spoken_of or _TESTS_FOR_IT.search(missing.wording.before):
        return _THIN
    if re.search(rf"{variable}=(?<!\w{variable}=)(?!.*(?:_ROOT|_DIR))", missing.file.document.text):
        return _THIN  # The text gives the variable a value of its own.
    answers = {
        reference.name: resolution.status == "found"
        for file in missing.root.files_of(missing.file.owner)
        for reference, resolution in file.paths
        if reference.form == "variable"
    }
    # A skill that teaches how to write plugins is full of such paths, and none is its own.
    if not missing.namesake and len(answers) > 3 and sum(answers.values()) * 4 < len(answers):
        return _THIN
    # Few runtimes fill in `{baseDir}`, so to the others it is prose.
    is_prose = missing.reference.is_in_code_block or missing.reference.written.startswith("{")
    meant = [RUNTIMES[each.runtime] for each in owner.loads if each.is_meant]
    is_set = not meant or any(variable in (*each.plugin_variables, *each.skill_variables) for each in meant)
    return _SURE if is_set and not is_prose else _LIKELY


def _in_prose(missing: _Missing) -> _Doubt:
    """The user's own project may have `scripts/`, `assets/` and `docs/` too."""
    reference, wording, first = missing.reference, missing.wording, missing.first_folder
    # git keeps no empty folder.
    if wording.is_optional or reference.name.endswith("/") or _is_in_a_drawn_layout(missing):
        return _THIN
    if missing.has_template or (not missing.namesake and _is_made_up(missing)):
        return _THIN
    # A skill's other pages often tell of other projects, so there the words must point at the file.
    is_pointed_at = missing.namesake or wording.points_at_a_bundled_file or wording.uses_file
    if missing.file.is_bundled and not is_pointed_at and first not in ("references", ".."):
        return _THIN
    if missing.namesake or first in ("references", "..") or "skills/" in reference.name:
        return _LIKELY
    if wording.is_about_the_users_project:
        return _THIN
    if first not in STANDARD_FOLDERS:
        return _LIKELY if missing.exists(parent(missing.path)) else _THIN
    has_folder = missing.exists(normalised(missing.file.owner.folder, first))
    is_promised = wording.points_at_a_bundled_file and not missing.file.is_bundled
    return _LIKELY if has_folder or is_promised else _THIN


def _is_made_up(missing: _Missing) -> bool:
    """Whether it is one of some examples, or is only mentioned in a text on how to write skills."""
    wording = missing.wording
    return wording.is_among_examples or (_teaches_skills(missing.file.document) and not wording.sends_to_file)


@lru_cache(maxsize=1)
def _teaches_skills(document: Document) -> bool:
    return len(_ANY_SKILL_FILE.findall(document.text)) >= _OFTEN


def _is_in_a_drawn_layout(missing: _Missing) -> bool:
    """Whether its folder, of which there is none, heads a tree that the text draws."""
    written, text = parent(missing.reference.name), missing.file.document.text
    folder = re.escape(written)
    is_drawn = f"{written}/\n" in text and re.search(rf"(?m)^{folder}/\n\s*[├└]", text)
    return bool(is_drawn) and folder != missing.first_folder and not missing.exists(parent(missing.path))
