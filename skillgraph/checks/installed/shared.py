"""What the checks of an install have in common."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillgraph.model.finding import Finding
from skillgraph.model.loading import Load, Package
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import count


def meant_loads(file: IndexedFile) -> list[Load]:
    """How the runtimes that its author means load a file's own part, but not that part's copies."""
    owner = file.owner
    is_read = file.role in ("part", "bundled") and not owner.facts
    return [load for load in owner.loads if is_read and load.is_meant and load.path == owner.source_path]


def packages_of(loads: Iterable[Load]) -> list[Package]:
    return [load.package for load in loads if load.package]


def title_of(loaded: Load | Package) -> str:
    return RUNTIMES[loaded.runtime].title


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def once_a_file(findings: Iterable[Finding]) -> Iterator[Finding]:
    """The first of the findings that share a file and a cause, with their count and all their edits."""
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for each in findings:
        groups.setdefault((each.path, each.code, each.severity, each.cause or each.message), []).append(each)
    for first, *others in groups.values():
        lines = {each.line for each in others} - {first.line}
        more = f" The file has {count(len(lines), 'more such line')}." if lines else ""
        edits = tuple(dict.fromkeys(edit for each in (first, *others) for edit in each.edits))
        yield replace(first, message=first.message + more, edits=edits)
