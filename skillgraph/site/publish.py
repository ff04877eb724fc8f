"""Putting a finished build in place, so that a failed one leaves the last good site."""

import contextlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.walk import SITE_MARKER, is_inside
from skillgraph.site.ownership import STAGING_PREFIX, Owned, checksum, is_users, marker_text


@contextlib.contextmanager
def staging_folder(output: Path) -> Iterator[Path]:
    """A scratch folder on the output's file system: beside it if possible, else in it."""
    home = output if os.path.ismount(output) or not os.access(output.parent, os.W_OK) else output.parent
    prefix = f"{STAGING_PREFIX}{zlib.crc32(os.fsencode(output.name)):08x}-"
    # The caller holds the site's lock, so any other scratch folder of this site is from a killed build.
    for leftover in (*home.glob(prefix + "*"), *output.glob(STAGING_PREFIX + "*")):
        shutil.rmtree(leftover, ignore_errors=True)
    scratch = Path(tempfile.mkdtemp(prefix=prefix, dir=home))
    try:
        (scratch / SITE_MARKER).touch()  # So that a search of the root passes it over.
        (scratch / "new").mkdir()
        yield scratch / "new"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def publish(
    staging: Path, output: Path, staged: Collection[str], kept: Collection[str], old: Owned
) -> set[str]:
    """Move the `staged` files in, and remove what is `old` and neither staged nor `kept`.

    The user's files stay, and those that stood in the way are returned. Any failure or Ctrl-C is rolled back.
    """
    wanted = {*staged, *kept}
    stale = [name for name in old if name not in wanted]
    theirs = {name for name in (*staged, *stale) if is_users(output, name, old)}
    staged, stale = ([name for name in names if name not in theirs] for names in (staged, stale))
    files: Owned = {name: checksum((staging / name).read_bytes()) for name in staged}
    for name in wanted - theirs - files.keys():
        files[name] = old.get(name) or checksum((output / name).read_bytes())
    folders = {os.path.dirname(name) for name in (*staged, *stale)}
    outside = {each for each in folders if not is_inside(os.path.realpath(output / each), str(output))}
    if linked := [name for name in staged if os.path.dirname(name) in outside]:
        raise SkillgraphError(
            f"{output / linked[0]} is behind a link that leaves the site.", "output_refused"
        )

    # A kill cannot be rolled back. So while files move, the marker lists both the old and the new ones,
    # and the next build can remove whichever of them it does not want.
    _write_marker(staging, output, files | dict.fromkeys([*stale, *staged]))
    moves: list[tuple[Path, Path]] = []
    try:
        for number, name in enumerate([*stale, *staged]):
            target = output / name
            if os.path.dirname(name) not in outside and (target.is_file() or target.is_symlink()):
                _move(target, staging.parent / str(number), moves)
            if name in files:
                target.parent.mkdir(parents=True, exist_ok=True)
                _move(staging / name, target, moves)
        _remove_empty(output, {os.path.dirname(name) for name in stale} - outside)
        _write_marker(staging, output, files)
    except BaseException:
        for source, target in reversed(moves):
            with contextlib.suppress(OSError):
                source.parent.mkdir(parents=True, exist_ok=True)
                target.replace(source)
        _remove_empty(output, folders - outside)
        with contextlib.suppress(OSError):
            _write_marker(staging, output, old)
        raise
    return theirs


def _write_marker(staging: Path, output: Path, files: Owned) -> None:
    (staging / SITE_MARKER).write_text(marker_text(files))
    (staging / SITE_MARKER).replace(output / SITE_MARKER)


def _move(source: Path, target: Path, moves: list[tuple[Path, Path]]) -> None:
    moves.append((source, target))  # Noted first, as Ctrl-C can come between the two.
    source.replace(target)


def _remove_empty(output: Path, folders: set[str]) -> None:
    for folder in folders:
        while folder:
            with contextlib.suppress(OSError):
                (output / folder).rmdir()
            folder = os.path.dirname(folder)
