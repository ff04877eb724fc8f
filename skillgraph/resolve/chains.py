"""What the config states of the workflow: its chains, its start, and the pairs that it rejects."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.graph import Location, Statement
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.names import NameResolver
from skillgraph.wording import listing

_CUE = "workflow.chains"


class StatedWorkflow(NamedTuple):
    """What `[workflow]` says of parts, by their ids, and its faults."""

    chains: tuple[Statement, ...] = ()
    start: tuple[str, ...] = ()
    rejected: frozenset[tuple[str, str]] = frozenset()
    findings: tuple[Finding, ...] = ()


def stated_workflow(catalog: Catalog, resolver: NameResolver) -> StatedWorkflow:
    """The config belongs to no kit, so a name holds in every kit that has it."""
    settings = catalog.config.workflow
    if not settings.members or not catalog.kits:
        return StatedWorkflow()
    named = {name: parts_named(name, catalog, resolver) for name, _ in settings.members}
    stated = list(_chain_statements(catalog, named))
    places = {
        "The chain": settings.chains,
        "workflow.start": [settings.start],
        "workflow.reject": settings.reject,
    }
    for place, lists in places.items():
        for name, line in (member for members in lists for member in members):
            if not named[name] and not resolver.is_external(_reference(name)):
                near = NameAdvice(resolver).suggestion(_reference(name), catalog.kits[0].id)
                message = f"{place} names '{name}', but there is no such skill."
                stated.append(
                    rules.UNRESOLVED_WORKFLOW.at(catalog.config_path, line, message, near, subject=name)
                )
    return StatedWorkflow(
        tuple(each for each in stated if isinstance(each, Statement)),
        tuple(dict.fromkeys(part.id for name, _ in settings.start for part in named[name])),
        frozenset(
            (one.id, other.id)
            for first, second in settings.reject
            for one, other in product(named[first.name], named[second.name])
        ),
        tuple(each for each in stated if isinstance(each, Finding)),
    )


def _chain_statements(
    catalog: Catalog, parts_by_name: dict[str, list[Part]]
) -> Iterator[Statement | Finding]:
    """A statement for each two neighbours in a chain, or a finding where they are ambiguous."""
    path = catalog.config_path
    for chain in catalog.config.workflow.chains:
        named = [parts_by_name[name] for name, _ in chain]
        for (first, second), (sources, targets) in zip(pairwise(chain), pairwise(named), strict=True):
            pairs = pairs_between(sources, targets)
            if pairs is None:
                (name, line), parts = (first, sources) if len(sources) > 1 else (second, targets)
                message = f"'{name}' could mean {listing([part.id for part in parts])}."
                yield rules.AMBIGUOUS.at(path, line, message, f"Write '{parts[0].id}'.", subject=name)
                continue
            where = Location(path, second.line, second.name)
            for one, other in pairs:
                yield Statement(one, "typically_precedes", other, "explicit", _CUE, where)


def pairs_between(sources: list[Part], targets: list[Part]) -> list[tuple[Part, Part]] | None:
    """The parts that two neighbours in a chain put in order. None if that is ambiguous."""
    pairs = [(one, other) for one in sources for other in targets if one is not other]
    in_one_kit = [(one, other) for one, other in pairs if _home(one) == _home(other)]
    return in_one_kit or (pairs if len(pairs) <= 1 else None)


def _home(part: Part) -> tuple[str, str]:
    return part.kit_id, part.variant


def _reference(name: str) -> Reference:
    prefix, _, rest = name.lstrip("/$").rpartition(":" if ":" in name else "/")
    return Reference("prefixed" if prefix else "name", rest, prefix or None, name)


def parts_named(name: str, catalog: Catalog, resolver: NameResolver) -> list[Part]:
    """What a name in a chain stands for, in any kit."""
    if by_id := [part for part in catalog.parts if part.id == name]:
        return by_id
    reference = _reference(name)
    kits = (kit for kit in catalog.kits if not kit.internal)
    found = {part.id: part for kit in kits for part in resolver.resolve_in(reference, kit.id).matches}
    skills = [part for part in found.values() if part.type == "skill"]
    return skills or list(found.values())
