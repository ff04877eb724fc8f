"""Links and paths that lead to no file, or to one in another letter case."""

import posixpath
import re
from collections.abc import Iterator

from skillgraph.analysis.checks.intent import Sentence, is_history, is_placeholder, is_template, sentence_at
from skillgraph.analysis.survey import Source, Survey
from skillgraph.model.catalog import Skill
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.path_mention import PathMention, PathResolution
from skillgraph.model.rules import references as rules
from skillgraph.read.kits.paths import last_part, parent, relative_to
from skillgraph.read.listing import normalised
from skillgraph.wording import nearest

# Any project has these, so a text that names one need not mean the skill's own.
_EVERYDAY_FILES = re.compile(
    r"(?:readme|skill|claude|agents|changelog|contributing|license|security)\.md", re.I
)
_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,9}$")
_POINTS_AT_BUNDLE = re.compile(
    r"\b(?:see|refer|references?|bundled|resources|included)\b|参考|参见|详见", re.I
)
_MOST_COMPARED = 100_000


def broken_paths(survey: Survey) -> Iterator[Finding]:
    adviser = _Adviser(survey)
    to_be_created: set[tuple[str, str]] = set()
    found: list[tuple[tuple[str, str], Finding]] = []
    for source in survey.sources:
        for mention, resolution in survey.paths_in(source):
            if resolution.status in ("found", "foreign") or mention.example or is_history(source):
                continue
            if resolution.status == "missing" and not _names_one_file(mention, resolution.path):
                continue
            sentence = sentence_at(survey, source.path, mention.offset, len(mention.written))
            key = (source.owners[0].source_path, resolution.path)
            if _is_created(mention, resolution, sentence):
                to_be_created.add(key)
            elif not sentence.is_indented_code and (
                finding := _finding(adviser, source, mention, resolution, sentence)
            ):
                found.append((key, finding))
    # What one line tells the user to create, another may tell them to read.
    yield from (finding for key, finding in found if key not in to_be_created)


def _names_one_file(mention: PathMention, path: str) -> bool:
    if is_placeholder(mention.path):
        return False
    if mention.form == "variable" or _FILE_ENDING.search(mention.path):
        return True
    if mention.form == "link":
        # `[text](url)` is a placeholder, and `../../issues` a page on GitHub.
        return "/" in mention.path and not path.startswith("..")
    # `scripts/` alone is a convention, and `assets/liabilities` two words.
    return mention.path.endswith("/") and mention.path.removeprefix("./").count("/") > 1


def _is_created(mention: PathMention, resolution: PathResolution, sentence: Sentence) -> bool:
    if mention.form == "link":
        # "Add [a diagram](guide.md)" links to a guide, and "write [plan.md](plan.md)" to what is written.
        lead, _, text = sentence.before.rpartition("[")
        is_object = not re.search(r"\w\w", text) or re.search(r"(?i)\b(?:to|in|into|at|as|create)\W*$", lead)
        return resolution.status == "missing" and bool(is_object) and Sentence(lead).creates
    return sentence.creates or (mention.form == "variable" and sentence.before.rstrip('" ').endswith(" >"))


def _finding(
    adviser: "_Adviser", source: Source, mention: PathMention, resolution: PathResolution, sentence: Sentence
) -> Finding | None:
    written, (status, path) = mention.written.partition("#")[0].strip("<>"), resolution
    if status == "case":
        if mention.form != "link" and (sentence.is_example or _EVERYDAY_FILES.fullmatch(written)):
            return None
        message = f"'{written}' is in the wrong letter case, so it is not found on Linux."
        return rules.PATH_CASE.at(source.path, mention.line, message, adviser.respelt(source, mention, path))
    if status == "displaced":
        message = f"The link '{written}' is dead from this file's folder."
        return rules.WRONG_BASE.at(source.path, mention.line, message, adviser.respelt(source, mention, path))
    if mention.form != "link" and sentence.is_example:
        return None
    meant = adviser.file_meant(source, path)
    if mention.form != "link":
        message = f"'{written}' does not exist."
    else:
        what = "skill" if last_part(path) == "SKILL.md" else "folder" if written.endswith("/") else "file"
        message = f"The link '{written}' leads to no {what}."
    rule = _rule(adviser.survey, source, mention, sentence, has_namesake=bool(meant))
    return rule.at(source.path, mention.line, message, meant and adviser.respelt(source, mention, meant))


