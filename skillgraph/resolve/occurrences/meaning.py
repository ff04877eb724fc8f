"""Which parts an occurrence stands for, seen from the file that has it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import last_part, normalised, parent, upwards
from skillgraph.model.reference import Reference
from skillgraph.resolve.names import NameResolver
from skillgraph.resolve.occurrences.wording import Wording
from skillgraph.scan.occurrence import Occurrence

_VARIABLE = re.compile(r"[$%{}~]")
_REPOSITORY = re.compile(r"([\w.-]+/[\w.-]+?)(?:\.git)?/?$")


class Meaning(NamedTuple):
    """The parts that fit best. Several are copies for other runtimes, or namesakes.

    Unless it `is_sure`, it may be an ordinary word. `wants` is the type that the words around it ask for.
    For a path, `path` is the file or folder that it reaches at the name, and `fit` how closely it says so.
    """

    parts: tuple[Part, ...] = ()
    is_sure: bool = False
    wants: str | None = None
    path: str | None = None
    fit: int = 0


def names_of(part: Part) -> set[str]:
    """All that a part is called in a text. A hook and an instruction file have only paths."""
    if part.type in ("hook", "instructions"):
        return set()
    return {part.name, *part.aliases, *((part.slug, part.folder_name) if part.type == "skill" else ())}


def homes_of(part: Part) -> Iterator[tuple[str, str]]:
    """A part's folder or file, or a hook's or server's scripts, each after the word to search for."""
    if PART_TYPES[part.type].in_settings:
        paths = [each.target for each in part.named_files]
    else:
        paths = [part.folder if part.owns_folder else part.source_path]
    for path in filter(None, paths):
        name = last_part(path)
        stem = part.folder_name if name.startswith(f"{part.folder_name}.") else name.partition(".")[0]
        yield name if part.owns_folder else stem or name, path


def copy_folder(path: str) -> str:
    """The hidden folder, such as `.claude`, that makes a file one runtime's copy. Empty if there is none."""
    hidden = (each for each in path.split("/")[:-1] if each[:1] == "." and each != "..")
    return next((each for each in hidden if not each.endswith("-plugin")), "")


