"""One build at a time in a site's folder. The system frees the lock however its holder ends."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.site.ownership import STAGING_PREFIX


@contextlib.contextmanager
def locked_folder(output: Path) -> Iterator[None]:
    """Make the folder if it is missing, and hold it. A new folder that stays empty is removed again."""
    if output.exists() and not output.is_dir():
        raise SkillgraphError(f"{output} is a file. Give a folder with -o.", "output_refused")
    is_new = not output.exists()
    with contextlib.ExitStack() as held:
        while not _lock(output, held):
            held.close()
        try:
            yield
        finally:
            if is_new:
                with contextlib.suppress(OSError):
                    output.rmdir()


def _lock(output: Path, held: contextlib.ExitStack) -> bool:
    """False if the build that we waited for has removed the folder."""
    output.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        # Windows cannot lock a folder, but it deletes a temporary file when the file's process ends.
        try:
            descriptor = os.open(output / f"{STAGING_PREFIX}lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
        except FileExistsError:
            raise SkillgraphError(f"Another build is writing to {output}.", "output_refused") from None
        held.callback(os.close, descriptor)
        return True

    import fcntl

    descriptor = os.open(output, os.O_RDONLY)
    held.callback(os.close, descriptor)
    with contextlib.suppress(OSError):  # Some network file systems have no locks.
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        held.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)  # A forked child would keep it past `close`.
    return output.exists() and os.path.samestat(os.fstat(descriptor), output.stat())
