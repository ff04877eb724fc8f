"""Links and paths that lead to no file, or to one in another letter case."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.analysis.checks.intent import (
    creates_file,
    is_example,
    is_history,
    is_optional,
    is_placeholder,
    is_template,
)
from skillgraph.analysis.checks.path_advice import Adviser
from skillgraph.analysis.index import Index, IndexedFile
from skillgraph.analysis.sentence import Sentence, sentence_of
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.model.reference import PathResolution, Reference
from skillgraph.model.rules import references as rules

# Any project has these, so a text that names one need not mean the skill's own.
_EVERYDAY_FILES = re.compile(
    r"(?:readme|skill|claude|agents|changelog|contributing|license|security)\.md", re.I
)
_SHELLS = frozenset({"!", "bash", "sh", "shell", "zsh", "console", "powershell"})
_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,9}$")
_POINTS_AT_BUNDLE = re.compile(
    r"\b(?:see|refer|references?|bundled|resources|included)\b|参考|参见|详见", re.I
)


def broken_paths(index: Index) -> Iterator[Finding]:
    adviser = Adviser(index)
    to_be_created: set[tuple[str, str]] = set()
    found: list[tuple[tuple[str, str], Finding]] = []
    for file in index.files.values():
        for reference, resolution in file.paths:
            if resolution.status in ("found", "foreign") or not _counts(reference) or is_history(file):
                continue
            if resolution.status == "missing" and not _names_one_file(reference, resolution.path):
                continue
            if resolution.status == "case" and _is_namesake(file, reference, resolution.path):
                continue
            key = (file.owner.source_path, resolution.path)
            if (reference.form != "link" or resolution.status == "missing") and creates_file(file, reference):
                to_be_created.add(key)
            elif finding := _finding(adviser, file, reference, resolution):
                found.append((key, replace(finding, subject=reference.written)))
    # What one line tells the user to create, another may tell them to read.
    yield from (finding for key, finding in found if key not in to_be_created)


def _counts(reference: Reference) -> bool:
    """Code blocks are examples, but a skill runs the shell commands in them that start from a variable."""
    is_run = reference.form == "variable" and reference.context.language in _SHELLS
    return reference.certain and (is_run or not reference.is_example)


def _names_one_file(reference: Reference, path: str) -> bool:
    if is_placeholder(reference.name):
        return False
    if reference.form == "variable" or _FILE_ENDING.search(reference.name):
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
    adviser: Adviser, file: IndexedFile, reference: Reference, resolution: PathResolution
) -> Finding | None:
    sentence = sentence_of(file.document, reference)
    written, (status, path, _) = reference.written.partition("#")[0].strip("<>"), resolution
    if status == "case":
        if reference.form != "link" and (is_example(sentence) or _EVERYDAY_FILES.fullmatch(written)):
            return None
        message = f"'{written}' is in the wrong letter case, so it is not found on Linux."
        return rules.PATH_CASE.at(file.path, reference.line, message, adviser.respelt(file, reference, path))
    if status == "displaced":
        message = f"The link '{written}' is dead from this file's folder."
        return rules.WRONG_BASE.at(file.path, reference.line, message, adviser.respelt(file, reference, path))
    if reference.form != "link" and is_example(sentence):
        return None
    meant = adviser.file_meant(file, path)
    if reference.form != "link":
        message = f"'{written}' does not exist."
    else:
        what = "skill" if last_part(path) == "SKILL.md" else "folder" if written.endswith("/") else "file"
        message = f"The link '{written}' leads to no {what}."
    rule = _rule(adviser.index, file, reference, sentence, has_namesake=bool(meant))
    return rule.at(file.path, reference.line, message, meant and adviser.respelt(file, reference, meant))


def _rule(
    index: Index, file: IndexedFile, reference: Reference, sentence: Sentence, *, has_namesake: bool
) -> Rule:
    if is_template(file):
        return rules.WRONG_BASE if has_namesake and reference.form == "link" else rules.UNSURE
    skill, first = file.owner, reference.name.removeprefix("./").partition("/")[0]
    has_folder = skill.owns_folder and index.listing.spelling(normalised(skill.folder, first))
    if reference.form == "link":
        # `wiki/runbook` has the look of a route.
        is_file = _FILE_ENDING.search(reference.name) or reference.name[0] == "." or reference.name[-1] == "/"
        return rules.DEAD_LINK if is_file or has_folder else rules.UNSURE
    if is_optional(sentence, reference):
        return rules.UNSURE
    if reference.form == "variable":
        return rules.MISSING_PATH if reference.is_example else rules.MISSING_VARIABLE_PATH
    # The user's own project may have `scripts/` and `assets/` too.
    points_at_bundle = _POINTS_AT_BUNDLE.search(" ".join([*reference.context.lead_ins[-1:], sentence.before]))
    is_ours = has_folder or first in ("references", "..") or "skills/" in reference.name or points_at_bundle
    return rules.MISSING_PATH if is_ours else rules.UNSURE
