"""What the runtimes make of a root: the packages that they install, and the parts that they load."""

from typing import NamedTuple

from skillgraph.model.finding import Finding


class Package(NamedTuple):
    """A plugin as one runtime installs it. A folder is one package for each runtime and entry."""

    runtime: str
    # The prefix of its parts' names.
    name: str
    kit_id: str
    folder: str
    # The one manifest that the runtime reads.
    manifest: str | None
    # It is installed as `entry@marketplace`. All three are None if no marketplace under the root lists it.
    entry: str | None
    marketplace: str | None
    marketplace_path: str | None
    # Whether its author wrote a manifest or an entry for this runtime. Else it reads another's, unasked.
    is_meant: bool
    # Why it does not install or load at all.
    refusal: Finding | None = None
    # The files in its folder that an install leaves behind, as they are reached by a symbolic link.
    dropped: frozenset[str] = frozenset()

    def copies(self, path: str) -> bool:
        """Whether an install takes a path along. Only the package's own folder is copied."""
        return path not in self.dropped and (not self.folder or f"{path}/".startswith(f"{self.folder}/"))


class Load(NamedTuple):
    """One runtime's loading of one file: from a `package`, from the `project` in a folder, or as a copy.

    With neither, the file stands where no runtime looks, and this is what a user gets who copies it.
    """

    runtime: str
    type: str
    path: str
    # As the runtime lists it, such as `ferry:git:ci`. Empty for hooks, servers and instructions.
    name: str
    # What a user types, if a user can.
    invocation: str | None
    package: Package | None = None
    project: str | None = None
    # Whether the file's place is this runtime's own, or its package is meant for it.
    is_meant: bool = False
