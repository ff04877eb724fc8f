"""What a reader gives back, and how a kit's definitions are put together."""

from collections.abc import Mapping
from typing import NamedTuple

from skillgraph.catalog.layout import PartFile
from skillgraph.model.document import Document
from skillgraph.model.loading import Load
from skillgraph.model.part import Facts, NamedFile, Role


class Definition(NamedTuple):
    """A part as its file defines it. It becomes a Part in its own kit, and in each that inherits it.

    `key` is the end of its id, unless another part of the kit has the same. `Part` explains the rest.
    """

    file: PartFile
    document: Document
    name: str
    folder_name: str
    key: str
    user_invocable: bool = False
    model_invocable: bool = False
    aliases: tuple[str, ...] = ()
    line: int = 1
    facts: Facts | None = None
    named_files: tuple[NamedFile, ...] = ()
    role: Role = "shipped"
    copies: tuple[str, ...] = ()
    original: str | None = None


def joined(definitions: list[Definition]) -> list[Definition]:
    """One definition for each role and key, as a kit may set up one event or server in several files."""
    by_key: dict[tuple[Role, str], list[Definition]] = {}
    # A file of its own is a better home for it than some skill's frontmatter.
    for definition in sorted(definitions, key=lambda each: each.file.path.lower().endswith(".md")):
        by_key.setdefault((definition.role, definition.key), []).append(definition)
    return [_joined(same) for same in by_key.values()]


def _joined(same: list[Definition]) -> Definition:
    facts = [each.facts for each in same if each.facts]
    matchers = tuple({matcher: None for each in facts for matcher in each.matchers})
    types = tuple({type: None for each in facts for type in each.types})
    digest, handlers = sum(each.digest for each in facts), sum(each.handlers for each in facts)
    loads = tuple({load: None for each in same for load in each.file.loads})
    return same[0]._replace(
        file=same[0].file._replace(loads=loads),
        facts=facts[0]._replace(matchers=matchers, types=types, digest=digest, handlers=handlers),
        named_files=tuple({named: None for each in same for named in each.named_files}),
    )


def with_inherited(generations: list[list[Definition]]) -> list[Definition]:
    """A kit's own definitions, then those of its ancestors whose name or folder no nearer kit has taken."""
    definitions = list(generations[0])
    for generation in generations[1:]:
        taken = {word.casefold() for each in definitions for word in (each.name, each.folder_name)}
        definitions += [
            each
            for each in generation
            if each.role != "copy" and taken.isdisjoint((each.name.casefold(), each.folder_name.casefold()))
        ]
    return definitions


def with_loads_of_copies(
    definition: Definition, loads: Mapping[tuple[str, str], tuple[Load, ...]]
) -> Definition:
    """A runtime that loads a copy in a package or project loads the part. `loads` are by type and path."""
    if not definition.copies:
        return definition
    file = definition.file
    theirs = (load for path in definition.copies for load in loads.get((file.type, path), ()))
    both = dict.fromkeys(
        (*file.loads, *(each for each in theirs if each.package or each.project is not None))
    )
    return definition._replace(file=file._replace(loads=tuple(sorted(both, key=lambda e: not e.is_meant))))
