"""Answering a command's questions of all files before it asks: from the cache, or else in workers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import Any, NamedTuple

from skillgraph.files.listing import Sights
from skillgraph.model.lazy import lazy
from skillgraph.model.part import PART_CLASSES, Part
from skillgraph.parallel import parallel_map, repays_workers
from skillgraph.resolve.index import RESTS_ON, Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.judge import OwnedFile
from skillgraph.resolve.packing import packed, unpacker
from skillgraph.resolve.scanner import Known

_BATCH, _BATCHES_A_FORK = 24, 30


def answer_ahead(index: Index, questions: Sequence[Question[Any]]) -> None:
    """It changes no answer: whatever is not answered now is worked out when it is asked for."""
    scanner = index.reader.scanner
    work = _Work(index, [RESTS_ON, *questions] if scanner.is_on_disk else questions)
    if not scanner.is_on_disk:
        if repays_workers(len(work.files)):
            work.answer(range(len(work.files)))
        return
    from skillgraph.files.cache import write_cached
    from skillgraph.resolve.saved import SavedAnswers

    saved = SavedAnswers(index, work.questions)
    answers = {number: each for number, each in saved.current().items() if work.take(number, each)}
    if rest := [number for number in range(len(work.files)) if number not in answers]:
        answers |= work.answer(rest)
        write_cached([] if work.saw_a_change else [saved.entry(answers)])


class _Done(NamedTuple):
    """A batch of files: their packed answers by number, the new facts, and what was read from the disk."""

    answers: dict[int, bytes]
    facts: Known
    sights: Sights
    other_texts: dict[str, bytes]


class _Work:
    """Every process has the same files and parts, so a number stands for each."""

    def __init__(self, index: Index, questions: Sequence[Question[Any]]) -> None:
        self._index, self.questions, self.files = index, [*dict.fromkeys(questions)], index.every_file()
        # Whether the disk changed meanwhile, so that two workers saw different things.
        self.saw_a_change = False
        stand_ins = (file.owner for file in self.files if file.is_document)
        self._shared = [*self.files, *index.catalog.parts, *index.catalog.unlisted, *stand_ins]
        self._asked_of: dict[IndexedFile, list[Question[Any]]] = defaultdict(list)
        for question in self.questions:
            for file in question.files(index):
                self._asked_of[file].append(question)

    def answer(self, numbers: Sequence[int]) -> dict[int, bytes]:
        """Give those files their answers, and give the same packed."""
        reader, answers = self._index.reader, dict[int, bytes]()
        batches = [numbers[start : start + _BATCH] for start in range(0, len(numbers), _BATCH)]
        results = chain(
            # The first makes the tables and compiles the patterns that forks can then share.
            map(self, batches[:1]),
            parallel_map(
                self,
                batches[1:],
                worthwhile=repays_workers(len(numbers)),
                batch=1,
                items_a_fork=_BATCHES_A_FORK,
            ),
        )
        for done in results:
            for number, each in done.answers.items():
                self.take(number, each)
            answers |= done.answers if reader.scanner.is_on_disk else {}
            if reader.scanner.known is not None:
                reader.scanner.known |= done.facts
            self._take_in(self._index.listing.sights, done.sights)
            self._take_in(reader.other_texts, done.other_texts)
        return answers

    def _take_in(self, ours: dict[Any, Any], seen: dict[Any, Any]) -> None:
        self.saw_a_change |= any(ours.setdefault(key, each) != each for key, each in seen.items())

    def take(self, number: int, answers: bytes) -> bool:
        file, values = self.files[number], self._unpacked(answers)
        if values is not None:
            file.answers |= zip(map(attrgetter("key"), self._asked_of[file]), values, strict=True)
        return values is not None

    def __call__(self, numbers: Sequence[int]) -> _Done:
        reader, sights = self._index.reader, self._index.listing.sights
        files, known = [self.files[number] for number in numbers], reader.scanner.known
        sights_before, known_before = len(sights), len(known or ())
        reader.scan(files)
        answers = {number: self._packed_answers(number) for number in numbers}
        # As objects they take several times the memory, and most are never read again.
        for file in files:
            file.forget()
            file.answers.clear()
        facts = dict(known.popitem() for _ in range(len(known) - known_before)) if known else {}
        seen = dict(islice(reversed(sights.items()), len(sights) - sights_before))
        return _Done(answers, facts, seen, {**reader.other_texts})

    def _packed_answers(self, number: int) -> bytes:
        file = self.files[number]
        answers = [self._index.of_file(file, work, *more) for work, _, more in self._asked_of[file]]
        places: dict[type, Callable[[Any], tuple[object, ...]]] = {
            **dict.fromkeys((Part, *PART_CLASSES.values(), IndexedFile), self._place),
            OwnedFile: lambda each: (number, each.owner.id),
        }
        return packed(answers, places)

    def _place(self, each: object) -> tuple[int]:
        return (self._numbers[id(each)],)

    @lazy
    def _numbers(self) -> dict[int, int]:
        return {id(each): number for number, each in enumerate(self._shared)}

    @lazy
    def _unpacked(self) -> Callable[[bytes], Any]:
        return unpacker(self._at_place)

    def __getstate__(self) -> dict[str, object]:
        """A spawned worker makes its own helpers."""
        return {name: each for name, each in vars(self).items() if name not in ("_numbers", "_unpacked")}

    def _at_place(self, number: int, owner_id: str | None = None) -> object:
        return self._shared[number] if owner_id is None else self.files[number].by_owner[owner_id]
