"""Lines that start with a label such as `Requires:` or `Related:`, and the items under Related Skills."""

import re
from collections.abc import Iterator
from functools import lru_cache

from skillgraph.languages import LANGUAGES, Cue
from skillgraph.model.config import RelationsConfig
from skillgraph.model.reference import Kind, Reference
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.labels import items_in, plain_words, statements_in
from skillgraph.scan.references.options import ScanOptions
from skillgraph.scan.references.statements import sections_titled, targets_of

_RELATED_HEADINGS = frozenset(
    title for each in LANGUAGES for title in each.related_titles.split("|") if title
)
_FIRST_WORDS = {title.split()[0].encode("ascii", "replace") for title in _RELATED_HEADINGS}
# After these, a name in backticks that no part has is a fault. `Requires:` may as well list programs.
_ONLY_PARTS = Cue("{=skill_word}|^{=part_labels}$")


def labelled_lists(markdown: Markdown, options: ScanOptions) -> Iterator[Reference]:
    """The targets of each statement whose label declares a kind of relation."""
    kinds, in_ascii, in_other_scripts, first_bytes = _labels(options.relations)
    text, read_to = markdown.text, 0
    # A pattern for bytes that need not ignore case is several times quicker.
    found = [match.span(1) for match in in_ascii.finditer(b"\n" + markdown.lowered, markdown.body_start)]
    # Dashes, arrows and emoji start with other bytes than any label's letters.
    if not text.isascii() and ("：" in text or any(byte in markdown.document.utf8 for byte in first_bytes)):
        found += (match.span(1) for match in in_other_scripts.finditer(f"\n{text}", markdown.body_start))
    for first, last in sorted(set(found)):
        start = text.rfind("\n", 0, first) + 1
        if start < read_to:
            continue
        for label, _, spans in statements_in(
            markdown.prose, start, len(text), kinds.__contains__, only_first=True
        ):
            read_to, names_parts = spans[-1][1], bool(_ONLY_PARTS.search(label))
            for target in targets_of(markdown, spans, amid_prose=True):
                certain = target.certain and (names_parts or target.form != "name")
                yield target._replace(
                    certain=certain,
                    kind=kinds[label],
                    confidence="derived",
                    cue=text[first - 1 : last - 1],
                )


def related_sections(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """The items under a Related Skills heading."""
    # A title's last word is "skills", which is too common to search for first.
    may_have_one = any(word in markdown.lowered for word in _FIRST_WORDS)
    for start, end in sections_titled(markdown, _RELATED_HEADINGS) if may_have_one else ():
        yield from targets_of(markdown, list(items_in(markdown.prose, start, end)), amid_prose=True)


@lru_cache(maxsize=4)
def _labels(configured: RelationsConfig) -> tuple[dict[str, Kind], re.Pattern[bytes], re.Pattern[str], bytes]:
    """The kind of each label by its plain words, patterns for a line that may start with one, and the bytes
    that start a label's letters beyond ASCII.
    """
    kinds = {
        plain_words(label): kind
        for language in LANGUAGES
        for kind, labels in language.labels.items()
        for label in re.split(r"[|\n]", labels)
    } | {plain_words(label): kind for label, kind in configured}
    spelt = [
        re.escape(label).replace("\\ ", "[ _-]") for label in sorted(kinds, key=len, reverse=True) if label
    ]
    plain = "|".join(filter(str.isascii, spelt)).encode()
    # Most lines have no colon or bar after their first words, and then no label is tried.
    return (
        kinds,
        re.compile(rb"\n[^a-z\n#]{0,12}+(?=[a-z0-9 *_-]++[:|])(%b)[*_ ]*+[:|]" % plain),
        re.compile(
            rf"(?i)\n(?:[^\w\n#]|[\d_]){{0,12}}+(?=[^\n:：|]++[:：|])({'|'.join(spelt)})[*_ ]*+[:：|]"
        ),
        bytes({each.encode()[0] for each in "".join(kinds) if not each.isascii()}),
    )
