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
    | (?P<struck>~~[^~\n]{{1,300}}~~)
    | \[\[(?P<wiki>[^\[\]\n|\#]{{1,80}})[^\[\]\n]{{0,80}}\]\]
    | (?P<file>(?:[\w.-]{{1,80}}+/){{1,8}}SKILL\.md)
    | (?P<prose>{_PROSE})
    | `++(?P<code>[^`]{{1,300}})`++
    | ["“](?P<quoted>[/$]?(?:{PREFIX}:)?{NAME})["”]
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
# Words that open a list of items, and are no part of its first.
_OPENERS = re.compile(r"(?:either|both|(?:any|one|all|each)\s+of)", re.IGNORECASE)
_INDEFINITE = frozenset({"a", "an", "any", "some", "every"})
_AGENT_AFTER = re.compile(r"\**[ \t]+(?:sub-?)?agent(?![\w-]|\s+skill)", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|never|instead\s+of|rather\s+than)[\s*_`]*+$", re.IGNORECASE)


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
        self._leads_item = False
        self._in_comment = False
        self._comment_on: str | None = None

    def take(self, token: re.Match[str], path: str) -> None:
        kind = token.lastgroup
        if kind in ("open", "close"):
            self._bracket(opening=kind == "open")
        elif self._in_comment or kind in ("argument", "struck"):
            return
        elif kind == "quoted" and (self._words or self._item_has_target):
            return  # An argument, or a part of some prose.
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
            if len(self._words) <= 2 and _OPENERS.fullmatch(self._text, self._words[0].start(), token.end()):
                self._words = []
        elif found := _reference(token, path):
            start, reference = found
            if reference.form == "name" and self._words and self._words[0][0].lower() in _INDEFINITE:
                reference = reference._replace(certain=False)  # "A merge to `main`" is free prose.
            is_agent = reference.form == "name" and _AGENT_AFTER.match(self._text, token.end())
            if not is_agent and not self._is_negated(token):
                self.targets.append(Target(start, reference, self._comment_on))
            self._item_has_target = self._after_target = True

    def _is_negated(self, token: re.Match[str]) -> bool:
        """As in "/plan, never /cook". Such a skill is still related, but has no place in an order."""
        if self._wary or not self._words:
            return False
        return _NEGATION.search(self._text, self._words[-2:][0].start(), token.start()) is not None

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
                self._leads_item = not self._words and not self._item_has_target
                self._comment_on = self._words[-1][0] if self._words else None
                if not self._in_comment:
                    self.end_item()
            self._depth += 1
        elif self._depth:
            if self._depth == 1:
                if not self._in_comment:
                    self.end_item()
                # In "(optional) plan", the item is still to come.
                self._in_comment, self._comment_on, self._item_has_target = False, None, not self._leads_item
            self._depth -= 1


def _reference(token: re.Match[str], path: str) -> tuple[int, Reference] | None:
    kind = token.lastgroup
    start, reference = token.start(), None
    if kind == "link":
        start, reference = token.start("link"), link_reference(token["link"], path)
    elif kind == "file":
        reference = file_reference(token[0], path)
    elif kind in ("wiki", "quoted"):
        start, reference = token.start(kind), code_reference(token[kind])
        if reference and reference.form == "name":
            reference = reference._replace(certain=False)
    elif kind == "prose":
        return _prose(token)
    elif kind == "code":
        start = token.start("code")
        if prose := _PROSE_IN_CODE.fullmatch(token.string, *token.span("code")):
            return _prose(prose)
        reference = file_reference(token["code"], path) or code_reference(token["code"])
    elif kind == "prefixed":
        reference = Reference("prefixed", token["suffix"], token["prefix"], token[0])
    elif kind == "slash":
        reference = Reference("slash", token[0][1:], None, token[0], certain=not token[0].isupper())
    elif token[0].count("/") == 1:
        reference = code_reference(token[0])
    return (start, reference) if reference else None


def file_reference(written: str, path: str) -> Reference | None:
    """The skill in a path to its SKILL.md: from `path` if it starts with a dot, else by its folder."""
    if not written.endswith("/SKILL.md") or " " in written:
        return None
    if written.startswith(("./", "../")):
        return link_reference(written, path)
    return Reference("name", written.split("/")[-2], None, written)


def _prose(match: re.Match[str]) -> tuple[int, Reference]:
    name = match["skill"]
    # "The previous skill" is only words, unless a skill has that name.
    marked = bool(
        match["installed"] or match["mark"] or "-" in name or match.string[match.start() - 1] == "`"
    )
    return match.start("skill"), Reference("prose", name, match["kit"], name, certain=marked)
