"""`skills embed`: keeping the marked regions of Markdown files current."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from skillgraph import limits
from skillgraph.edits.markers import Content, RegionContents
from skillgraph.errors import SkillgraphError
from skillgraph.files.frontmatter import read_frontmatter
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.text import UnreadableError, decode, link_refused, read_bytes
from skillgraph.files.writing import write_atomically
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.paths import PathLike
from skillgraph.output.json import BOOLEAN, LINE, TEXT, array, envelope, record
from skillgraph.output.terminal import painter
from skillgraph.scan.markdown import Markdown, OverLimitError
from skillgraph.scan.markdown.regions import BadMarker, Marked, regions_in
from skillgraph.wording import count

_REGION = record({"path": TEXT, "line": LINE, "command": TEXT, "stale": BOOLEAN, "warnings": array(TEXT)})
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True, kw_only=True)
class Region:
    """A marked stretch of a Markdown file, whose `path` is as it was given.

    `line` is that of its opening marker, which holds `command`.
    `stale` says whether it was out of date. `warnings` tell of a name that fits several parts, or of a
    diagram that was reduced to fit.
    """

    path: str
    line: int
    command: str
    stale: bool
    warnings: tuple[str, ...] = ()


def embed(
    catalog: Catalog, files: PathLike | Iterable[PathLike], *, check: bool = False
) -> tuple[Region, ...]:
    """Fill each region of some Markdown files with the output of the command in its marker.

    Gives every region, and whether it was `stale`. With `check`, nothing is written.
    Raises SkillgraphError, with the file and line, for a faulty marker. No file is then written.
    """
    marked: dict[Path, MarkedFile] = {}
    for file in [files] if isinstance(files, str | os.PathLike) else files:
        each = MarkedFile(Path(file))
        marked.setdefault(each.file, each)
    contents = RegionContents(catalog)
    regions: list[Region] = []
    stale: dict[Path, bytes] = {}
    for each in marked.values():
        wanted = list(_contents(each, contents))
        data, changed = each.with_contents([text for text, _ in wanted])
        if any(changed):
            stale[each.file] = data
        regions += (
            Region(path=each.path, line=region.line, command=region.command, stale=differs, warnings=warnings)
            for region, differs, (_, warnings) in zip(each.regions, changed, wanted, strict=True)
        )
    for file, data in () if check else stale.items():
        write_atomically(file, data)
    return tuple(regions)


def regions_text(regions: Sequence[Region], *, check: bool, colour: bool) -> str:
    paint, stale = painter(colour), [region for region in regions if region.stale]
    state = paint("out of date", "red") if check else paint("updated", "green")
    lines = [
        f"{paint(f'{each.path}:{each.line}', 'bold')}: {state}: {paint(each.command, '')}" for each in stale
    ]
    total = count(len(regions), "region")
    if not stale:
        lines.append(paint(f"{total}, none out of date.", "green"))
    elif check:
        files = shlex.join(dict.fromkeys(each.path for each in stale))
        lines.append(paint(f"{len(stale):,} of {total} out of date. Run without --check on {files}.", "bold"))
    else:
        lines.append(paint(f"{len(stale):,} of {total} updated.", "bold"))
    return "\n".join(lines) + "\n"


SCHEMA = record({"regions": array(_REGION), "written": array(TEXT)})


def embed_json(regions: Sequence[Region], *, check: bool) -> str:
    written = dict.fromkeys(region.path for region in regions if region.stale and not check)
    return envelope("skills.embed", {"regions": [*map(asdict, regions)], "written": [*written]})


class MarkedFile:
    """A Markdown file with regions, kept as it was saved so that only they change.

    Raises SkillgraphError if the file cannot be read, or if a marker has no partner.
    """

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
            if region.is_inline:
                old = lines[region.line - 1]
                lines[region.line - 1] = _with_inline(old, region, content)
                changed.append(lines[region.line - 1] != old)
                continue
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


def _with_inline(line: str, region: Marked, content: str) -> str:
    """Offsets differ where a line is not valid text, so the region is found by counting comments' ends."""
    *earlier, rest = line.split("-->", region.indent.count("-->") + 1)
    return "-->".join([*earlier, re.sub(r"(?s).*?(?=<!--\s*/skillgraph\s*-->)", content, rest, count=1)])


def _codec(data: bytes) -> tuple[str, str]:
    """The encoding and error handler that give every byte back, the BOM and any stray ones included."""
    encoding = json.detect_encoding(data)
    if encoding.startswith("utf-8"):
        return "utf-8", "surrogateescape"
    order = "" if encoding.endswith("e") else "-le" if data.startswith(b"\xff\xfe") else "-be"
    return encoding + order, "surrogatepass"


def _contents(marked: MarkedFile, contents: RegionContents) -> Iterator[Content]:
    for region in marked.regions:
        try:
            yield contents.of(region.command, marked.file.parent, inline=region.is_inline)
        except SkillgraphError as error:
            raise SkillgraphError(f"{marked.path}:{region.line}: {error}", error.code) from None
