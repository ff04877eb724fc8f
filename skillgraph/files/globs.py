"""Path patterns as in .gitignore."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of whether a path, or a folder above it, fits any pattern.

    A pattern with no slash inside it fits at any depth; any other starts at the root.
    """
    lines = {line for pattern in patterns for line in _gitignore_lines(pattern)}
    if not lines:
        return lambda path: False
    import pathspec

    compiled = []
    for line in lines:
        with suppress(re.error, ValueError):  # `[my-app]` is no range of letters, only a name.
            compiled.append(pathspec.lookup_pattern("gitignore")(line))
    return pathspec.PathSpec(compiled).match_file


def _gitignore_lines(pattern: str) -> Iterator[str]:
    """Unlike git, we take `\\` for `/`, `**.md` at any depth, and `[id]` also as a folder's plain name."""
    if pattern := pattern.replace("\\", "/").rstrip("/"):
        line = "/" + pattern.removeprefix("./").lstrip("/") if "/" in pattern else f"**/{pattern}"
        line = re.sub(" $", "[ ]", line)
        # A `**` inside a name stands for no slash or for some, and git has a spelling for each.
        parts = re.split(r"(?<=[^/])\*\*|\*\*(?=[^/])", line, maxsplit=4)
        for stars in product(("*", "*/**/*"), repeat=len(parts) - 1):
            each = "".join(map(str.__add__, parts, (*stars, "")))
            yield from (each.replace("[[]", "\\["), each.replace("[", "\\["))
        yield re.sub(r"(?<=[^/])\*\*/", "", line).replace("[", "\\[")
        if line.endswith("/*"):
            yield line + "*"
