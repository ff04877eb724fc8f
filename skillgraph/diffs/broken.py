"""References that worked at the base and no longer do.

`check` must guess whether `/plan` in a fence or "the copy-edit skill" is meant as a reference. With the
base at hand there is no guess: it named something, and the change has taken that away.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from skillgraph.diffs.lost_names import TextSearch, lost_names
from skillgraph.diffs.pairing import Pairing
from skillgraph.model.finding import Finding
from skillgraph.model.paths import last_part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.wording import Wording

# Whether a file of the base and one of the head, by their paths, hold the same.
SameContent = Callable[[str, str], bool]

_MOST_COMPARED = 100


def with_breaks(
    findings: Sequence[Finding],
    base: Index,
    head: Index,
    pairing: Pairing,
    same_content: SameContent,
    search: TextSearch,
) -> list[Finding]:
    """The head's findings, with one for each reference that the change breaks."""
    about: dict[tuple[str, int | None, str | None], list[Finding]] = defaultdict(list)
    on_line: dict[tuple[str, int | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        on_line[finding.path, finding.line].append(finding)
        about[finding.path, finding.line, finding.subject].append(finding)
    chosen = head.catalog.config.check
    # A rule that the user has lowered or ignored must not come back under another code.
    configured = {*chosen.severity, *(code for codes in chosen.ignore.values() for code in codes)}
    for broken in (
        *_broken_paths(base, head, pairing, same_content),
        *lost_names(base, head, pairing, search),
    ):
        known = about[broken.path, broken.line, broken.subject]
        if broken.severity == "error" and broken.path not in head.documents:
            known[:] = [
                replace(each, suggestion=broken.suggestion or each.suggestion)
                if each.severity == "error" or each.code in configured or each.code == broken.code
                else replace(broken, suggestion=broken.suggestion or each.suggestion)
                for each in known
            ] or [broken]
        elif broken.severity == "error":
            # A README's links are left to the checks. The base adds only advice.
            known[:] = [replace(each, suggestion=broken.suggestion or each.suggestion) for each in known]
        elif not _is_covered(broken, on_line[broken.path, broken.line]):
            known[:] = [each for each in known if each.code in configured] or [broken]
        on_line[broken.path, broken.line] += known
    return [finding for known in about.values() for finding in known]


def _is_covered(finding: Finding, others: list[Finding]) -> bool:
    """Whether an error or warning on its line is about the same name already."""
    name = re.split("[/:$@]", finding.subject or "")[-1].partition(".")[0]
    return any(each.severity != "info" and name in re.split(r"[^\w-]", each.subject or "") for each in others)


def _broken_paths(base: Index, head: Index, pairing: Pairing, same_content: SameContent) -> Iterator[Finding]:
    known = {pairing.new_path(path) for path in base.catalog.files}
    new_files = defaultdict(list)
    for path in head.catalog.files:
        if path not in known:
            new_files[head.catalog.skill_folder_of(path)].append(path)

    @cache
    def where_now(earlier: str) -> str | None:
        """A file that has moved with its skill, or else a new one with the same content or name."""
        if head.listing.spelling(path := pairing.new_path(earlier)) == path:
            return path
        near = new_files[head.catalog.skill_folder_of(path)][:_MOST_COMPARED]
        same = [each for each in near if same_content(earlier, each)]
        namesakes = [each for each in same or near if last_part(each) == last_part(earlier)]
        return next(iter(namesakes or same), None)

    worked = _paths_that_worked(base, pairing)
    for file in head.with_documents():
        for reference, resolution in () if file.role == "record" else file.paths:
            key = _way_of(file.path, reference)
            earlier, written = worked.get((key, None)), reference.written
            if resolution.anchor is None and (key, reference.anchor) in worked:
                message = (
                    f"There is no heading for '#{reference.anchor}'. The link worked before this change."
                )
                yield rules.BROKEN_BY_CHANGE.at(file.path, reference.line, message, subject=written)
            # A fault of letter case is certain without the base, and its finding has the better advice.
            if earlier is None or resolution.status in ("found", "case"):
                continue
            if reference.form == "link" or not Wording(file.document, reference).creates_file:
                moved = where_now(earlier)
                advice = f"{earlier} is now {moved}." if moved is not None else f"{earlier} was removed."
                shown = written.partition("#")[0].strip("<>")
                message = f"'{shown}' worked before this change, and now leads nowhere."
                yield rules.BROKEN_BY_CHANGE.at(file.path, reference.line, message, advice, subject=written)


def _paths_that_worked(base: Index, pairing: Pairing) -> dict[tuple[Hashable, str | None], str]:
    """Where each way to write a path led, alone and with an anchor. Those that also failed are left out."""
    answers = [
        (_way_of(pairing.new_path(file.path), reference), reference, resolution)
        for file in base.with_documents()
        for reference, resolution in file.paths
    ]
    failed = {way for way, _, resolution in answers if resolution.status != "found"}
    return {
        (way, anchor): resolution.path
        for way, reference, resolution in answers
        if way not in failed
        for anchor in (None, resolution.anchor and reference.anchor)
    }


def _way_of(path: str, reference: Reference) -> Hashable:
    """One name can lead to two places, as `a.md` and `${CLAUDE_SKILL_DIR}/a.md` do."""
    return path, reference.form, reference.qualifier, reference.name
