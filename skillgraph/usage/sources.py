"""Adding up the transcripts, folders and saved results that a user named."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import combinations
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.lines import line_batches
from skillgraph.files.text import UnreadableError
from skillgraph.runs.transcripts.reading import ENDING, Transcript, TranscriptReader, transcript_at
from skillgraph.runtimes import RUNTIMES
from skillgraph.usage.json import KIND, read_saved
from skillgraph.usage.model import ConversationUsage, Pair, Tally, Usage
from skillgraph.usage.overlay import Overlay
from skillgraph.wording import count, listing

# It hears the bytes that have been read, and how many there are.
Progress = Callable[[int, int], object]

# What can be left out, and why.
_LEFT_OUT = {
    "line": "that could not be read",
    "record": "of an unknown type",
    "file": "with no conversation",
    "compressed file": "that must be unpacked first",
    "agent's file": "whose conversation is not here",
    "transcript": "with nothing new",
    "saved part": "that the root does not have",
}


class Sources:
    """Gathers counts. With `since`, only conversations that went on until that day or later."""

    def __init__(self, overlay: Overlay, since: date | None = None) -> None:
        self._overlay, self._since = overlay, since or date.min
        self._tally = Tally()
        self._rows: list[ConversationUsage] = []
        self._others = Counter[Pair]()
        self._skipped = Counter[str]()
        self._notes: list[str] = []
        self._broken: list[str] = []
        self._added: dict[str, Tally] = {}

    def add_paths(self, paths: Sequence[Path], progress: Progress | None) -> None:
        found: dict[str, tuple[Transcript, str]] = {}
        for path in paths:
            transcripts, saved = self._in_folder(path) if path.is_dir() else _in_file(path)
            for each in transcripts:
                shown = each.file.relative_to(path).as_posix() if path.is_dir() else each.file.name
                found.setdefault(os.path.realpath(each.file), (each, shown))
            for file in saved:
                self.add_saved(file, file.as_posix())
        if found:
            self._add_transcripts(dict(found.values()), progress)

    def add_saved(self, file: Path, path: str) -> None:
        saved = read_saved(file, path)
        tally, totals = self._overlay.own(saved.tally), saved.tally.totals
        if same := next((name for name, earlier in self._added.items() if earlier == tally), None):
            self._notes.append(f"{path} holds the same as {same}, and is counted once.")
        elif totals.last >= self._since:
            if totals.first < self._since:
                self._notes.append(
                    f"{path} is counted whole, from {totals.first}: it cannot be split by day."
                )
            self._skipped["saved part"] += len(saved.tally.parts.keys() - self._overlay.counted_as.keys())
            self._add(path, tally)
            self._rows += saved.conversations
            self._others += saved.others

    def usage(self) -> Usage:
        """Raises SkillgraphError if there was no conversation."""
        notes = [*self._notes]
        notes += (f"Skipped {count(n, what)} {_LEFT_OUT[what]}." for what, n in (+self._skipped).items())
        notes += [f"Each conversation's first unread line: {listing(self._broken, 3)}."] * bool(self._broken)
        if not self._tally.totals.conversations:
            since = f" since {self._since}" if self._since > date.min else ""
            first, *others = (each for each in RUNTIMES.values() if each.transcripts)
            usual = f"{first.title} keeps its transcripts in {first.transcripts}"
            usual += "".join(f", and {each.title} in {each.transcripts}" for each in others) + "."
            raise SkillgraphError(" ".join([f"No conversation{since} was found.", *notes, usual]), "no_runs")
        overlapping = [
            f"{one} and {other}"
            for (one, first), (other, second) in combinations(self._added.items(), 2)
            if max(first.totals.first, second.totals.first) <= min(first.totals.last, second.totals.last)
        ]
        if overlapping:
            notes.append(
                f"These cover some of the same days and may overlap: {listing(overlapping, 3)}. "
                "A conversation that is in both is counted twice."
            )
        return replace(
            self._overlay.usage(self._tally),
            conversations=tuple(sorted(self._rows, key=lambda row: row.path)),
            others=dict(sorted(self._others.items(), key=lambda item: (-item[1], item[0]))),
            notes=tuple(notes),
        )

    def _add(self, name: str, tally: Tally) -> None:
        self._added[name] = tally
        self._tally.add(tally)

    def _in_folder(self, folder: Path) -> tuple[list[Transcript], list[Path]]:
        """Its transcripts; or else its saved results, which would repeat any transcripts beside them."""
        files = sorted(Path(top, name) for top, _, names in os.walk(folder) for name in names)
        transcripts = []
        for file in files:
            self._skipped["compressed file"] += Path(file.stem).suffix == ENDING and file.suffix in (
                ".gz",
                ".zst",
            )
            try:
                transcripts += [transcript_at(file)] if file.suffix.lower() == ENDING else []
            except UnreadableError:
                self._skipped["file"] += 1
        return transcripts, [] if transcripts else [f for f in files if f.suffix == ".json" and _is_saved(f)]

    def _add_transcripts(self, found: dict[Transcript, str], progress: Progress | None) -> None:
        stats = {each: each.file.stat() for each in found}
        done, size = 0, sum(each.st_size for each in stats.values())

        def advance(number: int) -> None:
            nonlocal done
            done += number
            if progress:
                progress(min(done, size), size)

        reader, whole = TranscriptReader(found, advance), Tally()
        # A resumed conversation may copy its past, which belongs to the file that was written first.
        mains = sorted((each for each in found if each.head.parent is None), key=lambda t: stats[t].st_mtime)
        for main in mains:
            try:
                conversation = reader.conversation(main)
            except UnreadableError as error:
                self._notes.append(str(error.finding))
                continue
            if conversation is None:
                self._skipped["transcript"] += 1
            elif conversation.end.date() >= self._since:
                tally, row, others = self._overlay.count(conversation, found[main])
                whole.add(tally)
                self._rows.append(row)
                self._others.update(others)
                self._broken += [conversation.first_broken] * bool(conversation.broken_lines)
                self._skipped.update(line=conversation.broken_lines, record=conversation.unknown_records)
        self._skipped["agent's file"] += sum(not reader.was_read(each) for each in found if each.head.parent)
        if whole.totals.conversations:
            self._add("the transcripts", whole)


def _in_file(file: Path) -> tuple[list[Transcript], list[Path]]:
    if file.suffix.lower() != ENDING and _is_saved(file):
        return [], [file]
    try:
        return [transcript_at(file)], []
    except UnreadableError as error:
        also = " Nor is it a result of `skills usage --json`." * (file.suffix.lower() == ".json")
        raise SkillgraphError(f"{error.finding}{also}", "not_a_transcript") from None


def _is_saved(file: Path) -> bool:
    try:
        lines: Iterable[str] = next(line_batches(file, "", 1 << 20), ())
    except UnreadableError:
        return False
    return any(f'"{KIND}"' in line for line in lines)
