"""Adding up the transcripts, folders and saved results that a user named."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.lines import line_batches
from skillgraph.files.text import UnreadableError
from skillgraph.runs.transcripts.reading import ENDING, Transcript, TranscriptReader, transcript_at
from skillgraph.runtimes import RUNTIMES
from skillgraph.usage.json import KIND, read_saved
from skillgraph.usage.model import Counted, Pair, Tally, Usage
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
    "conversation": "where sources overlap, so that each counts once",
    "saved part": "that the root does not have",
}


class Sources:
    """Gathers counts. With `since`, only conversations that went on until that day or later."""

    def __init__(self, overlay: Overlay, since: date | None = None) -> None:
        self._overlay, self._since = overlay, since or date.min
        # What is counted, and the source that it is from.
        self._counted: dict[Hashable, tuple[Counted, str]] = {}
        self._skipped = Counter[str]()
        self._notes: list[str] = []
        self._broken: list[str] = []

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
        saved = [each for each in read_saved(file, path) if each.tally.totals.last >= self._since]
        ids = {part for each in saved for part in each.tally.parts}
        self._skipped["saved part"] += len(ids - self._overlay.counted_as.keys())
        if first := [e.tally.totals.first for e in saved if not e.key and e.tally.totals.first < self._since]:
            self._notes.append(f"{path} is counted whole, from {min(first)}: it cannot be split by day.")
        self._add(path, (each._replace(tally=self._overlay.own(each.tally)) for each in saved))

    def usage(self) -> Usage:
        """Raises SkillgraphError if there was no conversation."""
        notes = [*self._notes]
        notes += (f"Skipped {count(n, what)} {_LEFT_OUT[what]}." for what, n in (+self._skipped).items())
        notes += [f"Each conversation's first unread line: {listing(self._broken, 3)}."] * bool(self._broken)
        if not any(each.tally.totals.conversations for each, _ in self._counted.values()):
            since = f" since {self._since}" if self._since > date.min else ""
            first, *others = (each for each in RUNTIMES.values() if each.transcripts)
            usual = f"{first.title} keeps its transcripts in {first.transcripts}"
            usual += "".join(f", and {each.title} in {each.transcripts}" for each in others) + "."
            raise SkillgraphError(" ".join([f"No conversation{since} was found.", *notes, usual]), "no_runs")
        if overlapping := self._may_overlap():
            notes.append(
                f"These cover some of the same days and may overlap: {listing(overlapping, 3)}. "
                "One has only totals: make it again, so that each conversation counts once."
            )
        counted = sorted((e for e, _ in self._counted.values()), key=lambda e: (e.tally.totals, e.key or 0))
        whole, names = Tally(), Counter[Pair]()
        for each in counted:
            whole.add(each.tally)
            names.update(each.others)
        rows = (row for each in counted for row in each.conversations)
        return replace(
            self._overlay.usage(whole),
            conversations=tuple(sorted(rows, key=lambda row: row.path)),
            others=dict(sorted(names.items(), key=lambda item: (-item[1], item[0]))),
            counted=tuple(counted),
            notes=tuple(notes),
        )

    def _add(self, name: str, counted: Iterable[Counted]) -> None:
        """Of one conversation in two sources the fuller counts, as it may have gone on in between."""
        seen = Counter[Hashable]()
        for each in counted:
            same = each.key or each.tally.totals
            seen[same] += 1
            if known := self._counted.get((same, seen[same])):
                self._skipped["conversation"] += each.tally.totals.conversations
            if not known or _fullness(each) > _fullness(known[0]):
                self._counted[same, seen[same]] = each, name

    def _may_overlap(self) -> list[str]:
        """The pairs of sources that share a day, where one cannot tell its conversations apart."""
        spans = {(name, *each.tally.totals[1:3], not each.key) for each, name in self._counted.values()}
        pairs = {
            " and ".join(sorted((one, other)))
            for one, first, last, is_keyless in spans
            if is_keyless
            for other, start, end, _ in spans
            if one != other and max(first, start) <= min(last, end)
        }
        return sorted(pairs)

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

        reader, counted = TranscriptReader(found, advance), list[Counted]()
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
                counted.append(Counted(_key(main, conversation.start), tally, (row,), others))
                self._broken += [conversation.first_broken] * bool(conversation.broken_lines)
                self._skipped.update(line=conversation.broken_lines, record=conversation.unknown_records)
        self._skipped["agent's file"] += sum(not reader.was_read(each) for each in found if each.head.parent)
        self._add("the transcripts", counted)


def _key(main: Transcript, start: datetime) -> int:
    """A checksum from which neither the id nor the time can be had. Summaries store it: never change it."""
    identity = f"{main.head.alias or main.head.id} {start.isoformat()}".encode(errors="replace")
    return int.from_bytes(hashlib.sha256(identity).digest()[:6])


def _fullness(counted: Counted) -> tuple[float, ...]:
    totals = counted.tally.totals
    return sum(totals.tokens), totals.seconds, len(counted.tally.parts), len(counted.conversations)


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
