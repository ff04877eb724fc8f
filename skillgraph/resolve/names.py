"""The one resolver: what a reference names, seen from the kit of the file that holds it."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase

from skillgraph.model.catalog import Catalog
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.reference import Reference, Resolution
from skillgraph.runtimes import DEFAULT_RUNTIME
from skillgraph.wording import nearest

# The type of the stand-in that owns a file of no part, such as a README.
DOCUMENT = "document"
_KIT_ALIASES = {"ake": "engineer", "akm": "marketing"}
_MISSING, _OUTSIDE, _PROSE = Resolution("missing"), Resolution("outside"), Resolution("prose")

# The ways to be known, in the order they are tried.
_AS_SKILL = ("folder", "name", "slug")
_AS_ANYTHING = (*_AS_SKILL, "command", "agent")
_AS_AGENT = ("agent",)
# Where a skill, an agent and a command share a name, the words around it choose.
_WANTED_FIRST = {
    "agent": ("agent", *_AS_SKILL, "command"),
    "command": ("command", *_AS_SKILL, "agent"),
    "mcp": ("mcp",),
}


def fold(name: str) -> str:
    """A name as it is compared: macOS stores accents decomposed, and authors capitalise."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


class NameResolver:
    """Looks names up in a catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._external = [fold(pattern).lstrip("/") for pattern in catalog.config.external]
        self._kits = {kit.id: kit for kit in catalog.kits}
        self._kit_ids = {fold(kit.id): kit.id for kit in catalog.kits}
        for alias, kit_id in _KIT_ALIASES.items():
            if kit_id in self._kit_ids:
                self._kit_ids.setdefault(alias, self._kit_ids[kit_id])
        self._kits_using: dict[str, set[str]] = defaultdict(set)
        for kit in catalog.kits:
            for prefix in kit.prefixes:
                self._kits_using[fold(prefix)].add(kit.id)

        self._known: dict[tuple[str, str], dict[str, list[Part]]] = {}
        self._at_path: dict[str, list[Part]] = defaultdict(list)
        hidden = [
            part for part in catalog.unlisted if self._kits[part.kit_id].internal or part.role == "copy"
        ]
        for part in (*catalog.parts, *hidden):
            for way, name in set(_ways_to_name(part)):
                self._known.setdefault((way, fold(name)), {}).setdefault(part.kit_id, []).append(part)
            if not PART_TYPES[part.type].in_settings:
                self._at_path[part.source_path].append(part)
            if part.type == "skill":
                self._at_path[part.folder].append(part)
            elif ":" in (name := part.folder_name if part.type == "command" else part.name):
                self._kits_using[fold(name).partition(":")[0]].add(part.kit_id)
        self._catalog = catalog
        self._has_copies = any(part.role in ("copy", "sample") for part in (*catalog.parts, *hidden))
        self._copy_nodes = {part.id for part in catalog.parts if part.role == "copy"}
        self._root_name = catalog.root.name
        self._by_way: dict[str, dict[str | None, list[str]]] = {}
        self._near: dict[tuple[str, str, str | None], list[str]] = {}
        self._answers: dict[tuple[object, ...], Resolution] = {}
        self._elsewhere: dict[tuple[object, ...], Resolution] = {}

    def home_of(self, owner: Part) -> str:
        """The kit from which a part's files look names up. Empty above the kits, where all are seen."""
        if owner.type != DOCUMENT:
            return owner.kit_id
        folder = self._kits[owner.kit_id].path
        return owner.kit_id if folder and owner.source_path.startswith(f"{folder}/") else ""

    def resolve(self, reference: Reference, owner: Part) -> Resolution:
        """What a reference in one of a part's files names."""
        kit_id = self.home_of(owner) if len(self._kits) > 1 else owner.kit_id
        answer = self.resolve_in(reference, kit_id)
        if owner.type == "command" and reference.written.lstrip("/") == owner.name and not reference.wants:
            # A command that says how it is used does not mean the skill of the same name.
            answer = Resolution("found", (owner,)) if reference.written[0] == "/" else answer
        if answer.status == "ambiguous" or (answer.matches and (owner.variant or self._has_copies)):
            answer = _verdict(self.nearest(answer.matches, owner))
            answer = answer if answer.matches or reference.certain else _PROSE
        return answer

    def nearest(self, matches: Sequence[Part], owner: Part) -> list[Part]:
        """The namesakes that a part's files mean. A copy stands for its original; a sample is none."""
        if not self._has_copies:
            return self._nearest(matches, owner)
        if owner.role != "sample":
            matches = [part for part in matches if part.role != "sample"]
        if owner.role == "copy" and owner.id in self._copy_nodes:
            return self._nearest(matches, owner)
        if owner.role != "copy" and not owner.variant:
            return self._nearest(self._originals(matches), owner)
        # A copy that has outlived its original serves only the copies beside it.
        matches = [each for each in matches if owner.role == "copy" or self._catalog.original_of(each)]
        matches = self._nearest(matches, owner)
        return self._originals(matches) or matches

    def _originals(self, parts: Iterable[Part]) -> list[Part]:
        return [*{each.id: each for each in map(self._catalog.original_of, parts) if each}.values()]

    def _nearest(self, matches: Sequence[Part], owner: Part) -> list[Part]:
        """Those in the owner's own kit and copy, or in a plugin that it needs."""
        kit_id = self.home_of(owner)
        matches = _preferring(matches, lambda part: part.kit_id == kit_id)
        matches = _preferring(matches, lambda part: not self._kits[part.kit_id].internal)
        if not kit_id:
            matches = _preferring(matches, lambda part: not part.inherited_from)
        variants = {part.variant for part in matches}
        if owner.variant and owner.variant not in variants:
            matches = [part for part in matches if not part.variant or part.kit_id != owner.kit_id]
        elif len(variants) > 1:
            own = owner.variant if owner.variant in variants else min(variants)
            matches = [part for part in matches if part.variant == own]
        needed = {dependency.kit_id for dependency in self._kits[owner.kit_id].dependencies}
        return _preferring(matches, lambda part: part.kit_id in needed)

    def resolve_in(self, reference: Reference, kit_id: str) -> Resolution:
        """What a reference in a file of this kit names."""
        ways = _ways(reference)
        question = (*reference[:3], reference.certain, reference.comment_on, ways, kit_id)
        if question not in self._answers:
            self._answers[question] = self._answer(reference, kit_id, ways)
        return self._answers[question]

    def names_near(self, written: str, reference: Reference, kit_id: str) -> list[str]:
        """The two names nearest to what a reference has: of all, or in a very large root of its kit's."""
        wanted = "agent" if reference.relation == "delegates_to" else "slug"
        named = self._kit_ids.get(fold(reference.qualifier or ""))
        if wanted not in self._by_way:
            # By kit, and all of them under None.
            by_kit = self._by_way[wanted] = defaultdict(list)
            for (way, name), kits in self._known.items():
                for each in (None, *kits) if way == wanted else ():
                    by_kit[each].append(name)
        names = self._by_way[wanted]
        among = None if not named and len(names[None]) < 2000 else named or kit_id
        if (question := (written, wanted, among)) not in self._near:  # A workspace asks after each edit.
            self._near[question] = nearest(written, names[among], 2)
        return self._near[question]

    def is_prefix(self, word: str, kit_id: str) -> bool:
        """Whether a kit puts this word before its skills' names."""
        users = self._kits_using.get(fold(word), ())
        return fold(word) in self._kits[kit_id].prefixes if kit_id else bool(users)

    def is_kit_name(self, word: str) -> bool:
        """Whether a kit, or the root, is called so."""
        return word in self._kits or word == self._root_name

    def prefix_of(self, kit_id: str) -> str:
        """What stands before the colon in a reference to one of a kit's skills."""
        return next(iter(self._kits[kit_id].prefixes), kit_id)

    def without_prefix(self, reference: Reference, kit_id: str) -> Part | None:
        """What a reference would name in its own kit if its prefix were that kit's."""
        ways = _ways(reference)
        return _verdict(self._in_kit([fold(reference.name)], kit_id, ways)).target

    def is_external(self, reference: Reference) -> bool:
        """Whether the config says that a reference's name or prefix is outside the root."""
        spellings = (
            fold(reference.written).lstrip("/$"),
            fold(reference.name),
            fold(reference.qualifier or ""),
        )
        return any(fnmatchcase(spelling, pattern) for pattern in self._external for spelling in spellings)

    def _answer(self, reference: Reference, kit_id: str, ways: Sequence[str]) -> Resolution:
        if reference.comment_on and self._find([fold(reference.comment_on)], kit_id, ways).matches:
            return _PROSE
        answer = self._look_up(reference, kit_id, ways)
        return _PROSE if answer.status in ("missing", "outside") and self.is_external(reference) else answer

    def _look_up(self, reference: Reference, kit_id: str, ways: Sequence[str]) -> Resolution:
        name, qualifier = fold(reference.name), fold(reference.qualifier or "")
        certain = reference.certain
        if reference.form == "link":
            answer = self._linked(reference.name, kit_id)
        elif reference.form == "prose" or not qualifier:
            has_prefix = "-" in name and self.is_prefix(name.partition("-")[0], kit_id)
            if reference.form == "word" and not has_prefix:
                return _PROSE
            # An installed kit has lost its name, so a word that names no kit here is ignored.
            named = self._kit_ids.get(qualifier)
            answer = self._find_in([name], named, kit_id, ways) if named else self._find([name], kit_id, ways)
            certain = certain or bool(named) or (has_prefix and reference.form not in ("prose", "known"))
        elif reference.form == "path":
            named = self._kit_ids.get(qualifier)
            if named is None:
                return _OUTSIDE if reference.confidence == "explicit" and not reference.is_mention else _PROSE
            answer = self._find_in([name], named, kit_id, ways)
        else:
            answer = self._prefixed(qualifier, name, kit_id, ways)
        return _PROSE if answer.status == "missing" and not certain else answer

    def _prefixed(self, prefix: str, name: str, kit_id: str, ways: Sequence[str]) -> Resolution:
        names = [f"{prefix}-{name}", f"{prefix}:{name}", name]
        users, named = self._kits_using.get(prefix, set()), self._kit_ids.get(prefix)
        if named and kit_id not in users:
            return self._find_in([name, *names[:2]], named, kit_id, ways)
        if users:
            return self._find(names, kit_id, ways, among=users | {named or ""})
        # Folders such as `ck-plan` can be all that shows the prefix.
        answer = self._find(names[:1], kit_id, ways, among={kit_id})
        return answer if answer.matches else _OUTSIDE

    def _find_in(self, names: list[str], named: str, kit_id: str, ways: Sequence[str]) -> Resolution:
        """Look in a kit that the reference names."""
        if not self._kits[named].internal:
            return _verdict(self._in_kit(names, named, ways))
        # An internal kit's skills are nodes only in the kits that inherit them.
        heirs = {kit.id for kit in self._kits.values() if named in kit.ancestors} | {named}
        return self._find(names, kit_id, ways, among=heirs) if self._in_kit(names, named, ways) else _MISSING

    def _find(
        self, names: list[str], kit_id: str, ways: Sequence[str], among: set[str] | None = None
    ) -> Resolution:
        """Look in the file's own kit, then in the others."""
        if (among is None or kit_id in among) and (own := self._in_kit(names, kit_id, ways)):
            return _verdict(own)
        # The answer is the same from every kit, and many kits can ask for a name that many others have.
        question = (tuple(names), tuple(ways), None if among is None else frozenset(among))
        if question not in self._elsewhere:
            self._elsewhere[question] = self._in_all_kits(names, ways, among)
        return self._elsewhere[question]

    def _in_all_kits(self, names: list[str], ways: Sequence[str], among: set[str] | None) -> Resolution:
        holders = {kit for way in ways for name in names for kit in self._known.get((way, name), ())}
        others = sorted(
            kit for kit in holders if not self._kits[kit].internal and (among is None or kit in among)
        )
        matches = [part for kit in others for part in self._in_kit(names, kit, ways)]
        return _verdict([part for part in matches if part.type == "skill"] or matches)

    def _in_kit(self, names: list[str], kit_id: str, ways: Sequence[str]) -> list[Part]:
        for way in ways:
            for name in names:
                if found := self._known.get((way, name), {}).get(kit_id):
                    return found
        return []

    def _linked(self, path: str, kit_id: str) -> Resolution:
        parts = self._at_path.get(path, [])
        own = [part for part in parts if part.kit_id == kit_id]
        if parts and kit_id and not own and parts[0].kit_id in self._kits[kit_id].ancestors:
            # A link to a parent's skill that this kit replaces.
            own = self._in_kit([fold(parts[0].name)], kit_id, _AS_ANYTHING)
        nodes = [part for part in parts if not self._kits[part.kit_id].internal]
        return _verdict(own or [part for part in nodes if not part.inherited_from] or nodes)


