"""What each file is for. Every feature asks here, so that none has to guess from a file's name.

The config counts first, then what a manifest loads or a loaded file links to. The names below decide only
what is left. `part_roles.py` goes on from here to the roles of parts.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Literal

from skillgraph import limits
from skillgraph.files.excludes import pattern_matcher
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import Config
from skillgraph.model.finding import Finding
from skillgraph.model.part import NAMED_FOLDERS, RESOURCE_FOLDERS, Part, Role
from skillgraph.model.paths import (
    files_under,
    is_markdown,
    last_part,
    normalised,
    parent,
    relative_to,
    upwards,
)
from skillgraph.model.rules.files import DANGLING_LINK
from skillgraph.runtimes import INSTRUCTION_FILES
from skillgraph.runtimes.installers import APM_SOURCES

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
_EXAMPLES = frozenset({"assets", "example", "examples", "sample", "samples", "template", "templates"})
_FIXTURES = frozenset({"fixtures", "__fixtures__", "testdata", "test-fixtures", "test_fixtures"})
_TESTS = frozenset({"test", "tests", "__tests__", "evals"})
# What is in one of these has been put out of use.
_ARCHIVES = frozenset({"archive", "archived", "_archive", "_archived", "attic", "deprecated", "_deprecated"})
# Where the `skill-creator` skill keeps its trials of a skill, and copies of that skill's earlier texts.
_TRIALS = re.compile(r"-workspace/(?:iteration-\d+|skill-snapshot[^/]*)$")
# If a root holds nothing else, its examples are what it offers, and failing those its fixtures.
SAMPLE_FOLDERS = (_EXAMPLES | _ARCHIVES | _FIXTURES | _TESTS, _FIXTURES | _TESTS, frozenset[str]())
_TEMPLATE = re.compile(
    rf"(?i)(?:^|/)(?:{'|'.join(SAMPLE_FOLDERS[0] - _ARCHIVES - {'test'})})/|(?:^|[/._-])template\.\w+$"
    r"|(?:^|/)(?:expected|example|sample)[-_]outputs?/"
)
_DATA = (".json", ".jsonl", ".yaml", ".yml")
DOCS_FOLDERS = frozenset({"doc", "docs", "documentation", "website", "content", "man"})
_LANGUAGE = re.compile(r"(?:^|/)[a-z]{2}(?:[-_][A-Za-z]{2,4})?$")
_CERTAIN_LANGUAGE = re.compile(
    r"(?:^|/)(?:[a-z]{2}[-_][A-Z][A-Za-z]{1,3}|(?:docs|i18n|locales|translations)/[a-z]{2}(?:[-_][a-z]{2})?)(?:/|$)"
)
_ABOUT_THE_REPOSITORY = re.compile(r"(?i)(?:readme|contributing|todos?|roadmap)\b")
# `README.md` and `LICENSE.md` are for people, and a program finds `__init__.py` and its tests by itself.
_NEEDS_NO_MENTION = re.compile(r"(?:^|/)(?:[A-Z_-]+(?:\.[\w-]+)*\.md|__\w+\.py|test_.*|.*[._]test\.\w+)$")
# Any project has these, so a text that names one need not mean the skill's own.
_EVERYDAY_FILES = {
    *(f"{name}.md" for name in ("readme", "skill", "changelog", "contributing", "license", "security")),
    *map(str.lower, INSTRUCTION_FILES),
}
_EVERYDAY_FOLDER = re.compile(r"(?:src|app|lib|docs?|tests?|packages|github|specs?|public|config)/")
_MADE_BY_RUNNING = re.compile(r"(?:^|/)(?:node_modules|\.?venv|\.?te?mp|\.?cache|logs)(?:/|$)")
_OPENS_A_FOLDER = re.compile(r"(?i)(?:^|/)(?:readme|index)\.\w+$")
# Any spelling counts, in code too: a file that is wrongly left out would be missing from an install.
_PATH = re.compile(r"[\w.-]*+(?:[./][\w.-]*+)++")


class FileRoles:
    """The role of any file in or around a root. What a part loads counts before what a file is called."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def of(self, path: str) -> FileRole:
        part = None if path.startswith("../") else self._catalog.part_at(path)
        if part and part.source_path == path:
            return "part"
        # Without the skill's own name, so that a skill called `changelog` is not taken for one.
        within = relative_to(path, part.folder if part else "")
        if _CHANGELOG.search(within):
            return "record"
        if part is None:
            if self._catalog.role_at(path) == "sample":
                return "template"
            is_record = _MAY_BE_A_RECORD.search(path)
            return "record" if is_record else "documentation" if is_markdown(path) else "unrelated"
        if _MAY_BE_A_RECORD.search(within) and last_part(path) not in part.document.text:
            return "record"
        return "template" if _TEMPLATE.search(within) else "bundled"


