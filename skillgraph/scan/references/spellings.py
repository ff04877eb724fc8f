"""The spellings of a reference that statements, fields and running text share.

Each gives a Reference that `Markdown.placed` has yet to give its line and context.
"""

import re

from skillgraph.model import paths
from skillgraph.model.reference import Reference

# Latin, Greek and Cyrillic. The class of all CJK characters would take 10 ms to compile for each use.
_LETTER = "[A-Za-z0-9_\u00c0-\u052f\u1e00-\u1eff]"
# A name is in one kind of script, because Chinese runs on after `/ak:plan` with no space.
NAME = rf"(?=\w)(?:(?:-*+{_LETTER}++|\.\d++)++|(?:(?!{_LETTER})\w)++)"
PREFIX = r"[A-Za-z][A-Za-z0-9_-]{0,63}+"

_CODE_REFERENCE = re.compile(
    r"""(?:(?P<sigil>[/$@])?(?P<qualifier>[\w-]+)(?P<joint>::?|/)|(?P<slash>[/$]))?
    (?P<name>\w[\w.:-]*+)(?P<rest>\s.*)?""",
    re.DOTALL | re.VERBOSE,
)
_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,5}$")


def code_reference(code: str) -> Reference | None:
    """The reference in a code span or a field, such as `ak:plan --deep` or `cook <phase>`."""
    match = _CODE_REFERENCE.fullmatch(code)
    if match is None:
        return None
    name, qualifier, written = match["name"], match["qualifier"], code[: match.end("name")]
    if match["joint"] == "/":
        return None if match["sigil"] else Reference("path", name, qualifier, written)
    if qualifier:
        return Reference("prefixed", name, qualifier, written)
    if match["slash"]:
        return Reference("slash", name, None, written, certain=not name.isupper())
    arguments = (match["rest"] or "").strip()
    plain = not _FILE_ENDING.search(name) and arguments[:1] in ("", "-", "<", "[")
    return Reference("name", name, None, written, certain=plain)


def link_reference(destination: str, written: str, path: str) -> Reference | None:
    """The reference in a link from the file at `path`, if it could lead to a skill, agent or command."""
    target = destination.partition("#")[0].partition("?")[0]
    if not target or ":" in target:
        return None
    if "%" in target:
        from urllib.parse import unquote

        target = unquote(target)
    joined = paths.join("", target[1:]) if target[0] == "/" else paths.join(paths.parent(path), target)
    if joined is None:
        return None
    return Reference("link", joined, None, written, certain=joined.lower().endswith("/skill.md"))


def file_reference(written: str, path: str) -> Reference | None:
    """The skill in a path to its SKILL.md: from `path` if it starts with a dot, else by its folder."""
    if not written.endswith("/SKILL.md") or " " in written:
        return None
    if written.startswith(("./", "../")):
        return link_reference(written, written, path)
    return Reference("name", written.split("/")[-2], None, written)
