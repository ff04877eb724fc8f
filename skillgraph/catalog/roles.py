"""What each file is for. Every feature asks here, so that none has to guess from a file's name.

What a manifest loads, or a loaded file names, counts first. The names below decide only what is left.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from skillgraph import limits
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import RESOURCE_FOLDERS, Part
from skillgraph.model.paths import files_under, is_markdown, last_part, normalised, parent, relative_to
from skillgraph.runtimes import INSTRUCTION_FILES

# `part` defines a part, and `bundled` is loaded with a skill. A `template` is meant to be copied, so its
# references hold somewhere else. A `record` tells of the past, when other names were right.
FileRole = Literal["part", "bundled", "documentation", "template", "record", "unrelated"]

_CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:(?:change[-_]?log|release[-_]?notes|creation-log)[^/]*$"
    r"|(?:\.changesets?|change[-_]?logs?(?:\.d)?|release[-_]?notes)/)"
)
# A plan or a journal with a date in its name says how things stood on that day.
_MAY_BE_A_RECORD = re.compile(
    r"""(?:^|/)(?:changes|history|news|releases|whats[-_]?new|upgrading)(?:\.[\w-]+)*(?<!\.py)(?<!\.[jt]s)$
    |(?:^|/)(?:releases|[._]?archive[sd]?|attic)/|(?<!\d)20\d\d-[01]\d-[0-3]\d(?!\d)
    |\.(?:log|patch|diff|orig|bak)$""",
    re.I | re.VERBOSE,
)
# What is in one of these is meant for some other project, or for a test.
SAMPLE_FOLDERS = frozenset(
    {"assets", "example", "examples", "sample", "samples", "template", "templates"}
    | {"fixtures", "__fixtures__", "testdata"}
)
_TEMPLATE = re.compile(rf"(?i)(?:^|/)(?:{'|'.join(SAMPLE_FOLDERS)}|tests|evals)/|(?:^|[/._-])template\.\w+$")
DOCS_FOLDERS = frozenset({"doc", "docs", "documentation", "website", "content", "man"})
_LANGUAGE = re.compile(r"(?:^|/)[a-z]{2}(?:[-_][A-Za-z]{2,4})?$")
_ABOUT_THE_REPOSITORY = re.compile(r"(?i)(?:readme|contributing|todos?|roadmap)\b")
# Any spelling counts, in code too: a file that is wrongly left out would be missing from an install.
_PATH = re.compile(r"[\w.-]*+(?:[./][\w.-]*+)++")


class FileRoles:
    """The role of any file in or around a root. What a part loads counts before what a file is called."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._parts = {part.source_path: part for part in (*catalog.unlisted, *catalog.parts)}
        self._skills = {part.folder: part for part in self._parts.values() if part.owns_folder}

    def of(self, path: str) -> FileRole:
        if path in self._parts:
            return "part"
        folder = None if path.startswith("../") else self._catalog.skill_folder_of(path)
        # Without the skill's own name, so that a skill called `changelog` is not taken for one.
        within = relative_to(path, folder or "")
        if _CHANGELOG.search(within):
            return "record"
        if folder is None:
            is_record = _MAY_BE_A_RECORD.search(path)
            return "record" if is_record else "documentation" if is_markdown(path) else "unrelated"
        if _MAY_BE_A_RECORD.search(within) and last_part(path) not in self._skills[folder].document.text:
            return "record"
        return "template" if _TEMPLATE.search(within) else "bundled"


def copy_folder(path: str) -> str:
    """The hidden folder, such as `.claude`, that makes a file one runtime's copy. Empty if there is none."""
    hidden = (each for each in path.split("/")[:-1] if each[:1] == "." and each != "..")
    return next((each for each in hidden if not each.endswith("-plugin")), "")


def tree_of(path: str, kit_folder: str) -> str:
    """The folder that holds a part's `skills/` or the like: its kit's, `.claude`, or a translation's."""
    folders = relative_to(parent(path) + "/", kit_folder).split("/")
    hidden = [depth + 1 for depth, name in enumerate(folders) if name.startswith(".")]
    usual = [depth for depth, name in enumerate(folders) if name in ("skills", "agents", "commands")]
    return normalised(kit_folder, "/".join(folders[: (*hidden, *usual, 0)[0]]))


def translations(parts: Sequence[Part]) -> set[str]:
    """The folders that repeat a kit's parts under a language's name, and that no plugin loads."""
    has_originals = any(part.type == "skill" and not part.variant for part in parts)
    unloaded = {part.variant for part in parts} - {part.variant for part in parts if part.plugin}
    return set(filter(_LANGUAGE.search, unloaded if has_originals else ()))


def top_skill_files(root: Path, files: Sequence[str], skill_file: str) -> frozenset[str]:
    """The files of a skill at the top of a repository, where most files are not the skill's.

    They are those that its SKILL.md names, or that Markdown among them does. A resource folder counts whole.
    """
    known, owned, pending = frozenset(files), {skill_file}, [skill_file]
    while pending:
        path = pending.pop()
        try:
            text, _ = read_text(root / path, path, limits.MARKDOWN_BYTES)
        except UnreadableError:
            continue
        for written in {each.lstrip("/").rstrip(".") for each in _PATH.findall(text)}:
            for place in {normalised(parent(path), written), normalised("", written)}:
                is_folder = written.endswith("/") and place.partition("/")[0] in RESOURCE_FOLDERS
                for found in files_under(files, place) if is_folder else {place} & known:
                    if found not in owned and not _is_about_the_repository(found):
                        owned.add(found)
                        pending += [found] * is_markdown(found)
    return frozenset(owned)


def _is_about_the_repository(path: str) -> bool:
    name = path.partition("/")[0]
    return name in INSTRUCTION_FILES or bool(_ABOUT_THE_REPOSITORY.match(name) or _CHANGELOG.match(name))