class StatedRoles:
    """The roles that the config gives to paths. Of several patterns that fit, the longest counts."""

    def __init__(self, config: Config, root: Path) -> None:
        self._patterns = [
            (pattern_matcher(pattern, config, config.located_root or root), role)
            for pattern, role in sorted(config.roles, key=lambda each: -len(each[0]))
        ]
        self._known: dict[str, Role | None] = {}

    def of(self, path: str) -> Role | None:
        if self._patterns and path not in self._known:
            self._known[path] = next((role for fits, role in self._patterns if fits(path)), None)
        return self._known.get(path)


class Samples:
    """Which files are in a fixture, template or example: in a folder with one of some `names`.

    A name says nothing inside `skills/` or a skill, or above a path that one of the root's manifests loads.
    """

    def __init__(self, files: Sequence[str], names: frozenset[str], stated: StatedRoles) -> None:
        self._names, self._stated = names, stated
        self._skills = {parent(path) for path in files if path.endswith("/SKILL.md")}
        self._kits = {parent(path) for path in files if path.endswith(("/kit.yaml", "/kit.yml"))}
        self._loaded: set[str] = set()
        # For a folder: whether all in it is a sample, or None while a folder further in may still be one.
        self._verdicts: dict[str, bool | None] = {"": None}

    def holds(self, path: str) -> bool:
        if stated := self._stated.of(path):
            return stated == "sample"
        folder, _, name = path.rpartition("/")
        if name in INSTRUCTION_FILES and last_part(folder) in _TESTS:
            folder = parent(folder)  # It tells contributors how to write the tests.
        return bool(self._verdict(folder)) and path not in self._loaded

    def rescue(self, loaded: Iterable[str]) -> bool:
        """Take in what a manifest loads or a part links to. True if any of it had looked like a sample."""
        rescued = {path for path in loaded if path not in self._loaded and self._verdict(path)}
        if rescued:
            self._loaded |= rescued
            self._verdicts = {"": None}
        return bool(rescued)

    def _verdict(self, folder: str) -> bool | None:
        if folder not in self._verdicts:
            above, _, name = folder.rpartition("/")
            verdict = None if folder in self._loaded else self._verdict(above)
            if verdict is None and folder not in self._loaded and folder not in self._kits:
                is_skill, name = folder in self._skills, name.lower()
                if name in self._names and not (is_skill and name in _TESTS | _ARCHIVES):
                    verdict = True
                elif is_skill or name in (*NAMED_FOLDERS, "rules"):
                    verdict = False
            is_trial = bool(self._names and _TRIALS.search(folder)) and folder not in self._loaded
            self._verdicts[folder] = is_trial or verdict
        return self._verdicts[folder]


def without_fixtures(catalog: Catalog) -> Sequence[str]:
    """The files that may be flows or runs of the root's own. If it has no part, its fixtures are those."""
    names = SAMPLE_FOLDERS[1 if catalog.parts else 2]
    samples = Samples(catalog.files, names, StatedRoles(catalog.config, catalog.root))
    # A plugin may itself be kept in `tests/`.
    samples.rescue(kit.path for kit in catalog.kits if kit.manifest)
    return [path for path in catalog.files if not (path.endswith(_DATA) and samples.holds(path))]


def findings_by_role(findings: Iterable[Finding], catalog: Catalog) -> Iterable[Finding]:
    """None for a sample, notes for what is installed or translated, and none that a copy shares."""
    return findings if catalog.has_only_its_own else _by_role([*findings], catalog)


def reading_faults_by_role(findings: Iterable[Finding], catalog: Catalog) -> Iterable[Finding]:
    """The same for the faults in reading a root."""
    found = (replace(it, severity="info") if _dangles_aside(it, catalog) else it for it in findings)
    return findings_by_role(found, catalog)


def _dangles_aside(finding: Finding, catalog: Catalog) -> bool:
    """Whether a dead symbolic link is deep in a folder that has no part or kit, where nothing loads it."""
    if finding.code != DANGLING_LINK.code or finding.path.count("/") < 3:
        return False
    homes = (*(part.source_path for part in catalog.parts), *(f"{kit.path}/" for kit in catalog.kits))
    top = finding.path.partition("/")[0] + "/"
    return not catalog.part_at(finding.path) and not any(each.startswith(top) for each in homes)


