"""What the user has said about findings: severities and ignores in the config, and comments in files."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from skillgraph.checks.silences import may_silence, read_silences
from skillgraph.files.excludes import pattern_matcher
from skillgraph.files.real_paths import RealPaths
from skillgraph.model.config import Config
from skillgraph.model.document import Document
from skillgraph.model.finding import SEVERITIES, Finding, by_path, in_order
from skillgraph.model.rules import all_rules
from skillgraph.model.rules import definitions as rules
from skillgraph.wording import did_you_mean


def apply_policy(
    findings: Iterable[Finding], config: Config, root: Path, *, base: Path | None = None
) -> tuple[Finding, ...]:
    """The findings that the user wants, in order. Their paths count from `base`, by default the root."""
    policy = Policy(config, root, base)
    return policy.joined({path: policy.in_file(path, each) for path, each in by_path(findings).items()})


class Policy:
    """`apply_policy` in two steps, so that the first can be kept for each file that is unchanged."""

    def __init__(self, config: Config, root: Path, base: Path | None = None) -> None:
        self._config, self._root, self._base, self._real = config, root, base, RealPaths()
        self._folder = os.path.abspath(base or root)
        self._ignores = [
            (pattern_matcher(glob, config, config.located_root or root), codes)
            for glob, codes in config.check.ignore.items()
        ]
        # Each path that a symbolic link reaches, with its true file.
        self._linked: dict[str, str] = {}

    def in_file(self, path: str, findings: Iterable[Finding], read: Document | None = None) -> list[Finding]:
        """A file that is already `read` is not opened again, unless it holds a silencing comment."""
        ignored = self._ignored_in(path) if self._ignores else set()
        if "*" in ignored:
            return []
        whole, found = os.path.join(self._folder, path), in_order(findings)
        if self._real[whole] not in (whole, os.path.normpath(whole)):
            self._linked[path] = self._real[whole]
        if not read or may_silence(read, found[0].line or 0):
            found = in_order(_unsilenced(found, Path(whole)))
        once: dict[tuple[object, ...], Finding] = {}
        for each in found:
            level = self._config.check.severity.get(each.code, each.severity)
            if each.code not in ignored and level in SEVERITIES:
                once.setdefault(
                    _sameness(each), each if level == each.severity else replace(each, severity=level)
                )
        return [*once.values()]

    def joined(self, files: Mapping[str, list[Finding]]) -> tuple[Finding, ...]:
        """A file that links put in several kits has each fault once, under its own path if possible."""
        files, seen = {**files}, dict[str, set[tuple[object, ...]]]()
        for path, real in sorted(self._linked.items()):
            if path in files:
                own = files.get(Path(os.path.relpath(real, self._folder)).as_posix(), ())
                said = seen.setdefault(real, {*map(_sameness, own)})
                files[path] = [each for each in files[path] if not each.line or _sameness(each) not in said]
                said.update(map(_sameness, files[path]))
        return tuple(chain.from_iterable(map(files.__getitem__, sorted(files))))

    def _ignored_in(self, path: str) -> set[str]:
        root = self._root
        from_root = _from_root(self._base / path, root) if self._base else path
        # A report gives the true file behind a symbolic link, so either path may be listed.
        real = Path(self._real[os.path.join(root, from_root)])
        paths = {from_root, _from_root(real, root) if real.parent.is_relative_to(root) else from_root}
        return {code for fits, codes in self._ignores if any(map(fits, paths)) for code in codes}


def _sameness(finding: Finding) -> tuple[object, ...]:
    return finding.line, finding.code, finding.message, finding.step


def _from_root(file: Path, root: Path) -> str:
    whole = file.parent.resolve() / file.name
    return whole.relative_to(root).as_posix() if whole.is_relative_to(root) else file.name


def _unsilenced(findings: Sequence[Finding], file: Path) -> Iterator[Finding]:
    silences = read_silences(file) if any(finding.line for finding in findings) else {}
    for finding in findings:
        silence = silences.get(finding.line or 0)
        if silence and (not silence.codes or finding.code in silence.codes):
            continue
        yield finding
        # A slip in a comment matters only here, where the finding that it was meant to silence still shows.
        for code in silence.codes if silence else ():
            if silence and code not in all_rules():
                message = f"The comment silences '{code}', but there is no such rule."
                advice = did_you_mean(code, all_rules()) or f"The finding here is '{finding.code}'."
                yield rules.UNKNOWN_SILENCED_RULE.at(finding.path, silence.line, message, advice)
