"""The errors and warnings that edits have brought since a preview started."""

import re

from skillgraph.model.finding import Finding
from skillgraph.site.content import Content

_MOST = 10


class NewFaults:
    """A fault that was mended and then comes back is new."""

    def __init__(self, at_start: Content) -> None:
        self._last = at_start
        self._since_start: dict[str, list[Finding]] = {}

    def follow(self, content: Content) -> tuple[list[str], list[str]]:
        """The lines for those that the last change brought, and for all that are still there."""
        before, self._last, latest = self._last, content, list[Finding]()
        # Most findings outlast an edit as the very same objects.
        known = {*map(id, before.findings)}
        paths = {each.path for each in content.findings if id(each) not in known}
        for path in sorted({*paths, *self._since_start}):
            had, faults = {*map(_identity, before.faults_in(path))}, content.faults_in(path)
            latest += (each for each in faults if _identity(each) not in had)
            had.difference_update(map(_identity, self._since_start.pop(path, ())))
            if new := [each for each in faults if _identity(each) not in had]:
                self._since_start[path] = new
        return _lines(latest), _lines([each for new in self._since_start.values() for each in new])


def _identity(finding: Finding) -> tuple[str, str]:
    """A finding is the same one when an edit has moved it to another line."""
    return finding.code, finding.subject or re.sub(r"\d+", "", finding.message)


def _lines(faults: list[Finding]) -> list[str]:
    rest = len(faults) - _MOST
    lines = [f"{finding.severity}: {finding}" for finding in faults[:_MOST]]
    return lines + [f"And {rest:,} more, which `skills check` lists."] * (rest > 0)
