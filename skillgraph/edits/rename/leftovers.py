"""What keeps the old name after a rename though it is no reference, and so is only listed."""

import re
from collections.abc import Iterator, Sequence

from skillgraph.edits.patch import Edit, Remark
from skillgraph.edits.rename.renaming import Renaming, is_twin
from skillgraph.model.paths import last_part, parent, upwards
from skillgraph.resolve.index import Index
from skillgraph.resolve.names import fold


def leftovers(index: Index, renaming: Renaming, edits: list[Edit], files: Sequence[str]) -> Iterator[Remark]:
    yield from _own_titles(renaming, edits)
    yield from _namesake_files(index, renaming, files)
    for part in index.catalog.parts:
        if not renaming.holds(part) and is_twin(part, renaming.parts[0]):
            yield Remark(part.source_path, 1, "", f"{part.id} has the same text, and is not renamed.")


def _own_titles(renaming: Renaming, edits: list[Edit]) -> Iterator[Remark]:
    """A title such as `# Writing Plans` is no reference, but will seldom be meant to stay."""
    spelt = "|".join(re.escape(name).replace("\\-", "[- ]") for name in renaming.names)
    for document in (part.document for part in renaming.parts):
        text = document.text
        title = re.compile(rf"(?im)^# +({spelt})(?: skill| agent| command)? *$").search(
            text, document.body_start
        )
        if title and not any(each.path == document.path and each.start == title.start(1) for each in edits):
            line = text.count("\n", 0, title.start()) + 1
            yield Remark(document.path, line, title[0], "The title spells the old name.")


def _namesake_files(index: Index, renaming: Renaming, files: Sequence[str]) -> Iterator[Remark]:
    """Such as the skill's page in a manual, or its folder of tests."""
    names = {fold(name) for name in renaming.names}
    others = (*index.catalog.parts, *index.catalog.unlisted)
    known = {each for part in others for each in upwards(part.source_path)} | {*renaming.moves}
    for path in {each for file in files for each in upwards(file)} - known:
        stem = fold(last_part(path).partition(".")[0])
        if stem in names and (
            not stem.isalnum() or last_part(parent(path)) in ("skills", "agents", "commands")
        ):
            yield Remark(path, 1, "", "Its own name is the old one. It is not renamed, nor is a path to it.")