def _ways(reference: Reference) -> Sequence[str]:
    if reference.relation == "delegates_to":
        return _AS_AGENT
    if reference.mark == "sigil" and not reference.wants:
        return (*_AS_ANYTHING, "flat")
    return _WANTED_FIRST.get(reference.wants or "", _AS_ANYTHING)


def names_of(part: Part) -> set[str]:
    """All that a part is called in a text. A hook and an instruction file have only paths."""
    if part.type in ("hook", "instructions", DOCUMENT):
        return set()
    return {part.name, *part.aliases, *((part.slug, part.folder_name) if part.type == "skill" else ())}


def names_in_use(parts: Iterable[Part]) -> frozenset[str]:
    """Every name by which one of these parts may stand in a text."""
    return frozenset(name for part in parts for _, name in _ways_to_name(part))


def _preferring(parts: Sequence[Part], is_better: Callable[[Part], bool]) -> list[Part]:
    return [part for part in parts if is_better(part)] or list(parts)


def _verdict(matches: list[Part]) -> Resolution:
    return Resolution("found" if len(matches) == 1 else "ambiguous", tuple(matches)) if matches else _MISSING


def _ways_to_name(part: Part) -> Iterable[tuple[str, str]]:
    if part.type == "skill":
        yield from (("folder", part.folder_name), ("name", part.name), ("slug", part.slug))
        prefix, colon, _ = part.name.partition(":")
        if colon:
            yield "slug", part.folder_name.removeprefix(prefix + "-")
    elif part.type == "agent":
        yield from (("agent", name) for name in (part.name, *part.aliases))
    elif part.type == "command":
        yield from (("command", name) for name in (part.name, *part.aliases))
        # A colon in the `name` field is there for an installer, which gives the flat name to the runtime.
        is_installed_flat = ":" in str(part.document.fields.get("name"))
        yield from (("command" if is_installed_flat else "flat", name) for name in part.flat_names)
    elif part.type == "mcp":
        # A plugin's server has the plugin's name in its tools: `mcp__plugin_KIT_SERVER__tool`.
        installed = DEFAULT_RUNTIME.plugin_server.format(plugin=part.kit_id, server=part.name)
        yield from (("mcp", part.name), ("mcp", installed))
