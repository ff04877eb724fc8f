"""Paths and links that lead to no file or heading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from operator import itemgetter

from skillgraph.files.cloned import ignore_rules
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.paths import last_part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.dead_paths import DeadPath, Names, dead_paths_in
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.path_advice import PathAdvice, slip_for
from skillgraph.resolve.reach import Reach
from skillgraph.resolve.wording import is_placeholder
from skillgraph.scan.markdown.anchors import anchor_of

# Finding a near name costs time for every known one, so a root full of faults gets only so many.
MOST_COMPARED = 20_000
_TITLE_OR_TAG = re.compile(r"(?m)^ *(?:#+ +(.+)|<([\w-]+)>)")
_LINKED_HEADING = re.compile(r"(?m)^#+ \[.*\]\(#[^\s()]+\)$")


def broken_paths(index: Index) -> list[Finding]:
    found = [*map(itemgetter(1), index.ask(_BROKEN))]
    created = {name for names, finding, _ in found if not finding for name in names}
    errors = [*filter(None, map(itemgetter(2), found))]
    # A file that git ignores is made by a build or by each user, so it is rightly missing from a clone.
    ignored = index.memory.value(broken_paths, errors, lambda: ignore_rules(index.catalog.root, errors))
    advice = "git ignores that path, so no clone has it."
    return [
        replace(finding, severity="warning", suggestion=advice) if path in ignored else finding
        for names, finding, path in found
        if finding and (not created or created.isdisjoint(names))
    ]


def _broken_in(index: Index, file: IndexedFile) -> Iterator[tuple[Names, Finding | None, str]]:
    """With an error for a file that is missing, and has no near name, comes that file's path."""
    advice, reach = PathAdvice(index), Reach(index)
    for names, dead in dead_paths_in(index, file):
        finding = dead and _finding(advice, reach, dead)
        is_error = finding and finding.severity == "error"
        yield names, finding, dead.resolution.path if dead and is_error and not dead.meant else ""


def _finding(advice: PathAdvice, reach: Reach, dead: DeadPath) -> Finding:
    file, reference, (status, path, _) = dead[:3]
    written = reference.written.partition("#")[0].strip("<>")
    if status == "case":
        message = f"'{written}' is in the wrong letter case, so it is not found on Linux."
    elif status == "displaced":
        message = f"The link '{written}' is dead from this file's folder."
    elif reference.form != "link" or reference.mark:
        message = f"'{written}' does not exist."
    else:
        what = "skill" if last_part(path) == "SKILL.md" else "folder" if written.endswith("/") else "file"
        message = f"The link '{written}' leads to no {what}."
    is_missing = status == "missing"
    slash = "/" * (written.endswith("/") and not is_missing)
    near = dead.meant and f"Did you mean '{advice.respelt(file, reference, dead.meant)}{slash}'?"
    cause = f"There is no '{advice.first_missing(path)}'." if is_missing else None
    rule = reach.capped(_rule(dead), file, is_prose=reference.form in ("code", "bare") and not dead.meant)
    finding = rule.at(file.path, reference.line, message, near, subject=reference.written, cause=cause)
    mended = None if is_missing else advice.mended(file, reference, dead.resolution)
    return finding.mended_by(mended) if mended else finding


def _rule(dead: DeadPath) -> Rule:
    reference, status, is_sure = dead.reference, dead.resolution.status, dead.certainty == "sure"
    if dead.stance != "meant":
        return rules.UNSURE
    if status == "case":
        return rules.PATH_CASE if is_sure else rules.PATH_CASE.as_warning
    if status == "displaced" or dead.file.role == "template":
        return rules.WRONG_BASE
    if reference.form == "link" and reference.name[0] not in "~$":
        return rules.DEAD_LINK if is_sure else rules.DEAD_LINK.as_warning
    return rules.MISSING_VARIABLE_PATH if is_sure else rules.MISSING_PATH


def dead_anchors(index: Index) -> Iterator[Finding]:
    """Links to a heading that the file does not have."""
    compared, unlinkable = 0, cache(partial(_unlinkable, index))
    for file, (reference, target) in index.ask(_DEAD_ANCHORS):
        anchors = index.reader.anchors_of(target) or frozenset()
        compared += len(anchors)
        near = slip_for(reference.anchor_name, anchors) if compared <= MOST_COMPARED else None
        where = "this file" if target == file.path else f"'{reference.name}'"
        rule = rules.UNSURE if file.role == "template" and not near else rules.DEAD_ANCHOR
        message = f"There is no heading for '#{reference.anchor}' in {where}."
        advice = f"Did you mean '#{near}'?" if near else None
        places, is_saved_page = unlinkable(target)
        if reference.anchor_name in places:
            rule, advice = rule.as_note, "A tag has that name, or a heading that is inside a code block."
        elif is_saved_page and target == file.path:
            rule, advice = rule.as_note, "The file seems to be a saved web page, which has lost its ids."
        elif reference.form != "link" and any(it.startswith(f"{reference.anchor_name}-") for it in anchors):
            continue  # In `guide.md#Getting started`, the anchor seems to end at the space.
        yield rule.at(file.path, reference.line, message, advice, subject=reference.written)


def _unlinkable(index: Index, path: str) -> tuple[set[str], bool]:
    """The places in a file that a model finds though no browser does, and if it is a saved web page."""
    text = index.files[path].document.text if path in index.files else ""
    places = {anchor_of(title.strip() or tag) for title, tag in _TITLE_OR_TAG.findall(text)}
    return places, len(_LINKED_HEADING.findall(text)) > 1


def _dead_anchors_in(_: Index, file: IndexedFile) -> Iterator[tuple[Reference, str]]:
    for reference, (_status, target, reached) in file.paths:
        if reached is None and reference.certain and not is_placeholder(reference.anchor_name):
            yield reference, target


_BROKEN, _DEAD_ANCHORS = Question(_broken_in, Index.with_documents), Question(_dead_anchors_in)
QUESTIONS = (_BROKEN, _DEAD_ANCHORS)
