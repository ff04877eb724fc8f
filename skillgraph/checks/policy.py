"""What the user has said about findings: severities and ignores in the config, and comments in files."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from skillgraph.checks.silences import may_silence, read_silences
from skillgraph.files.excludes import pattern_matcher
from skillgraph.model.config import Config
from skillgraph.model.document import Document
from skillgraph.model.finding import SEVERITIES, Finding, in_order
from skillgraph.model.rules import all_rules
from skillgraph.model.rules import definitions as rules
from skillgraph.wording import did_you_mean


def apply_policy(
    findings: Iterable[Finding],
    config: Config,
    root: Path,
    *,
    base: Path | None = None,
    read: Mapping[str, Document] | None = None,
) -> tuple[Finding, ...]:
    """The findings that the user wants, in order. Their paths count from `base`, by default the root.

    The files that are already `read` are not opened again, unless they hold a silencing comment.
    """
    ignores = [
        (pattern_matcher(glob, config, config.located_root or root), codes)
        for glob, codes in config.check.ignore.items()
    ]
    kept: list[Finding] = []
    for path, group in groupby(in_order(findings), key=lambda finding: finding.path):
        from_root = _from_root(base / path, root) if base else path
        # A report gives the true file behind a symbolic link, so either path may be listed.
        real = Path(os.path.realpath(root / from_root)) if ignores else root
        paths = {from_root, _from_root(real, root) if real.parent.is_relative_to(root) else from_root}
        ignored = {code for fits, codes in ignores if any(map(fits, paths)) for code in codes}
        if "*" not in ignored:
            in_file = list(group)
            is_plain = read and path in read and not may_silence(read[path], in_file[0].line or 0)
            for finding in in_file if is_plain else _unsilenced(in_file, (base or root) / path):
                level = config.check.severity.get(finding.code, finding.severity)
                if finding.code not in ignored and level in SEVERITIES:
                    kept.append(finding if level == finding.severity else replace(finding, severity=level))
    return in_order(_once_for_each_file(kept, base or root))


def _from_root(file: Path, root: Path) -> str:
    whole = file.parent.resolve() / file.name
    return whole.relative_to(root).as_posix() if whole.is_relative_to(root) else file.name


def _unsilenced(findings: list[Finding], file: Path) -> Iterator[Finding]:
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


def _once_for_each_file(findings: list[Finding], folder: Path) -> Iterable[Finding]:
    """A file that symbolic links put in several kits has each fault once, under its own path if possible."""
    alike = Counter((finding.line, finding.code, finding.message) for finding in findings)
    single = [each for each in findings if alike[each.line, each.code, each.message] == 1]
    findings = [each for each in findings if alike[each.line, each.code, each.message] > 1]
    real = {path: os.path.realpath(folder / path) for path in {finding.path for finding in findings}}
    once: dict[tuple[object, ...], Finding] = {}
    for finding in sorted(findings, key=lambda each: real[each.path] != str(folder / each.path)):
        place = real[finding.path] if finding.line else finding.path
        once.setdefault((place, finding.line, finding.code, finding.message, finding.step), finding)
    return [*single, *once.values()]
