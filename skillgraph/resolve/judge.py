"""The one judge of what a name means at a place. The graph, `check`, `diff` and `rename` all ask it.

It takes its names from a catalog and its text from the caller, so `diff` can ask what today's text meant to
the base. For a reference that is meant, each feature does this, and reads no words itself:

    certainty   graph     check, if it is dead    diff, if it has died    rename
    sure        an edge   error or warning        error                   changes it
    likely      an edge   warning or note         warning                 changes it
    doubtful    none      nothing                 lists it                lists it
    word        none      nothing                 nothing                 counts it
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable

from skillgraph.catalog.roles import FileRole, FileRoles
from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.graph import WORKFLOW_KINDS, Location
from skillgraph.model.lazy import lazy, lazy_slot
from skillgraph.model.part import Part
from skillgraph.model.paths import normalised, parent, upwards
from skillgraph.model.reference import CONFIDENCES, Reference, Resolution
from skillgraph.resolve.certainty import CERTAINTIES, Certainty, Mention
from skillgraph.resolve.doers import is_given_a_step
from skillgraph.resolve.kinds import A_STEP, Reading, read_kind
from skillgraph.resolve.names import DOCUMENT, NameResolver, fold, names_in_use, names_of
from skillgraph.resolve.part_paths import PartPaths
from skillgraph.resolve.search import NameSearch
from skillgraph.resolve.wording import Stance, Wording

_NO_REFERENCE = Resolution("prose")
_REST_OF_LINK_TEXT = re.compile(r"[`*]*\]\([^()\s]*")


class Judge:
    """Gives verdicts by the names of one catalog."""

    def __init__(self, catalog: Catalog, listing: Listing) -> None:
        self.catalog, self.listing = catalog, listing
        self.resolver = NameResolver(catalog)

    @lazy
    def roles(self) -> FileRoles:
        return FileRoles(self.catalog)

    @lazy
    def names(self) -> frozenset[str]:
        return names_in_use((*self.catalog.parts, *self.catalog.unlisted))

    @lazy
    def part_paths(self) -> PartPaths:
        return PartPaths(self.catalog, self.listing)

    def search(self, more_names: Iterable[str] = ()) -> NameSearch:
        """A search for the names of its parts."""
        return NameSearch({*self.names, *more_names}, doers=names_in_use(self.catalog.agents))

    def stand_in(self, path: str) -> Part:
        """An owner for a file that no part holds, in the nearest kit above it. There must be a kit."""
        kits, copies = self._folders
        kit_id = next((kits[folder] for folder in upwards(path) if folder in kits), self.catalog.kits[0].id)
        return Part(
            type=DOCUMENT,
            kit_id=kit_id,
            document=Document(path, b""),
            id=path,
            name=path,
            folder_name=path,
            slug=path,
            variant=next((folder for folder in upwards(path) if folder in copies), ""),
        )

    @lazy
    def _folders(self) -> tuple[dict[str, str], set[str]]:
        kits = {kit.path: kit.id for kit in reversed(self.catalog.kits)}
        return kits, {part.variant for part in self.catalog.parts}

    def verdicts(
        self,
        document: Document,
        owner: Part,
        scanned: Iterable[Reference],
        searched: Iterable[Reference] = (),
    ) -> tuple["Verdict", ...]:
        """One for each place in a file of `owner`, in order.

        `scanned` are the references that their spelling marks, and `searched` the places of parts' names.
        """
        return OwnedFile(self, document, owner, lambda _: (scanned, searched)).verdicts

    def _verdicts(self, file: "OwnedFile") -> tuple["Verdict", ...]:
        document, owner, places = file.document, file.owner, dict[tuple[int, str], Verdict]()
        scanned, searched = file.references(owner)
        for reference in scanned:
            verdict = Verdict(file, reference, self.resolve(reference, document, owner))
            key = reference.end, fold(reference.name)
            if verdict.status != "prose" and (key not in places or _rank(verdict) < _rank(places[key])):
                places[key] = verdict
        found = [*places.values()]
        # A command that is typed with a hyphen for its colon is dead, and yet plainly that command.
        taken = {
            each.reference.end for each in found if each.reference.certain and each.reference.form != "slash"
        }
        for each in found if searched else ():
            taken.update(range(each.reference.start + 1, each.reference.end + 1) if each.matches else ())
        for reference in searched:
            if reference.end not in taken:
                if reference.mark in ("code", "quotes", ""):
                    reference = reference._replace(wants=Wording(document, reference).type_asked_for())
                if (resolution := self.resolve(reference, document, owner)).matches:
                    found.append(Verdict(file, reference, resolution))
        return tuple(sorted(found, key=lambda each: each.reference.start))

    def resolve(self, reference: Reference, document: Document, owner: Part) -> Resolution:
        """What a reference would name, if it is one."""
        if reference.mark == "path":
            fits = self.part_paths.resolve(
                reference, owner.source_path if owner.type == DOCUMENT else document.path
            )
            parts = self.resolver.nearest([each.matches[0] for each in fits], owner)
            best = next((each for each in fits if parts and each.matches[0] is parts[0]), _NO_REFERENCE)
            return best._replace(status="ambiguous", matches=tuple(parts)) if parts[1:] else best
        if document.path.startswith("../") and self._has_a_nearer_namesake(document.path, reference.name):
            return _NO_REFERENCE
        if reference.form == "known" and _is_own_name(reference, document, owner):
            return Resolution("found", (owner,))
        if reference.form == "prose" and reference.relation == "related" and "-" in reference.name:
            # "The copy-edit skill" may be a dead name as well as an adjective. `dead_names` tells them apart.
            reference = reference._replace(certain=True)
        answer = self.resolver.resolve(reference, owner)
        if reference.form == "known" and not answer.matches and ":" in reference.name:
            prefix, _, name = reference.name.partition(":")
            return self.resolver.resolve(reference._replace(name=name, qualifier=prefix), owner)
        return answer

    def _has_a_nearer_namesake(self, path: str, name: str) -> bool:
        """Beyond the root, a repository may keep other parts of the same names, as a test's fixtures do."""
        places = (f"{name}/SKILL.md", f"skills/{name}/SKILL.md", f"agents/{name}.md", f"commands/{name}.md")
        folders = (each for each in upwards(parent(path)) if each.strip("./"))
        candidates = (normalised(folder, place) for folder in folders for place in places)
        return any(self.listing.spelling(each) == each for each in candidates)


