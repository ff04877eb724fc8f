"""The findings that are new and fixed. One that has merely moved is neither."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.analysis.diff.pairing import pair_by
from skillgraph.model.finding import Finding
from skillgraph.model.rules import definitions, kits, references
from skillgraph.read.text import UnreadableError, read_text

# Their messages hold ids, paths or names that a rename elsewhere can change.
_REWORDED = frozenset(
    rule.code
    for rule in (
        references.AMBIGUOUS,
        references.WORKFLOW_CYCLE,
        definitions.NO_DESCRIPTION,
        definitions.TOOL_NOT_ALLOWED,
        kits.DUPLICATE_NAME,
        kits.UNEXPORTED,
    )
)


class _Placed(NamedTuple):
    """A finding, the path that its file has today, and the text of its line."""

    finding: Finding
    path: str
    text: str


def _same_in_all(each: _Placed) -> Hashable:
    return each.finding.code, each.path, each.finding.message, each.text


def _same_in_file(each: _Placed) -> Hashable:
    return each.finding.code, each.path, each.finding.message


def _reworded(each: _Placed) -> Hashable:
    """As above, and a message about a step holds the step's name."""
    finding = each.finding
    if finding.step is not None:
        return finding.code, each.path, finding.step, each.text, finding.suggestion
    return (finding.code, each.path, each.text) if finding.code in _REWORDED else None


def _moved_with_its_line(each: _Placed) -> Hashable:
    # Any two files can have a fault of the whole file, or at their opening `---`.
    return (each.finding.code, each.finding.message, each.text) if each.text.strip("-{[") else None


def new_and_fixed(
    before: Sequence[Finding],
    after: Sequence[Finding],
    folders: tuple[Path, Path],
    new_path: Callable[[str], str],
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """`folders` are what the two sides' paths count from. A second copy of an old fault is new."""
    old, new = _placed(before, folders[0], new_path), _placed(after, folders[1], str)
    for key in (_same_in_all, _same_in_file, _reworded, _moved_with_its_line):
        pair_by(old, new, key, key)
    return tuple(each.finding for each in new), tuple(each.finding for each in old)


def _placed(findings: Sequence[Finding], folder: Path, new_path: Callable[[str], str]) -> list[_Placed]:
    @lru_cache(maxsize=1)
    def lines_of(path: str) -> dict[int | None, str]:
        try:
            text, _ = read_text(folder / path, path, limits.FLOW_BYTES)
        except UnreadableError:
            return {}
        return {number: line.strip() for number, line in enumerate(text.split("\n"), 1)}

    return [_Placed(each, new_path(each.path), lines_of(each.path).get(each.line, "")) for each in findings]
