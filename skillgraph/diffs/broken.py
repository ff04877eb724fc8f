"""References that worked at the base and no longer do.

`check` must guess whether `/plan` in a fence or "the copy-edit skill" is meant as a reference. With the
base at hand there is no guess: it named something, and the change has taken that away.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from skillgraph.diffs.pairing import Pairing
from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.paths import last_part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.index import Index
from skillgraph.resolve.intent import creates_file, is_history
from skillgraph.resolve.names import fold

# Whether a file of the base and one of the head, by their paths, hold the same.
SameContent = Callable[[str, str], bool]

_MOST_COMPARED = 100


def with_breaks(
    findings: Sequence[Finding], base: Index, head: Index, pairing: Pairing, same_content: SameContent
) -> list[Finding]:
    """The head's findings, with one for each reference that the change breaks."""
    about: dict[tuple[str, int | None, str | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        about[finding.path, finding.line, finding.subject].append(finding)
    chosen = head.catalog.config.check
    # A rule that the user has lowered or ignored must not come back under another code.
    configured = {*chosen.severity, *(code for codes in chosen.ignore.values() for code in codes)}
    for broken in (*_broken_names(base, head, pairing), *_broken_paths(base, head, pairing, same_content)):
        known = about[broken.path, broken.line, broken.subject]
        if broken.path in head.documents:
            # A README is judged by the checks and the search for old names. The base adds only advice.
            known[:] = [replace(each, suggestion=broken.suggestion or each.suggestion) for each in known]
            continue
        known[:] = [
            replace(each, suggestion=broken.suggestion or each.suggestion)
            if each.severity == "error" or each.code in configured or each.code == broken.code
            else replace(broken, suggestion=broken.suggestion or each.suggestion)
            for each in known
        ] or [broken]
    return [finding for known in about.values() for finding in known]


def _broken_names(base: Index, head: Index, pairing: Pairing) -> Iterator[Finding]:
    advice = NameAdvice(head.resolver)
    for file in head.with_documents():
        for owner in () if is_history(file) else file.owners:
            earlier_kit = pairing.earlier_kits.get(owner.kit_id)
            earlier = pairing.predecessor(owner) or replace(owner, kit_id=earlier_kit or "")
            seen: set[tuple[int, str]] = set()
            for reference in file.facts.names if earlier_kit else ():
                answer = head.resolver.resolve(reference, owner)
                if reference.form in ("link", "known") or (reference.line, reference.name) in seen:
                    continue
                target = base.resolver.resolve(reference, earlier).target
                if target is None or head.resolver.is_external(reference):
                    continue
                if answer.target and pairing.answers_for(target, answer.target):
                    continue
                seen.add((reference.line, reference.name))
                if len(answer.matches) > 1 and not pairing.successor(target):
                    yield from filter(None, [advice.lost_edge(file.path, owner, reference, answer)])
                else:
                    yield _name_finding(head, file.path, reference, target, pairing)


def _name_finding(head: Index, path: str, reference: Reference, target: Part, pairing: Pairing) -> Finding:
    now = pairing.successors.get(target.id)
    if left_out := pairing.left_out.get(target.id):
        advice = f"{target.id} is at {left_out.source_path}, which its kit's manifest leaves out."
    elif now is None:
        advice = f"{target.id} was removed. If it is now installed from elsewhere, add it to `external`."
    else:
        fate = "was renamed" if now.id == target.id else f"is now {now.id}"
        advice = f"{target.id} {fate}: write '{_respelt(head, reference, target, now)}'."
    message = f"'{reference.written}' worked before this change, and now names nothing."
    return rules.BROKEN_BY_CHANGE.at(path, reference.line, message, advice, subject=reference.written)


def _respelt(head: Index, reference: Reference, before: Part, after: Part) -> str:
    """A reference with the new name, in the way that the author wrote the old one."""
    name = after.name
    if after.type == "skill":
        ways = ((before.slug, after.slug), (before.name, after.name), (before.folder_name, after.folder_name))
        same_way = [new for old, new in ways if fold(old) == fold(reference.name)]
        name = next((new for new in same_way if fold(new) != fold(reference.name)), after.slug)
    elif reference.name in before.flat_names:
        name = min(after.flat_names, default=name)
    lead = reference.written.removesuffix(reference.name)
    if reference.qualifier and reference.qualifier in lead:
        renamed = reference._replace(name=name)
        if head.resolver.resolve(renamed, after).target is not after:
            lead = lead.replace(reference.qualifier, head.resolver.prefix_of(after.kit_id))
    return lead + name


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
        for reference, resolution in () if is_history(file) else file.paths:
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
            if reference.form == "link" or not creates_file(file.document, reference):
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
