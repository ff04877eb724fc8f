"""Highlighted code, in a handful of classes that the stylesheet themes."""

from functools import cache, lru_cache
from html import escape
from itertools import groupby

from pygments import token as kinds
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, get_all_lexers

# The most specific kind comes first.
_CLASSES = (
    (kinds.Comment, "c"),
    (kinds.Keyword.Constant, "n"),
    (kinds.Keyword, "k"),
    (kinds.Operator.Word, "k"),
    (kinds.String, "s"),
    (kinds.Number, "n"),
    (kinds.Name.Function, "f"),
    (kinds.Name.Class, "f"),
    (kinds.Name.Decorator, "f"),
    (kinds.Name.Builtin, "f"),
    (kinds.Name.Tag, "t"),
    (kinds.Name.Attribute, "t"),
    (kinds.Name.Variable, "n"),
    (kinds.Generic.Heading, "k"),
    (kinds.Generic.Subheading, "k"),
    (kinds.Generic.Prompt, "c"),
    (kinds.Generic.Inserted, "s"),
    (kinds.Generic.Deleted, "d"),
)
_ALIASES = {"yml": "yaml", "jsonc": "json", "jsonl": "json", "env": "bash"}
# Some lexers take quadratic time, so large blocks and long lines stay plain.
_LARGEST, _LONGEST_LINE = 30_000, 1000


@lru_cache(maxsize=2048)  # Kits repeat blocks, and a preview renders a page again after each edit.
def highlighted(code: str, language: str) -> str:
    """The inside of a `code` element. Its text is exactly `code`."""
    too_large = len(code) > _LARGEST or max(map(len, code.split("\n"))) > _LONGEST_LINE
    lexer = None if too_large else _lexer(language.lower())
    pieces = (
        [(_class_of(kind), text) for _, kind, text in lexer.get_tokens_unprocessed(code)] if lexer else []
    )
    if "".join([text for _, text in pieces]) != code:
        return escape(code, quote=False)
    html = []
    for name, run in groupby(pieces, key=lambda piece: piece[0]):
        text = escape("".join([text for _, text in run]), quote=False)
        html.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(html)


@cache
def _lexer(language: str) -> Lexer | None:
    language = _ALIASES.get(language, language)
    if language not in _languages() or language == "text":
        return None
    lexer: Lexer = find_lexer_class_by_name(language)()
    return lexer


@cache
def _languages() -> frozenset[str]:
    # Without plugins, whose search is slow and would make pages depend on what else is installed.
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _class_of(kind: tuple[str, ...]) -> str:
    return next((name for parent, name in _CLASSES if kind[: len(parent)] == parent), "")
