"""The jobs that turn pages' records into the shards that a query loads."""

import zlib
from collections import defaultdict
from collections.abc import Iterator

from skillgraph.site.jobs import Folders, Job, Output, data_script, encoded, text_file
from skillgraph.site.search.record import compact_json, read_record, record_address
from skillgraph.site.search.words import shard_of

_INDEX = "assets/search-index.js"
# Larger groups make a rebuild slower, and smaller ones give a query more files to load.
_PAGES_A_GROUP = 300
_PAGES_A_SHARD, _MOST_SHARDS = 10, 64
# A word's entry has three digits for each page: two for its number in the group, and one for the weight.
_DIGITS = [chr(code) for code in range(35, 127) if chr(code) != "\\"]


def jobs(digests: dict[str, str]) -> Iterator[Job]:
    """`digests` has the digest of each page's record, by the page's address."""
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
        listing, weights = read_record(site.read(record_address(page)))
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
