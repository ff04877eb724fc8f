"""Replacing a user's file so that a full disk or Ctrl-C leaves the old one."""

import contextlib
import os
import shutil
from pathlib import Path

from skillgraph.errors import SkillgraphError


def write_atomically(file: Path, content: bytes) -> None:
    """A file that is there keeps its mode, and a symbolic link stays one."""
    target = Path(os.path.realpath(file))
    draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
    try:
        if file.exists() and not file.is_file():  # Such as /dev/stdout.
            file.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(content)
        draft.replace(target)
    except OSError as error:
        raise cannot_write(file, error) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def cannot_write(file: Path, error: OSError) -> SkillgraphError:
    return SkillgraphError(f"Cannot write {file.as_posix()}: {error.strerror}.", "write_failed")