class Meanings:
    """Answers for one catalog."""

    def __init__(self, catalog: Catalog, resolver: NameResolver) -> None:
        self._catalog, self._resolver = catalog, resolver
        self._named: dict[str, list[Part]] = defaultdict(list)
        self._homes: dict[str, list[tuple[str, Part]]] = defaultdict(list)
        self._kits_at: dict[str, str] = {kit.path: kit.id for kit in catalog.kits if kit.path}
        for part in (*catalog.parts, *catalog.unlisted):
            for name in names_of(part) | part.flat_names:
                self._named[name].append(part)
            for word, path in homes_of(part):
                self._homes[word].append((path, part))
            if part.document.utf8 and not part.inherited_from and part.type != "instructions":
                self._kits_at[part.folder if part.owns_folder else part.source_path] = part.kit_id
        self._kits_at.pop("", None)
        self._kit_names = {*catalog.kits_by_id, catalog.root.name}
        addresses = (address for kit in catalog.kits for address in (kit.repository, kit.homepage) if address)
        self._repositories = {match[1].lower() for each in addresses if (match := _REPOSITORY.search(each))}

    def of(self, document: Document, occurrence: Occurrence, path: str | None = None) -> Meaning:
        """`path` is where the file is in this catalog, if that is not where the document is."""
        path = document.path if path is None else path
        kit_id = next((self._kits_at[each] for each in upwards(path) if each in self._kits_at), None)
        if occurrence.mark == "path":
            return self._of_path(occurrence, path, kit_id)
        parts = [
            part for part in self._named.get(occurrence.name, ()) if self._fits(part, occurrence, kit_id)
        ]
        if not parts:
            return Meaning()
        wording = Wording(document, occurrence, self._named)
        parts = _preferring(parts, lambda part: part.type == wording.wants)
        parts = self._nearest(parts, path, kit_id)
        is_sure = any(wording.is_name_of(part, is_at_home=kit_id in (None, part.kit_id)) for part in parts)
        # A plugin is often called after its one skill, and then the bare name may be the plugin's.
        is_shared = occurrence.name in self._kit_names and not (occurrence.lead or wording.wants)
        return Meaning(tuple(parts), is_sure and not is_shared, wording.wants)

    def _fits(self, part: Part, occurrence: Occurrence, kit_id: str | None) -> bool:
        mark, lead, name = occurrence.mark, occurrence.lead, occurrence.name
        if mark != "sigil" and name != part.name and name in part.flat_names:
            return False
        if mark == "prefix":
            prefix = lead.lstrip("/$@").removeprefix("agent-" * (lead[0] == "@"))[:-1]
            reference = Reference("prefixed", name, prefix, lead + name, wants=part.type)
            answer = self._resolver.resolve_in(reference, kit_id or part.kit_id)
            return any(each is part for each in answer.matches)
        if mark == "tool":
            return part.type == "mcp" and lead in ("mcp__", f"mcp__plugin_{part.kit_id}_")
        return mark != "sigil" or part.type in (("agent",) if lead[0] == "@" else ("skill", "command"))

    def _nearest(self, parts: list[Part], path: str, kit_id: str | None) -> list[Part]:
        parts = _preferring(parts, lambda part: part.kit_id == kit_id)
        parts = _preferring(parts, lambda part: not part.inherited_from)
        if folder := copy_folder(path):
            parts = _preferring(parts, lambda part: copy_folder(part.source_path) == folder)
        return parts

    def _of_path(self, occurrence: Occurrence, path: str, kit_id: str | None) -> Meaning:
        lead, tail = (re.sub(r"\\+", "/", each) for each in (occurrence.lead, occurrence.tail))
        ending, _, inside = tail.partition("/")
        written = lead.lstrip("@*!") + occurrence.name + ending
        fits = [
            (self._fit(written, inside, home, part, path), home, part)
            for home, part in self._homes.get(occurrence.name, ())
            # A command's path is often written without its ending.
            if last_part(home) == last_part(written) or (not tail and part.type in ("agent", "command"))
        ]
        best = max((fit for fit, _, _ in fits), default=0)
        homes = {id(part): home for fit, home, part in fits if fit == best > 0}
        parts = self._nearest([part for fit, _, part in fits if fit == best > 0], path, kit_id)
        if not parts:
            return Meaning()
        is_ours = "://" not in lead or any(f"/{each}/" in lead.lower() for each in self._repositories)
        # With no folder before it, `plan/` or `tester.md` could be anything.
        is_plain = best > 1 or not (lead or occurrence.name.isalnum() or occurrence.name in self._kit_names)
        if parts[0].type == "instructions":
            # Every project has a CLAUDE.md or AGENTS.md of its own, which a text may mean as well.
            is_plain = best > 1 and (lead.lstrip("@").startswith(("./", "../")) or "rules/" in lead)
        return Meaning(tuple(parts), is_ours and is_plain, None, homes[id(parts[0])], best)

    def _fit(self, written: str, inside: str, home: str, part: Part, path: str) -> int:
        """How many of a path's last steps are those of a part's home. One that leads there is best."""
        steps, own = written.split("/"), [self._catalog.root.name, *home.split("/")]
        steps[-1] = own[-1]
        exact = steps[0] and normalised(parent(path), "/".join(steps)) == home
        if exact and (len(steps) > 1 or last_part(written) != written.partition(".")[0]):
            return 100 if len(steps) > 1 else 1
        pairs = zip(reversed(steps), reversed(own), strict=False)
        same = next((count for count, (one, other) in enumerate(pairs) if one != other), len(steps))
        same = min(same, len(own))
        # An installed skill is at `.claude/skills/plan`, wherever its source is kept.
        is_installed = steps[-2:-1] == [PART_TYPES[part.type].plural]
        is_own_file = part.owns_folder and inside.lower() == "skill.md"
        if same == 1 and len(steps) > 1 and not (is_installed or is_own_file):
            return 1 if steps[-2] in ("", ".", "..") or _VARIABLE.search(steps[-2]) else 0
        return same + (is_own_file or (is_installed and same == 1))


def _preferring(parts: list[Part], is_better: Callable[[Part], bool]) -> list[Part]:
    return [part for part in parts if is_better(part)] or parts
