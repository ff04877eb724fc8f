"""A kit's documents as skills, agents and commands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skillgraph.model import paths
from skillgraph.model.catalog import Kit
from skillgraph.model.document import Document, as_list, as_text, field_at
from skillgraph.model.finding import Finding
from skillgraph.model.part import PART_CLASSES, Part
from skillgraph.model.rules import kits as rules
from skillgraph.read.kits.ownership import Owned
from skillgraph.wording import listing

_AGENTKIT_PREFIX = "ak"


class Source(NamedTuple):
    """A document in the kit that owns it. `short_name` is a skill's folder, or another member's file."""

    owned: Owned
    document: Document
    short_name: str

    @property
    def name(self) -> str:
        return " ".join((as_text(self.document.fields.get("name")) or self.short_name).split())


def prefixes_of(skills: Iterable[Source]) -> tuple[str, ...]:
    """The prefixes that a kit's skills use, such as `ak` for `ak:plan` or for `plan` in `ak-plan`."""
    certain: set[str] = set()
    hinted: Counter[str] = Counter()
    for skill in skills:
        name, folder = skill.name.lower(), skill.short_name.lower()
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


def make_members(kit: Kit, sources: list[Source]) -> Iterator[Part]:
    """The members of a kit from sources of one group."""
    for source, key in zip(sources, _unique_keys(sources), strict=True):
        document, fields, group = source.document, source.document.fields, source.owned.group
        identity = f"{kit.id}/{key}" if group == "skills" else f"{kit.id}/{group}/{key}"
        parent = source.owned.kit_id if source.owned.kit_id != kit.id else None
        description = as_text(fields.get("description"))
        metadata, type_name = fields.get("metadata"), group.removesuffix("s")
        tag_fields = (
            field_at(holder, word) for holder in (fields, metadata) for word in ("tags", "keywords")
        )
        category = fields.get("category") or field_at(metadata, "category")
        name = source.short_name if group == "commands" else source.name
        yield PART_CLASSES.get(type_name, Part)(
            type=type_name,
            id=identity,
            name=name,
            kit_id=kit.id,
            document=document,
            description=description,
            inherited_from=parent,
            folder_name=source.short_name,
            slug=slug_of(name, source.short_name, kit.prefixes),
            category=as_text(category) or ", ".join(as_list(category)) or None,
            tags=tuple(dict.fromkeys(tag for value in tag_fields if value for tag in as_list(value))),
            runtime_support=kit.runtime_support,
            tools=None if fields.get("tools", "") == "" else tuple(as_list(fields["tools"])),
            model=as_text(fields.get("model")),
        )


def _unique_keys(sources: list[Source]) -> list[str]:
    """The end of each id: the short name; where two would clash, the path in the kit, then in the root."""

    def place(source: Source) -> str:
        path = source.owned.path
        return paths.parent(path) if source.owned.group == "skills" else path[: -len(".md")]

    keys = [source.name if source.owned.group == "agents" else source.short_name for source in sources]
    for longer in (lambda source: paths.relative_to(place(source), source.owned.kit_folder), place):
        uses = Counter(keys)
        keys = [
            key if uses[key] == 1 else longer(each) or "." for key, each in zip(keys, sources, strict=True)
        ]
    return keys


def duplicate_names(sources: list[Source]) -> Iterator[Finding]:
    """A warning for each name that several of a kit's own skills, or agents, have."""
    by_name = defaultdict(list)
    for source in sources:
        by_name[source.name.casefold()].append(source)
    for first, *others in by_name.values():
        if others:
            where = listing([source.owned.path for source in (first, *others)])
            message = f"{len(others) + 1} {first.owned.group} are named '{first.name}': {where}."
            document = others[0].document
            yield rules.DUPLICATE_NAME.at(
                document.path, document.line_of("name"), message, "Rename one of them."
            )


def field_faults(document: Document) -> Iterator[Finding]:
    """A warning for each field that would be ignored, because it holds the wrong kind of value."""
    for key in ("name", "description"):
        if not isinstance(document.fields.get(key, ""), str):
            message = f"'{key}' must be text, but it holds a list or a mapping, so it is not used."
            yield rules.FRONTMATTER_TYPE.at(
                document.path, document.line_of(key), message, "Put it in quotes."
            )
    workflow = field_at(document.fields, "metadata", "workflow")
    for key in ("follows", "precedes") if workflow else ():
        value = field_at(workflow, key) or []
        if isinstance(value, dict) or not all(isinstance(item, str) for item in value):
            message = f"'metadata.workflow.{key}' must be a list of skill names; anything else is not used."
            yield rules.FRONTMATTER_TYPE.at(
                document.path, document.line_of("metadata", "workflow", key), message
            )
