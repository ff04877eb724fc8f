"""What a rename means: which parts, what each of their names becomes, and why it may be refused."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import NAMED_TYPES, PART_TYPES, Part
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.resolve.index import Index
from skillgraph.resolve.names import fold, names_of
from skillgraph.resolve.part_paths import homes_of
from skillgraph.wording import listing, shorten

_LONGEST_NAME = 64


@dataclass(frozen=True)
class Renaming:
    """`parts` are one part and its copies. `names` and `moves` give the new for each old name and home."""

    parts: tuple[Part, ...]
    names: dict[str, str]
    moves: dict[str, str]
    # The id of a command that cannot be run, because a skill that is renamed has its name.
    hidden_command: str | None
    # `git-commit` for `git:commit`, as runtimes without prefixes spell it, unless a part is called so.
    flat_names: dict[str, str]
    # Namesakes in the same repository, beyond the root.
    outsiders: tuple[str, ...] = ()
    # In a merge, the part that the references go to. The homes in `moves` are then removed.
    into: Part | None = None

    def removes(self, path: str) -> bool:
        return self.into is not None and any(f"{path}/".startswith(f"{home}/") for home in self.moves)

    def holds(self, part: Part) -> bool:
        return any(part is each for each in self.parts)

    @property
    def spellings(self) -> dict[str, str]:
        """All that is searched for, with what each becomes."""
        return self.flat_names | self.colon_names | self.names

    @property
    def colon_names(self) -> dict[str, str]:
        """A folder `ck-plan` can be all that makes `ck:plan` a name. The colon stays if the prefix does."""
        names = {}
        for old, new in self.names.items():
            prefix, _, rest = old.partition("-")
            if rest and f"{prefix}:{rest}" not in self.names and rest not in self.names:
                names[f"{prefix}:{rest}"] = new.replace("-", ":", 1) if new.startswith(f"{prefix}-") else new
        return names


def plan_renaming(
    catalog: Catalog, matches: Sequence[Part], old: str, new: str, real_path: Callable[[str], str]
) -> Renaming:
    """`matches` are the parts that `old` fits. Raises SkillgraphError if the rename cannot be right."""
    part, parts = chosen_parts(catalog, matches, old, real_path)
    leads = {name: lead for each in parts for name, lead in _leads(catalog, each)}
    word = new.lstrip("/$")
    for lead in (f"{part.kit_id}:", *filter(None, leads.values())):
        word = word.removeprefix(lead)
    names = {name: _titled(name, word, part) if " " in name else lead + word for name, lead in leads.items()}
    require_well_formed(part.type, word, max(map(len, names.values())))
    if not (names := {name: right for name, right in names.items() if name != right}):
        raise SkillgraphError(f"{part.id} has that name already.", "name_taken")
    return with_names(catalog, part, parts, names)


def chosen_parts(
    catalog: Catalog,
    matches: Sequence[Part],
    old: str,
    real_path: Callable[[str], str],
    *,
    is_changed: bool = True,
) -> tuple[Part, tuple[Part, ...]]:
    """The one part that some matches are, then it with its copies."""
    part = next((each for each in matches if each.type in NAMED_TYPES), matches[0])
    if part.type not in NAMED_TYPES:
        raise SkillgraphError(
            f"{part.id} is no skill, agent or command, so it is not renamed.", "cannot_rename"
        )
    if part.role == "installed" and is_changed:
        message = f"{part.id} is installed from elsewhere, and its next update would undo a rename."
        raise SkillgraphError(message, "cannot_rename")
    # A name that fits the same text in several kits means them all. An id means only one.
    twins = [each for each in matches if is_twin(each, part)]
    parts = tuple({id(p): p for each in twins for p in _with_copies(catalog, each, real_path)}.values())
    if others := [
        each for each in matches if each.type in NAMED_TYPES and each.id not in {p.id for p in parts}
    ]:
        ids = listing([each.id for each in (part, *others)])
        raise SkillgraphError(f"'{old}' could mean {ids}. Give one of these ids.", "ambiguous_name")
    return part, parts


def with_names(catalog: Catalog, part: Part, parts: tuple[Part, ...], names: dict[str, str]) -> Renaming:
    """All that follows from the new for each old name."""
    moves = {
        home: normalised(parent(home), names[name] + last_part(home).removeprefix(name))
        for each in parts
        for name, home in homes_of(each)
        # A command may stand in a manifest.
        if name in names and not home.endswith(".json")
    }
    commands = (each for each in catalog.commands if each.kit_id == part.kit_id and each.folder_name in names)
    hidden_command = next((each.id for each in commands if part.type == "skill"), None)
    taken = {name for each in (*catalog.parts, *catalog.unlisted) for name in names_of(each)}
    flat = {name.replace(":", "-"): right.replace(":", "-") for name, right in names.items()}
    flat = {name: right for name, right in flat.items() if name not in taken and name not in names}
    return Renaming(parts, names, moves, hidden_command, flat)


def require_free(index: Index, renaming: Renaming) -> None:
    """Raise if the kit has the new name. Another kit may have it, unless a reference would be misread."""
    catalog, wanted = index.catalog, {fold(name) for name in renaming.names.values()}
    kits = {part.kit_id for part in renaming.parts}
    for other in (*catalog.parts, *catalog.unlisted):
        if (
            other.type not in NAMED_TYPES
            or renaming.holds(other)
            or wanted.isdisjoint(map(fold, names_of(other)))
        ):
            continue
        problem = f"The name is taken by the {PART_TYPES[other.type].noun} {other.id}"
        if other.kit_id in kits:
            message = f"{problem}, at {other.source_path}. --merge sends the references there."
            raise SkillgraphError(message, "name_taken")
        for file in index.files.values():
            for owner in file.owners:
                for verdict in file.names[owner.id]:
                    reference, target = verdict.reference, verdict.target
                    is_bare = (
                        not reference.qualifier and reference.form != "link" and reference.mark != "path"
                    )
                    if (
                        is_bare
                        and target
                        and target.kit_id != owner.kit_id
                        and (target is other or renaming.holds(target))
                        and verdict.is_name
                    ):
                        place = f"'{reference.written}' at {file.path}:{reference.line}"
                        raise SkillgraphError(f"{problem}, and {place} could then mean either.", "name_taken")


def is_twin(one: Part, other: Part) -> bool:
    """Whether both have one name and one text, as when a plugin is built from the skills beside it."""
    is_namesake = (one.type, one.folder_name) == (other.type, other.folder_name)
    return is_namesake and one.document.utf8 == other.document.utf8


def _with_copies(catalog: Catalog, part: Part, real_path: Callable[[str], str]) -> tuple[Part, ...]:
    """It may be inherited or linked into other kits, and mirrored or translated."""
    files = {real_path(path) for path in (part.source_path, *part.copies)}
    return tuple(
        each
        for each in (*catalog.parts, *catalog.unlisted)
        if each.type == part.type
        and (each.folder_name == part.folder_name or each.name == part.name or each.original)
        if each.original == part.source_path or real_path(each.source_path) in files
    )


def _leads(catalog: Catalog, part: Part) -> Iterator[tuple[str, str]]:
    """Each of a part's names, with what it keeps: the `ak-` of `ak-plan`, or the `git:` of `git:commit`."""
    names = sorted(names_of(part) | {name for name, _ in homes_of(part)})
    prefixes = (*catalog.kits_by_id[part.kit_id].prefixes, part.kit_id)
    for name in names:
        lead = name[: name.rfind(":") + 1]
        hyphened = (f"{each}-" for each in prefixes if name.removeprefix(f"{each}-") in {*names} - {name})
        yield name, lead or next(hyphened, "")


def _titled(title: str, word: str, part: Part) -> str:
    """`API Architect` in `api-architect.md` stays a title."""
    spells_file = fold(title).replace(" ", "-") == fold(part.folder_name)
    return word.replace("-", " ").title() if spells_file and "-" in word else word


def require_well_formed(type: str, word: str, length: int) -> None:
    if type == "skill":
        is_sound = word == word.lower() and re.fullmatch(r"[^\W_]+(?:-[^\W_]+)*", word)
        rule = "lower-case letters and digits, with single hyphens between"
    else:
        is_sound, rule = re.fullmatch(r"\w+(?:-\w+)*", word), "letters and digits, with hyphens or _ between"
    # As a `name`, YAML would read these as no text.
    if re.fullmatch(r"(?i)\d+|true|false|null", word):
        raise SkillgraphError(f"The name '{word}' would not be read as text in YAML.", "bad_name")
    if not is_sound or length > _LONGEST_NAME:
        rule = f"at most {_LONGEST_NAME} characters long" if is_sound else rule
        raise SkillgraphError(f"The name '{shorten(word, 80)}' must be {rule}.", "bad_name")
