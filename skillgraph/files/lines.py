"""Reading a file of JSON Lines that may be too large to hold, and may still be growing."""

import io
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from skillgraph.files.gate import refusal
from skillgraph.files.text import UnreadableError, link_refused
from skillgraph.model.rules import files as rules


def line_batches(
    file: Path, path: str, size: int, on_bytes: Callable[[int], object] = int
) -> Iterator[list[str]]:
    """The lines of `file`, about `size` characters at a time. `on_bytes` hears how much each batch took."""
    if file.is_symlink() and (reason := refusal(file)):
        raise UnreadableError(link_refused(path, reason))
    if os.path.exists(file) and not file.is_file():
        raise UnreadableError(rules.UNREADABLE.at(path, None, "This is not a regular file."))
    try:
        with io.BufferedReader(io.FileIO(file), max(size, io.DEFAULT_BUFFER_SIZE)) as raw:
            text, done = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)[:4]), "replace"), 0
            while lines := text.readlines(size):
                on_bytes(raw.tell() - done)
                done = raw.tell()
                yield lines
    except OSError as error:
        message = f"The file cannot be read: {error.strerror}."
        raise UnreadableError(rules.UNREADABLE.at(path, None, message)) from None
