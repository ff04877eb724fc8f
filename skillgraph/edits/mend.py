"""The mends of the findings that have exactly one."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from skillgraph import limits
from skillgraph.catalog.load import require_known_excludes
from skillgraph.checks.api import inspect, require_content, workspace_to_check
from skillgraph.checks.prefixes import stale_uses
from skillgraph.checks.report import Report
from skillgraph.edits.api import make_patch
from skillgraph.edits.patch import Changes, Edit, Patch, Remark
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.model.rules import kits, references
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile

_SKILL_FILE = "SKILL.md"


def mend_changes(index: Index, findings: Iterable[Finding]) -> Changes:
    require_known_excludes(index.catalog)
    changes, files = Changes(), {file.path: file for file in index.with_documents()}
    stale = {(path, each.line, each.written): right for path, each, right in stale_uses(index)}
    # A patch quotes the lines around a change, and a hook's or server's may hold a secret.
    with_commands = {each.path for each in index.catalog.handlers}
    with_commands.update(part.source_path for part in index.catalog.parts if part.facts)
    for finding in findings:
        path, line, replacement = finding.path, finding.line or 1, finding.replacement
        if finding.code == references.OUTSIDE_WORKFLOW.code:
            replacement = stale.get((path, line, finding.subject or ""))
        edits = [Edit(path, *each) for each in finding.edits]
        if replacement and path in files and files[path].document.utf8:
            edits += _edits(files[path], line, finding.subject, replacement)
        elif replacement and finding.subject and path not in with_commands:
            edits += _in_manifest(index.catalog, finding, finding.subject, replacement)
        if finding.edits and path in with_commands:
            continue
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


def _in_manifest(catalog: Catalog, finding: Finding, old: str, new: str) -> Iterator[Edit]:
    """A value in a JSON file, if it stands only once on its line."""
    with suppress(UnreadableError):
        lines = read_text(catalog.root / finding.path, finding.path, limits.MANIFEST_BYTES)[0].split("\n")
        number = (finding.line or 1) - 1
        # An entry's name may be the same as its source.
        found = [*re.finditer(rf'(?:"name"\s*:\s*"[^"]*")|"({re.escape(old)})"(?!\s*:)', lines[number])]
        if len(starts := [each.start(1) for each in found if each[1]]) == 1:
            yield Edit(finding.path, sum(len(each) + 1 for each in lines[:number]) + starts[0], old, new)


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


def mend(catalog: Catalog) -> Patch:
    """A patch for those findings of `check` that have exactly one right mend. It changes nothing."""
    inspection = inspect(workspace_to_check(catalog))
    require_content(inspection)
    return make_patch(catalog.root, mend_changes(inspection.index, inspection.findings()))


def mend_report(report: Report) -> Patch:
    """The same for what `skills check` found, which can be a part of one root, or of several."""
    changes = Changes()
    files = {each.path: report.folder / each.path for each in report.findings}
    whole = {path: file.parent.resolve() / file.name for path, file in files.items()}
    left = report.findings
    for index in report.indexes:
        root = index.catalog.root
        paths = files if report.folder == root else whole
        places = {path: Path(os.path.relpath(file, root)).as_posix() for path, file in paths.items()}
        own = [replace(e, path=places[e.path]) for e in left if not places[e.path].startswith("../")]
        # One root may hold another, and a finding is mended in the first that holds it.
        left = tuple(each for each in left if places[each.path].startswith("../"))
        more = mend_changes(index, own)
        changes.edits += (each._replace(path=str(root / each.path)) for each in more.edits)
        changes.moves |= {str(root / old): new for old, new in more.moves.items()}
        changes.reasons += (
            (str(root / path), each._replace(path=str(root / path))) for path, each in more.reasons
        )
    roots = [index.catalog.root for index in report.indexes] or [Path.cwd()]
    return make_patch(Path(os.path.commonpath(roots)), changes)
