"""Path patterns as in .gitignore."""

import re
from collections.abc import Callable, Iterable

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of whether a path, or a folder above it, fits any pattern.

    A pattern with no slash inside it fits at any depth; any other starts at the root.
    """
    alternatives = [_expression(pattern) for pattern in patterns]
    if not alternatives:
        return lambda path: False
    compiled = re.compile(f"(?:{'|'.join(alternatives)})(?:/|$)")
    return lambda path: compiled.match(path) is not None


def _expression(pattern: str) -> str:
    pattern = pattern.replace("\\", "/").rstrip("/")
    anywhere = "" if "/" in pattern else "(?:.*/)?"
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", pattern.removeprefix("./").lstrip("/"))
    return anywhere + "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)
