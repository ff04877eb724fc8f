"""The table of languages whose prose is read. To add one, write its file and list it here."""

import re
from collections.abc import Callable

from skillgraph.languages.chinese import CHINESE
from skillgraph.languages.english import ENGLISH
from skillgraph.languages.language import Language

LANGUAGES = (ENGLISH, CHINESE)


def phrases(of: Callable[[Language], str]) -> str:
    """A pattern for some phrases of every language. Those in Latin letters must be whole words."""
    lines = [line.strip() for language in LANGUAGES for line in of(language).splitlines()]
    lines = [re.sub(r"\((?!\?)", "(?:", line) for line in lines if line]
    spaced = "|".join(line for line in lines if line.isascii())
    # `n't` and `'s` are the ends of words.
    whole = [rf"(?:(?<![a-z0-9-])|(?=n?'))(?:{spaced})(?![a-z0-9-])"] if spaced else []
    return f"(?:{'|'.join([*whole, *(line for line in lines if not line.isascii())]) or '(?!)'})"
