"""The targets in one statement, such as ``/ak:plan` (once scoped), the installed cook skill or test``."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.reference import Reference
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.spellings import NAME, PREFIX, code_reference, file_reference, link_reference

_PROSE = rf"""
    (?i:(?:{{=definite}}\s+(?P<installed>{{=installed}}\s+)?(?:(?P<kit>{NAME})(?:\s+{{=kit_word}})?\s+)?)?)
    (?P<mark>[`*]{{0,3}})(?P<skill>{NAME})[`*]{{0,3}}\s+(?i:{{=skill_word}})(?![\w-])
"""
_TOKEN = Cue(
    rf"""(?x)
      (?P<separator>[,;，；、|]|-+>|=>|<-|[→⇒⟶➜➔←]|(?<!\S)[/&+>](?!\S)|<br\s?/?>|(?i:{{=joiners}})(?![\w-]))
    | (?P<open>[(（]) | (?P<close>[)）])
    | (?P<struck>~~[^~\n]{{1,300}}~~)
    | \[\[(?P<wiki>[^\[\]\n|\#]{{1,80}})[^\[\]\n]{{0,80}}\]\]
    | (?P<file>(?:[\w.-]{{1,80}}+/){{1,8}}SKILL\.md)
    | (?P<prose>{_PROSE})
    | ["“](?P<quoted>[/$]?(?:{PREFIX}:)?{NAME})["”]
    | (?P<argument>--?[A-Za-z][\w=-]*|<[^<>\n]{{1,80}}>|\[[^\[\]\n]{{1,80}}\]|"[^"\n]{{0,80}}"|(?:https?://|\.\.?/)\S+)
    | (?P<prefixed>[/$]?(?P<prefix>{PREFIX}):(?P<suffix>{NAME}(?::{NAME})*+))
    | (?P<path>/?(?=[A-Za-z0-9_]){NAME}(?:/{NAME})++(?:\.\w+)?|{NAME}\.[A-Za-z]\w*)
    | (?P<slash>[/$]{NAME})
    | (?P<word>{NAME})
    | (?P<aside>(?<!\S)[-–—]+(?!\S)|[—:：]|[.。!?](?!\S))
    | (?P<markup>[`\[])
    """,
)
_PROSE_IN_CODE = Cue(f"(?x){_PROSE}")
_NO_TARGETS = Cue(r"[\s*_`(—–-]*+{=nothing}(?![^\W_]|[:/-]\w)", any_case=True)
_LONGEST_TITLE = 5
_OPENERS, _QUANTIFIER = Cue("{=list_openers}", any_case=True), Cue("{=quantifiers}", any_case=True)
_AGENT_AFTER = Cue(r"\**[ \t]+{=agent_word}(?![\w-]|\s+{=skill_word})", any_case=True)
_NEGATION = Cue(r"{exclusions}[\s*_`]*+$", any_case=True)


def has_no_targets(text: str, start: int, end: int) -> bool:
    """Whether a statement starts with nothing, none or n/a."""
    return _NO_TARGETS.match(text, start, end) is not None


def targets_in(markdown: Markdown, start: int, end: int, *, amid_prose: bool = False) -> list[Reference]:
    """The targets in a span. With `amid_prose`, a bare word no longer counts once a sentence has begun."""
    reader = _ItemReader(markdown.prose, amid_prose)
    for token in _tokens(markdown, start, end):
        reader.take(token)
    reader.end_item()
    return [markdown.placed(each, each.start) for each in sorted(reader.targets, key=lambda each: each.start)]


class _Token(NamedTuple):
    kind: str
    start: int
    end: int
    text: str
    reference: Reference | None = None


def _tokens(markdown: Markdown, position: int, end: int) -> Iterator[_Token]:
    """Links and code spans are taken whole from the parser, and the text between them from `_TOKEN`."""
    text, path = markdown.prose, markdown.document.path
    while match := _TOKEN.search(text, position, end):
        kind, (start, position) = match.lastgroup or "", match.span()
        link = markdown.link_at(start) if text[start] == "[" else None
        if link and link.start == start and link.written:
            reference = link_reference(link.destination, link.written, path)
            kind, position, reference = "link", link.end, _at(link.written_at, reference)
        elif match[0] == "`" and (span := markdown.code_span_at(start)):
            kind, position, reference = "code", span[1], _in_code(text, *markdown.code_in(span), path)
        else:
            reference = _in_text(match, path)
        yield _Token(kind, start, position, match[0], reference)


class _ItemReader:
    def __init__(self, text: str, amid_prose: bool) -> None:
        self.targets: list[Reference] = []
        self._text = text
        self._amid_prose = amid_prose
        self._words: list[_Token] = []
        self._item_has_target = False
        self._after_target = False
        self._bare_words_count = True
        self._depth = 0
        self._leads_item = False
        self._in_comment = False
        self._comment_on: str | None = None

    def take(self, token: _Token) -> None:
        kind = token.kind
        if kind in ("open", "close"):
            self._bracket(opening=kind == "open")
        elif self._in_comment or kind in ("argument", "struck"):
            return
        elif kind == "quoted" and (self._words or self._item_has_target):
            return  # An argument, or a part of some prose.
        elif kind == "separator":
            self.end_item()
        elif kind == "aside":
            # What follows a dash, a colon or a full stop explains; its ordinary words are not items.
            if self._words or self._item_has_target:
                self.end_item()
                self._bare_words_count = False
        elif kind == "word":
            self._words.append(token)
            self._after_target = False
            if len(self._words) <= 2 and _OPENERS.fullmatch(self._text, self._words[0].start, token.end):
                self._words = []
        elif reference := token.reference:
            if reference.form == "name" and self._words and _QUANTIFIER.fullmatch(self._words[0].text):
                reference = reference._replace(certain=False)  # "A merge to `main`" is free prose.
            is_agent = reference.form == "name" and _AGENT_AFTER.match(self._text, token.end)
            if not is_agent and not self._is_negated(token):
                self.targets.append(reference._replace(comment_on=self._comment_on))
            self._item_has_target = self._after_target = True

    def _is_negated(self, token: _Token) -> bool:
        """As in "/plan, never /cook". Such a skill is still related, but has no place in an order."""
        if self._amid_prose or not self._words:
            return False
        return _NEGATION.search(self._text, self._words[-2:][0].start, token.start) is not None

    def end_item(self) -> None:
        words, self._words = self._words, []
        whole = self._bare_words_count and not self._item_has_target and not self._depth
        if words and whole and len(words) <= _LONGEST_TITLE:
            written = self._text[words[0].start : words[-1].end]
            if "\n" not in written:
                self.targets.append(
                    Reference("name", written.strip("_"), None, written, False, words[0].start)
                )
        if len(words) > 1 or not whole:
            self.targets += [
                Reference("word", word.text, None, word.text, False, word.start, comment_on=self._comment_on)
                for word in words
                if "-" in word.text
            ]
        if self._amid_prose and len(words) + self._item_has_target > 1:
            self._bare_words_count = False
        self._item_has_target = self._after_target = False

    def _bracket(self, *, opening: bool) -> None:
        if opening:
            if not self._depth:
                self._in_comment = self._after_target
                self._leads_item = not self._words and not self._item_has_target
                self._comment_on = self._words[-1].text if self._words else None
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


def _at(start: int, reference: Reference | None) -> Reference | None:
    return reference and reference._replace(start=start)


def _in_code(text: str, start: int, code: str, path: str) -> Reference | None:
    if prose := _PROSE_IN_CODE.fullmatch(text, start, start + len(code)):
        return _prose(prose)
    return _at(start, file_reference(code, path) or code_reference(code))


def _in_text(match: re.Match[str], path: str) -> Reference | None:
    kind, start, written = match.lastgroup, match.start(), match[0]
    if kind == "file":
        return _at(start, file_reference(written, path))
    if kind in ("wiki", "quoted"):
        reference = code_reference(match[kind].rstrip())
        return reference and reference._replace(start=match.start(kind), certain=reference.form != "name")
    if kind == "prose":
        return _prose(match)
    if kind == "prefixed":
        return Reference("prefixed", match["suffix"], match["prefix"], written, True, start)
    if kind == "slash":
        return Reference("slash", written[1:], None, written, not written.isupper(), start)
    return _at(start, code_reference(written)) if kind == "path" and written.count("/") == 1 else None


def _prose(match: re.Match[str]) -> Reference:
    name = match["skill"]
    # "The previous skill" is only words, unless a skill has that name.
    marked = bool(
        match["installed"] or match["mark"] or "-" in name or match.string[match.start() - 1] == "`"
    )
    return Reference("prose", name, match["kit"], name, marked, match.start("skill"))
