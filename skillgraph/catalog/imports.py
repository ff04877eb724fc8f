"""`@path` imports: where one may lead, and the Markdown of no part that parts pull in with them.

Authors often write the place that a file has once their kit is installed.
"""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache

from skillgraph.files.document import read_document
from skillgraph.files.gate import is_hidden
from skillgraph.files.text import UnreadableError
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import normalised, parent
from skillgraph.runtimes import PLUGIN_VARIABLES, RUNTIME_FOLDERS, project_of
from skillgraph.scan.markdown import Markdown, OverLimitError
from skillgraph.scan.references.imports import IMPORT, imports_in

_START = re.compile(r"(?:~|\.|\$\{?(\w+)\}?)/")
# The user keeps files of their own in these.
_SHARED_FOLDERS = frozenset({"rules", *(each.plural for each in PART_TYPES.values())})


def places_of(written: str, file: str, owner: Part, kit_folder: str) -> list[str]:
    """The paths from the root that an import in one of a part's files could mean, the likeliest first."""
    start = _START.match(written)
    if start and start[1] in PLUGIN_VARIABLES:
        return [normalised(kit_folder, written[start.end() :])]
    installed = [normalised(kit_folder, inner)] if (inner := _once_installed(written)) else []
    if written[0] in "~$/":
        return installed
    # In a plugin, `@README.md` is the user's. In a project's own command, it is that project's.
    is_relative = owner.type == "instructions" or written.startswith(("./", "../"))
    folders = [parent(file) if is_relative else None, project_of(owner.source_path)]
    return [*(normalised(folder, written) for folder in folders if folder is not None), *installed]


def is_in_kits_own_folder(written: str) -> bool:
    """As in `~/.claude/my-kit/flow.md`, where nothing but that kit puts files."""
    inner = _once_installed(written)
    return inner is not None and inner.partition("/")[0] not in _SHARED_FOLDERS


def _once_installed(written: str) -> str | None:
    """What follows `~/.claude/` or the like. A file directly in that folder is the user's."""
    start = _START.match(written)
    folder, _, inner = written[start.end() if start else 0 :].partition("/")
    return inner if folder in RUNTIME_FOLDERS and "/" in inner else None


def importers_by_file(catalog: Catalog, owners: Mapping[str, Sequence[Part]]) -> dict[str, list[Part]]:
    """Each such file, with the parts that import it through any number of others. `owners` has the rest."""
    parts = [part for part in catalog.parts if b"@" in part.document.utf8]
    known = frozenset(catalog.files if parts else ())

    @cache
    def written_in(path: str) -> list[str]:
        try:
            return imports_written(read_document(os.path.join(catalog.root, path), path)[0])
        except UnreadableError:
            return []

    importers: dict[str, list[Part]] = {}
    for part in parts:
        kit_folder, seen = catalog.kits_by_id[part.inherited_from or part.kit_id].path, set()
        pending = [(part.source_path, each) for each in imports_written(part.document)]
        for file, written in pending:
            path = next((each for each in places_of(written, file, part, kit_folder) if each in known), None)
            if path and path not in seen and path not in owners and not _is_private(path):
                seen.add(path)
                importers.setdefault(path, []).append(part)
                pending += ((path, each) for each in written_in(path))
    return dict(sorted(importers.items()))


def imports_written(document: Document) -> list[str]:
    try:
        return [match[1] for match in imports_in(Markdown(document))] if IMPORT.search(document.text) else []
    except OverLimitError:
        return []


def _is_private(path: str) -> bool:
    return is_hidden(path) or ".local." in path
