"""Which part or file of the base is which of today's."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from skillgraph.catalog.roles import copy_folder
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import last_part, relative_to, upwards
from skillgraph.resolve.names import names_of

Item = TypeVar("Item")

_LEAST_SIMILARITY = 0.5
_NAME_LINE = re.compile(r"(?m)^name:.*\n")


def pair_by(
    old: list[Item], new: list[Item], old_key: Callable[[Item], Hashable], new_key: Callable[[Item], Hashable]
) -> list[tuple[Item, Item]]:
    """Take the items with equal keys out of both lists, as pairs in order. A key of None fits nothing."""
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for index in reversed(range(len(old))):
        waiting[old_key(old[index])].append(index)
    waiting.pop(None, None)
    partners = {index: queue.pop() for index, item in enumerate(new) if (queue := waiting.get(new_key(item)))}
    pairs = [(old[partner], new[index]) for index, partner in partners.items()]
    taken = set(partners.values())
    old[:] = [item for index, item in enumerate(old) if index not in taken]
    new[:] = [item for index, item in enumerate(new) if index not in partners]
    return pairs


class Pairing:
    """Parts are paired by id, then by file, then as renamed: by their text, or by their name in a kit."""

    def __init__(self, base: Catalog, head: Catalog) -> None:
        self.pairs: list[tuple[Part, Part]] = []
        self.removed: list[Part] = []
        self.added: list[Part] = []
        self._copy_folders = {copy_folder(part.source_path) for part in (*head.parts, *head.copies)}
        # A copy that outlives its original is still itself, while the original's runtime is served.
        served = (e for e in base.copies if e.original and copy_folder(e.original) in self._copy_folders)
        self.pairs += pair_by([*served], [*head.parts], _file, _file)
        taken = {id(part) for pair in self.pairs for part in pair}
        for before, after in zip(_groups(base), _groups(head), strict=True):
            old, new = ([part for part in each if id(part) not in taken] for each in (before, after))
            self.pairs += _take_pairs(old, new, before)
            self.removed += old
            self.added += new
        # The parts of a renamed kit keep their names, however much of their text held its prefix.
        self.pairs += pair_by(
            self.removed,
            self.added,
            lambda part: None if part.kit_id in head.kits_by_id else (part.type, part.name),
            lambda part: None if part.kit_id in base.kits_by_id else (part.type, part.name),
        )
        self.pairs += pair_by(self.removed, self.added, _typed_name, _typed_name)
        # Renamed on disk but not in its kit's manifest, a skill is gone from the kit and yet still there.
        unlisted = {id(part) for part in head.unlisted}
        unexported = [part for part in self.added if id(part) in unlisted]
        dropped = _take_pairs(list(self.removed), unexported, base.skills)
        self.left_out = {before.id: after for before, after in dropped if before.kit_id == after.kit_id}
        self.successors = {before.id: after for before, after in self.pairs}
        self._files = {
            before.source_path: after.source_path for before, after in self.pairs if before.document.utf8
        }
        self._earlier = {id(after): before for before, after in self.pairs}
        self._folders = {
            before.folder: after.folder
            for before, after in self.pairs
            if before.type == "skill" and after.type == "skill"
        }
        # A kit's earlier ID is the one that it still has, else the one that its parts came from.
        self.earlier_kits = {after.kit_id: before.kit_id for before, after in self.pairs}
        self.earlier_kits |= {kit.id: kit.id for kit in base.kits}

    def successor(self, part: Part) -> Part | None:
        """What a part of the base has become, even if its kit's manifest now leaves it out."""
        return self.successors.get(part.id) or self.left_out.get(part.id)

    def predecessor(self, part: Part) -> Part | None:
        return self._earlier.get(id(part))

    def answers_for(self, meant: Part, found: Part, wants: str | None = None) -> bool:
        """Whether a name that `meant` a part of the base is still right, now that it leads to `found`.

        It is not if `found` is a mere namesake: another runtime's copy while both runtimes are served, a part
        of another type than the text `wants`, or one that has stayed behind when the part was renamed.
        """
        earlier, successor = self.predecessor(found), self.successors.get(meant.id)
        if earlier is None or found is successor or names_of(earlier).isdisjoint(names_of(meant)):
            return True
        if found.type != meant.type:
            return wants != meant.type
        folders = copy_folder(meant.source_path), copy_folder(found.source_path)
        is_another_copy = all(folders) and folders[0] != folders[1] and folders[0] in self._copy_folders
        return not is_another_copy and (successor is None or successor.source_path == found.source_path)

    def renamed_words(self) -> set[str]:
        """The names that parts have lost or gained."""
        return {name for before, after in self.pairs for name in names_of(before) ^ names_of(after)}

    def new_id(self, old_id: str) -> str:
        return self.successors[old_id].id if old_id in self.successors else old_id

    def new_path(self, old_path: str) -> str:
        """Where a file of the base would be today, having moved with its skill."""
        if old_path in self._files:
            return self._files[old_path]
        folder = next((each for each in upwards(old_path) if each in self._folders), None)
        if folder is None:
            return old_path
        inside = "" if folder == old_path else relative_to(old_path, folder)
        return "/".join(filter(None, [self._folders[folder], inside]))


