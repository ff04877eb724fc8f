"""Changes to a user's files: as analysis plans them, and as the patch that holds them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

FileStatus = Literal["added", "modified", "renamed"]


# Why a line keeps the old name after a rename, where no person need look.
ORDINARY_WORD, THE_PAST, ANOTHER_PART = KEPT_REASONS = (
    "an ordinary word",
    "a record of the past",
    "another name",
)


class Edit(NamedTuple):
    """`old` stands at offset `start` of a file's text, which has `\\n` line ends and no BOM."""

    path: str
    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)


class Remark(NamedTuple):
    """A place, and why it is changed or left. A remark on a whole file is at line 1, with no quote."""

    path: str
    line: int
    quote: str
    reason: str


@dataclass
class Changes:
    """What a command wants done. Paths count from the root, and may leave it with `..`."""

    edits: list[Edit] = field(default_factory=list)
    # Each file or folder that gets another name. Edits use the old paths.
    moves: dict[str, str] = field(default_factory=dict)
    new_files: dict[str, str] = field(default_factory=dict)
    # What the edits in each file are for. A file that cannot be patched takes its reasons with it.
    reasons: list[tuple[str, Remark]] = field(default_factory=list)
    unsure: list[Remark] = field(default_factory=list)
    kept: list[Remark] = field(default_factory=list)


class FileChange(NamedTuple):
    """One file, by its paths from the top. A file that only moves is never read, and so has no content."""

    old_path: str | None
    path: str
    before: bytes = b""
    after: bytes = b""


class Operations(NamedTuple):
    """What applying a patch does, in this order. Paths count from the top, and are those before any move."""

    # The folder in which the drafts are kept meanwhile.
    root: str = "."
    # Each is written at its `old_path`, or is a new file. A symbolic link's content is what it leads to.
    writes: tuple[FileChange, ...] = ()
    # Each file with the content that it must still have.
    deletions: tuple[tuple[str, bytes], ...] = ()
    # A folder moves as a whole.
    moves: tuple[tuple[str, str], ...] = ()


class PatchedFile(NamedTuple):
    """A file in a patch. Only one that is renamed has an `old_path`."""

    path: str
    status: FileStatus
    old_path: str | None = None


@dataclass(frozen=True, kw_only=True)
class Patch:
    """A `patch` in git's format, with the `reasons` for it and what it leaves for a person, in `unsure`.

    Every path counts from `top`: that of the repository, or else the current folder or the root.
    """

    top: Path
    patch: str = field(default="", repr=False)
    files: tuple[PatchedFile, ...] = ()
    reasons: tuple[Remark, ...] = ()
    unsure: tuple[Remark, ...] = ()
    # After a rename, the other lines that still have the old name. Each reason is one of `KEPT_REASONS`.
    kept: tuple[Remark, ...] = ()
    operations: Operations | None = field(default=None, repr=False)
