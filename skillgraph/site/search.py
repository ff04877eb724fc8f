"""The search index, which `search.js` reads.

Each page's job writes a record beside the page, with its words and its text. Pages are dealt into groups, and
a job for each group turns their records into shards, by how a word starts. So an edit remakes one group, and
a query loads only the shards of its own words and the records of the results in view.
"""

import hashlib
import json
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from skillgraph.site.jobs import Folders, Job, Output, compact_json, data_script, encoded, text_file
from skillgraph.wording import one_line, printable

# Thai, Japanese kana and Chinese characters, which are written with no spaces.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(rf"[cf](?:\+\+|#)|[^\W_{_UNSPACED}]+")
# ASCII in lower case, with a space for each character that is in no word.
_SPACES = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"+#" else 32 for byte in range(256)
).lower()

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

_INDEX = "assets/search-index.js"
# Larger groups make a rebuild slower, and smaller ones give a query more files to load.
_PAGES_A_GROUP = 300
_PAGES_A_SHARD, _MOST_SHARDS = 10, 64
# A word's entry has three digits for each page: two for its number in the group, and one for the weight.
_DIGITS = [chr(code) for code in range(35, 127) if chr(code) != "\\"]


def count_words(text: str) -> Counter[str]:
    """Words, with no case or accents. In unspaced text, each character is one together with the next.

    `search-words.js` cuts a query by the same rules, and it alone knows word endings.
    """
    if "Σ" in text:  # Its small form depends on what stands around it.
        return Counter(_words(text))
    # Most pieces are words already, and finding them so takes a third of the pattern's time.
    words = Counter(encoded(text).translate(_SPACES).decode().split())
    if others := [piece for piece in words if not (piece.isascii() and piece.isalnum())]:
        words.update(_words("".join([f"{piece} " * words.pop(piece) for piece in others])))
    return words


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKD", text).lower().replace("đ", "d")
    if marks := "".join(each for each in sorted(set(text)) if unicodedata.category(each)[0] == "M"):
        text = re.sub(f"[{marks}]", "", text)
    pairs = (run[start : start + 2] for run in _UNSPACED_RUN.findall(text) for start in range(len(run)))
    return [*_WORD.findall(text), *pairs]


def shard_of(word: str, shards: int) -> int:
    """Words that start alike share a shard, so one load finds every ending, and every word being typed."""
    second = 0 if len(word) < 2 or _UNSPACED_RUN.match(word) else ord(word[1])
    return (ord(word[0]) * 37 + second) % shards


class Listing(NamedTuple):
    """A page as a row of the results. `owner` is the address of the part that a bundled file belongs to.

    `full_names` are those under which runtimes load it, such as `legal:review-contract`.
    """

    title: str
    kind: str
    url: str
    where: str
    owner: str
    file_name: str
    full_names: tuple[str, ...]


class Record(NamedTuple):
    """A script for the browser, and a digest of the part of it that shards are made from."""

    script: bytes
    digest: str


def record_address(page: str) -> str:
    return page.removesuffix(".html") + ".search.js"


def make_record(page: str, listing: Listing, labels: list[str], summaries: list[str], html: str) -> Record:
    """A page's record. `labels` are such as tags, `summaries` such as the description; `html` is its body."""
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
    # What is indexed has a line to itself, so that a group's job need not parse the text.
    script = data_script(record_address(page), f"[\n{indexed}\n,{compact_json([about, sections])}]")
    return Record(encoded(script), hashlib.sha1(encoded(indexed), usedforsecurity=False).hexdigest()[:16])


def _weights(listing: Listing, labels: str, summary: str, headings: str, body: str) -> list[tuple[int, str]]:
    """As in BM25, repeats count for less and less, and a long text needs more of them.

    Lengths are set against fixed figures, not the site's averages, so no page depends on another.
    """
    in_body, in_summary = count_words(body), count_words(summary)
    half = 0.6 + 1.2 * in_body.total() / _USUAL_BODY_WORDS
    weights = {word: _BODY * times / (times + half) for word, times in in_body.items()}
    for words, weight in (
        (count_words(f"{listing.title} {listing.file_name}"), _NAME),
        (count_words(" ".join([labels, *listing.full_names])), _LABEL),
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
    lines = map(" ".join, map(str.split, unescape(_TAG.sub("", blocks)).split("\n")))
    return printable("\n".join(filter(None, lines)))


def index_jobs(digests: dict[str, str]) -> Iterator[Job]:
    """The jobs that turn records into shards. `digests` has each record's digest, by its page's address."""
    shards = min(1 + len(digests) // _PAGES_A_SHARD, _MOST_SHARDS)
    groups: list[dict[str, str]] = [{} for _ in range(1 + len(digests) // _PAGES_A_GROUP)]
    for page in sorted(digests):
        groups[zlib.crc32(encoded(page)) % len(groups)][page] = digests[page]
    layout = compact_json({"groups": len(groups), "shards": shards, "digits": "".join(_DIGITS)})
    yield Job(_INDEX, text_file, (_INDEX, data_script(_INDEX, layout)))
    for number, group in enumerate(groups):
        folder = f"assets/search/{number}"
        yield Job(f"{folder}/pages.js", _group_files, (folder, group, shards), reads_site=True)


def _group_files(site: Folders, folder: str, digests: dict[str, str], shard_count: int) -> Output:
    listings = []
    entries: defaultdict[str, list[str]] = defaultdict(list)
    for number, page in enumerate(digests):
        listing, weights = json.loads(site.read(record_address(page)).split(b"\n", 2)[1])
        listings.append(listing)
        digits = "".join(_DIGITS[digit] for digit in divmod(number, len(_DIGITS)))
        for weight, words in weights:
            entry = digits + _DIGITS[weight]
            for word in words.split():
                entries[word].append(entry)
    shards: list[list[str]] = [[] for _ in range(shard_count)]
    for word in sorted(entries):
        shards[shard_of(word, shard_count)].append(f"{word} {''.join(entries[word])}")
    data: dict[str, object] = {f"{folder}/{number}.js": " ".join(each) for number, each in enumerate(shards)}
    data[f"{folder}/pages.js"] = listings
    return Output({name: encoded(data_script(name, compact_json(each))) for name, each in data.items()})
