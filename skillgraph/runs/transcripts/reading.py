"""The table of transcript formats, and reading a conversation with the files of its agents.

A message names a transcript without its folder, which Claude Code calls after the user's working folder.
"""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.files.gate import refusal
from skillgraph.files.lines import line_batches
from skillgraph.files.text import UnreadableError
from skillgraph.model.rules import runs as rules
from skillgraph.runs.conversation import Conversation
from skillgraph.runs.transcripts import claude_code, codex
from skillgraph.runs.transcripts.recorder import Head, Recorder, TranscriptFormat, decode
from skillgraph.runtimes import RUNTIMES

# To add a runtime's transcripts, write its file and list it here.
FORMATS = (claude_code.FORMAT, codex.FORMAT)
ENDING = ".jsonl"

_LINES_IN_HEAD = 500
# What a line that is cut, or a record of an unexpected shape, raises. The message may quote private text.
_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
_WORTH_SKIMMING = 2000


class Transcript(NamedTuple):
    """A file whose format is known."""

    file: Path
    format: TranscriptFormat
    head: Head


def is_transcript(file: Path) -> bool:
    """Whether a file is meant as a transcript, by its name or its content."""
    with contextlib.suppress(UnreadableError):
        return file.suffix.lower() == ENDING or bool(transcript_at(file))
    return False


def transcript_at(file: Path) -> Transcript:
    """A file with its format, which its first records show. Raises UnreadableError if it is no transcript."""
    for line in islice(chain.from_iterable(line_batches(file, file.name, 1)), _LINES_IN_HEAD):
        with contextlib.suppress(*_MISSHAPEN):
            record = json.loads(line) if line.startswith("{") else None
            for format in FORMATS:
                if record and (head := format.head(record, file)):
                    return Transcript(file, format, head)
    runtimes = " or ".join(RUNTIMES[format.runtime].title for format in FORMATS)
    message = f"Not a transcript: it holds no message as {runtimes} writes them, one JSON object a line."
    raise UnreadableError(rules.NOT_A_RUN.at(file.name, None, message))


class TranscriptReader:
    """Reads conversations, and counts once what several hold. Agents' files are also sought in `given`."""

    def __init__(self, given: Iterable[Transcript] = (), on_bytes: Callable[[int], object] = int) -> None:
        self._on_bytes = on_bytes
        self._seen: set[int] = set()
        self._searched: set[tuple[Path, str]] = set()
        self._known: set[Path] = set()
        self._read: set[Head] = set()
        self._agents: dict[str, list[Transcript]] = {}
        for transcript in given:
            self._note(transcript)

    def was_read(self, transcript: Transcript) -> bool:
        return transcript.head in self._read

    def conversation(self, main: Transcript) -> Conversation | None:
        """The conversation in a main file. None if nothing ran in it that has not been read before."""
        recorder = Recorder(self._seen)
        self._stream(main, recorder)
        for folder, pattern in main.format.agent_places(main.file, recorder.last_heard):
            self._search(folder, pattern)
        for agent in self._agents_of(main):
            with contextlib.suppress(UnreadableError):  # The totals then say "at least".
                self._stream(agent, recorder)
        return recorder.conversation(main.format.runtime)

    def _note(self, transcript: Transcript) -> None:
        self._known.add(transcript.file)
        if transcript.head.parent is not None:
            self._agents.setdefault(transcript.head.parent, []).append(transcript)

    def _search(self, folder: Path, pattern: str) -> None:
        if (folder, pattern) in self._searched:
            return
        self._searched.add((folder, pattern))
        for file in sorted(set(folder.glob(pattern)) - self._known):
            with contextlib.suppress(UnreadableError):
                if not refusal(file):
                    self._note(transcript_at(file))

    def _agents_of(self, main: Transcript) -> Iterator[Transcript]:
        parents = [*filter(None, (main.head.alias, main.head.id))]
        while parents:
            for agent in self._agents.pop(parents.pop(), ()):
                if not self.was_read(agent):
                    parents.append(agent.head.id)
                    yield agent

    def _stream(self, transcript: Transcript, recorder: Recorder) -> None:
        file, format, head = transcript
        self._read.add(head)
        reader = format.reader(recorder, head, file)
        read, skim = reader.read, reader.skim
        batches = line_batches(file, file.name, limits.MEGABYTE // 4, self._on_bytes)
        for number, line in enumerate(chain.from_iterable(batches), 1):
            try:
                if len(line) <= _WORTH_SKIMMING or not (record := skim(line)):
                    record, end = decode(line) if line[0] == "{" else ({}, 0)
                    if end < len(line) - 1 or not end:  # Space around it is fine, and more text is not.
                        record = json.loads(line.lstrip("\ufeff"))
                read(record)
            except _MISSHAPEN:
                if not line.isspace():
                    recorder.broken_lines += 1
                    recorder.first_broken = recorder.first_broken or f"{file.name}:{number}"
