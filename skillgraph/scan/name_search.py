"""Finding names in any text, with how each is written. What one means is for `analysis/occurrences/`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from skillgraph import limits
from skillgraph.model.document import Document
from skillgraph.model.paths import is_markdown, last_part
from skillgraph.model.reference import Context
from skillgraph.scan.markdown import Markdown, OverLimitError
from skillgraph.scan.markdown.regions import without_regions
from skillgraph.scan.occurrence import Mark, Occurrence

_WORD = re.compile(r"[A-Za-z0-9]+")
_REACH = 200
# A letter of a script that puts spaces between its words. In Chinese, a name touches its neighbours.
_LETTER = r"[-0-9A-Z_a-z\u00c0-\u052f]"
_IS_LETTER = re.compile(_LETTER).fullmatch
# The joints of `join(root, "skills", "plan")` and of `root / "skills" / "plan"`.
_JOINED_PATH = re.compile(r"""["'](skills|agents|commands)["'] ?[,/] ?["']\Z""")
_PATH_BEFORE = re.compile(r"""(?<![^\s"'`()\[\]<>,;|=，。：（])[^\s"'`()\[\]<>,;|=，。：（]*[/\\]\Z""")
_PATH_AFTER = re.compile(r"(?:\.[A-Za-z]\w*)*(?:[/\\]+[\w.-]*)*")
_PREFIX = re.compile(r"(?:(?<![\w./\\-])[/$@]|(?<![A-Za-z0-9_./\\:-]))[A-Za-z0-9][A-Za-z0-9_.-]*:\Z")
_SIGIL = re.compile(r"(?<![A-Za-z0-9_./\\~}<)\]$@-])(?<!\w[`\"'>])(?:[/$@]|@agent-)\Z")
_TOOL = re.compile(r"(?<![\w-])mcp__(?:plugin_[\w-]+?_)?\Z")
_GOES_ON = re.compile(r"[@=:]\w|\(")
_WENT_BEFORE = re.compile(r"(?:\w[.@?&]|[#<{%~]|(?<![\w.)])\.)\Z")
_QUOTES = ('""', "''", "“”", "‘’", "「」")


class NameFinder:
    """Looks for many names at once, in time that does not grow with their number."""

    def __init__(self, names: Collection[str]) -> None:
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for name in filter(None, names):
            self._by_word[max(_WORD.findall(name), key=len, default="")].append(name)

    def names_in(self, text: str) -> list[str]:
        """The names that a text may have, longest first."""
        words = (
            self._by_word.keys() & {"", *_WORD.findall(text)} if len(self._by_word) > 50 else self._by_word
        )
        found = (name for word in words for name in self._by_word[word] if name in text)
        return sorted(found, key=lambda name: (-len(name), name))

    def occurrences(self, document: Document, names: list[str]) -> list[Occurrence]:
        """Where those names stand whole, in order. `plan` is not found again inside `ak:plan`."""
        text, markdown = document.text, Markdown(document)
        spellings = list(_spellings(text, names))
        own = document
        try:
            own = (is_markdown(document.path) and without_regions(markdown)) or document
            contexts = [
                markdown.context_at(start) if is_markdown(document.path) else _line(document, start)
                for _, start, *_ in spellings
            ]
        except OverLimitError:
            contexts = [_line(document, start) for _, start, *_ in spellings]
        return [
            Occurrence(
                name, start, markdown.line_at(start), mark, lead, tail, context, own.text[start] != name[0]
            )
            for (name, start, mark, lead, tail), context in zip(spellings, contexts, strict=True)
        ]


def _spellings(text: str, names: list[str]) -> Iterator[tuple[str, int, Mark, str, str]]:
    # A name that goes on is no match, so that a shorter one can be tried at the same place.
    pattern = re.compile(rf"(?:{'|'.join(map(re.escape, names))})(?:(?!{_LETTER})|(?=__))")
    found = 0
    for match in pattern.finditer(text):
        start, end = match.span()
        before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
        if spelling := _spelling(before, text[end : end + _REACH]):
            yield match[0], start, *spelling
            if (found := found + 1) == limits.REFERENCES:
                return


def _spelling(before: str, after: str) -> tuple[Mark, str, str] | None:
    if before.endswith("_") and (tool := _TOOL.search(before)):
        return "tool", tool[0], ""
    sigil = _SIGIL.search(before[-10:])
    if after.startswith("_") or (_IS_LETTER(before[-1:]) and not sigil and not before.endswith("\\n")):
        return None
    tail = _PATH_AFTER.match(after)[0].rstrip(".")  # type: ignore[index]  # It fits an empty text too.
    # In a program's string, `\n` and `\"` are no steps of a path.
    tail = "" if re.match(r"\\+(?:n|t|$)", tail) else tail
    if sigil and not tail:
        return None if _GOES_ON.match(after) else ("sigil", sigil[0], "")
    if joined := _JOINED_PATH.search(before[-16:]):
        return "path", f"{joined[1]}/", tail
    if before.endswith(("/", "\\")) and not before.endswith("</"):
        lead = _PATH_BEFORE.search(before)
        return "path", lead[0] if lead else before, tail
    if _WENT_BEFORE.search(before[-2:]) or before.endswith("</"):
        return None
    if tail:
        return "path", "", tail
    if before.endswith(":") and (prefix := _PREFIX.search(before)):
        return "prefix", prefix[0], ""
    if _GOES_ON.match(after):
        return None
    pair = before[-1:] + after[:1]
    is_code = pair in ("``", "**") or (before[-1:] == "`" and after[:2] in (" -", " <", " ["))
    if is_code or (before[-1:] == "[" and after.startswith("](")) or before.endswith("<code>"):
        return "code", "", ""
    return "quotes" if pair in _QUOTES else "", "", ""


def _line(document: Document, offset: int) -> Context:
    text, name = document.text, last_part(document.path)
    start = max(0, offset - _REACH * 2)
    end = text.find("\n", offset, offset + _REACH * 2)
    return Context(
        "fence",
        "code",
        text.rfind("\n", start, offset) + 1 or start,
        min(len(text), offset + _REACH * 2) if end < 0 else end,
        language=name.rpartition(".")[2].lower() if "." in name else "sh",
    )
