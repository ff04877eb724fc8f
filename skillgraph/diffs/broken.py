"""References that worked at the base and no longer do.

`check` must guess whether `/plan` in a fence is meant as a reference. With the base at hand there is no
guess: the base's judge reads today's text. Only the name is ever quoted, as the line may hold a secret.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from skillgraph.diffs.pairing import Pairing
from skillgraph.model.document import Document
from skillgraph.model.finding import SEVERITIES, Finding, Rule
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import last_part
from skillgraph.model.reference import Reference, Resolution
from skillgraph.model.rules import references as rules
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.any_text import verdicts_on
from skillgraph.resolve.found_paths import found_paths
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.names import DOCUMENT, fold, names_of
from skillgraph.resolve.part_paths import homes_of
from skillgraph.resolve.wording import Wording

# Whether a file of the base and one of the head, by their paths, hold the same.
SameContent = Callable[[str, str], bool]

_MOST_COMPARED = 100
# For some words: each of today's text files that has any, after its path.
TextSearch = Callable[[Collection[str]], Iterable[tuple[str, str]]]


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

    suspects = [file for file in base.with_documents() if _may_have_lost_a_path(base, file, head, pairing)]
    worked, paths = _paths_that_worked(suspects, pairing), {pairing.new_path(file.path) for file in suspects}
    for file in (each for each in head.with_documents() if each.path in paths):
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


def _may_have_lost_a_path(base: Index, file: IndexedFile, head: Index, pairing: Pairing) -> bool:
    """This is told from what the workers have answered, so most files need not be resolved again."""
    now = head.reader.files.get(pairing.new_path(file.path))
    before, after = found_paths(base, file), found_paths(head, now) if now else ()
    if any(each.has_dead_anchor for each in after):
        return True
    return not {each.way for each in after if each.is_exact}.issuperset(
        it.way for it in before if it.is_exact
    )


def _paths_that_worked(
    files: Iterable[IndexedFile], pairing: Pairing
) -> dict[tuple[Hashable, str | None], str]:
    """Where each way to write a path led, alone and with an anchor. Those that also failed are left out."""
    answers = [
        (_way_of(pairing.new_path(file.path), reference), reference, resolution)
        for file in files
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


def lost_names(base: Index, head: Index, pairing: Pairing, texts_with: TextSearch) -> Iterator[Finding]:
    """One finding for each line and part."""
    if not (base.catalog.kits and head.catalog.kits):
        return
    change, words = _Change(base, head, pairing), set(_lost_words(head, pairing))
    texts = dict(texts_with(words))
    # A reference can also die with no word lost, as when its prefix or its kit's parent changes.
    others = (
        (file.document, base.judge.verdicts(file.document, change.earlier(owner), names))
        for file in head.files.values()
        if file.path not in texts and (names := file.afresh().facts.names)  # A copy keeps no facts in memory.
        for owner in file.owners
        if owner.document.utf8
    )
    searched = verdicts_on(head, texts.items(), base.judge.search(words), base.judge, change.earlier)
    for document, verdicts in chain(searched, others):
        found: dict[tuple[int, str], tuple[Part, Finding]] = {}
        # A path says more than the name beside it, as in `[plan](skills/plan)`.
        faults = [(each, finding) for each in verdicts if (finding := change.finding(document, each))]
        for verdict, finding in sorted(
            faults, key=lambda each: (SEVERITIES.index(each[1].severity), not each[0].resolution.home)
        ):
            found.setdefault((verdict.reference.line, verdict.matches[0].id), (verdict.matches[0], finding))
        # A hook that reads a lost skill's file has that one fault, not two.
        lines = {finding.line for part, finding in found.values() if part.document.utf8}
        yield from (
            finding for part, finding in found.values() if part.document.utf8 or finding.line not in lines
        )


def _lost_words(head: Index, pairing: Pairing) -> Iterator[str]:
    fates: list[tuple[Part, Part | None]] = [*pairing.pairs, *((each, None) for each in pairing.removed)]
    for before, after in fates:
        is_in_same_kit = after is not None and after.kit_id == before.kit_id
        yield from names_of(before) - (names_of(after) if after and is_in_same_kit else set())
        yield from before.flat_names - (after.flat_names if after else set())
        yield from (word for word, path in homes_of(before) if _is_gone(head, before, path))


def _is_gone(head: Index, part: Part, home: str) -> bool:
    """A skill's folder can outlive it, for the sake of some file that git ignores."""
    path = part.source_path if part.owns_folder else home
    return head.listing.spelling(path) != path


