"""Giving a kit's parts their ids, slugs and invocations."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from skillgraph.catalog.parts.definition import Definition
from skillgraph.model import paths
from skillgraph.model.catalog import Kit
from skillgraph.model.document import as_list, as_text
from skillgraph.model.finding import Finding
from skillgraph.model.part import PART_CLASSES, PART_TYPES, Part
from skillgraph.model.rules import kits as rules
from skillgraph.wording import listing

_AGENTKIT_PREFIX = "ak"


def prefixes_of(skills: Iterable[Definition]) -> tuple[str, ...]:
    """The prefixes that a kit's skills use, such as `ak` for `ak:plan` or for `plan` in `ak-plan`."""
    certain: set[str] = set()
    hinted: Counter[str] = Counter()
    for skill in skills:
        name, folder = skill.name.lower(), skill.folder_name.lower()
        first_word, _, rest = folder.partition("-")
        if ":" in name and " " not in name:
            certain.add(name.lstrip("/").partition(":")[0])
        if rest and first_word == _AGENTKIT_PREFIX:
            certain.add(first_word)
        elif rest == name:
            hinted[first_word] += 1
    # One `review` in a folder `code-review` is chance, not a prefix.
    return tuple(sorted(certain - {""} | {prefix for prefix, uses in hinted.items() if uses > 1}))


def slug_of(name: str, folder: str, prefixes: Sequence[str]) -> str:
    """A skill's name without its kit's prefix; its folder's, if the name is a title."""
    word = (folder if " " in name else name).lower().lstrip("/")
    for prefix in prefixes:
        if word.startswith((prefix + ":", prefix + "-")):
            return word[len(prefix) + 1 :]
    return word


def make_parts(kit: Kit, by_type: Mapping[str, list[Definition]]) -> Iterator[Part]:
    """The parts of a kit, from its definitions of each type."""
    variants = _variants(by_type.values()) - {kit.path}
    keyed = (pair for each in by_type.values() if each for pair in zip(each, _keys(each), strict=True))
    # Skills come first, as a skill wins over a command that is invoked in the same way.
    taken: set[tuple[str | None, str | None]] = set()
    for definition, key in keyed:
        runtime = definition.file.runtime.id if definition.file.runtime else None
        invocation = definition.file.invocation if definition.user_invocable else None
        loads = definition.file.loads
        if definition.file.type == "skill":
            taken.update([(runtime, invocation), *((each.runtime, each.invocation) for each in loads)])
        else:
            invocation = None if (runtime, invocation) in taken else invocation
            loads = tuple(
                e._replace(invocation=None) if (e.runtime, e.invocation) in taken else e for e in loads
            )
        file, fields = definition.file, definition.document.fields
        metadata = nested if isinstance(nested := fields.get("metadata"), dict) else {}
        tags = (fields.get("tags"), fields.get("keywords"), metadata.get("tags"), metadata.get("keywords"))
        category = fields.get("category") or metadata.get("category")
        yield PART_CLASSES.get(file.type, Part)(
            type=file.type,
            id=f"{kit.id}/{key}"
            if file.type == "skill"
            else f"{kit.id}/{PART_TYPES[file.type].plural}/{key}",
            name=definition.name,
            kit_id=kit.id,
            document=definition.document,
            description=as_text(fields.get("description")),
            inherited_from=file.kit_id if file.kit_id != kit.id else None,
            folder_name=definition.folder_name,
            slug=slug_of(definition.name, definition.folder_name, kit.prefixes),
            category=(as_text(category) or ", ".join(as_list(category)) or None) if category else None,
            tags=tuple({tag: None for value in tags if value for tag in as_list(value)}),
            runtime_support=kit.runtime_support,
            tools=None if fields.get("tools", "") == "" else tuple(as_list(fields["tools"])),
            model=as_text(fields.get("model")),
            aliases=definition.aliases,
            line=definition.line,
            invocation=invocation,
            user_invocable=definition.user_invocable,
            model_invocable=definition.model_invocable,
            runtime=runtime,
            plugin=file.plugin,
            loads=loads,
            variant=(folder or ".") if variants and (folder := file.tree) in variants else "",
            role=definition.role,
            copies=definition.copies,
            original=definition.original,
            facts=definition.facts,
            named_files=definition.named_files,
        )


def _variants(groups: Iterable[list[Definition]]) -> set[str]:
    """The trees that hold a part which the kit also has elsewhere."""
    variants: set[str] = set()
    for definitions in groups:
        if len({each.folder_name for each in definitions}) < len(definitions):
            folders = defaultdict(set)
            for each in definitions:
                if each.file.type != "instructions":
                    folders[each.folder_name].add(each.file.tree)
            variants.update(*(same for same in folders.values() if len(same) > 1))
    return variants


def _keys(definitions: list[Definition]) -> list[str]:
    """The end of each id. What ships keeps the short one, whatever copies and namesakes it has."""
    shipped = [each for each in definitions if each.role == "shipped"]
    if len(shipped) == len(definitions):
        return _unique_keys(definitions)
    type = PART_TYPES[definitions[0].file.type]
    if type.in_settings:
        uses = Counter(each.key for each in definitions)
        return [
            e.key if e.role == "shipped" or uses[e.key] == 1 else f"{e.role}/{e.key}" for e in definitions
        ]
    keys = {id(each): each.file.path for each in definitions}
    for group in ([each for each in definitions if each.role != "copy"], shipped):
        keys.update(zip(map(id, group), _unique_keys(group), strict=True))
    return [*keys.values()]


def _unique_keys(definitions: list[Definition]) -> list[str]:
    """The end of each id: its key; where two would clash, the path in the kit, then in the root."""

    def place(definition: Definition) -> str:
        path = definition.file.path
        return paths.parent(path) if PART_TYPES[definition.file.type].owns_folder else path.rpartition(".")[0]

    keys = [definition.key for definition in definitions]
    longer_keys: tuple[Callable[[Definition], str], ...] = (
        lambda each: each.folder_name if each.file.type == "command" else each.key,
        lambda each: paths.relative_to(place(each), each.file.kit_folder),
        place,
        lambda each: each.file.path,
    )
    for longer in longer_keys:
        if len(set(keys)) < len(keys):
            uses = Counter(keys)
            pairs = zip(keys, definitions, strict=True)
            keys = [key if uses[key] == 1 else longer(each) or "." for key, each in pairs]
    return keys


def duplicate_names(definitions: list[Definition]) -> Iterator[Finding]:
    """A warning for each name that several of a kit's own parts of one type have."""
    by_name = defaultdict(list)
    for definition in definitions:
        if definition.role != "copy":
            by_name[definition.name.casefold()].append(definition)
    for same in by_name.values():
        if len(same) > 1:  # One for another runtime is no clash.
            folders = Counter(each.file.tree for each in same)
            same = [each for each in same if folders[each.file.tree] > 1]
        if len(same) > 1:
            where, plural = listing([each.file.path for each in same]), PART_TYPES[same[0].file.type].plural
            message = f"{len(same)} {plural} are named '{same[0].name}': {where}."
            second = same[1].document
            yield rules.DUPLICATE_NAME.at(
                second.path, second.line_of("name"), message, "Rename one of them.", subject=same[0].name
            )
