"""The table of finders: one for each way of writing a reference.

A finder knows spellings, and not what exists: `resolve` says what each reference names.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from skillgraph.model.reference import Reference
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions, Topic

_Find = Callable[[Markdown, ScanOptions], Iterable[Reference]]


class Finder(NamedTuple):
    """A `module.function` in this package, imported only when its topic is asked for."""

    function: str
    topic: Topic
    # A bundled file has no fields and no workflow of its own.
    in_bundled_files: bool = True


# Where two meet the same words, the stronger reading comes first.
NAME_FINDERS = (
    Finder("fields.in_own_fields", "order", in_bundled_files=False),
    Finder("statements.workflow_statements", "order", in_bundled_files=False),
    Finder("fields.in_other_fields", "mentions", in_bundled_files=False),
    Finder("relation_labels.labelled_lists", "mentions"),
    Finder("relation_labels.related_sections", "mentions"),
    Finder("names.marked_names", "mentions"),
    Finder("imports.imported_parts", "mentions"),
    Finder("delegations.delegations", "delegations"),
)
PATH_FINDERS = (
    Finder("files.links", "files"),
    Finder("imports.imported_files", "files"),
    Finder("files.attachments", "files"),
    Finder("files.variable_paths", "files"),
    Finder("files.paths_in_code", "files"),
    Finder("files.bare_paths", "files"),
)


def find(
    finders: tuple[Finder, ...], markdown: Markdown, options: ScanOptions, *, is_bundled: bool
) -> Iterator[Reference]:
    """What these finders find in a file."""
    for function in _chosen(finders, options.topics, is_bundled):
        yield from function(markdown, options)


@cache
def _chosen(finders: tuple[Finder, ...], topics: frozenset[Topic], is_bundled: bool) -> list[_Find]:
    wanted = [each for each in finders if each.topic in topics and (each.in_bundled_files or not is_bundled)]
    places = (each.function.split(".") for each in wanted)
    return [getattr(import_module(f"{__name__}.{module}"), name) for module, name in places]
