"""The paths in a file that lead somewhere, without the words around them."""

from typing import NamedTuple

from skillgraph.model.reference import Form, Mark
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile


class FoundPath(NamedTuple):
    """`path` is where it leads, and the rest is its reference's. One that is not `is_exact` needs a mend."""

    path: str
    is_exact: bool
    form: Form
    name: str
    qualifier: str | None
    mark: Mark
    has_dead_anchor: bool

    @property
    def way(self) -> tuple[object, ...]:
        """How it is written."""
        return self.form, self.name, self.qualifier, self.mark


def found_paths(index: Index, file: IndexedFile) -> tuple[FoundPath, ...]:
    return index.of_file(file, _found_in)


def _found_in(_: Index, file: IndexedFile) -> dict[FoundPath, None]:
    return dict.fromkeys(
        FoundPath(path, status == "found", each.form, each.name, each.qualifier, each.mark, anchor is None)
        for each, (status, path, anchor) in file.paths
        if status not in ("missing", "foreign")
    )


FOUND_PATHS = Question(_found_in)
