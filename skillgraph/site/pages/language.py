"""A page's `lang`, which chooses its fonts, its line breaks and a screen reader's voice."""

import re

_CODE_AND_TAGS = re.compile(r"<code>.*?</code>|<[^>]*>", re.DOTALL)
_HAN, _KANA, _HANGUL = map(re.compile, ("[\u3400-\u9fff]", "[\u3041-\u30ff]", "[\uac00-\ud7a3]"))
_ANY_OF_THEM = re.compile("[\u3041-\u9fff\uac00-\ud7a3]")
_LATIN_WORD = re.compile("[A-Za-z]+")


def language_of(summary: str, html: str) -> str:
    """Chinese, Japanese or Korean where most of the prose is in that script, and otherwise English."""
    if not any(_ANY_OF_THEM.search(text) for text in (summary, html) if not text.isascii()):
        return "en"
    prose = f"{summary} {_CODE_AND_TAGS.sub(' ', html)}"
    han, kana, hangul, latin = (len(each.findall(prose)) for each in (_HAN, _KANA, _HANGUL, _LATIN_WORD))
    if han + kana + hangul <= latin:
        return "en"
    return "ko" if hangul > han + kana else "ja" if kana * 4 > han else "zh"
