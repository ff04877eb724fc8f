"""A built site's folder: which files are the build's, the lock on it, and putting a new build in place.

A build that fails leaves the last good site, and the user's own files always stay.
"""

import contextlib
import hashlib
import json
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import accumulate
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.only_copies import keep_in, kept_folder
from skillgraph.files.walk import SITE_MARKER, is_inside

STAGING_PREFIX = ".skillgraph-staging-"
_MARKER_FORMAT = 1

# The build's files, each with the checksum of what it wrote if that is known.
Owned = dict[str, str | None]


def owned_files(output: Path, cached: Collection[str]) -> Owned:
    """What the last build put in a folder. `cached` are the files that the cache knows to be as it left them.

    Raises SkillgraphError for a folder that holds something else, or whose files cannot be told apart.
    """
    if not (output / SITE_MARKER).is_file():
        if any(not name.startswith(STAGING_PREFIX) for name in os.listdir(output)):
            advice = "Choose a new or empty folder with -o."
            message = f"{output} is not empty, and skillgraph did not make it. {advice}"
            raise SkillgraphError(message, "output_refused")
        return {}
    listed = _read_marker(output)
    if not listed and (unknown := _first_unknown(output, cached)):
        raise SkillgraphError(
            f"{output / SITE_MARKER} is damaged, so {unknown} may be yours or an old build's. "
            "Restore that list, or move your own files out and delete the folder. Nothing was changed.",
            "output_refused",
        )
    return dict.fromkeys(cached) | listed


def _is_users(output: Path, name: str, owned: Owned) -> bool:
    """Whether the user has put a file at this address, either where there was none or over the build's."""
    file = output / name
    if file.is_symlink() or not file.is_file():
        return file.is_symlink()
    if name not in owned:
        return True
    # The search index is built from the pages' records, so a changed record is damage, and is made again.
    if owned[name] is None or name.endswith(".search.js"):
        return False
    data = file.read_bytes()
    return bool(data) and _checksum(data) != owned[name]


def _is_a_built_page(file: Path) -> bool:
    return file.suffix == ".html" and not file.is_symlink() and b"assets/site.css" in file.read_bytes()


def _keep_edits(output: Path, pages: Collection[str], owned: Owned) -> Path | None:
    """Copy edited pages to a folder outside the site, unless so many are that a minifier has been at work."""
    if not pages or len(pages) * 2 > sum(name.endswith(".html") for name in owned):
        return None
    texts = {name: (output / name).read_bytes() for name in sorted(pages)}
    folder = kept_folder("edited-pages") / hashlib.sha256(b"".join(texts.values())).hexdigest()[:16]
    for name, data in texts.items():
        keep_in(folder / name, data, "write_failed")
    return folder


def _checksum(data: bytes) -> str:
    """A file's checksum, the same whichever line ends git has checked the file out with."""
    return format(zlib.crc32(data.replace(b"\r", b"")), "08x")


def _read_marker(output: Path) -> Owned:
    """The files that the marker lists: none, if it is damaged."""
    try:
        marker = json.loads((output / SITE_MARKER).read_bytes())
        names, checksums = marker["files"], marker.get("checksums", {})
        is_sound = isinstance(names, list) and all(map(_is_plain, names))
        return {name: checksums.get(name) for name in names} if is_sound else {}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}


def _is_plain(name: str) -> bool:
    """Whether a name from a marker, which anyone could have written, stays under the site's folder."""
    return "\0" not in name and not (path := Path(name)).anchor and ".." not in path.parts


def _first_unknown(output: Path, cached: Collection[str]) -> str | None:
    """A file that the cache does not know, in a folder that a build fills. With no cache, any may be."""
    folders = {name.split("/")[0] for name in cached if "/" in name}
    for file in sorted(output.rglob("*")):
        name = file.relative_to(output).as_posix()
        is_suspect = name.split("/")[0] in folders if folders else name != SITE_MARKER
        if is_suspect and name not in cached and not name.startswith(STAGING_PREFIX) and file.is_file():
            return name
    return None


@contextlib.contextmanager
def locked_folder(output: Path) -> Iterator[None]:
    """Make the folder if it is missing, and hold it. A new folder that stays empty is removed again.

    One build holds it at a time, and the system frees the lock however its holder ends.
    """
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


def stage_files(staging: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """Write files into the staging folder, and give the checksum of each."""
    for folder in {os.path.dirname(name) for name in files}:
        os.makedirs(os.path.join(staging, folder), exist_ok=True)
    for name, content in files.items():
        with open(os.path.join(staging, name), "wb") as stream:
            stream.write(content)
    return {name: _checksum(content) for name, content in files.items()}


def publish(
    staging: Path, output: Path, checksums: Mapping[str, str], kept: Collection[str], old: Owned
) -> tuple[set[str], Path | None]:
    """Move in the staged files, which have `checksums`, and remove what is `old` and not staged or `kept`.

    The user's files stay. It gives those that stood in the way, and the folder with the copies of any pages
    that were edited. Any failure or Ctrl-C is rolled back.
    """
    staged, wanted = sorted(checksums), {*checksums, *kept}
    stale = [name for name in old if name not in wanted]
    # A folder that the site lacks holds nothing of the user's, and moves in whole: at first, nearly all do.
    exists = cache(lambda path: os.path.lexists(f"{output}/{path}"))
    tops = {name: next((each for each in _steps_to(name) if not exists(each)), name) for name in staged}
    theirs = {
        name for name in (*staged, *stale) if tops.get(name, name) == name and _is_users(output, name, old)
    }
    # A page of ours that was edited must not go stale, or outlive its skill.
    edited = {name for name in theirs if name in old and _is_a_built_page(output / name)}
    theirs, copies = theirs - edited, _keep_edits(output, edited, old)
    staged, stale = ([name for name in names if name not in theirs] for names in (staged, stale))
    files: Owned = {name: checksums[name] for name in staged}
    for name in wanted - theirs - files.keys():
        files[name] = old.get(name) or _checksum((output / name).read_bytes())
    staged_tops = dict.fromkeys(tops[name] for name in staged)
    folders = {os.path.dirname(name) for name in (*staged_tops, *stale)}
    outside = {each for each in folders if not is_inside(os.path.realpath(output / each), str(output))}
    if linked := [name for name in staged if os.path.dirname(tops[name]) in outside]:
        raise SkillgraphError(
            f"{output / linked[0]} is behind a link that leaves the site.", "output_refused"
        )

    # A kill cannot be rolled back. So while files move, the marker lists both the old and the new ones,
    # and the next build can remove whichever of them it does not want.
    _write_marker(staging, output, files | dict.fromkeys([*stale, *staged]))
    moves: list[tuple[Path, Path]] = []
    try:
        for number, name in enumerate([*stale, *staged_tops]):
            target = output / name
            if os.path.dirname(name) not in outside and (target.is_file() or target.is_symlink()):
                _move(target, staging.parent / str(number), moves)
            if number >= len(stale):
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
    return theirs, copies


def _steps_to(name: str) -> Iterator[str]:
    """Each folder above a file from the top, and then the file."""
    return accumulate(name.split("/"), "{}/{}".format)


def _write_marker(staging: Path, output: Path, files: Owned) -> None:
    names = sorted(files)
    checksums = {name: files[name] for name in names if files[name]}
    marker = {"format": _MARKER_FORMAT, "files": names, "checksums": checksums}
    (staging / SITE_MARKER).write_text(json.dumps(marker) + "\n")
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
