"""One finding for each cause, at the file to edit. Until a report is written, each place has its own."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from skillgraph.files.real_paths import RealPaths
from skillgraph.model.finding import Finding
from skillgraph.model.rules.files import SYNTAX
from skillgraph.model.rules.loading import MARKETPLACE_REFUSED, PLUGIN_REFUSED


class Cause(NamedTuple):
    """The `finding` that is reported, and the findings at all the `places` that it stands for."""

    finding: Finding
    places: tuple[Finding, ...]

    @property
    def others(self) -> list[Finding]:
        """The places that the finding itself does not give."""
        return [each for each in self.places if each is not self.finding]


def by_cause(findings: Iterable[Finding]) -> list[Cause]:
    """In the order of their first places. A note never joins a warning or an error."""
    groups: dict[object, list[Finding]] = {}
    for each in _without_echoes(list(findings)):
        key = each.cause or (each.path, each.step, each.message)
        groups.setdefault((each.code, each.severity, key), []).append(each)
    return [Cause(_standing_for(places), tuple(places)) for places in groups.values()]


def _without_echoes(findings: list[Finding]) -> Iterator[Finding]:
    """A manifest that does not parse, and that a runtime therefore refuses, has one fault."""
    unparsed = {each.place: each for each in findings if each.code == SYNTAX.code}
    refusals = (PLUGIN_REFUSED.code, MARKETPLACE_REFUSED.code)
    refused = {each.place for each in findings if each.code in refusals} & unparsed.keys()
    for each in findings:
        if each.code in refusals and each.place in refused:
            syntax = unparsed[each.place]
            yield replace(each, suggestion=f"{syntax.message} {syntax.suggestion or ''}".strip())
        elif each.code != SYNTAX.code or each.place not in refused:
            yield each


def _standing_for(places: list[Finding]) -> Finding:
    first = places[0]
    if not (first.lacks and first.cause and first.suggestion and places[1:]):
        return first
    entries = ", ".join(sorted({each.lacks[1] for each in places if each.lacks}))
    advice = first.suggestion.replace(first.lacks[1], entries, 1)
    return Finding(first.code, first.severity, first.cause, first.lacks[0], None, advice)


def behind_links(findings: Iterable[Finding], folder: Path) -> Iterator[Finding]:
    """Each at its true file, where symbolic links lead to one in the folder that the paths count from."""
    real, top = RealPaths(), os.path.abspath(folder)
    for path, group in groupby(findings, attrgetter("path")):
        true_path = real[whole := os.path.join(top, path)]
        file = Path(true_path) if true_path != whole and true_path != os.path.abspath(whole) else None
        for finding in group:
            is_moved = file and file.is_relative_to(folder) and not finding.code.startswith("symlink-")
            yield replace(finding, path=file.relative_to(folder).as_posix()) if file and is_moved else finding
