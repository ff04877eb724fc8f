"""The one resolver: what a mention names, seen from the kit of the file that holds it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from skillgraph.model.catalog import Catalog
from skillgraph.model.mention import Mention, Resolution
from skillgraph.model.part import Part

_KIT_ALIASES = {"ake": "engineer", "akm": "marketing"}
_MISSING, _OUTSIDE, _PROSE = Resolution("missing"), Resolution("outside"), Resolution("prose")

# The ways to be known, in the order they are tried.
_AS_SKILL = ("folder", "name", "slug")
_AS_ANYTHING = (*_AS_SKILL, "command", "agent")
_AS_AGENT = ("agent",)


def fold(name: str) -> str:
    """A name as it is compared: macOS stores accents decomposed, and authors capitalise."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


class Resolver:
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
        internal = [member for member in catalog.unlisted if self._kits[member.kit_id].internal]
        for member in (*catalog.parts, *internal):
            for way, name in set(_names_of(member)):
                self._known.setdefault((way, fold(name)), {}).setdefault(member.kit_id, []).append(member)
            self._at_path[member.source_path].append(member)
            if member.type == "skill":
                self._at_path[member.folder].append(member)
            elif ":" in member.name:
                self._kits_using[fold(member.name).partition(":")[0]].add(member.kit_id)
        self._answers: dict[tuple[object, ...], Resolution] = {}
        self._elsewhere: dict[tuple[object, ...], Resolution] = {}

    def resolve(self, mention: Mention, kit_id: str) -> Resolution:
        """What a mention in a file of this kit names."""
        ways = _AS_AGENT if mention.relation == "delegates_to" else _AS_ANYTHING
        question = (*mention[:3], mention.certain, mention.comment_on, ways, kit_id)
        if question not in self._answers:
            self._answers[question] = self._answer(mention, kit_id, ways)
        return self._answers[question]

    def names_near(self, mention: Mention, kit_id: str) -> list[str]:
        """Names that a mention could have meant: all, or only its own kit's in a very large root."""
        wanted = "agent" if mention.relation == "delegates_to" else "slug"
        named = self._kit_ids.get(fold(mention.qualifier or ""))
        names = [(name, kits) for (way, name), kits in self._known.items() if way == wanted]
        return [
            name for name, kits in names if (named or kit_id) in kits or (not named and len(names) < 2000)
        ]

    def is_prefix(self, word: str, kit_id: str) -> bool:
        """Whether a kit puts this word before its skills' names."""
        return fold(word) in self._kits[kit_id].prefixes

    def prefix_of(self, kit_id: str) -> str:
        """What stands before the colon in a reference to one of a kit's skills."""
        return next(iter(self._kits[kit_id].prefixes), kit_id)

    def without_prefix(self, mention: Mention, kit_id: str) -> Part | None:
        """What a mention would name in its own kit if its prefix were that kit's."""
        ways = _AS_AGENT if mention.relation == "delegates_to" else _AS_ANYTHING
        return _verdict(self._in_kit([fold(mention.name)], kit_id, ways)).target

    def is_external(self, mention: Mention) -> bool:
        """Whether the config says that a mention's name or prefix is outside the root."""
        spellings = (fold(mention.written).lstrip("/$"), fold(mention.name), fold(mention.qualifier or ""))
        return any(fnmatchcase(spelling, pattern) for pattern in self._external for spelling in spellings)

    def _answer(self, mention: Mention, kit_id: str, ways: Sequence[str]) -> Resolution:
        if mention.comment_on and self._find([fold(mention.comment_on)], kit_id, ways).matches:
            return _PROSE
        answer = self._look_up(mention, kit_id, ways)
        return _PROSE if answer.status in ("missing", "outside") and self.is_external(mention) else answer

    def _look_up(self, mention: Mention, kit_id: str, ways: Sequence[str]) -> Resolution:
        name, qualifier = fold(mention.name), fold(mention.qualifier or "")
        certain = mention.certain
        if mention.form == "link":
            answer = self._linked(mention.name, kit_id)
        elif mention.form == "prose" or not qualifier:
            has_prefix = "-" in name and self.is_prefix(name.partition("-")[0], kit_id)
            if mention.form == "word" and not has_prefix:
                return _PROSE
            # An installed kit has lost its name, so a word that names no kit here is ignored.
            named = self._kit_ids.get(qualifier)
            answer = self._find_in([name], named, kit_id, ways) if named else self._find([name], kit_id, ways)
            certain = certain or bool(named) or (has_prefix and mention.form != "prose")
        elif mention.form == "path":
            named = self._kit_ids.get(qualifier)
            if named is None:
                return _OUTSIDE if mention.confidence == "explicit" else _PROSE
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
        matches = [member for kit in others for member in self._in_kit(names, kit, ways)]
        return _verdict([member for member in matches if member.type == "skill"] or matches)

    def _in_kit(self, names: list[str], kit_id: str, ways: Sequence[str]) -> list[Part]:
        for way in ways:
            for name in names:
                if found := self._known.get((way, name), {}).get(kit_id):
                    return found
        return []

    def _linked(self, path: str, kit_id: str) -> Resolution:
        members = self._at_path.get(path, [])
        own = [member for member in members if member.kit_id == kit_id]
        if members and not own and members[0].kit_id in self._kits[kit_id].ancestors:
            # A link to a parent's skill that this kit replaces.
            own = self._in_kit([fold(members[0].name)], kit_id, _AS_ANYTHING)
        nodes = [member for member in members if not self._kits[member.kit_id].internal]
        return _verdict(own or [member for member in nodes if not member.inherited_from] or nodes)


def _verdict(matches: list[Part]) -> Resolution:
    return Resolution("found" if len(matches) == 1 else "ambiguous", tuple(matches)) if matches else _MISSING


def _names_of(member: Part) -> Iterable[tuple[str, str]]:
    if member.type == "skill":
        yield from (("folder", member.folder_name), ("name", member.name), ("slug", member.slug))
        prefix, colon, _ = member.name.partition(":")
        if colon:
            yield "slug", member.folder_name.removeprefix(prefix + "-")
    elif member.type == "agent":
        yield "agent", member.name
        yield "agent", member.source_path.rpartition("/")[2][: -len(".md")]
    else:
        yield "command", member.name
        yield "command", member.name.rpartition(":")[2]
