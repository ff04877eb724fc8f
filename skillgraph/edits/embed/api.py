"""Keeping the marked regions of Markdown files current."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from skillgraph.catalog.load import publishable
from skillgraph.edits.embed.contents import Content, RegionContents
from skillgraph.edits.embed.marked_file import MarkedFile
from skillgraph.edits.embed.region import Region
from skillgraph.errors import SkillgraphError
from skillgraph.files.writing import write_atomically
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import PathLike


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
    contents = RegionContents(publishable(catalog))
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


def _contents(marked: MarkedFile, contents: RegionContents) -> Iterator[Content]:
    for region in marked.regions:
        try:
            yield contents.of(region.command, marked.file.parent)
        except SkillgraphError as error:
            raise SkillgraphError(f"{marked.path}:{region.line}: {error}", error.code) from None
