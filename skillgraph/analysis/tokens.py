"""How much of a model's context a text takes. Only an estimate: each model has its own tokenizer."""

from skillgraph.model.part import Part
from skillgraph.model.tokens import Tokens

_ASCII_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    """About one token for four ASCII characters, two accented or Cyrillic letters, or one CJK character."""
    # In UTF-8 those three kinds take one, two and three bytes, so the bytes beyond the first give the count.
    if text.isascii():
        return -(-len(text) // _ASCII_PER_TOKEN)
    plain = len(text.encode("ascii", "ignore"))
    further_bytes = len(text.encode("utf-8", "replace")) - len(text)
    return -(-(plain + further_bytes * _ASCII_PER_TOKEN // 2) // _ASCII_PER_TOKEN)


def listing_tokens(name: str, description: str | None) -> int:
    """What a skill costs in every conversation, used or not: its name and description."""
    return estimate_tokens(f"{name}: {description or ''}")


def tokens_of(part: Part) -> Tokens:
    """The estimate for a skill's or agent's listing and for its body."""
    return Tokens(listing_tokens(part.name, part.description), estimate_tokens(part.document.body))