def _rule(
    survey: Survey, source: Source, mention: PathMention, sentence: Sentence, *, has_namesake: bool
) -> Rule:
    if is_template(source):
        return rules.WRONG_BASE if has_namesake and mention.form == "link" else rules.UNSURE
    skill, first = source.owners[0], mention.path.removeprefix("./").partition("/")[0]
    has_folder = isinstance(skill, Skill) and survey.listing.spelling(normalised(skill.folder, first))
    if mention.form == "link":
        # `wiki/runbook` has the look of a route.
        is_file = _FILE_ENDING.search(mention.path) or mention.path[0] == "." or mention.path[-1] == "/"
        return rules.DEAD_LINK if is_file or has_folder else rules.UNSURE
    if sentence.is_optional:
        return rules.UNSURE
    if mention.form == "variable":
        markdown = survey.texts.markdown(source.path)
        in_commands = markdown is not None and markdown.in_fence(mention.offset)
        return rules.MISSING_PATH if in_commands else rules.MISSING_VARIABLE_PATH
    # The user's own project may have `scripts/` and `assets/` too.
    points_at_bundle = _POINTS_AT_BUNDLE.search(f"{sentence.lead_in} {sentence.before}")
    is_ours = has_folder or first in ("references", "..") or points_at_bundle
    return rules.MISSING_PATH if is_ours else rules.UNSURE


class _Adviser:
    """Finds the file that a dead path may have meant."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._compared = 0

    def file_meant(self, source: Source, path: str) -> str | None:
        """The one file of that name in the same skill, else a near name where the path breaks off."""
        listing, skill = self.survey.listing, source.owners[0]
        if isinstance(skill, Skill) and last_part(path) != "SKILL.md":
            files = self.survey.catalog.files_of(skill)
            namesakes = [each for each in files if last_part(each).lower() == last_part(path).lower()]
            if len(namesakes) == 1 and namesakes[0] != source.path:
                return namesakes[0]
        folder = parent(path)
        while folder and listing.spelling(folder) is None:
            folder = parent(folder)
        name, _, rest = relative_to(path, folder).partition("/")
        stem, ending = posixpath.splitext(name)
        stems = [each.removesuffix(ending) for each in listing.names_in(folder) if each.endswith(ending)]
        # Finding a near name costs time for every known one, so a root full of faults gets only so many.
        self._compared += len(stems)
        for near in nearest(stem, stems) if self._compared <= _MOST_COMPARED else ():
            meant = listing.spelling(normalised(folder, f"{near}{ending}/{rest}"))
            if meant != source.path:
                return meant
        return None

    def respelt(self, source: Source, mention: PathMention, path: str) -> str:
        """Advice to write a path from the folder that the mention counts from."""
        owner, start, lead = source.owners[0], parent(source.path), ""
        if mention.variable:
            lead = mention.written.removesuffix(mention.path)
        if mention.variable == "CLAUDE_PLUGIN_ROOT":
            start = next(kit.path for kit in self.survey.catalog.kits if kit.id == owner.kit_id)
        elif mention.form != "link" and isinstance(owner, Skill) and not mention.path.startswith(".."):
            start = owner.folder
        # Both may start above the root, so they get a made-up place deep enough for that.
        depth = "/_" * (path.count("../") + 1)
        return f"Did you mean '{lead}{posixpath.relpath(f'{depth}/{path}', f'{depth}/{start}')}'?"