class _Change:
    """What has become of the parts that the base's verdicts name."""

    def __init__(self, base: Index, head: Index, pairing: Pairing) -> None:
        self._base, self._head, self._pairing = base, head, pairing
        self._advice = NameAdvice(head.resolver)
        self._earlier_paths = {pairing.new_path(path): path for path in base.catalog.files}
        self._owners_today: dict[int, tuple[Part, Part]] = {}

    def earlier(self, owner: Part) -> Part:
        """The part that an owner was at the base, or would have been."""
        if owner.type == DOCUMENT:
            then = self._base.judge.stand_in(self._earlier_paths.get(owner.source_path, owner.source_path))
        else:
            kit_id = self._pairing.earlier_kits.get(owner.kit_id)
            then = self._pairing.predecessor(owner) or (
                replace(owner, kit_id=kit_id) if kit_id else self._base.judge.stand_in(owner.source_path)
            )
        self._owners_today[id(then)] = then, owner
        return then

    def finding(self, document: Document, then: Verdict) -> Finding | None:
        reference, (_, owner) = then.reference, self._owners_today[id(then.owner)]
        if not then.matches or reference.context.is_embedded or self._head.resolver.is_external(reference):
            return None
        # The word before its parentheses may have become a name, and that breaks nothing.
        now = self._head.judge.resolve(reference._replace(comment_on=None), document, owner)
        is_lost = self._is_lost(then, now)
        is_replaced = bool(now.matches) and not any(map(self._pairing.successor, then.matches))
        if not (is_lost or is_replaced) or then.certainty == "word" or then.stance == "past":
            return None
        part, path = then.matches[0], document.path
        if not is_lost:
            message = (
                f"'{reference.written}' meant {part.id}, which was removed. It now means {now.matches[0].id}."
            )
            return (
                rules.UNSURE_NAME.at(path, reference.line, message, subject=reference.written)
                if then.is_name
                else None
            )
        # A pattern that fits nothing does no harm, unless what it was for is now elsewhere.
        if path.endswith((".gitignore", ".gitattributes")) and not self._pairing.successor(part):
            return None
        after = self._pairing.successor(part)
        if then.resolution.home is not None:
            found = self._lost_path(path, then)
        elif now.matches[1:] and reference.form != "known" and not after:
            return self._advice.lost_edge(path, owner, reference, now)
        else:
            found = self._lost_name(path, then)
        fate = "was removed" if not after else "has moved" if after.id == part.id else f"is now {after.id}"
        return replace(found, cause=f"{part.id} {fate}.") if found and part.document.utf8 else found

    def _is_lost(self, then: Verdict, now: Resolution) -> bool:
        answers_for, home = self._pairing.answers_for, then.resolution.home
        if home is not None:
            # A whole path names one place, but `skills/plan` could be any that ends so.
            is_kept = now.fit >= then.resolution.fit and any(
                answers_for(then.matches[0], each) for each in now.matches
            )
            return not is_kept and all(_is_gone(self._head, part, home) for part in then.matches)
        if then.target and now.matches[1:] and then.reference.form != "known":
            return True
        return not any(
            answers_for(part, each, then.reference.wants) for part in then.matches for each in now.matches
        )

    def _lost_name(self, path: str, then: Verdict) -> Finding:
        reference, part, rule = then.reference, then.matches[0], _rule(then)
        written, after = reference.written, self._pairing.successors.get(part.id)
        if left_out := self._pairing.left_out.get(part.id):
            advice = f"{part.id} is at {left_out.source_path}, which its kit's manifest leaves out."
        elif after is None:
            advice = f"{part.id} was removed. If it is now installed from elsewhere, add it to `external`."
        else:
            fate = "was renamed" if after.id == part.id else f"is now {after.id}"
            advice = f"{part.id} {fate}: write '{self._respelt(reference, part, after)}'."
            if advice.endswith(f"'{written}'."):  # Only another runtime's copy is left.
                advice = f"This file does not see the one at {after.source_path}."
        if rule is rules.BROKEN_BY_CHANGE:
            message = f"'{written}' worked before this change, and now names nothing."
            # A link is a path too, and that finding says where its file is now.
            return rule.at(
                path, reference.line, message, None if reference.form == "link" else advice, subject=written
            )
        fate, noun = "was removed", PART_TYPES[part.type].noun
        if after := self._pairing.successor(part):
            fate = f"is now {after.id}" if after.name == part.name else f"is now '{after.name}'"
            fate = "has moved" if (after.id, after.name) == (part.id, part.name) else fate
        message = f"The text still says '{written}', but that {noun} {fate}."
        if rule is rules.UNSURE_NAME:
            message = f"'{written}' may mean the {noun} that {fate}."
        return rule.at(path, reference.line, message, advice if after else None, subject=written)

    def _lost_path(self, path: str, then: Verdict) -> Finding:
        part, home, line = then.matches[0], then.resolution.home or "", then.reference.line
        if PART_TYPES[part.type].in_settings:
            if runner := _runner(then.matches, home, path):
                message = f"{runner.id} still runs {home}, which is gone."
                return rules.BROKEN_BY_CHANGE.at(path, line, message, subject=home)
            part = next((each for each in then.matches if _runner([each], home, each.source_path)), part)
            message = f"The text still has the path of {home}, which is gone. {part.id} used it."
        else:
            moved = self._pairing.new_path(home)
            fate = f"is now at {moved}" if self._pairing.successor(part) and moved != home else "was removed"
            message = f"The text still has the path of {home}, but that {PART_TYPES[part.type].noun} {fate}."
        return _rule(then).at(path, line, message, subject=home)

    def _respelt(self, reference: Reference, before: Part, after: Part) -> str:
        """A reference with the new name, in the way that the author wrote the old one."""
        name, resolver = after.name, self._head.resolver
        if after.type == "skill":
            ways = (
                (before.slug, after.slug),
                (before.name, after.name),
                (before.folder_name, after.folder_name),
            )
            same_way = [new for old, new in ways if fold(old) == fold(reference.name)]
            name = next((new for new in same_way if fold(new) != fold(reference.name)), after.slug)
        elif reference.name in before.flat_names:
            name = min(after.flat_names, default=name)
        lead = reference.written.removesuffix(reference.name)
        is_prefix_stale = resolver.resolve(reference._replace(name=name), after).target is not after
        if reference.qualifier and reference.qualifier in lead and is_prefix_stale:
            lead = lead.replace(reference.qualifier, resolver.prefix_of(after.kit_id))
        return lead + name


def _rule(then: Verdict) -> Rule:
    """An error is a sure reference that is meant, in a file that a runtime loads."""
    if then.certainty == "doubtful":
        return rules.UNSURE_NAME
    is_broken = then.certainty == "sure" and then.stance == "meant" and then.is_in_a_loaded_file
    # No runtime runs an agent as `/name`, so that cannot be shown to have worked.
    is_typed_agent = then.reference.written[0] == "/" and then.matches[0].type == "agent"
    return rules.BROKEN_BY_CHANGE if is_broken and not is_typed_agent else rules.STALE_NAME


def _runner(parts: Iterable[Part], script: str, settings: str) -> Part | None:
    """The hook or server whose own command, in a file of settings, names a script."""
    for part in parts:
        scripts = {each.target for each in part.named_files}
        if settings not in scripts and any(each[:2] == (script, settings) for each in part.named_files):
            return part
    return None
