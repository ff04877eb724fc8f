"""Bytes on disk to text, as people really save it."""

import codecs
import os
import re
import stat

from skillgraph.limits import MEGABYTE
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files as rules

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Opening a named pipe would otherwise wait for a writer for ever.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class UnreadableError(Exception):
    """One file cannot be used. Callers keep the finding and carry on."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding


def read_bytes(file: str | os.PathLike[str], path: str, limit: int) -> bytes:
    """The content of `file`, which findings call `path`."""
    try:
        descriptor = os.open(file, _OPEN_FLAGS)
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


def read_text(file: str | os.PathLike[str], path: str, limit: int) -> tuple[str, list[Finding]]:
    """The text of `file` with `\\n` line ends, and a finding if its encoding had to be guessed."""
    return decode(read_bytes(file, path, limit), path)


def decode(data: bytes, path: str) -> tuple[str, list[Finding]]:
    """Text with `\\n` line ends from any bytes. Never raises."""
    findings = []
    encoding = _unicode_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text, reading = _guess(data) if encoding == "utf-8" else (data.decode(encoding, "replace"), encoding)
        line = len(data[: error.start + 1].splitlines()) if encoding == "utf-8" else None
        message = f"The file's encoding is not valid UTF-8; it was read as {reading}."
        findings.append(rules.ENCODING.at(path, line, message, "Save it as UTF-8."))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff"), findings


def _unicode_encoding(data: bytes) -> str:
    head = data[:4]
    if b"\0" not in head and head[:1] < b"\xfe":
        return "utf-8"
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    # With no mark, the ASCII that every format here starts with gives UTF-16 away.
    if head[1:2] == b"\0" and head[:1] != b"\0":
        return "utf-16-le"
    if head[:1] == b"\0" and head[1:2] != b"\0":
        return "utf-16-be"
    return "utf-8"


def _guess(data: bytes) -> tuple[str, str]:
    lenient = data.decode("utf-8", "replace")
    damaged = lenient.count("\ufffd")
    if len(re.findall(r"[^\x00-\x7f]", lenient)) > 4 * damaged:
        return lenient, "UTF-8 with its damaged bytes replaced"
    # Chinese comes in runs of high bytes; Western accents stand alone among ASCII letters.
    runs = re.findall(rb"[\x80-\xff]+", data)
    if sum(len(run) for run in runs if len(run) > 1) > 2 * sum(len(run) == 1 for run in runs):
        try:
            return data.decode("gb18030"), "GBK"
        except UnicodeDecodeError:
            pass
    return data.decode("cp1252", "replace"), "Windows-1252"
