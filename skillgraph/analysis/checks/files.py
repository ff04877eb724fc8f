"""Links and paths that lead to no file, or to one in another letter case."""

import re
from collections.abc import Iterator

from skillgraph.analysis.checks.intent import Sentence, is_history, is_placeholder, is_template, sentence_at
from skillgraph.analysis.checks.path_advice import Adviser
from skillgraph.analysis.survey import Source, Survey
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.path_mention import PathMention, PathResolution
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.model.rules import references as rules

# Any project has these, so a text that names one need not mean the skill's own.
_EVERYDAY_FILES = re.compile(
    r"(?:readme|skill|claude|agents|changelog|contributing|license|security)\.md", re.I
)
_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,9}$")
_POINTS_AT_BUNDLE = re.compile(
    r"\b(?:see|refer|references?|bundled|resources|included)\b|参考|参见|详见", re.I
)


def broken_paths(survey: Survey) -> Iterator[Finding]:
    adviser = Adviser(survey)
    to_be_created: set[tuple[str, str]] = set()
    found: list[tuple[tuple[str, str], Finding]] = []
    for source in survey.sources:
        for mention, resolution in survey.paths_in(source):
            if resolution.status in ("found", "foreign") or mention.example or is_history(source):
                continue
            if resolution.status == "missing" and not _names_one_file(mention, resolution.path):
                continue
            if resolution.status == "case" and _is_namesake(survey, source, mention, resolution.path):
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


def _is_namesake(survey: Survey, source: Source, mention: PathMention, path: str) -> bool:
    """A file that rightly names its own `references/plan.md` means another by `PLAN.md`."""
    if mention.form == "link" or "/" in mention.written or parent(path) == parent(source.path):
        return False
    return any(resolution == ("found", path) for _, resolution in survey.paths_in(source))


def _is_created(mention: PathMention, resolution: PathResolution, sentence: Sentence) -> bool:
    if mention.form == "link":
        # "Add [a diagram](guide.md)" links to a guide, and "write [plan.md](plan.md)" to what is written.
        lead, _, text = sentence.before.rpartition("[")
        is_object = not re.search(r"\w\w", text) or re.search(r"(?i)\b(?:to|in|into|at|as|create)\W*$", lead)
        return resolution.status == "missing" and bool(is_object) and Sentence(lead).creates
    return sentence.creates or (mention.form == "variable" and sentence.before.rstrip('" ').endswith(" >"))


def _finding(
    adviser: Adviser, source: Source, mention: PathMention, resolution: PathResolution, sentence: Sentence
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
    has_folder = skill.type == "skill" and survey.listing.spelling(normalised(skill.folder, first))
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
    is_ours = has_folder or first in ("references", "..") or "skills/" in mention.path or points_at_bundle
    return rules.MISSING_PATH if is_ours else rules.UNSURE
