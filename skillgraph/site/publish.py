"""Putting a finished build in place, so that a failed one leaves the last good site."""

import contextlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.read.walk import SITE_MARKER, is_inside

STAGING_PREFIX = ".skillgraph-staging-"
_MARKER_FORMAT = 1
_ABANDONED_SECONDS = 3600


def published_files(output: Path) -> list[str]:
    """What the last build put in a folder. Raises for a folder that holds something else."""
    if not output.exists():
        return []
    if not output.is_dir():
        raise SkillgraphError(f"{output} is a file. Give a folder with -o.", "output_refused")
    if (output / SITE_MARKER).is_file():
        try:
            return [
                name
                for name in json.loads((output / SITE_MARKER).read_bytes())["files"]
                if isinstance(name, str)
            ]
        except (ValueError, KeyError, TypeError):
            return []  # Ours, but with its list damaged nothing can be known to be stale.
    if any(not name.startswith(STAGING_PREFIX) for name in os.listdir(output)):
        message = (
            f"{output} is not empty, and skillgraph did not make it. Choose a new or empty folder with -o."
        )
        raise SkillgraphError(message, "output_refused")
    return []


@contextlib.contextmanager
def staging_folder(output: Path) -> Iterator[Path]:
    """A scratch folder on the output's file system: beside it if possible, else in it."""
    output.parent.mkdir(parents=True, exist_ok=True)
    inside = output.exists() and (os.path.ismount(output) or not os.access(output.parent, os.W_OK))
    home = output if inside else output.parent
    for leftover in home.glob(STAGING_PREFIX + "*"):
        with contextlib.suppress(OSError):
            if time.time() - leftover.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(leftover)
    scratch = Path(tempfile.mkdtemp(prefix=STAGING_PREFIX, dir=home))
    try:
        (scratch / SITE_MARKER).touch()  # So that a search of the root passes it over.
        (scratch / "new").mkdir()
        yield scratch / "new"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def publish(
    staging: Path, output: Path, staged: Collection[str], kept: Collection[str], old: Collection[str]
) -> None:
    """Move the `staged` files in, and remove what is `old` and neither staged nor `kept`.

    Files that the user put there, such as CNAME, stay. Any failure, Ctrl-C included, is rolled back.
    """
    files = {*staged, *kept}
    (staging / SITE_MARKER).write_text(json.dumps({"format": _MARKER_FORMAT, "files": sorted(files)}) + "\n")
    if not output.exists():
        staging.rename(output)
        return

    stale = [name for name in old if name not in files]
    folders = {os.path.dirname(name) for name in (*staged, *stale)}
    outside = {each for each in folders if not is_inside(os.path.realpath(output / each), str(output))}
    if linked := [name for name in staged if os.path.dirname(name) in outside]:
        raise SkillgraphError(
            f"{output / linked[0]} is behind a link that leaves the site.", "output_refused"
        )

    moves: list[tuple[Path, Path]] = []
    try:
        for number, name in enumerate([SITE_MARKER, *staged, *stale]):
            target = output / name
            if os.path.dirname(name) not in outside and (target.is_file() or target.is_symlink()):
                _move(target, staging.parent / str(number), moves)
            if name in files or name == SITE_MARKER:
                target.parent.mkdir(parents=True, exist_ok=True)
                _move(staging / name, target, moves)
    except BaseException:
        for source, target in reversed(moves):
            with contextlib.suppress(OSError):
                target.replace(source)
        raise
    finally:
        _remove_empty(output, folders - outside)


def _move(source: Path, target: Path, moves: list[tuple[Path, Path]]) -> None:
    moves.append((source, target))  # Noted first, as Ctrl-C can come between the two.
    source.replace(target)


def _remove_empty(output: Path, folders: set[str]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):
            while folder:
                (output / folder).rmdir()
                folder = os.path.dirname(folder)
