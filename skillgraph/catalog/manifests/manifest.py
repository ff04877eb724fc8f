"""The one shape into which every kind of manifest is read."""

import os
from typing import Literal, NamedTuple

from skillgraph.catalog.settings import Setting
from skillgraph.files.walk import Tree
from skillgraph.model import paths
from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import PLUGIN_VARIABLES
from skillgraph.runtimes.runtime import Runtime


class Listed(NamedTuple):
    """A path that a manifest lists: from the root, and as it is written in `setting`."""

    path: str
    written: str
    setting: Setting


class Manifest:
    """A claim that a folder is a kit: a kit.yaml, a plugin's manifest or an entry of a marketplace."""

    def __init__(
        self,
        kind: Literal["kit", "plugin", "entry"],
        name: str,
        folder: str,
        setting: Setting,
        runtime: Runtime | None = None,
        place: str = "",
    ) -> None:
        self.kind, self.folder, self.setting, self.runtime = kind, folder, setting, runtime
        # The `place` of a plugin's manifest is its path as runtimes list it.
        self.path, self.place = setting.path, place
        # The `id` becomes that of the folder's leading manifest, while the `name` stays its own.
        self.id = self.name = name
        # By type of part: the paths that it lists, and the parts that it defines itself.
        self.listed: dict[str, list[Listed]] = {}
        self.inline: dict[str, list[Setting]] = {}
        # What a build is to copy into it: each part's type, and its path as written.
        self.gathers: list[tuple[str, str]] = []
        # The types of which the kit has no parts but those listed.
        self.only: set[str] = set()
        self.extends: list[str] = []
        self.internal = False
        self.doubt: Finding | None = None
        # For an entry: its marketplace's name, and whether it owns only what it lists in its folder.
        self.marketplace = ""
        self.shares_folder = False


def report_missing(tree: Tree, listed: Listed, runtime: Runtime | None, message: str, seen: str) -> None:
    """A listed path with nothing of use. It is an error where the runtime's user is shown one, as `seen`."""
    is_gone = not os.path.lexists(f"{tree.root}/{listed.path}")
    is_shown = (
        runtime and runtime.loader.reports_missing and is_gone and paths.join("", listed.written) != "skills"
    )
    mend = (
        "List each path, as stars are not expanded." if "*" in listed.path else "Correct or remove the path."
    )
    listed.setting.report(
        rules.MISSING_EXPORT,
        message,
        f"{runtime.title} {seen}. {mend}" if runtime and is_shown else None,
        subject=listed.written,
        severity="error" if is_shown else None,
        cause=f"{listed.setting.path} lists paths that hold nothing.",
    )


def listed_path(folder: str, written: str, setting: Setting) -> list[Listed]:
    """A path written in a manifest; or nothing, with a finding, if it leaves the root."""
    inside = written
    for variable in PLUGIN_VARIABLES if "$" in written else ():
        inside = inside.replace(f"${{{variable}}}", ".")
    path = paths.join(folder, inside)
    if path is None:
        setting.report(
            rules.PATH_OUTSIDE_ROOT,
            f"The path '{written}' leaves the root, and is not read.",
            subject=written,
        )
        return []
    return [Listed(path, written, setting)]
