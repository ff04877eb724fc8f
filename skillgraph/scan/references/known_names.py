"""The names that parts have, wherever one stands whole.

A name of several words needs no mark. A name of one word is an ordinary word too, so it needs one.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from skillgraph.languages import LANGUAGES, phrases
from skillgraph.model.reference import Reference
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
_SPACES = bytes(byte if byte in _NAME_BYTES else ord(" ") for byte in range(256))
_WRAPPERS = ("``", "**", '""', "''", "“”", "「」")
# What stands before a name in the path of a part's own file or folder.
_HOME = re.compile(r"(?:(?<![\w-])(skill|agent|command)s/(?:[\w-]+/)??|\.\./)\Z")
_OPENS_SIGIL = re.compile(r"(?<![\w./\\~}<>)\]*-])(?<!\w`)[/$@]\Z|(?<=\*\*)[/$@]\Z|(?<=[^\x00-\x7f])[/$@]\Z")
_CONTINUES = re.compile(r"[/\\@=]\w|/[`*<{]|[.:][A-Za-z0-9]|\(")
_CONTINUED = re.compile(r"(?:[A-Za-z0-9][.:@=?&#]|[/\\<{%~]|(?<!\S)\.)\Z")
_MOST_OF_ONE_NAME = 500


def known_names(markdown: Markdown, options: ScanOptions) -> Iterator[Reference]:
    """Each of the options' `names`. They may still be ordinary words, so none is `certain`."""
    if not options.names:
        return
    plain, others = _by_spelling(options.names)
    # One pass in C that splits a text into words is far quicker than any search for a thousand names.
    words = b" %b " % markdown.text.encode("ascii", "replace").translate(_SPACES)
    places = [
        (start, word.decode()) for word in plain.intersection(words.split()) for start in _places(words, word)
    ]
    places += (
        (match.start(), name)
        for name in others
        if name in markdown.text
        for match in re.finditer(rf"(?<![A-Za-z0-9_-]){re.escape(name)}(?![A-Za-z0-9_-])", markdown.text)
    )
    found = [
        reference for start, name in sorted(places) if (reference := _spelling(markdown.text, start, name))
    ]
    if options.only_names is not None and _is_all_about_itself(markdown, found):
        return
    for reference in found:
        start = reference.start
        link = markdown.link_at(start) if start >= markdown.body_start else None
        # The text of a link to the web names that page, and a link that is only shown names nothing.
        is_shown = (
            reference.mark == "path" and "](" in markdown.text[max(0, start - 200) : start].split(" ")[-1]
        )
        if "://" not in link.destination if link else not is_shown:
            yield markdown.placed(reference, reference.start)


def _is_all_about_itself(markdown: Markdown, found: list[Reference]) -> bool:
    """Whether a skill has no name in it but its own, which gives no edge."""
    own = markdown.document.path.endswith("SKILL.md") and markdown.document.fields.get("name")
    return all(each.name == own and each.wants in (None, "skill") for each in found)


@lru_cache(maxsize=2)
def _by_spelling(names: frozenset[str]) -> tuple[frozenset[bytes], list[str]]:
    plain = {name for name in names if not name.encode("utf-8", "replace").strip(_NAME_BYTES)}
    return frozenset(name.encode() for name in plain), sorted(names - plain)


def _places(words: bytes, word: bytes) -> Iterator[int]:
    start, wanted = -1, b" %b " % word
    for _ in range(_MOST_OF_ONE_NAME):
        if (start := words.find(wanted, start + 1)) < 0:
            return
        yield start


def _spelling(text: str, start: int, name: str) -> Reference | None:
    end = start + len(name)
    before, after = text[max(0, start - 200) : start], text[end : end + 120]
    is_phrase = "-" in name or "_" in name or " " in name
    if before[-1:] == "/" and (home := _HOME.search(before[-60:])):
        is_own_file = after.startswith(("/SKILL.md", ".md", ".agent.md", ".prompt.md"))
        # Only a skill has a folder: in `commands/git/push.md`, `git` names no command.
        is_folder = after[:1] == "/" and (home[1] == "skill" if home[1] else is_phrase)
        is_path = is_own_file or is_folder or not _CONTINUES.match(after)
        if is_path and "://" not in before.rpartition(" ")[2]:
            return Reference("known", name, None, name, False, start, wants=home[1] or "skill", mark="path")
        return None
    if is_phrase and after.startswith(".md") and not _CONTINUED.search(before[-2:]):
        return Reference("known", name, None, name, False, start, mark="file")
    if after[:1] in "/\\@=.:(" and _CONTINUES.match(after):
        return None
    if before[-1:] in "/$@" and _OPENS_SIGIL.search(before[-3:]):
        return Reference("known", name, None, before[-1] + name, False, start - 1, mark="sigil")
    if before[-1:] not in " \n" and _CONTINUED.search(before[-2:]):
        return None
    is_wrapped = before[-1:] + after[:1] in _WRAPPERS or (
        before[-1:] == "`" and after[:2] in (" -", " <", " [")
    )
    wants = _type_beside(before, after, is_marked=is_wrapped or is_phrase)
    if is_phrase or is_wrapped or wants:
        mark = "code" if is_wrapped and before[-1] in "`*" else "quotes" if is_wrapped else ""
        return Reference("known", name, None, name, False, start, wants=wants, mark=mark)
    return None


def _type_beside(before: str, after: str, *, is_marked: bool) -> str | None:
    """As in "the plan skill", "skill `plan`" and "the `taster` and `plater` agents"."""
    follows, leads = _noun_patterns()
    if match := follows.match(after.lower()):
        # In "review skills" and "a research agent", the word says what kind, and is no name.
        is_definite = before[-4:].lower() == "the " and not match[0].endswith("s")
        return match.lastgroup if is_marked or is_definite or not match[0].isascii() else None
    match = leads.search(before[-24:].lower()) if is_marked else None
    return match.lastgroup if match else None


@cache
def _noun_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    def noun(type_name: str) -> str:
        return f"(?P<{type_name}>{phrases(lambda language: language.nouns[type_name])})"

    nouns = "|".join(map(noun, LANGUAGES[0].nouns))
    others = r"""(?:(?:,| and| or|, and|, or) [`*]+[\w:-]+[`*]+)*"""
    return re.compile(rf"""[`*"'”」]*{others}\s?(?:{nouns})"""), re.compile(
        rf"""(?:{nouns})\**:?\** [`*"'“]*\Z"""
    )
