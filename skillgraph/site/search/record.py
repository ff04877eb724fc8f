"""A page's search record: how much each word weighs there, and the text that passages are quoted from."""

import hashlib
import json
import re
from collections import defaultdict
from html import unescape
from typing import NamedTuple

from skillgraph.site.jobs import data_script, encoded
from skillgraph.site.search.words import count_words
from skillgraph.wording import one_line, printable

# What a word is worth in each field. In the body it is worth up to `_BODY`, the more often it stands there.
_NAME, _LABEL, _SUMMARY, _HEADING, _BODY = 30, 12, 14, 4, 14
_USUAL_BODY_WORDS, _USUAL_SUMMARY_WORDS = 1000, 50
_LONGEST_WORD = 40
# A result loads its page's record, so a huge page is found by all its words but quoted from its start.
_MOST_QUOTABLE = 100_000

_HEADING_ELEMENT = re.compile(r'<h[2-6] id="([^"]*)">(.*?)</h[2-6]>', re.DOTALL)
_OUR_WORDS = re.compile(r'<span class="dead-mark">[^<]*|<summary>Diagram source|<p class="caption">[^<]*')
_BLOCK_END = re.compile(r"</(?:p|li|tr|pre|div|summary|dd|h\d)>")
_GAP = re.compile(r"<br>|</t[dh]>")
_TAG = re.compile(r"<[^>]*>")


class Listing(NamedTuple):
    """A page as a row of the results. `owner` is the address of the part that a bundled file belongs to."""

    title: str
    kind: str
    url: str
    where: str
    owner: str
    file_name: str


class Record(NamedTuple):
    """A script for the browser, and a digest of the part of it that shards are made from."""

    script: bytes
    digest: str


def record_address(page: str) -> str:
    return page.removesuffix(".html") + ".search.js"


def make_record(page: str, listing: Listing, labels: list[str], summaries: list[str], html: str) -> Record:
    """`labels` are such as tags, `summaries` such as the description, and `html` is the rendered body."""
    pieces = _HEADING_ELEMENT.split(html)
    anchors, headings = ["", *map(unescape, pieces[1::3])], ["", *map(_text_of, pieces[2::3])]
    texts = [*map(_text_of, pieces[::3])]
    weights = _weights(listing, " ".join(labels), " ".join(summaries), " ".join(headings), " ".join(texts))
    sections, room = [], _MOST_QUOTABLE
    for anchor, heading, text in zip(anchors, headings, texts, strict=True):
        if room > 0 and (heading or text):
            sections.append((anchor, heading, text[:room]))
            room -= len(anchor) + len(heading) + len(text)
    about = [one_line(each)[:_MOST_QUOTABLE] for each in (*summaries, " · ".join(labels)) if each]
    indexed = compact_json([listing, weights])
    # What is indexed has a line to itself, so that `read_record` need not parse the text.
    script = data_script(record_address(page), f"[\n{indexed}\n,{compact_json([about, sections])}]")
    return Record(encoded(script), hashlib.sha1(encoded(indexed), usedforsecurity=False).hexdigest()[:16])


def read_record(script: bytes) -> tuple[Listing, list[tuple[int, str]]]:
    """The listing, and each weight with the words that have it."""
    listing, weights = json.loads(script.split(b"\n", 2)[1])
    return Listing(*listing), weights


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _weights(listing: Listing, labels: str, summary: str, headings: str, body: str) -> list[tuple[int, str]]:
    """As in BM25, repeats count for less and less, and a long text needs more of them.

    Lengths are set against fixed figures, not the site's averages, so no page depends on another.
    """
    in_body, in_summary = count_words(body), count_words(summary)
    half = 0.6 + 1.2 * in_body.total() / _USUAL_BODY_WORDS
    weights = {word: _BODY * times / (times + half) for word, times in in_body.items()}
    for words, weight in (
        (count_words(f"{listing.title} {listing.file_name}"), _NAME),
        (count_words(labels), _LABEL),
        (in_summary, _SUMMARY / max(1, in_summary.total() / _USUAL_SUMMARY_WORDS) ** 0.5),
        (count_words(headings), _HEADING),
    ):
        for word in words:
            weights[word] = weights.get(word, 0) + weight
    by_weight = defaultdict(list)
    for word, weight in weights.items():
        if len(word) <= _LONGEST_WORD:
            by_weight[round(weight) or 1].append(word)
    return [(weight, " ".join(sorted(words))) for weight, words in sorted(by_weight.items())]


def _text_of(html: str) -> str:
    """What a reader sees, with a line for each block."""
    blocks = _BLOCK_END.sub("\n", _GAP.sub(" ", _OUR_WORDS.sub("", html)).replace("\n", " "))
    lines = (" ".join(line.split()) for line in unescape(_TAG.sub("", blocks)).split("\n"))
    return printable("\n".join(filter(None, lines)))
