"""`--role`: copies and samples as nodes, and the count of what a result leaves out."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import ROLES, Part, Role

_NOUNS = {
    "shipped": ("shipped part", "shipped parts"),
    "project": ("part for contributors", "parts for contributors"),
    "installed": ("installed part", "installed parts"),
    "copy": ("copy", "copies"),
    "sample": ("sample", "samples"),
}


def chosen_roles(roles: Iterable[str]) -> set[str]:
    """The roles that a caller means. With none named, they are all but `copy` and `sample`."""
    asked = {roles} if isinstance(roles, str) else {*roles}
    if unknown := sorted(asked - {*ROLES, "all"}):
        message = f"There is no role '{unknown[0]}'. The roles are {', '.join(ROLES)} and all."
        raise SkillgraphError(message, "unknown_role")
    return {*ROLES} if "all" in asked else asked or {"shipped", "project", "installed"}


def with_roles(catalog: Catalog, roles: Collection[str]) -> Catalog:
    """A catalog whose `parts` also hold the copies and the samples, if those are among some roles."""
    if "copy" not in roles and "sample" not in roles:
        return catalog
    copies = [*_copies(catalog)] if "copy" in roles else []
    parts, kits = [*catalog.parts, *copies], [*catalog.kits]
    if "sample" in roles and catalog.samples:
        # A fixture often has the name of the plugin that it tests.
        ids = {k.id: f"{k.id}-sample" if k.id in catalog.kits_by_id else k.id for k in catalog.samples.kits}
        kits += (replace(k, id=ids[k.id], ancestors=(), dependencies=()) for k in catalog.samples.kits)
        for part in catalog.samples.parts:
            id = ids[part.kit_id] + part.id.removeprefix(part.kit_id)
            parts.append(replace(part, id=id, kit_id=ids[part.kit_id], inherited_from=None))
    listed = {part.id for part in copies}
    return replace(
        catalog,
        kits=tuple(kits),
        parts=tuple(sorted(parts, key=lambda part: part.id)),
        unlisted=tuple(part for part in catalog.unlisted if part.role != "copy" or part.id not in listed),
    )


def left_out(catalog: Catalog, roles: Collection[str]) -> dict[Role, int]:
    """How many parts there are of each of the other roles."""
    parts = (*catalog.parts, *_copies(catalog), *(catalog.samples.parts if catalog.samples else ()))
    numbers = Counter(part.role for part in parts)
    return {role: numbers[role] for role in ROLES if numbers[role] and role not in roles}


def left_out_line(numbers: Mapping[Role, int]) -> str:
    """`Left out: 2 copies, 1 sample. ...`, or nothing."""
    said = ", ".join(f"{number:,} {_NOUNS[role][number > 1]}" for role, number in numbers.items())
    return said and f"Left out: {said}. `skills list --role all` shows them."


def _copies(catalog: Catalog) -> Iterator[Part]:
    """Those of the public kits, with a part for each symbolic link too."""
    yield from (part for part in catalog.copies if not catalog.kits_by_id[part.kit_id].internal)
    read = {part.source_path for part in catalog.copies}
    for part in catalog.parts:
        for path in () if part.inherited_from or part.facts else part.copies:
            if path not in read:
                yield replace(
                    part,
                    id=f"{part.kit_id}/{path}",
                    document=replace(part.document, path=path),
                    role="copy",
                    copies=(),
                    original=part.source_path,
                )
