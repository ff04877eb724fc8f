"""A reference to a file, and where it turns out to lead."""

from typing import Literal, NamedTuple

# link  [Guide](guide.md#setup), <img src="a.png">     variable  ${CLAUDE_SKILL_DIR}/scripts/run.py
# code  `references/guide.md`                          bare      see GUIDE.md
PathForm = Literal["link", "variable", "code", "bare"]


class PathMention(NamedTuple):
    """`written` stands at `offset` of the file's text. `path` and `anchor` are its two parts, unescaped.

    `variable` is the name of the variable that the path starts from. `example` means that it stands in a
    code fence; a variable's path in a fence of shell commands is no example, as the skill runs those.
    """

    form: PathForm
    written: str
    path: str
    offset: int
    line: int
    anchor: str | None = None
    variable: str | None = None
    example: bool = False


class PathResolution(NamedTuple):
    """Where a path leads, from the root.

    `found` and `case` give the true path, `missing` the one that should exist, and `displaced` the file
    that a link would reach from another folder. `foreign` is not about the root's files at all.
    """

    status: Literal["found", "case", "displaced", "missing", "foreign"]
    path: str = ""
