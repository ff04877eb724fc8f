"""The findings that are new and fixed. One that has merely moved is neither."""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from skillgraph.diffs.pairing import pair_by
from skillgraph.model.finding import Finding
from skillgraph.model.rules import definitions, kits, references

# The text of a file's line, by its path and number.
LineText = Callable[[str, int | None], str]

# Their messages hold ids, paths or names that a rename elsewhere can change.
_REWORDED = frozenset(
    rule.code
    for rule in (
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

    @property
    def what(self) -> tuple[str, str]:
        """Its rule and subject. One that has no subject is told from others by its whole message."""
        return self.finding.code, self.finding.subject or self.finding.message


def _same_in_all(each: _Placed) -> Hashable:
    return each.what, each.path, each.text


def _same_in_file(each: _Placed) -> Hashable:
    return each.what, each.path


def _reworded(each: _Placed) -> Hashable:
    """As above, and a message about a step holds the step's name."""
    finding = each.finding
    if finding.step is not None:
        return finding.code, each.path, finding.step, each.text, finding.suggestion
    # A note on a whole file, such as that it has copies, counts the others.
    is_reworded = finding.code in _REWORDED or (finding.severity == "info" and finding.line is None)
    return (finding.code, each.path, each.text) if is_reworded else None


def _moved_with_its_line(each: _Placed) -> Hashable:
    # Any two files can have a fault of the whole file, or at their opening `---`.
    return (each.what, each.text) if each.text.strip("-{[") else None


def new_and_fixed(
    before: Sequence[Finding],
    after: Sequence[Finding],
    line_texts: tuple[LineText, LineText],
    new_path: Callable[[str], str],
    renamed: Collection[str] = (),
) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """`line_texts` are those of the two sides. A second copy of an old fault is new.

    `renamed` are parts' old and new names. A finding that differs only in those is the same one.
    """
    old = [_Placed(each, new_path(each.path), line_texts[0](each.path, each.line)) for each in before]
    new = [_Placed(each, each.path, line_texts[1](each.path, each.line)) for each in after]
    for key in (_same_in_all, _same_in_file, _reworded, _moved_with_its_line):
        pair_by(old, new, key, key)
    if renamed and old and new:
        names = re.compile("|".join(map(re.escape, sorted(renamed, key=len, reverse=True))))

        def but_for_names(each: _Placed) -> Hashable:
            code, about = each.what
            # A finding about two parts stands at the one that sorts first, which a rename can change.
            place = each.path if each.finding.severity != "info" else None
            return code, place, tuple(sorted(re.findall(r"[\w-]+", names.sub("", about))))

        pair_by(old, new, but_for_names, but_for_names)
    return tuple(each.finding for each in new), tuple(each.finding for each in old)
