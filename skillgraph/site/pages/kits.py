"""Each kit's page, and the list from which a visitor chooses one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import unquote

from skillgraph.graph.budget import listing_in_words
from skillgraph.model import paths
from skillgraph.model.catalog import Kit, Marketplace, RemoteEntry
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.repository import parse_repository
from skillgraph.runtimes import RUNTIMES
from skillgraph.runtimes.hook_events import hook_in_words
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job
from skillgraph.site.map.drawing import page_svg
from skillgraph.site.map.scripts import Maps
from skillgraph.site.pages.catalogue import catalogue_of
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import ROLE_HEADINGS, Planner
from skillgraph.site.pages.way_in import way_in

_MOST_FILES = 6
_MOST_NEEDED_KITS = 24


def jobs(planner: Planner, maps: Maps) -> Iterator[Job]:
    content = planner.content
    if content.kits or content.remote_entries:
        kits = [kit_card(planner, kit) | {"words": _words(planner, kit)} for kit in content.offered_kits]
        yield planner.job(
            Page(at.KITS, "kits", planner.kits_section[0], menus=planner.kit_menus.around()),
            kits=kits,
            remote=[_remote_card(planner, *each) for each in content.remote_entries],
            categories=categories(planner),
        )
    flows_in = grouped(content.flows, lambda flow: flow.kit_id)
    for kit in content.kits:
        address, gathered = planner.addresses.kits[kit.id], content.gathered_in[kit.id]
        own = content.members_in[kit.id]
        inherited = grouped(own, lambda each: each.inherited_from)
        shipped = [e for e in (*own, *gathered) if e.role == "shipped" and e.type in at.PAGED_TYPES]
        trail = () if kit is content.only_kit else (planner.kits_section,)
        page = Page(
            address, "kit", kit.id, kit.description, trail, planner.member_menus(kit.id), kit.keywords
        )
        page, findings = planner.with_readme(page, content.readmes.get(kit.id))
        yield planner.job(
            page,
            **offer(planner, kit),
            **map_of(maps, kit.id, address),
            **catalogue_of(planner, shipped, kit.id),
            way_in=None if kit is content.only_kit else way_in(planner, kit.id),
            is_only_kit=kit is content.only_kit,
            gathered_from=[planner.kit_links[each] for each in sorted({part.kit_id for part in gathered})],
            instructions=[
                _unpaged_row(planner, each)
                for each in content.parts_in[kit.id]
                if each.type == "instructions"
            ],
            apart=set_apart(planner, content.parts_in[kit.id]),
            inherited=[
                (
                    parent,
                    planner.kit_links.get(parent),
                    [planner.card(each, kit.id) for each in inherited[parent]],
                )
                for parent in kit.ancestors
            ],
            flows=[planner.flow_row(flow) for flow in flows_in[kit.id] if not flow.traits.is_inferred],
            findings=findings,
        )


def set_apart(planner: Planner, parts: Sequence[Part]) -> dict[str, dict[str, Any]]:
    """By role, the parts that a visitor does not get: cards, and the rows of hooks and servers."""
    by_role = grouped((each for each in parts if each.type != "instructions"), lambda each: each.role)
    return {
        role: {
            "heading": heading,
            "cards": [part_card(planner, each) for each in by_role[role] if not each.facts],
            "rows": [_unpaged_row(planner, each) for each in by_role[role] if each.facts],
        }
        for role, heading in ROLE_HEADINGS.items()
        if by_role[role]
    }


def map_of(maps: Maps, kit_id: str | None, page: str) -> dict[str, Any]:
    facts, sheet = maps.opening(kit_id)
    return {"map": facts, "map_svg": sheet and partial(page_svg, sheet, at.href("", page))}


def offer(planner: Planner, kit: Kit) -> dict[str, Any]:
    """What a visitor should know of a kit before installing it, and how to."""
    content = planner.content
    parts = content.installed_with(kit.id)
    declared = [each.kit_id for each in kit.dependencies]
    called = content.closures.kits([part for part in parts if part.kit_id == kit.id])
    needed = [each for each in dict.fromkeys([*declared, *called]) if each != kit.id]
    return {
        "kit": kit_card(planner, kit),
        # A part's anchor is on the page of its own kit.
        "automatic": [
            _unpaged_row(planner, part) | ({} if part.kit_id == kit.id else {"anchor": None})
            for part in parts
            if part.facts
        ],
        "listing": listing_in_words(size)
        if (size := content.listings.get(kit.id)) and kit.is_plugin
        else None,
        "ways": planner.install.for_kit(kit),
        "needed_kits": [planner.kit_links.get(each, (each, None)) for each in needed[:_MOST_NEEDED_KITS]]
        + [(name, None) for name in kit.outside_dependencies],
        "more_needed_kits": len(needed[_MOST_NEEDED_KITS:]),
    }


def kit_card(planner: Planner, kit: Kit) -> dict[str, Any]:
    numbers = Counter(part.type for part in planner.content.installed_with(kit.id))
    return {
        "name": kit.id,
        "noun": "plugin" if kit.is_plugin else "kit",
        "url": planner.kit_links[kit.id][1],
        "description": kit.description,
        "version": kit.version,
        "author": kit.author,
        "license": kit.license,
        "category": kit.category,
        "homepage": _web_address(kit.homepage),
        "holds": [
            (each.noun, each.plural, numbers[name]) for name, each in PART_TYPES.items() if numbers[name]
        ],
    }


def part_card(planner: Planner, part: Part) -> dict[str, Any]:
    return planner.card(part, part.kit_id) | {"description": part.description}


def categories(planner: Planner) -> list[tuple[str, int]]:
    """Each category of the kits, with how many it has."""
    numbers = Counter(kit.category for kit in planner.content.offered_kits if kit.category)
    return sorted(numbers.items(), key=lambda item: (item[0].casefold(), item))


def _words(planner: Planner, kit: Kit) -> list[str]:
    """What the list's filter finds a kit by, beside the text of its row."""
    names = (part.name for part in planner.content.installed_with(kit.id))
    return [*kit.keywords, kit.author or "", *names]


