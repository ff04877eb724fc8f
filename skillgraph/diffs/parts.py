"""The parts that are added, removed, renamed and changed."""

from collections.abc import Iterable, Iterator

from skillgraph.diffs.broken import SameContent
from skillgraph.diffs.changes import PartChange, Status
from skillgraph.diffs.pairing import Pairing
from skillgraph.graph.tokens import tokens_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import Part
from skillgraph.model.paths import files_under, parent, relative_to
from skillgraph.model.tokens import NO_TOKENS, Tokens
from skillgraph.resolve.index import Index

_FACTS = ("event", "matchers", "types", "transport")


def part_changes(base: Index, head: Index, pairing: Pairing, same_content: SameContent) -> list[PartChange]:
    """The changes to parts of every type, by id."""
    nodes = {id(part) for index in (base, head) for part in index.catalog.parts}
    changes = [_change("added", None, each) for each in pairing.added if id(each) in nodes]
    changes += [_change("removed", each, None) for each in pairing.removed if id(each) in nodes]
    for before, after in pairing.pairs:
        if id(after) in nodes:
            files = _files(base, before), _files(head, after)
            changed = _changed_files(*files, head.catalog, same_content)
            aspects = (*_own_aspects(before, after, same_content), *changed)
            if aspects or before.id != after.id:
                changes.append(
                    _change("changed" if before.id == after.id else "renamed", before, after, aspects)
                )
    return sorted(changes, key=lambda change: change.id)


def total_tokens(parts: Iterable[Part]) -> Tokens:
    """A file that several kits inherit counts once."""
    each = [
        tokens_of(part) for part in {part.source_path: part for part in parts if part.document.utf8}.values()
    ]
    return Tokens(sum(tokens.listing for tokens in each), sum(tokens.body for tokens in each))


def _change(
    status: Status, before: Part | None, after: Part | None, aspects: tuple[str, ...] = ()
) -> PartChange:
    latest = after or before
    assert latest is not None
    old, new = (tokens_of(each) if each and not each.facts else NO_TOKENS for each in (before, after))
    return PartChange(
        status=status,
        id=latest.id,
        type=latest.type,
        before=before,
        after=after,
        aspects=aspects,
        tokens=new.since(old),
    )


def _own_aspects(before: Part, after: Part, same_content: SameContent) -> Iterator[str]:
    old, new = before.document, after.document
    if before.id == after.id and old.path != new.path:
        yield "location"
    if before.facts and after.facts:
        # A command or an address may hold a secret, so a change to one is only `definition`.
        known = [name for name in _FACTS if getattr(before.facts, name) != getattr(after.facts, name)]
        yield from known or ["definition"] * (before.facts.digest != after.facts.digest)
    elif old.utf8 != new.utf8:
        yield from (key for key in {**new.fields, **old.fields} if old.fields.get(key) != new.fields.get(key))
        if old.body != new.body:
            yield "body"
        elif old.fields == new.fields:
            yield "frontmatter layout"
    elif not new.utf8 and not same_content(old.path, new.path):
        yield "definition"


def _files(index: Index, part: Part) -> dict[str, str]:
    """What a part bundles and imports, or what a hook or server runs and reads, by the name to show."""
    folder = index.catalog.kits_by_id[part.kit_id].path
    named = [*(each.target for each in part.named_files), *(file.path for file in index.imports_of(part))]
    bundled = {relative_to(path, part.folder): path for path in index.catalog.files_of(part)}
    return {relative_to(path, folder): path for path in named} | bundled


def _changed_files(
    old: dict[str, str], new: dict[str, str], head: Catalog, same_content: SameContent
) -> Iterator[str]:
    for name in sorted({*old, *new}):
        if name not in old:
            yield f"{name} (added)"
        elif name not in new:
            is_still_there = old[name] in files_under(head.files, parent(old[name]))
            yield f"{name} ({'no longer used' if is_still_there else 'removed'})"
        elif not same_content(old[name], new[name]):
            yield name
