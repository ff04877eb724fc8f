"""References that worked at the base and no longer do.

`check` must guess whether `/plan` in a fence or "the copy-edit skill" is meant as a reference. With the
base at hand there is no guess: it named something, and the change has taken that away.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from skillgraph.analysis.checks.intent import is_history, sentence_at
from skillgraph.analysis.diff.pairing import Pairing
from skillgraph.analysis.diff.stale import stale_names
from skillgraph.analysis.resolve import fold
from skillgraph.analysis.survey import Source, Survey
from skillgraph.model.finding import Finding
from skillgraph.model.mention import Mention
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown, last_part
from skillgraph.model.rules import references as rules
from skillgraph.read.anchors import anchors_in
from skillgraph.read.same_file import have_same_content

_MOST_COMPARED = 100


class _Break(NamedTuple):
    """`spellings` are the ways that a finding of `check` may quote the same reference."""

    finding: Finding
    spellings: tuple[str, ...]


def with_breaks(findings: Sequence[Finding], base: Survey, head: Survey, pairing: Pairing) -> list[Finding]:
    """The head's findings, with one for each reference that the change breaks."""
    at_line: dict[tuple[str, int | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        at_line[finding.path, finding.line].append(finding)
    chosen = head.catalog.config.check
    # A rule that the user has lowered or ignored must not come back under another code.
    configured = {*chosen.severity, *(code for codes in chosen.ignore.values() for code in codes)}
    for broken, spellings in (*_broken_names(base, head, pairing), *_broken_paths(base, head, pairing)):
        here = at_line[broken.path, broken.line]
        same = [each for each in here if any(f"'{spelling}'" in each.message for spelling in spellings)]
        if not same:
            here.append(broken)
        for known in same:
            stays = known.severity == "error" or known.code in configured or known.code == broken.code
            here[here.index(known)] = replace(known, suggestion=broken.suggestion) if stays else broken
    dead = rules.DEAD_ANCHOR.code
    has_dead_anchors = dead not in configured and any(finding.code == dead for finding in findings)
    for path, line, anchor in _anchors_that_worked(base, head, pairing) if has_dead_anchors else ():
        here = at_line[path, line]
        for index, known in enumerate(here):
            if known.code == dead and f"'#{anchor}'" in known.message:
                message = f"{known.message} The link worked before this change."
                here[index] = rules.BROKEN_BY_CHANGE.at(path, line, message, known.suggestion)
    for stale, name in stale_names(head, pairing):
        here = at_line[stale.path, stale.line]
        if not any(name in each.message for each in here):
            here.append(stale)
    return [finding for here in at_line.values() for finding in here]


def _anchors_that_worked(base: Survey, head: Survey, pairing: Pairing) -> Iterator[tuple[str, int, str]]:
    """The file, line and anchor of each link of the head that led to a heading at the base."""
    targets = {
        (pairing.new_path(source.path), mention.path, mention.anchor): resolution.path
        for source in base.sources
        for mention, resolution in base.paths_in(source)
        if mention.anchor and resolution.status == "found" and is_markdown(resolution.path)
    }

    @cache
    def anchors(path: str) -> frozenset[str]:
        markdown = base.texts.markdown(path)
        return anchors_in(markdown) if markdown else frozenset()

    for source in head.sources:
        for mention, _ in head.paths_in(source):
            target = targets.get((source.path, mention.path, mention.anchor or ""))
            if target and mention.anchor and mention.anchor.lower() in anchors(target):
                yield source.path, mention.line, mention.anchor


def _broken_names(base: Survey, head: Survey, pairing: Pairing) -> Iterator[_Break]:
    now, then = head.references.resolver, base.references.resolver
    for source in head.sources:
        for owner in () if is_history(source) else source.owners:
            earlier_kit = pairing.earlier_kits.get(owner.kit_id)
            seen: set[tuple[int, str]] = set()
            for mention in (earlier_kit and head.references.scanned(source.path)) or ():
                answer = now.resolve(mention, owner.kit_id)
                if answer.target or mention.form == "link" or (mention.line, mention.name) in seen:
                    continue
                target = then.resolve(mention, earlier_kit or "").target
                if target is None or now.is_external(mention):
                    continue
                seen.add((mention.line, mention.name))
                if answer.matches:
                    finding = head.references.lost_edge(owner, mention, answer, source.path)
                else:
                    finding = _name_finding(head, source, mention, target, pairing)
                if finding:
                    yield _Break(finding, (mention.written,))


def _name_finding(head: Survey, source: Source, mention: Mention, target: Part, pairing: Pairing) -> Finding:
    now = pairing.successors.get(target.id)
    if left_out := pairing.left_out.get(target.id):
        advice = f"{target.id} is at {left_out.source_path}, which its kit's manifest leaves out."
    elif now is None:
        advice = f"{target.id} was removed. If it is now installed from elsewhere, add it to `external`."
    else:
        fate = "was renamed" if now.id == target.id else f"is now {now.id}"
        advice = f"{target.id} {fate}: write '{_respelt(head, mention, target, now)}'."
    message = f"'{mention.written}' worked before this change, and now names nothing."
    return rules.BROKEN_BY_CHANGE.at(source.path, mention.line, message, advice)


def _respelt(head: Survey, mention: Mention, before: Part, after: Part) -> str:
    """A reference with the new name, in the way that the author wrote the old one."""
    name = after.name
    if before.type == "skill" and after.type == "skill":
        ways = ((before.slug, after.slug), (before.name, after.name), (before.folder_name, after.folder_name))
        same_way = [new for old, new in ways if fold(old) == fold(mention.name)]
        name = next((new for new in same_way if fold(new) != fold(mention.name)), after.slug)
    lead = mention.written.removesuffix(mention.name)
    if mention.qualifier and mention.qualifier in lead:
        renamed = mention._replace(name=name)
        if head.references.resolver.resolve(renamed, after.kit_id).target is not after:
            lead = lead.replace(mention.qualifier, head.references.resolver.prefix_of(after.kit_id))
    return lead + name


def _broken_paths(base: Survey, head: Survey, pairing: Pairing) -> Iterator[_Break]:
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
        same = [
            each for each in near if have_same_content(base.catalog.root / earlier, head.catalog.root / each)
        ]
        namesakes = [each for each in same or near if last_part(each) == last_part(earlier)]
        return next(iter(namesakes or same), None)

    worked = {
        (pairing.new_path(source.path), mention.path): resolution.path
        for source in base.sources
        for mention, resolution in base.paths_in(source)
        if resolution.status == "found"
    }
    for source in head.sources:
        for mention, resolution in head.paths_in(source):
            earlier = worked.get((source.path, mention.path))
            # A fault of letter case is certain without the base, and its finding has the better advice.
            if earlier is None or resolution.status in ("found", "case") or is_history(source):
                continue
            if mention.form != "link" and sentence_at(head, source.path, mention.offset).creates:
                continue
            moved = where_now(earlier)
            advice = f"{earlier} is now {moved}." if moved is not None else f"{earlier} was removed."
            written = mention.written.partition("#")[0].strip("<>")
            message = f"'{written}' worked before this change, and now leads nowhere."
            yield _Break(rules.BROKEN_BY_CHANGE.at(source.path, mention.line, message, advice), (written,))
