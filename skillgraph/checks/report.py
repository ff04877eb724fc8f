"""What `skills check` prints, for a root or for named paths."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from skillgraph.catalog.load import load_catalog
from skillgraph.catalog.manifests import is_settings_file
from skillgraph.catalog.roots import root_for_part, settings_near
from skillgraph.checks.api import Inspection, inspect, require_content, workspace_to_check
from skillgraph.checks.causes import behind_links
from skillgraph.checks.formats import (
    check_json,
    findings_github,
    findings_sarif,
    findings_text,
    shown_findings,
)
from skillgraph.checks.policy import apply_policy
from skillgraph.files.gate import repository_top
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.part import PART_TYPES
from skillgraph.model.paths import is_markdown
from skillgraph.model.rules import flows as flow_rules
from skillgraph.resolve.index import Index
from skillgraph.wording import count, listing


class Report(NamedTuple):
    """Findings whose paths count from `folder`, and words for what was checked."""

    findings: tuple[Finding, ...]
    folder: Path
    checked: str
    # What the config lists as installed from elsewhere.
    external: tuple[str, ...] = ()
    # That of each root which was read.
    indexes: tuple[Index, ...] = ()


def check_root(root: Path | None) -> Report:
    catalog = load_catalog(root)
    inspection = inspect(workspace_to_check(catalog, cached=True))
    require_content(inspection)
    sources = inspection.index.files.values()
    numbers = {
        **{each.noun: len(catalog.of_type(each.name)) for each in PART_TYPES.values()},
        "bundled Markdown file": sum(source.is_bundled for source in sources),
        "flow": len(inspection.flows),
        "run file": inspection.run_files,
    }
    checked = ", ".join(count(number, noun) for noun, number in numbers.items() if number) or "the files"
    # Paths count from the root, so the reader must be told where that is.
    here = Path.cwd()
    if catalog.root != here and catalog.root.is_relative_to(here):
        checked += f" under {catalog.root.relative_to(here).as_posix()}/"
    if catalog.samples and catalog.samples.parts:
        checked += f" ({count(len(catalog.samples.parts), 'sample')} left out)"
    findings = inspection.checked()
    return Report(findings, catalog.root, checked, catalog.config.external, (inspection.index,))


def check_paths(paths: Sequence[Path], root: Path | None) -> Report:
    """Flow files are checked alone. Markdown, manifests and folders are checked as part of their root."""
    from skillgraph.runs.flow_or_run import check_flows

    parts = _PartsOfRoots(root)
    findings: list[Finding] = []
    flow_files: list[Path] = []
    samples = 0
    for path in dict.fromkeys(paths):
        may_be_part = path.is_dir() or (is_markdown(path.name) and path.is_file())
        if may_be_part and parts.is_sample(path):
            samples += 1
        elif (may_be_part and parts.holds(path)) or (
            path.is_file() and not is_markdown(path.name) and is_settings_file(path)
        ):
            findings += parts.findings_in(path)
        elif is_markdown(path.name) and path.is_file():
            message = (
                "This is no skill, agent or command, and no skill's folder holds it, so it was not checked."
            )
            advice = "Say where its skills are with --root."
            findings.append(flow_rules.UNKNOWN_FORMAT.at(path.as_posix(), None, message, advice))
        else:
            flow_files.append(path)
    for folder, group in _by_folder(check_flows(flow_files, root=root)).items():
        findings += apply_policy(group, *settings_near(folder, root), base=Path.cwd())
    checked = listing([path.as_posix() for path in paths], 3)
    if samples:
        checked += f" ({count(samples, 'sample')} left out: check one with --root)"
    return Report(in_order(findings), Path.cwd(), checked, indexes=parts.indexes)


def report_text(report: Report, format: str, *, colour: bool = False, verbose: bool = False) -> str:
    """A report as `text`, `json`, `sarif` or `github`. Only JSON holds `info` without `verbose`."""
    findings = list(in_order(behind_links(report.findings, report.folder)))
    if format == "json":
        return check_json(findings)
    if format == "text":
        return findings_text(
            findings, report.checked, colour=colour, verbose=verbose, external=report.external
        )
    findings = list(_from_top(shown_findings(findings, verbose=verbose), report.folder))
    if format == "sarif":
        return findings_sarif(findings)
    return findings_github(findings, report.checked)


def _from_top(findings: list[Finding], folder: Path) -> Iterator[Finding]:
    """With the paths that a code host knows: from the repository's top, and through no symbolic link."""

    def moved(path: str, *, follows_links: bool) -> str:
        file = Path(os.path.abspath(folder / path))
        top = repository_top(file.parent) or Path.cwd()
        real = Path(os.path.realpath(file)) if follows_links else file
        inside = next((each for each in (real, file) if each.is_relative_to(top)), None)
        return inside.relative_to(top).as_posix() if inside else path

    for each in findings:
        # A finding with no line can be about a link itself.
        path = moved(each.path, follows_links=bool(each.line))
        lacks = each.lacks and (moved(each.lacks[0], follows_links=True), each.lacks[1])
        yield replace(each, path=path, lacks=lacks)


def _by_folder(findings: Sequence[Finding]) -> dict[Path, list[Finding]]:
    groups: dict[Path, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(Path(os.path.abspath(finding.path)).parent, []).append(finding)
    return groups


class _PartsOfRoots:
    """Checks each root once, however many of its files are named."""

    def __init__(self, root: Path | None) -> None:
        self._root = root
        self._checked: dict[Path, tuple[Inspection, tuple[Finding, ...]]] = {}

    @property
    def indexes(self) -> tuple[Index, ...]:
        return tuple(inspection.index for inspection, _ in self._checked.values())

    def holds(self, path: Path) -> bool:
        """Whether a check of the root around a path looks at anything there."""
        inspection, findings, place = self._around(path)
        groups = (inspection.index.with_documents(), inspection.flows, findings)
        return place is not None and any(_is_at(each.path, place) for group in groups for each in group)

    def is_sample(self, path: Path) -> bool:
        inspection, _, place = self._around(path)
        return place is not None and inspection.index.catalog.role_at(place) == "sample"

    def findings_in(self, path: Path) -> Iterator[Finding]:
        """With paths that start as the user typed them."""
        _, findings, place = self._around(path)
        for finding in findings:
            if place is not None and _is_at(finding.path, place):
                typed = path / finding.path[len(place) :].lstrip("/")
                # The file that would mend it may be none of those that were asked for.
                yield replace(finding, path=typed.as_posix(), lacks=None)

    def _around(self, path: Path) -> tuple[Inspection, tuple[Finding, ...], str | None]:
        whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        root = next((each for each in self._checked if whole.is_relative_to(each)), None)
        if root is None:
            catalog = load_catalog(self._root or root_for_part(whole))
            root = catalog.root
            if root not in self._checked:
                inspection = inspect(workspace_to_check(catalog, cached=True))
                self._checked[root] = inspection, inspection.checked()
        place = "/".join(whole.relative_to(root).parts) if whole.is_relative_to(root) else None
        return *self._checked[root], place


def _is_at(path: str, place: str) -> bool:
    return not place or f"{path}/".startswith(f"{place}/")
