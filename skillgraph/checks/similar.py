"""Parts that are much alike: in what their descriptions ask for, or as copies of one text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter

from skillgraph.languages import Cue
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import NAMED_TYPES, Part
from skillgraph.model.paths import upwards

# Chinese has no spaces, so each two neighbouring characters count as a word.
_WORD, _PAIR = re.compile(r"[^\W_\u3400-\u9fff]{3,}"), re.compile(r"(?=([\u3400-\u9fff]{2}))")
_STOP_WORD = Cue("{=stop_words}")
_LEAST_OVERLAP = 0.6
_FEWEST_WORDS = 5
# Two texts that share most of their words share one of their rarest. Only those are compared, and only with
# so many others, which keeps the work linear.
_RAREST, _MOST_COMPARED = 4, 25


def overlapping_descriptions(parts: Iterable[Part]) -> list[list[Part]]:
    """Each group of skills, or of agents, whose descriptions would answer the same request."""
    # Copies of one part are another matter, so only the first of each name takes part.
    chosen = {
        (each.type, each.folder_name): each
        for each in reversed([*parts])
        if each.model_invocable and each.description
    }
    words = {
        key: {*_words(part.description or "")} for key, part in sorted(chosen.items()) if key[0] != "command"
    }
    uses = Counter(word for own in words.values() for word in own)
    holders: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    groups: dict[tuple[str, str], list[Part]] = {}
    for key, own in words.items():
        shared = sorted((uses[word], word) for word in own if uses[word] > 1)
        if len(own) < _FEWEST_WORDS or len(shared) < _LEAST_OVERLAP * len(own):
            continue
        places = [holders[key[0], word] for _, word in shared[:_RAREST]]
        others = dict.fromkeys(other for place in places for other in place[-_MOST_COMPARED:])
        like = next((other for other in others if _overlap(own, words[other]) >= _LEAST_OVERLAP), None)
        groups[key] = groups[like] if like else []
        groups[key].append(chosen[key])
        for place in places:
            place.append(key)
    return list({id(group): group for group in groups.values() if len(group) > 1}.values())


def copies(catalog: Catalog) -> Iterator[tuple[Part, Part, float]]:
    """Each part that repeats another in its language: that one, it, and the share of their lines."""
    first: dict[tuple[str, str], Part] = {}
    namesakes = Counter(map(attrgetter("folder_name"), catalog.parts))
    for part in (each for each in catalog.parts if namesakes[each.folder_name] > 1):
        if part.type in NAMED_TYPES and not part.inherited_from and part.document.body.strip():
            original = first.setdefault((part.type, part.folder_name), part)
            is_other = original.source_path != part.source_path
            if is_other and (share := original.document.shared_lines(part.document)) >= 0.5:
                yield original, part, share
    for copy in (e for e in catalog.copies if catalog.translations.isdisjoint(upwards(e.source_path))):
        if (source := catalog.original_of(copy)) and copy.type in NAMED_TYPES and copy.document.body.strip():
            yield source, copy, source.document.shared_lines(copy.document)


@lru_cache(maxsize=1 << 14)  # A workspace asks again for all after one has changed.
def _words(description: str) -> tuple[str, ...]:
    text = description.lower()
    found = {*_WORD.findall(text), *(() if text.isascii() else _PAIR.findall(text))}
    return tuple(filter(None, map(_stem, found)))


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    return "" if _STOP_WORD.fullmatch(word) else word.removesuffix("s")


def _overlap(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared)
