"""The mends of the findings that have exactly one."""

from collections.abc import Iterable, Iterator

from skillgraph.analysis.checks.prefixes import stale_uses
from skillgraph.analysis.index import Index, IndexedFile
from skillgraph.model.finding import Finding
from skillgraph.model.patch import Changes, Edit, Remark
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.model.rules import kits, references

_SKILL_FILE = "SKILL.md"


def mend_changes(index: Index, findings: Iterable[Finding]) -> Changes:
    changes, files = Changes(), {file.path: file for file in index.with_documents()}
    stale = {(path, each.line, each.written): right for path, each, right in stale_uses(index)}
    for finding in findings:
        path, line, replacement = finding.path, finding.line or 1, finding.replacement
        if finding.code == references.OUTSIDE_WORKFLOW.code:
            replacement = stale.get((path, line, finding.subject or ""))
        edits = (
            [*_edits(files[path], line, finding.subject, replacement)]
            if replacement and path in files
            else []
        )
        if finding.code == kits.FILE_NAME_CASE.code:
            changes.moves[path] = normalised(parent(path), _SKILL_FILE)
        elif not edits:
            continue
        changes.edits += edits
        changes.reasons.append((path, Remark(path, line, "", f"{finding.message} [{finding.code}]")))
    for file in files.values() if changes.moves else ():
        _follow_skill_files(file, changes)
    return changes


def _edits(file: IndexedFile, line: int, subject: str | None, replacement: str) -> Iterator[Edit]:
    if subject is None:
        lines = file.document.text.split("\n")
        old = "\n".join(lines[line - 1 : line + replacement.count("\n")])
        yield Edit(file.path, sum(len(each) + 1 for each in lines[: line - 1]), old, replacement)
    for reference in (*file.facts.names, *file.facts.paths):
        if (reference.line, reference.written) == (line, subject):
            yield Edit(file.path, reference.start, reference.written, replacement)


def _follow_skill_files(file: IndexedFile, changes: Changes) -> None:
    """Where a `skill.md` gets its right name, so does each path to it, which may have it already."""
    for reference, resolution in file.paths:
        if resolution.path in changes.moves and reference.name:
            place = (file.path, reference.start)
            written = next((each.new for each in changes.edits if each[:2] == place), reference.written)
            start = written.lower().rfind(last_part(resolution.path).lower())
            new = written[:start] + _SKILL_FILE + written[start + len(_SKILL_FILE) :]
            changes.edits[:] = [each for each in changes.edits if each[:2] != place]
            changes.edits += [Edit(*place, reference.written, new)] * (
                start >= 0 and new != reference.written
            )
