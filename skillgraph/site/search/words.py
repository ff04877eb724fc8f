"""A text's words. `search-words.js` cuts a query by the same rules, and it alone knows word endings."""

import re
import unicodedata
from collections import Counter
from string import ascii_lowercase, digits

# Thai, Japanese kana and Chinese characters, which are written with no spaces.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(rf"[cf](?:\+\+|#)|[^\W_{_UNSPACED}]+")
_ASCII_WORD = re.compile(r"[cf](?:\+\+|#)|[a-z0-9]+")
_SPACES = bytes(byte if chr(byte) in ascii_lowercase + digits else ord(" ") for byte in range(256))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def count_words(text: str) -> Counter[str]:
    """Words, with no case or accents. In unspaced text, each character is one together with the next."""
    if text.isascii():
        return Counter(_ascii_words(text.lower()))
    text = unicodedata.normalize("NFKD", text).lower().replace("đ", "d")
    others = set(_NOT_ASCII.findall(text))
    if marks := "".join(each for each in others if unicodedata.category(each)[0] == "M"):
        text = text.translate(dict.fromkeys(map(ord, marks)))
    has_other_letters = any(each.isalnum() for each in others)
    words = Counter(_WORD.findall(text) if has_other_letters else _ascii_words(text))
    for run in _UNSPACED_RUN.findall(text) if has_other_letters else ():
        words.update(run[start : start + 2] for start in range(len(run)))
    return words


def _ascii_words(text: str) -> list[str]:
    if any(language in text for language in ("c++", "c#", "f++", "f#")):
        return _ASCII_WORD.findall(text)
    # This takes a third of the pattern's time.
    return text.encode("ascii", "replace").translate(_SPACES).decode().split()


def shard_of(word: str, shards: int) -> int:
    """Words that start alike share a shard, so one load finds every ending, and every word being typed."""
    second = 0 if len(word) < 2 or _UNSPACED_RUN.match(word) else ord(word[1])
    return (ord(word[0]) * 37 + second) % shards
