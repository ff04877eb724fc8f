"""The targets in one statement, such as ``/ak:plan` (once scoped), the installed cook skill or test``."""

import re
from typing import NamedTuple

from skillgraph.read.mentions.syntax import NAME, PREFIX, Reference, code_reference, link_reference

_PROSE = rf"""
    (?i:(?:the\s+(?P<installed>installed\s+)?(?:(?P<kit>{NAME})(?:\s+kit(?:'s)?)?\s+)?)?)
    (?P<mark>[`*]{{0,3}})(?P<skill>{NAME})[`*]{{0,3}}\s+(?i:skill)(?![\w-])
"""
_TOKEN = re.compile(
    rf"""
      (?P<separator>[,;，；、|]|-+>|=>|<-|[→⇒⟶➜➔←]|(?<!\S)[/&+>](?!\S)|<br\s?/?>|(?i:and/or|and|or|then)(?![\w-]))
    | (?P<open>[(（]) | (?P<close>[)）])
    | \[(?:[^\[\]\n]|\[[^\[\]\n]*\]){{0,300}}\]\(\s*(?P<link><[^>\n]*>|[^\s()]+)[^()\n]{{0,300}}\)
    | (?P<prose>{_PROSE})
    | `++(?P<code>[^`]{{1,300}})`++
    | (?P<argument>--?[A-Za-z][\w=-]*|<[^<>\n]{{1,80}}>|\[[^\[\]\n]{{1,80}}\]|"[^"\n]{{0,80}}"|(?:https?://|\.\.?/)\S+)
    | (?P<prefixed>[/$]?(?P<prefix>{PREFIX}):(?P<suffix>{NAME}(?::{NAME})*+))
    | (?P<path>/?(?=[A-Za-z0-9_]){NAME}(?:/{NAME})++(?:\.\w+)?|{NAME}\.[A-Za-z]\w*)
    | (?P<slash>[/$]{NAME})
    | (?P<word>{NAME})
    | (?P<aside>(?<!\S)[-–—]+(?!\S)|[—:：]|[.。!?](?!\S))
    """,
    re.VERBOSE,
)
_PROSE_IN_CODE = re.compile(_PROSE, re.VERBOSE)
_NO_TARGETS = re.compile(r"[\s*_`(—–-]*+(?:nothing|none|n/a)(?![^\W_]|[:/-]\w)", re.IGNORECASE)
_CHINESE_JOINERS = frozenset({"和", "或", "或者", "与", "及", "然后"})
_LONGEST_TITLE = 5


class Target(NamedTuple):
    """A reference at an offset of the file's text."""

    start: int
    reference: Reference
    comment_on: str | None = None


def has_no_targets(text: str, start: int, end: int) -> bool:
    """Whether a statement starts with nothing, none or n/a."""
    return _NO_TARGETS.match(text, start, end) is not None


def targets_in(text: str, start: int, end: int, path: str, *, wary: bool = False) -> list[Target]:
    """The targets in a span. If `wary`, a bare word no longer counts once free prose has begun."""
    reader = _ItemReader(text, wary)
    for token in _TOKEN.finditer(text, start, end):
        reader.take(token, path)
    reader.end_item()
    return sorted(reader.targets, key=lambda target: target.start)


class _ItemReader:
    def __init__(self, text: str, wary: bool) -> None:
        self.targets: list[Target] = []
        self._text = text
        self._wary = wary
        self._words: list[re.Match[str]] = []
        self._item_has_target = False
        self._after_target = False
        self._bare_words_count = True
        self._depth = 0
        self._in_comment = False
        self._comment_on: str | None = None

    def take(self, token: re.Match[str], path: str) -> None:
        kind = token.lastgroup
        if kind in ("open", "close"):
            self._bracket(opening=kind == "open")
        elif self._in_comment or kind == "argument":
            return
        elif kind == "separator" or token[0] in _CHINESE_JOINERS:
            self.end_item()
        elif kind == "aside":
            # What follows a dash, a colon or a full stop explains; its ordinary words are not items.
            if self._words or self._item_has_target:
                self.end_item()
                self._bare_words_count = False
        elif kind == "word":
            self._words.append(token)
            self._after_target = False
        elif found := _reference(token, path):
            self.targets.append(Target(*found, self._comment_on))
            self._item_has_target = self._after_target = True

    def end_item(self) -> None:
        words, self._words = self._words, []
        whole = self._bare_words_count and not self._item_has_target and not self._depth
        if words and whole and len(words) <= _LONGEST_TITLE:
            written = self._text[words[0].start() : words[-1].end()]
            if "\n" not in written:
                reference = Reference("name", written.strip("_"), None, written, certain=False)
                self.targets.append(Target(words[0].start(), reference))
        if len(words) > 1 or not whole:
            self.targets += [
                Target(
                    word.start(), Reference("word", word[0], None, word[0], certain=False), self._comment_on
                )
                for word in words
                if "-" in word[0]
            ]
        if self._wary and len(words) + self._item_has_target > 1:
            self._bare_words_count = False
        self._item_has_target = self._after_target = False

    def _bracket(self, *, opening: bool) -> None:
        if opening:
            if not self._depth:
                self._in_comment = self._after_target
                self._comment_on = self._words[-1][0] if self._words else None
                if not self._in_comment:
                    self.end_item()
            self._depth += 1
        elif self._depth:
            if self._depth == 1:
                if not self._in_comment:
                    self.end_item()
                self._in_comment, self._comment_on, self._item_has_target = False, None, True
            self._depth -= 1


def _reference(token: re.Match[str], path: str) -> tuple[int, Reference] | None:
    kind = token.lastgroup
    start, reference = token.start(), None
    if kind == "link":
        start, reference = token.start("link"), link_reference(token["link"], path)
    elif kind == "prose":
        return _prose(token)
    elif kind == "code":
        start = token.start("code")
        if prose := _PROSE_IN_CODE.fullmatch(token.string, *token.span("code")):
            return _prose(prose)
        reference = code_reference(token["code"])
    elif kind == "prefixed":
        reference = Reference("prefixed", token["suffix"], token["prefix"], token[0])
    elif kind == "slash":
        reference = Reference("slash", token[0][1:], None, token[0], certain=not token[0].isupper())
    elif token[0].count("/") == 1:
        reference = code_reference(token[0])
    return (start, reference) if reference else None


def _prose(match: re.Match[str]) -> tuple[int, Reference]:
    name = match["skill"]
    # "The previous skill" is only words, unless a skill has that name.
    marked = bool(
        match["installed"] or match["mark"] or "-" in name or match.string[match.start() - 1] == "`"
    )
    return match.start("skill"), Reference("prose", name, match["kit"], name, certain=marked)
