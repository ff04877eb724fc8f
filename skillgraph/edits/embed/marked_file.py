"""A Markdown file with regions, kept as it was saved so that only they change."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.frontmatter import read_frontmatter
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.text import UnreadableError, decode, link_refused, read_bytes
from skillgraph.model.document import Document
from skillgraph.scan.markdown import Markdown, OverLimitError
from skillgraph.scan.markdown.regions import BadMarker, Marked, regions_in

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class MarkedFile:
    """Raises SkillgraphError if the file cannot be read, or if a marker has no partner."""

    def __init__(self, file: Path) -> None:
        self.path, self.file = file.as_posix(), Path(os.path.realpath(file))
        try:
            if file.is_symlink() and (reason := refusal(file, project_of(file.parent))):
                raise UnreadableError(link_refused(self.path, reason))
            self._data = read_bytes(file, self.path, limits.MARKDOWN_BYTES)
        except UnreadableError as error:
            raise SkillgraphError(str(error.finding), "unreadable") from None
        self.regions = self._regions_of(self._data)

    def with_contents(self, contents: Sequence[str]) -> tuple[bytes, list[bool]]:
        """The file with a new text in each region, and which of them that changes."""
        if not contents:
            return self._data, []
        codec = _codec(self._data)
        try:
            lines = _LINE.findall(self._data.decode(*codec))
        except UnicodeDecodeError:
            raise SkillgraphError(
                f"{self.path}: The file is not valid text. Save it as UTF-8.", "unreadable"
            ) from None
        changed = []
        for region, content in reversed([*zip(self.regions, contents, strict=True)]):
            marker, between = lines[region.line - 1], slice(region.line, region.closing_line - 1)
            ending = marker[len(marker.rstrip("\r\n")) :]
            new = [
                (region.indent + line).rstrip() + ending for line in ("", *content.rstrip().split("\n"), "")
            ]
            changed.append(lines[between] != new)
            lines[between] = new
        data = "".join(lines).encode(*codec)
        self._require_readable(data)
        return data, changed[::-1]

    def _regions_of(self, data: bytes) -> list[Marked]:
        text = decode(data, self.path)[0]
        body_start = read_frontmatter(text, self.path)[2]
        try:
            found = list(regions_in(Markdown(Document(self.path, text.encode(), body_start))))
        except OverLimitError as error:
            raise self._too_large(str(error)) from None
        for each in found:
            if isinstance(each, BadMarker):
                raise SkillgraphError(f"{self.path}:{each.line}: {each.problem}", "bad_marker")
        return [each for each in found if isinstance(each, Marked)]

    def _require_readable(self, data: bytes) -> None:
        """A file that the next run would refuse could never be brought up to date again."""
        if len(data) > limits.MARKDOWN_BYTES:
            raise self._too_large(f"{limits.MARKDOWN_BYTES // limits.MEGABYTE} MB")
        self._regions_of(data)

    def _too_large(self, what: str) -> SkillgraphError:
        message = f"{self.path}: With its regions, the file has over {what}."
        return SkillgraphError(f"{message} Show less, as with --kit, or split the file.", "over_limit")


def _codec(data: bytes) -> tuple[str, str]:
    """One that gives every byte back, the BOM and any stray ones included."""
    encoding = json.detect_encoding(data)
    if encoding.startswith("utf-8"):
        return "utf-8", "surrogateescape"
    order = "" if encoding.endswith("e") else "-le" if data.startswith(b"\xff\xfe") else "-be"
    return encoding + order, "surrogatepass"
