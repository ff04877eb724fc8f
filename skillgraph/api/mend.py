"""Mending the findings that have exactly one right answer."""

import os
from dataclasses import replace
from pathlib import Path

from skillgraph.analysis.changes.mends import mend_changes
from skillgraph.api.check import inspect, require_content
from skillgraph.api.check_report import Report
from skillgraph.api.patch import make_patch
from skillgraph.model.catalog import Catalog
from skillgraph.model.patch import Changes, Patch


def mend(catalog: Catalog) -> Patch:
    """A patch for those findings of `check` that have exactly one right mend. It changes nothing."""
    inspection = inspect(catalog, phases=False)
    require_content(inspection)
    return make_patch(catalog.root, mend_changes(inspection.index, inspection.findings()))


def mend_report(report: Report) -> Patch:
    """The same for what `skills check` found, which can be a part of one root, or of several."""
    changes = Changes()
    files = {each.path: report.folder / each.path for each in report.findings}
    whole = {path: file.parent.resolve() / file.name for path, file in files.items()}
    for index in report.indexes:
        root = index.catalog.root
        paths = files if report.folder == root else whole
        own = (
            replace(each, path=Path(os.path.relpath(paths[each.path], root)).as_posix())
            for each in report.findings
        )
        more = mend_changes(index, (each for each in own if not each.path.startswith("../")))
        changes.edits += (each._replace(path=str(root / each.path)) for each in more.edits)
        changes.moves |= {str(root / old): new for old, new in more.moves.items()}
        changes.reasons += (
            (str(root / path), each._replace(path=str(root / path))) for path, each in more.reasons
        )
    roots = [index.catalog.root for index in report.indexes] or [Path.cwd()]
    return make_patch(Path(os.path.commonpath(roots)), changes)
