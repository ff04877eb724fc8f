"""Where an `@path` may lead. Authors often write the place that the file has once their kit is installed."""

import re

from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import normalised, parent
from skillgraph.runtimes import PLUGIN_VARIABLES, RUNTIME_FOLDERS, project_of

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
