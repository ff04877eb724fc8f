"""Finding given names in any text, with how each is written. What one means there is for the judge."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from contextlib import suppress
from typing import Any

from skillgraph.languages import Cue
from skillgraph.model.paths import last_part
from skillgraph.model.reference import Context, Mark, Reference
from skillgraph.resolve.wording import AN_INSTALLERS_SKILL, ORDER_BEFORE
from skillgraph.runtimes import PLUGIN_SERVER_PREFIX, TOOL_PREFIX
from skillgraph.scan.markdown import Markdown, OverLimitError
from skillgraph.scan.markdown.regions import without_regions

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
_SPACES = bytes(byte if byte in _NAME_BYTES else ord(" ") for byte in range(256))
_REACH = 200
# A letter of a script that puts spaces between its words. In Chinese, a name touches its neighbours.
_IS_LETTER = re.compile(r"[-0-9A-Z_a-z\u00c0-\u052f]").fullmatch
# The joints of `join(root, "skills", "plan")` and of `root / "skills" / "plan"`.
_JOINED_PATH = re.compile(r"""["'](skills|agents|commands)["'] ?[,/] ?["']\Z""")
_PATH_BEFORE = re.compile(r"""(?<![^\s"'`()\[\]<>,;|=，。：（])[^\s"'`()\[\]<>,;|=，。：（]*[/\\]\Z""")
_PATH_AFTER = re.compile(r"(?:\.[A-Za-z]\w*)*(?:[/\\]+[\w.-]*)*")
_ESCAPE = re.compile(r"\\+(?:n|t|$)")
_PREFIX = re.compile(r"(?:(?<![\w./\\-])[/$@]|(?<![A-Za-z0-9_./\\:-]))([A-Za-z0-9][A-Za-z0-9_.-]*):\Z")
_SIGIL = re.compile(r"(?<![A-Za-z0-9_./\\~}<)\]$@-])(?<!\w[`\"'>])(?<!(?<!\*)\*)(?:[/$@]|@agent-)\Z")
_TOOL = re.compile(rf"(?<![\w-]){TOOL_PREFIX}({PLUGIN_SERVER_PREFIX}[\w-]+?_)?\Z")
_GOES_ON = re.compile(r"[@=:]\w")
_WENT_BEFORE = re.compile(r"(?:\w[.@?&]|[#<{%~]|(?<![\w.)])\.)\Z")
_QUOTES = ('""', "''", "“”", "‘’", "「」")
# One bare word amid a sentence is only a word, unless a noun such as "skill" or the end of an item follows.
_STANDS_OUT = Cue(r"""\s?{nouns}|["'/]* *(?:$|[\n|,:;)\]}→(#—–]|-[ >]|[-=]+>|{joiners})""", any_case=True)


class NameSearch:
    """Looks for many names at once, in time that does not grow with their number.

    The names in `doers` are agents', which are found even as one bare word amid a sentence.
    """

    def __init__(self, names: Collection[str], doers: Collection[str] = ()) -> None:
        self.doers = frozenset(doers)
        # Those with no word in ASCII are under the empty one.
        self._by_word: dict[bytes, list[str]] = defaultdict(list)
        for name in filter(None, names):
            self._by_word[max(_words(name), key=len, default=b"")].append(name)
        self._words = frozenset(self._by_word)

    def names_in(self, text: str) -> tuple[str, ...]:
        """The names that a text may have, longest first."""
        # One pass in C that splits a text into words is far quicker than any search for a thousand names.
        words = self._words.intersection(_words(text, between=(b"@agent-", b"\\n")))
        found = (name for word in (*words, b"") for name in self._by_word[word] if name in text)
        return tuple(sorted(found, key=lambda name: (-len(name), name)))


def find_names(
    markdown: Markdown,
    names: Collection[str],
    doers: Container[str],
    *,
    is_markdown: bool,
    most: int | None = None,
) -> tuple[Reference, ...]:
    """Where some names stand whole, in order. A file that is no Markdown counts as one fence."""
    found = _spellings(markdown.text, names, doers, most)
    if found and is_markdown:
        with suppress(OverLimitError):
            return _in_markdown(markdown, found)
    return tuple(
        each._replace(line=markdown.line_at(each.start), context=_line(markdown, each.start))
        for each in found
    )


def _spellings(text: str, names: Collection[str], doers: Container[str], most: int | None) -> list[Reference]:
    found: list[Reference] = []
    places = sorted((start, -len(each), each) for each in names for start in _starts(text, each))
    for start, _, name in places:
        if found and start < found[-1].end:
            continue  # `plan` is not found again inside the name `ak:plan`.
        before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
        after = text[start + len(name) : start + len(name) + _REACH]
        reference = _spelling(name, start, before, after)
        if reference and (
            reference.mark
            or not name.isalnum()
            or name in doers
            or _STANDS_OUT.match(after)
            or before.endswith(("→ ", "-> "))
            or ("skill" in before and AN_INSTALLERS_SKILL.search(before))
            or (before.endswith(" ") and ORDER_BEFORE.search(before[-16:].lower()))
        ):
            found.append(reference)
            if len(found) == most:
                break
    return found


def _words(text: str, between: tuple[bytes, ...] = ()) -> list[bytes]:
    """`between` is what also parts two words, though it has letters."""
    plain = text.encode("ascii", "replace")
    for each in between:
        plain = plain.replace(each, b" ")
    return plain.translate(_SPACES).split()


def _starts(text: str, name: str) -> Iterator[int]:
    start = -1
    while (start := text.find(name, start + 1)) >= 0:
        end = start + len(name)
        if not _IS_LETTER(text[end : end + 1]) or text.startswith("__", end):
            yield start


def _spelling(name: str, start: int, before: str, after: str) -> Reference | None:
    def spelt(mark: Mark, written_with: str = "", qualifier: str | None = None, **more: Any) -> Reference:
        first = start - len(written_with)
        return Reference("known", name, qualifier, written_with + name, False, first, mark=mark, **more)

    if before.endswith(" ") and after.startswith(" "):
        return spelt("")
    if before.endswith("_") and (tool := _TOOL.search(before)):
        return spelt("tool", wants="mcp")._replace(name=(tool[1] or "") + name)
    sigil = _SIGIL.search(before[-10:]) if before[-1:] in "/$@-" else None
    if after.startswith("_") or (_IS_LETTER(before[-1:]) and not sigil and not before.endswith("\\n")):
        return None
    tail = _PATH_AFTER.match(after)[0].rstrip(".")  # type: ignore[index]  # It fits an empty text too.
    # In a program's string, `\n` and `\"` are no steps of a path.
    tail = "" if _ESCAPE.match(tail) else tail
    if sigil and not tail:
        wants = "agent" if sigil[0][0] == "@" else None
        return None if _GOES_ON.match(after) else spelt("sigil", sigil[0], wants=wants)
    if joined := _JOINED_PATH.search(before[-16:]):
        return spelt("path", lead=f"{joined[1]}/", tail=tail)
    if before.endswith(("/", "\\")) and not before.endswith("</"):
        lead = _PATH_BEFORE.search(before)
        return spelt("path", lead=lead[0] if lead else before, tail=tail)
    if _WENT_BEFORE.search(before[-2:]) or before.endswith("</"):
        return None
    if tail:
        return spelt("path", tail=tail)
    if before.endswith(":") and (prefix := _PREFIX.search(before)):
        return spelt("prefix", prefix[0], prefix[1].removeprefix("agent-" * (prefix[0][0] == "@")))
    return None if _GOES_ON.match(after) else spelt(_wrapping(before, after))


def _wrapping(before: str, after: str) -> Mark:
    pair = before[-1:] + after[:1]
    is_code = pair in ("``", "**") or (before[-1:] == "`" and after[:2] in (" -", " <", " ["))
    if is_code or (before[-1:] == "[" and after.startswith("](")) or before.endswith("<code>"):
        return "code"
    return "quotes" if pair in _QUOTES else ""


def _in_markdown(markdown: Markdown, found: list[Reference]) -> tuple[Reference, ...]:
    placed = [markdown.placed(each, each.start) for each in found]
    if own := without_regions(markdown):
        placed = [
            each._replace(context=each.context._replace(is_embedded=own.text[each.start] == " "))
            for each in placed
        ]
    return tuple(placed)


def _line(markdown: Markdown, offset: int) -> Context:
    text, name = markdown.text, last_part(markdown.document.path)
    start = max(0, offset - _REACH * 2)
    end = text.find("\n", offset, offset + _REACH * 2)
    return Context(
        "fence",
        "code",
        text.rfind("\n", start, offset) + 1 or start,
        min(len(text), offset + _REACH * 2) if end < 0 else end,
        language=name.rpartition(".")[2].lower() if "." in name else "sh",
    )
