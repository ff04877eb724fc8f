"""What resolving a path needs to know of the disk. `read.listing` answers; analysis only asks."""

from typing import Protocol


class Listing(Protocol):
    """Paths count from the root, and may leave it with `..`."""

    @property
    def top(self) -> str:
        """The top of the repository, or the root itself if there is none."""

    def spelling(self, path: str) -> str | None:
        """A normalised path in the letter case that it has on disk. None if nothing is there."""

    def behind_links(self, folder: str, written: str) -> str | None:
        """Where a relative path leads from the true place of a folder that a symbolic link reaches."""

    def named(self, file_name: str) -> list[str]:
        """The files under the root with this name, in any letter case."""

    def names_in(self, folder: str) -> list[str]:
        """The files and folders in a folder, but none that is hidden, excluded or outside the root."""
