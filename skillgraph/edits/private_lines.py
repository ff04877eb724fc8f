"""The lines of a file that a patch must not quote, as they may hold a secret."""

import os
import re

from skillgraph.catalog.settings import SETTINGS_KEY
from skillgraph.model.credentials import masked
from skillgraph.model.paths import is_markdown, last_part
from skillgraph.runtimes import is_settings_file

_FRONTMATTER = re.compile(r"\ufeff*\s*---.*?(?:\n---|\Z)", re.DOTALL)
# Brackets, a key that only opens a block, and the values that are kept of any hook.
_HARMLESS = re.compile(
    r"""[\s\[\]{},-]*+(?:"?[\w-]+"?:[\s\[{]*|"?(?:matcher|type)"?:\s*(?:"[^"]*",?|[\w|*-]+)\s*)?"""
)


def private_lines(path: str, text: str) -> set[int]:
    """By number: those of settings, hooks and servers, and any other with a credential.

    The body of a Markdown file has none, as it is written to be read.
    """
    path = path.replace(os.sep, "/")
    if is_markdown(path):
        text = found[0] if (found := _FRONTMATTER.match(text)) else ""
    lines = text.split("\n")
    is_settings = is_settings_file(path) or last_part(path).startswith(".env")
    settings = range(len(lines)) if is_settings else _in_settings(lines)
    private = {at for at in settings if not _HARMLESS.fullmatch(lines[at])}
    private.update(at for at, line in enumerate(masked(text).split("\n")) if line != lines[at])
    return {at + 1 for at in private}


def _in_settings(lines: list[str]) -> list[int]:
    """The index of each line of the hooks and servers that a manifest or frontmatter defines in place."""
    found, depth = [], None
    opens = re.compile(rf"{SETTINGS_KEY}\s*(?:[{{\[#]|$)").search
    for at, line in enumerate(lines):
        indent = len(line) - len(line.lstrip(" \t-"))
        if depth is None or (indent <= depth and line.strip()):
            depth = indent if opens(line) else None
        if depth is not None:
            found.append(at)
    return found
