"""Replacing a user's file so that a full disk or Ctrl-C leaves the old one."""

import contextlib
import os
import shutil
from pathlib import Path

from skillgraph.errors import SkillgraphError


def write_atomically(file: Path, content: bytes) -> None:
    """A file that is there keeps its mode, its owner and its links."""
    target = Path(os.path.realpath(file))
    draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
    try:
        if file.exists() and not file.is_file():  # Such as /dev/stdout.
            file.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        if write_draft(draft, content, like=target if target.exists() else None):
            draft.replace(target)
        else:
            overwrite(target, content)
    except OSError as error:
        raise cannot_write(file, error) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_draft(draft: Path, content: bytes, like: Path | None = None) -> bool:
    """Make a file, or a symbolic link, with the mode and owner of the one that it is to replace.

    False if it cannot stand in for that file, which has other hard links or an owner that we cannot give.
    """
    if like and like.is_symlink():
        os.symlink(os.fsdecode(content), draft)
        _copy_owner(like, draft)
        return True
    mode = 0o600 if like else 0o666
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    if like is None:
        return True
    has_owner = _copy_owner(like, draft)
    shutil.copystat(like, draft)  # With access lists and other extended attributes.
    os.utime(draft)
    return has_owner and like.stat().st_nlink <= 1


def _copy_owner(source: Path, draft: Path) -> bool:
    wanted, made = source.lstat(), draft.lstat()
    if (wanted.st_uid, wanted.st_gid) != (made.st_uid, made.st_gid):
        try:
            os.lchown(draft, wanted.st_uid, wanted.st_gid)
        except OSError:
            return False
    return True


def overwrite(file: Path, content: bytes) -> None:
    """Write into a file itself. It grows first, so that a full disk stops this before an old byte is gone."""
    size = file.stat().st_size
    try:
        with file.open("ab") as stream:
            stream.write(content[size:])
    except OSError:
        os.truncate(file, size)
        raise
    with file.open("r+b") as stream:
        stream.write(content)
        stream.truncate()


def cannot_write(file: Path, error: OSError) -> SkillgraphError:
    return SkillgraphError(f"Cannot write {file.as_posix()}: {error.strerror}.", "write_failed")