class OwnedFile:
    """A file as one of its owners reads it. `references` gives those that were scanned and searched."""

    def __init__(
        self,
        judge: Judge,
        document: Document,
        owner: Part,
        references: Callable[[Part], tuple[Iterable[Reference], Iterable[Reference]]],
    ) -> None:
        self.judge, self.document, self.owner, self.references = judge, document, owner, references

    @lazy
    def verdicts(self) -> tuple["Verdict", ...]:
        return self.judge._verdicts(self)

    @lazy
    def role(self) -> FileRole:
        is_own = self.owner.type != DOCUMENT and self.document.path == self.owner.source_path
        return "part" if is_own else self.judge.roles.of(self.document.path)

    @lazy
    def is_loaded(self) -> bool:
        """Whether a runtime reads it, as a part or for one."""
        return self.owner.type != DOCUMENT

    @lazy
    def marked(self) -> list["Verdict"]:
        """The places that name one part and are more than a bare word. A cue reaches across these."""
        return [
            each
            for each in self.verdicts
            if (it := each.reference) and each.target
            if it.form != "known" or it.mark or it.wants or not it.name.isalnum()
        ]

    @lazy
    def _starts(self) -> list[int]:
        return [each.reference.start for each in self.marked]

    def names_between(self, start: int, end: int) -> list["Verdict"]:
        first = bisect_left(self._starts, start)
        return self.marked[first : min(bisect_left(self._starts, end), first + 200)]