def _take_pairs(old: list[Part], new: list[Part], everyone: Sequence[Part]) -> list[tuple[Part, Part]]:
    pairs = [pair for key in (_id_and_file, _file, _id, _name_in_kit) for pair in pair_by(old, new, key, key)]
    if old and new:
        pairs += pair_by(old, new, _whole_text, _whole_text)
        pairs += _similar(old, new, everyone)
        pairs += pair_by(old, new, _text_but_name, _text_but_name)
    return pairs


def _groups(catalog: Catalog) -> Iterable[Sequence[Part]]:
    return *map(catalog.of_type, PART_TYPES), catalog.unlisted


def _id_and_file(part: Part) -> tuple[str, str]:
    return part.id, part.source_path


def _id(part: Part) -> str:
    return part.id


def _file(part: Part) -> Hashable:
    """The same file under another id: its kit was renamed, or an agent's `name` changed."""
    return part.type, part.source_path, part.inherited_from, part.name * PART_TYPES[part.type].in_settings


def _name_in_kit(part: Part) -> Hashable:
    return part.type, part.kit_id, part.name


def _typed_name(part: Part) -> Hashable:
    """A command that has become a skill, or the other way round."""
    name = part.document.fields.get("name") or part.name
    return (part.kit_id, str(name)) if part.type in ("skill", "command") and part.role != "copy" else None


def _whole_text(part: Part) -> Hashable:
    """A hook or server has its settings in place of a text."""
    text = part.document.utf8 or (part.facts and part.facts._replace(event=None))
    return (part.type, text, part.inherited_from is None) if text else None


def _text_but_name(part: Part) -> Hashable:
    return (part.kit_id, _NAME_LINE.sub("", part.document.text, 1)) if part.document.utf8 else None


def _similar(old: list[Part], new: list[Part], everyone: Sequence[Part]) -> list[tuple[Part, Part]]:
    """Take out the pairs that share at least half of their text, apart from what other skills have too."""
    if not old or not new:
        return []
    # Copies of one part, for other runtimes or plugins, rightly share all their text.
    gone = {part.name for part in old}
    lines = {id(part): _lines(part) for part in (*old, *new)}
    candidates = set().union(*lines.values())
    common = {line for each in everyone if each.name not in gone for line in _lines(each) & candidates}
    for side in (old, new):
        uses = Counter(line for _, line in {(part.name, line) for part in side for line in lines[id(part)]})
        common |= {line for line, number in uses.items() if number > 1}
    weights = {key: sum(map(len, own - common)) for key, own in lines.items()}
    holders: dict[str, list[int]] = defaultdict(list)
    for index, part in enumerate(old):
        for line in lines[id(part)] - common:
            holders[line].append(index)
    scored = []
    for after_index, after in enumerate(new):
        shared: Counter[int] = Counter()
        for line in lines[id(after)]:
            shared.update(dict.fromkeys(holders.get(line, ()), len(line)))
        for index, weight in shared.items():
            similarity = 2 * weight / (weights[id(old[index])] + weights[id(after)])
            if similarity >= _LEAST_SIMILARITY:
                scored.append((_distance(old[index], after), -similarity, index, after_index))
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for *_, index, after_index in sorted(scored):
        if id(old[index]) not in partners and after_index not in taken:
            partners[id(old[index])] = id(new[after_index])
            taken.add(after_index)
    return pair_by(old, new, lambda part: partners.get(id(part)), id)


def _distance(before: Part, after: Part) -> tuple[bool, bool]:
    return copy_folder(before.source_path) != copy_folder(after.source_path), before.kit_id != after.kit_id


def _lines(part: Part) -> set[str]:
    """A part's lines in lower case and without its own name, which a rename changes throughout."""
    text = part.document.text.lower()
    name = part.slug if part.type == "skill" else last_part(part.name).lower()
    text = re.sub(rf"\b{re.escape(name)}\b", "", text) if len(name) < 3 else text.replace(name, "")
    return {line.strip() for line in _NAME_LINE.sub("", text, 1).split("\n")} - {"", "---"}