def _by_role(findings: list[Finding], catalog: Catalog) -> Iterator[Finding]:
    said = {(each.path, each.code, each.subject or each.message) for each in findings}
    for finding in findings:
        role = catalog.role_at(finding.path)
        is_note = role == "installed"
        if role == "copy" and (copy := catalog.part_at(finding.path)):
            original = catalog.original_of(copy)
            if original and _as_in_original(finding, copy, original) in said:
                continue
            # No runtime loads a translation, so none of its users meets the fault.
            is_translated = not catalog.translations.isdisjoint(upwards(finding.path))
            is_note = is_translated or bool(original and original.role == "installed")
        if role != "sample":
            yield replace(finding, severity="info") if is_note else finding


def _as_in_original(finding: Finding, copy: Part, original: Part) -> tuple[str, str, str]:
    """The path, the rule and the subject that a copy's finding would have in the original."""
    path = original.source_path
    if finding.path != copy.source_path:
        path = normalised(original.folder, relative_to(finding.path, copy.folder))
    return path, finding.code, (finding.subject or finding.message).replace(copy.folder, original.folder)


def is_project_file(path: str) -> bool:
    """Whether a part is in `.claude/` or the like, where only those who work in the checkout get it."""
    if "/." not in f"/{path}":
        return False
    outer = "/".join(takewhile(lambda name: name not in NAMED_FOLDERS, path.split("/")))
    return copy_folder(f"{outer}/" if outer != path else path) not in ("", APM_SOURCES)


def copy_folder(path: str) -> str:
    """The hidden folder, such as `.claude`, that makes a file one runtime's copy. Empty if there is none."""
    hidden = (each for each in path.split("/")[:-1] if each[:1] == "." and each != "..")
    return next((each for each in hidden if not each.endswith("-plugin")), "")


def tree_of(path: str, kit_folder: str) -> str:
    """The folder that holds a part's `skills/` or the like: its kit's, `.claude`, or a translation's."""
    folders = relative_to(parent(path) + "/", kit_folder).split("/")
    hidden = [depth + 1 for depth, name in enumerate(folders) if name.startswith(".")]
    usual = [depth for depth, name in enumerate(folders) if name in NAMED_FOLDERS]
    return normalised(kit_folder, "/".join(folders[: (*hidden, *usual, 0)[0]]))


def language_of(folder: str) -> Literal["certain", "possible"] | None:
    """How surely a folder is named after a language: `de-DE` and `docs/ja` are, and `qa` may be."""
    return "certain" if _CERTAIN_LANGUAGE.search(folder) else "possible" if _LANGUAGE.search(folder) else None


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


def needs_no_mention(path: str) -> bool:
    """Whether a file in a skill does its job though no text names it."""
    return bool(_NEEDS_NO_MENTION.search(path))


def is_everyday_file(name: str) -> bool:
    """Whether any project may have a file of this name."""
    return name.lower() in _EVERYDAY_FILES


def is_in_everyday_folder(path: str) -> bool:
    """Whether a path starts with a folder that any project may have."""
    return bool(_EVERYDAY_FOLDER.match(path))


def is_made_by_running(path: str) -> bool:
    """Whether a path is in a folder that a program or its set-up makes, and that nobody commits."""
    return bool(_MADE_BY_RUNNING.search(path))


def is_archive(folder: str) -> bool:
    """Whether a folder's name says that what is in it has been put out of use."""
    return last_part(folder).lower().lstrip(".") in _ARCHIVES


def opens_its_folder(path: str) -> bool:
    """Whether a file is the one to read first in its folder."""
    return bool(_OPENS_A_FOLDER.search(path))


def main_readmes(catalog: Catalog) -> dict[str, str]:
    """By folder, the README with the shortest name. The others are translations, such as README_CN.md."""
    readmes: dict[str, str] = {}
    for path in sorted(catalog.readmes, key=lambda path: (path.count("/"), len(last_part(path)), path)):
        readmes.setdefault(parent(path), path)
    return readmes


def is_for_contributors(path: str) -> bool:
    """Whether a path in a plugin is that of its manual, its tests or its tooling, by its name alone."""
    top = path.partition("/")[0].lower()
    is_apart = top.startswith((".", "license")) or top in DOCS_FOLDERS | SAMPLE_FOLDERS[1]
    return is_apart or _is_about_the_repository(path)


def _is_about_the_repository(path: str) -> bool:
    name = path.partition("/")[0]
    return name in INSTRUCTION_FILES or bool(_ABOUT_THE_REPOSITORY.match(name) or _CHANGELOG.match(name))
