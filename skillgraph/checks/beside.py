"""The parts beside a default ./kits, which `check` and `diff` must not pass over.

./kits stays the root, since ids, paths and the config's patterns count from there, and a site publishes it.
The folder above is read as a second root, and its findings outside ./kits join the others as `../PATH`.
"""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from skillgraph.catalog.build import read_catalog
from skillgraph.catalog.roots import locate, project_around_kits
from skillgraph.checks.report import Report, check_root
from skillgraph.errors import SkillgraphError
from skillgraph.model.config import CONFIG_NAME
from skillgraph.model.finding import Finding, in_order


def second_root() -> Path | None:
    """The folder above a default ./kits, if it holds more than instructions beside that."""
    if not (project := project_around_kits()):
        return None
    folder, config = locate(project)
    # Without ./kits the read is quick, and mostly finds nothing. But only with it is a sample known as one.
    for each in (replace(config, exclude=(*config.exclude, "/kits")), config):
        parts = read_catalog(folder, each).parts
        if all(part.type == "instructions" or part.source_path.startswith("kits/") for part in parts):
            return None
    return folder


def with_those_beside(own: Sequence[Finding], of_second_root: Iterable[Finding]) -> tuple[Finding, ...]:
    """The findings of both roots, with paths from ./kits. On one line, the second root knows better."""

    def from_kits(path: str) -> str:
        return posixpath.relpath(f"/above/{path}", "/above/kits")

    beside = [
        replace(each, path=path, lacks=each.lacks and (from_kits(each.lacks[0]), each.lacks[1]))
        for each in of_second_root
        # The config is meant for ./kits.
        if (path := from_kits(each.path)).startswith("../") and each.path != CONFIG_NAME
    ]
    places = {(each.path, each.line) for each in beside}
    return in_order([*(each for each in own if (each.path, each.line) not in places), *beside])


def check_usual_root() -> Report:
    """The usual root, with any parts beside it."""
    if not (project := second_root()):
        return check_root(None)
    try:
        own = check_root(None)
    except SkillgraphError as error:
        if error.code != "empty_root":
            raise
        return check_root(project)
    whole = check_root(project)
    return own._replace(
        findings=with_those_beside(own.findings, whole.findings),
        checked=whole.checked,
        indexes=(*own.indexes, *whole.indexes),
    )
