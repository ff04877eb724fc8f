"""Bytes on disk to text, as people really save it."""

import json
import os
import stat
import sys
from contextlib import suppress

from skillgraph.files.gate import refusal
from skillgraph.limits import MEGABYTE, STATE_BYTES
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files as rules

# Opening a named pipe would otherwise wait for a writer for ever.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_SNIFFED = 8000


class UnreadableError(Exception):
    """One file cannot be used. Callers keep the finding and carry on."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


def link_refused(path: str, reason: str) -> Finding:
    return rules.LINK_REFUSED.at(path, None, f"This symbolic link was not followed: it {reason}.")


def read_bytes(file: str | os.PathLike[str], path: str, limit: int) -> bytes:
    """The content of `file`, which findings call `path`."""
    try:
        descriptor = _open(file, path)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError(rules.UNREADABLE.at(path, None, "This is not a regular file."))
            if status.st_size > limit:
                size, most = status.st_size / MEGABYTE, limit // MEGABYTE
                message = f"The file was not read: it is {size:.1f} MB, and the limit is {most} MB."
                raise UnreadableError(rules.OVER_LIMIT.at(path, None, message))
            data = os.read(descriptor, status.st_size + 1)
            while len(data) < status.st_size and (more := os.read(descriptor, status.st_size)):
                data += more
            return data
        finally:
            os.close(descriptor)
    except OSError as error:
        message = f"The file cannot be read: {error.strerror}."
        raise UnreadableError(rules.UNREADABLE.at(path, None, message)) from error


def _open(file: str | os.PathLike[str], path: str) -> int:
    if sys.platform != "win32":
        with suppress(OSError):  # Few files are links, and this spares asking.
            return os.open(file, _OPEN_FLAGS | os.O_NOFOLLOW)
    if os.path.islink(file) and (reason := refusal(file)):
        raise UnreadableError(link_refused(path, reason))
    return os.open(file, _OPEN_FLAGS)


def read_text(file: str | os.PathLike[str], path: str, limit: int) -> tuple[str, list[Finding]]:
    """The text of `file` with `\\n` line ends, and a finding if some bytes are not text."""
    return decode(read_bytes(file, path, limit), path)


def text_unless_binary(file: str | os.PathLike[str], path: str, unread: list[Finding]) -> str:
    """Nothing for a binary file, nor for one that cannot be read, whose finding goes into `unread`."""
    try:
        data = read_bytes(file, path, STATE_BYTES)
    except UnreadableError as error:
        if error.finding.code == rules.OVER_LIMIT.code:
            with open(file, "rb") as stream:
                if _is_binary(stream.read(_SNIFFED)):
                    return ""
        unread.append(error.finding)
        return ""
    return "" if _is_binary(data) else decode(data, path)[0]


def _is_binary(data: bytes) -> bool:
    return "\0" in decode(data[:_SNIFFED], "")[0]


def decode(data: bytes, path: str) -> tuple[str, list[Finding]]:
    """Text with `\\n` line ends from any bytes. Never raises."""
    encoding = json.detect_encoding(data)
    text = data.decode(encoding, "replace")
    findings = []
    # A file may hold the replacement character itself, and then nothing was replaced.
    if "\ufffd" in text and text != (sound := data.decode(encoding, "ignore")):
        pairs = zip(text.encode().splitlines(), [*sound.encode().splitlines(), b""], strict=False)
        line = next((number for number, (ours, clean) in enumerate(pairs, 1) if ours != clean), None)
        name = encoding.upper()[:6].rstrip("-")
        message = f"The file's encoding is not valid {name}, so some bytes were replaced with \ufffd."
        findings.append(rules.ENCODING.at(path, line, message, "Save it as UTF-8."))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff"), findings