class Verdict:
    """What stands at one place. Each field is worked out when it is first read, as few features need all."""

    __slots__ = (
        "_certainty",
        "_file",
        "_is_name",
        "_location",
        "_reading",
        "_stance",
        "matches",
        "reference",
        "resolution",
        "status",
        "target",
    )

    def __init__(self, file: OwnedFile, reference: Reference, resolution: Resolution) -> None:
        self._file, self.reference, self.resolution = file, reference, resolution
        self.status, self.matches, self.target = resolution.status, resolution.matches, resolution.target
        self._certainty: Certainty | None = None
        self._stance: Stance | None = None
        self._is_name = self._location = self._reading = None

    @property
    def owner(self) -> Part:
        return self._file.owner

    @property
    def is_in_a_loaded_file(self) -> bool:
        return self._file.is_loaded

    @property
    def wording(self) -> Wording:
        return Wording(self._file.document, self.reference)

    @lazy_slot
    def location(self) -> Location:
        document, reference = self._file.document, self.reference
        return Location(document.path, reference.line, document.quote(reference.start, reference.end))

    @property
    def is_declared(self) -> bool:
        """Whether a field or a workflow statement makes it a reference, so that no words around it count."""
        return self.reference.confidence == "explicit" or self.reference.relation in WORKFLOW_KINDS

    @lazy_slot
    def certainty(self) -> Certainty:
        """How sure it is that the word is the name. For one that leads nowhere, ask `dead_names`."""
        reference, file = self.reference, self._file
        if self.is_declared or not self.matches:
            return "sure" if self.is_declared else "doubtful"
        if reference.form == "known" and (certainty := self._in_a_link()):
            return certainty
        if reference.mark == "path":
            return file.judge.part_paths.certainty(reference, self.resolution)
        # A plugin is often called after its one skill, so in a manifest the bare name may be the plugin's.
        is_bare = (
            reference.form == "known" and reference.mark in ("code", "quotes", "") and not reference.wants
        )
        is_shared = is_bare and not file.is_loaded and file.judge.resolver.is_kit_name(reference.name)
        # In a command, `$name` can be an argument.
        is_argument = (
            file.owner.type == "command" and reference.written[0] == "$" and reference.name.isalnum()
        )
        # Under a label, a plain word is more likely a thing to have at hand than another kit's part.
        is_plain = reference.form == "name" and reference.context.zone == "prose" and reference.name.isalpha()
        is_afar = file.is_loaded and self.matches[0].kit_id != file.owner.kit_id
        if (is_plain and is_afar and not reference.certain) or self._is_a_bundled_prompt:
            return "doubtful"
        best = min(map(self._certainty_of, self.matches[:8]), key=CERTAINTIES.index)
        return "doubtful" if (is_shared or is_argument) and best != "word" else best

    @lazy_slot
    def stance(self) -> Stance:
        """Whether it is meant."""
        if self.is_declared:
            return "meant"
        if self._file.role == "record" or (wording := self.wording).is_of_the_past:
            return "past"
        if self._is_only_shown:
            return "shown"
        return "example" if wording.is_example else "optional" if wording.is_optional else "meant"

    @lazy_slot
    def is_name(self) -> bool:
        """Whether the word stands for what it matches, today."""
        if not self.matches or self.is_declared or self._file.role == "record":
            return bool(self.matches) and self.is_declared
        return self.certainty in ("sure", "likely") and not self.wording.is_of_the_past

    @property
    def is_edge(self) -> bool:
        """Whether the file's part says something of one other part by it."""
        target = self.target
        is_another = target is not None and target.id != self.owner.id
        return is_another and self.is_name and (self.is_declared or not self._is_only_shown)

    @lazy_slot
    def reading(self) -> Reading:
        """The kind of relation that the words around it give."""
        context = self.reference.context
        near = self._file.names_between(context.start, context.end)
        others = [
            it.reference for it in near if it.target is not self.owner or it.reference == self.reference
        ]
        reading = read_kind(self.wording, self.matches[0], others)
        is_open = reading.kind == "typically_precedes" or reading == ("related", "")
        if is_open and self.matches[0].type == "agent" != self.owner.type and is_given_a_step(self.wording):
            return A_STEP
        return reading

    def settled(self, certainty: Certainty, stance: Stance | None = None) -> "Verdict":
        """A copy, with what the rest of the root has shown of a name that leads nowhere."""
        copy = Verdict(self._file, self.reference, self.resolution)
        copy._certainty = certainty
        copy._stance = stance if stance and self.stance == "meant" else self.stance
        return copy

    @property
    def _is_only_shown(self) -> bool:
        reference, context = self.reference, self.reference.context
        if self._file.role == "template" or context.is_embedded or context.is_in_a_template:
            return True
        if reference.form != "known" or reference.mark in ("prefix", "tool"):
            return False
        if reference.mark == "path":
            # A link that is written in code leads nowhere, and a hook's script is not the hook.
            is_link_in_code = self.wording.before.rpartition(" ")[2].count("](") and not context.in_link
            return bool(is_link_in_code) or context.zone == "comment" or not self.matches[0].document.utf8
        is_typed = reference.mark == "sigil" and not self.wording.before.strip(" #$>")
        is_in_a_program = self.wording.is_in_a_program and not (is_typed and not reference.name.isalnum())
        is_in_a_command_line = context.zone == "code" and not reference.mark
        return context.zone == "comment" or (
            not reference.wants and (is_in_a_program or is_in_a_command_line)
        )

    @property
    def _is_a_bundled_prompt(self) -> bool:
        """A skill that has a prompt file of this name means that, and not another kit's agent."""
        target, owner = self.matches[0], self.owner
        if target.type != "agent" or target.kit_id == owner.kit_id or not owner.owns_folder:
            return False
        own = f"/{self.reference.name}.md"
        return not self.reference.qualifier and any(
            path.endswith(own) for path in self._file.judge.catalog.files_of(owner)
        )

    def _certainty_of(self, target: Part) -> Certainty:
        file = self._file
        return Mention(
            self.wording,
            target,
            file.judge.names,
            lambda: self.reading,
            is_at_home=file.judge.resolver.home_of(file.owner) in ("", target.kit_id),
            is_loaded=file.is_loaded,
        ).certainty()

    def _in_a_link(self) -> Certainty | None:
        """The text of a link names what the link leads to."""
        reference = self.reference
        link = _REST_OF_LINK_TEXT.match(self._file.document.text, reference.end + len(reference.tail))
        if not link or not (reference.mark or not reference.name.isalnum()):
            return None
        if any(
            each.target is self.target and each.is_name for each in self._file.names_between(*link.span())
        ):
            return "likely"
        return "doubtful" if "://" in link[0] else None


def _rank(verdict: Verdict) -> tuple[bool, ...]:
    """Where finders meet the same words, the one that declares the most comes first."""
    reference = verdict.reference
    return (
        not verdict.matches and not reference.certain,
        reference.relation == "related",
        *(reference.confidence != each for each in CONFIDENCES),
        not verdict.matches,
        not reference.certain,
    )


def _is_own_name(reference: Reference, document: Document, owner: Part) -> bool:
    """In a part's own file, its bare name means itself, and not a namesake of another type."""
    is_bare = reference.mark in ("", "quotes") or reference.context.block == "heading"
    return (
        is_bare
        and reference.wants in (None, owner.type)
        and document.path == owner.source_path
        and reference.name in names_of(owner)
    )
