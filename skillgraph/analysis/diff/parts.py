"""The skills and agents that are added, removed, renamed and changed."""

from collections.abc import Iterator

from skillgraph.analysis.diff.broken import SameContent
from skillgraph.analysis.diff.pairing import Pairing
from skillgraph.analysis.tokens import tokens_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.diff import PartChange, Status
from skillgraph.model.part import Part
from skillgraph.model.paths import relative_to
from skillgraph.model.tokens import NO_TOKENS, Tokens


def part_changes(
    base: Catalog, head: Catalog, pairing: Pairing, same_content: SameContent
) -> list[PartChange]:
    """The changes to the graph's nodes, by id."""
    nodes = {id(part) for catalog in (base, head) for part in (*catalog.skills, *catalog.agents)}
    changes = [
        PartChange(status="added", id=each.id, type=each.type, after=each, tokens=tokens_of(each))
        for each in pairing.added
        if id(each) in nodes
    ]
    changes += [
        PartChange(
            status="removed", id=each.id, type=each.type, before=each, tokens=NO_TOKENS.since(tokens_of(each))
        )
        for each in pairing.removed
        if id(each) in nodes
    ]
    for before, after in pairing.pairs:
        if id(after) in nodes:
            aspects = (*_own_aspects(before, after), *_changed_files(base, before, head, after, same_content))
            if aspects or before.id != after.id:
                status: Status = "changed" if before.id == after.id else "renamed"
                tokens = tokens_of(after).since(tokens_of(before))
                changes.append(
                    PartChange(
                        status=status,
                        id=after.id,
                        type=after.type,
                        before=before,
                        after=after,
                        aspects=aspects,
                        tokens=tokens,
                    )
                )
    return sorted(changes, key=lambda change: change.id)


def total_tokens(catalog: Catalog) -> Tokens:
    """Of all skills. A file that several kits inherit counts once."""
    each = [tokens_of(skill) for skill in {skill.source_path: skill for skill in catalog.skills}.values()]
    return Tokens(sum(tokens.listing for tokens in each), sum(tokens.body for tokens in each))


def _own_aspects(before: Part, after: Part) -> Iterator[str]:
    old, new = before.document, after.document
    if before.id == after.id and old.path != new.path:
        yield "location"
    if old.utf8 != new.utf8:
        yield from (key for key in {**new.fields, **old.fields} if old.fields.get(key) != new.fields.get(key))
        if old.body != new.body:
            yield "body"
        elif old.fields == new.fields:
            yield "frontmatter layout"


def _changed_files(
    base: Catalog, before: Part, head: Catalog, after: Part, same_content: SameContent
) -> Iterator[str]:
    if after.owns_folder:
        old = {relative_to(path, before.folder): path for path in base.files_of(before)}
        new = {relative_to(path, after.folder): path for path in head.files_of(after)}
        for name in sorted({*old, *new}):
            if name not in old or name not in new:
                yield f"{name} ({'added' if name in new else 'removed'})"
            elif not same_content(old[name], new[name]):
                yield name