def _remote_card(planner: Planner, marketplace: Marketplace, entry: RemoteEntry) -> dict[str, Any]:
    repository = parse_repository(entry.source or "")
    return {
        "name": entry.name,
        "description": entry.description,
        "source": repository.address if repository else entry.source,
        "url": _web_address(repository.url if repository else None),
        "steps": planner.install.for_entry(
            RUNTIMES[marketplace.runtime], entry.name, marketplace.name, marketplace.path
        ),
    }


def _web_address(address: str | None) -> str | None:
    return address if address and address.startswith(("https://", "http://")) else None


def _unpaged_row(planner: Planner, part: Part) -> dict[str, Any]:
    """A hook, a server or an instruction file, whose place in the site is this row."""
    content, facts = planner.content, part.facts
    folder = content.catalog.kits_by_id[part.kit_id].path
    if facts is None:
        words = None
    elif facts.event:
        words = hook_in_words(facts.event, facts.types)
    elif facts.transport == "stdio":
        words = "It starts a program on your machine, whose tools the agent can call."
    else:
        words = "It connects to a server, whose tools the agent can call."
    named = {edge.target for edge in content.relations_from[part.id] if edge.kind == "requires"}
    # What its own command names comes first. Those scripts can go on to name a whole program.
    own = {part.source_path: None} | {e.target: None for e in part.named_files if e.path == part.source_path}
    files = own | {each.target: None for each in part.named_files}
    places = [(paths.relative_to(path, folder), planner.targets.source_url(path)) for path in files]
    shown = _MOST_FILES if len(files) <= _MOST_FILES else min(len(own), _MOST_FILES - 1)
    return {
        "name": part.name,
        "noun": PART_TYPES[part.type].noun,
        "anchor": unquote(planner.link(part)[1].partition("#")[2]),
        "words": words,
        "matchers": [each for each in facts.matchers if each not in ("*", ".*")] if facts else (),
        "files": places[:shown],
        "more_files": places[shown:],
        "loads": [planner.card(content.nodes[each], part.kit_id) for each in sorted(named)],
    }
