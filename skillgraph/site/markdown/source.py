"""A Markdown file with all that is needed to render it, and nothing of the rest of the site."""

import html
import re
from typing import NamedTuple
from urllib.parse import unquote

from skillgraph.model import paths

IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_SKILL_VARIABLE = re.compile(r"^(?:\$\{CLAUDE_SKILL_DIR\}|\{baseDir\})/")


class Target(NamedTuple):
    """A file that a link names. With no page it has no `href`; `image` is its place and stamp."""

    href: str | None
    lost_anchor: bool = False
    image: tuple[str, str] | None = None


class Source(NamedTuple):
    """`targets` are by path and fragment, `paths_in_code` by their text, and `mentions` by line and text."""

    path: str
    utf8: bytes
    body_start: int
    page: str
    targets: dict[tuple[str, str], Target]
    paths_in_code: dict[str, str]
    mentions: dict[int, dict[str, str]]


def local_path(destination: str, document_path: str) -> tuple[str, str] | None:
    """The path from the root, and the fragment, of a link to another file under the root."""
    if "\\" in destination or "&" in destination:
        destination = html.unescape(re.sub(r"\\([^\w\s.])", r"\1", destination))
    if not destination or destination[0] == "#" or _ELSEWHERE.match(destination):
        return None
    target, _, fragment = destination.partition("#")
    target = _SKILL_VARIABLE.sub("", unquote(target.partition("?")[0]))
    path = (
        paths.join("", target[1:]) if target[:1] == "/" else paths.join(paths.parent(document_path), target)
    )
    return None if path is None else (path, unquote(fragment))
