"""The languages whose prose is read, one a file, and the patterns that are made from their words.

To add a language, write a file here that sets `LANGUAGE`. `language.py` explains each field.
"""

import os
import re
from collections.abc import Mapping
from importlib import import_module
from typing import Protocol

from skillgraph.languages.language import Language
from skillgraph.model.lazy import lazy
from skillgraph.model.reference import KINDS, Kind

_FILES = sorted({name[:-3] for folder in __path__ for name in os.listdir(folder) if name.endswith(".py")})
LANGUAGES: tuple[Language, ...] = tuple(
    import_module(f"{__name__}.{name}").LANGUAGE for name in _FILES if name not in ("__init__", "language")
)
_FIELD = re.compile(r"\{([*=]?)([a-z_]+)(?:\.(\w+))?\}")
_LETTER = "[a-z0-9\u00c0-\u052f-]"
# To ignore case in so wide a range would take most of a pattern's time to compile.
_ANY_LETTER = "(?-i:[A-Za-z0-9\u00c0-\u052f-])"


class _Test(Protocol):
    def __call__(self, text: str, start: int = ..., end: int = ..., /) -> re.Match[str] | None: ...


class Cue:
    """A pattern in which a field of `Language` stands for its phrases in every language.

    `{calls}` is any of those phrases as whole words, and `{=calls}` also as part of a word. Of a field that
    is a mapping, `{nouns.skill}` is one entry, `{nouns}` any, and `{*nouns}` any in a group named by its key.
    It is compiled when first used, so that a command pays only for the cues that it reads.
    """

    def __init__(self, template: str, *, any_case: bool = False) -> None:
        self._template, self._flags = template, re.IGNORECASE if any_case else 0

    @lazy
    def pattern(self) -> re.Pattern[str]:
        expanded = _FIELD.sub(_expanded, self._template)
        return re.compile(expanded.replace(_LETTER, _ANY_LETTER) if self._flags else expanded, self._flags)

    # These are the pattern's own methods, as a call through one of ours takes as long as a short search.
    @lazy
    def search(self) -> _Test:
        return self.pattern.search

    @lazy
    def match(self) -> _Test:
        return self.pattern.match

    @lazy
    def fullmatch(self) -> _Test:
        return self.pattern.fullmatch


def kind_of(match: re.Match[str]) -> Kind:
    """The kind of relation whose phrase was found, by a cue such as `{*before}`."""
    return next(kind for kind in KINDS if kind == match.lastgroup)


def _expanded(field: re.Match[str]) -> str:
    sign, name, key = field.groups()
    if sign != "*":
        return _phrases(name, key, whole=not sign)
    keys = dict.fromkeys(key for language in LANGUAGES for key in getattr(language, name))
    return "(?:" + "|".join(f"(?P<{key}>{_phrases(name, key, whole=True)})" for key in keys) + ")"


def _phrases(name: str, key: str | None, *, whole: bool) -> str:
    spaced: list[str] = []
    others: list[str] = []
    for language in LANGUAGES:
        value = getattr(language, name)
        if isinstance(value, Mapping):
            value = value.get(key, "") if key else "\n".join(value.values())
        lines = (re.sub(r"(?<!\\)\((?!\?)", "(?:", line.strip()) for line in value.splitlines())
        (spaced if whole and language.has_spaces else others).extend(filter(None, lines))
    phrases = "|".join(spaced)
    # `n't` and `'s` are the ends of words. To allow for them slows a search at every letter.
    unless_an_ending = "(?!n?')" if re.search("(?<![a-z])n?'", phrases) else ""
    words = [f"(?<!{_LETTER}{unless_an_ending})(?:{phrases})(?!{_LETTER})"] if spaced else []
    return f"(?-x:{'|'.join([*words, *others]) or '(?!)'})"
