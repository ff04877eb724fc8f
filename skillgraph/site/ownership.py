"""Which files in a site's folder are the build's, and so may be replaced or removed."""

import json
import os
import zlib
from collections.abc import Collection
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.walk import SITE_MARKER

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


def is_users(output: Path, name: str, owned: Owned) -> bool:
    """Whether the user has put a file at this address, either where there was none or over the build's."""
    file = output / name
    if file.is_symlink() or not file.is_file():
        return file.is_symlink()
    if name not in owned:
        return True
    if owned[name] is None:
        return False
    data = file.read_bytes()
    # A page that a minifier or the like has been over is still ours, and must not outlive its skill.
    is_our_page = name.endswith(".html") and b"assets/site.css" in data
    return bool(data) and not is_our_page and checksum(data) != owned[name]


def checksum(data: bytes) -> str:
    """The same whichever line ends git has checked the file out with."""
    return format(zlib.crc32(data.replace(b"\r", b"")), "08x")


def marker_text(owned: Owned) -> str:
    names = sorted(owned)
    checksums = {name: owned[name] for name in names if owned[name]}
    return json.dumps({"format": _MARKER_FORMAT, "files": names, "checksums": checksums}) + "\n"


def _read_marker(output: Path) -> Owned:
    """Nothing, if it is damaged."""
    try:
        marker = json.loads((output / SITE_MARKER).read_bytes())
        names, checksums = marker["files"], marker.get("checksums", {})
        is_sound = isinstance(names, list) and all(map(_is_plain, names))
        return {name: checksums.get(name) for name in names} if is_sound else {}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}


def _is_plain(name: str) -> bool:
    """Whether a name from a marker, which anyone could have written, stays under the site's folder."""
    return "\0" not in name and not Path(name).anchor and ".." not in Path(name).parts


def _first_unknown(output: Path, cached: Collection[str]) -> str | None:
    """A file that the cache does not know, in a folder that a build fills. With no cache, any may be."""
    folders = {name.split("/")[0] for name in cached if "/" in name}
    for file in sorted(output.rglob("*")):
        name = file.relative_to(output).as_posix()
        is_suspect = name.split("/")[0] in folders if folders else name != SITE_MARKER
        if is_suspect and name not in cached and not name.startswith(STAGING_PREFIX) and file.is_file():
            return name
    return None
