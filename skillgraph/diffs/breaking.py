"""What a change means for those who install the repository: the names that they lose, and new powers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from skillgraph.diffs.changes import BREAKING_KINDS, Breaking
from skillgraph.diffs.pairing import Pairing
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.document import as_list
from skillgraph.model.part import NAMED_TYPES, PART_TYPES, Part
from skillgraph.wording import count, listing

# Tools are separated by commas or spaces, but `Bash(git add:*)` is one.
_TOOL = re.compile(r"[^\s,(]+(?:\([^)]*\))?")


def kit_fates(base: Catalog, head: Catalog, pairing: Pairing) -> list[tuple[Kit, Kit | None]]:
    """Each kit that users could install, and what it is now: a namesake, or a new one that took its place."""
    new = {kit.id: kit for kit in head.kits if kit.manifest and kit.id not in base.kits_by_id}
    fates: list[tuple[Kit, Kit | None]] = []
    for kit in base.kits:
        parts = [part for part in base.parts if part.kit_id == kit.id]
        if not kit.manifest or kit.internal or (parts and all(part.role != "shipped" for part in parts)):
            continue
        homes = Counter(after.kit_id for part in parts if (after := pairing.successor(part)))
        heirs = (
            head.kits_by_id.get(kit.id),
            *(new.get(each) for each, number in homes.most_common(1) if 2 * number >= len(parts)),
            *(each for each in new.values() if each.path == kit.path and each.manifest == kit.manifest),
        )
        fates.append((kit, next((each for each in heirs if each and each.manifest), None)))
    return fates


def breaking_changes(
    base: Catalog, head: Catalog, pairing: Pairing, fates: Sequence[tuple[Kit, Kit | None]]
) -> tuple[Breaking, ...]:
    """By kind. What merely follows from a kit's rename or removal is said once, of the kit."""
    found = [each for before, after in fates for each in _of_kit(before, after, base)]
    kit_ids = {before.id: after and after.id for before, after in fates}
    # A command that has become a skill is typed as before.
    typed = {(part.kit_id, part.invocation) for part in _shipped(head.parts) if part.invocation}
    # None of a refused plugin's parts loads. Its finding says so, and they have not left it.
    refused = {each.kit_id for each in head.packages if each.refusal and each.is_meant}
    for before in _shipped(base.parts):
        after, kit_id = pairing.successors.get(before.id), kit_ids.get(before.kit_id, before.kit_id)
        if after is None or after.role not in ("shipped", "copy"):
            if kit_id and (kit_id, before.invocation) not in typed:
                found.append(Breaking("part-removed", before.id, f"{_the(before)} is gone."))
            continue
        if kit_id and _is_in_a_plugin(before) and not (_is_in_a_plugin(after) or after.kit_id in refused):
            found.append(Breaking("part-removed", before.id, f"{_the(before)} is no longer in its plugin."))
        elif kit_id:
            found += _of_name(before, after, kit_id)
        found += _of_powers(before, after)
    found += (each for part in _shipped(pairing.added) for each in _of_new_part(part))
    return tuple(sorted(dict.fromkeys(found), key=lambda each: BREAKING_KINDS.index(each.kind)))


def _shipped(parts: Iterable[Part]) -> Iterator[Part]:
    return (part for part in parts if part.role == "shipped")


def _of_kit(before: Kit, after: Kit | None, base: Catalog) -> Iterator[Breaking]:
    noun = "plugin" if before.is_plugin else "kit"
    if after is None:
        parts = count(sum(part.kit_id == before.id for part in base.parts), "part")
        yield Breaking("kit-removed", before.id, f"The {noun} '{before.id}' is gone. It had {parts}.")
        return
    old, new = ({f"{each.name}@{each.marketplace}" for each in kit.entries} for kit in (before, after))
    lost, gained = listing(sorted(old - new)), listing(sorted(new - old))
    if before.id != after.id:
        message = f"The {noun} '{before.id}' is now '{after.id}'."
        message += f" Its parts are typed with '{after.id}:'." * after.is_plugin
        message += f" Those who have {lost} must install {gained}." * bool(lost and gained)
        yield Breaking("kit-renamed", before.id, message)
    elif lost and gained:
        message = f"The {noun} '{before.id}' is now installed as {gained}, and not as {lost}."
        yield Breaking("kit-renamed", before.id, message)
    elif lost:
        yield Breaking("kit-removed", before.id, f"{lost} is no longer in its marketplace.")


def _is_in_a_plugin(part: Part) -> bool:
    return any(load.package for load in part.loads)


def _typed(part: Part) -> str:
    """What a user types for a part, or else the name by which it is called."""
    return part.invocation or (f"{part.plugin}:{part.name}" if part.plugin else part.name)


def _the(part: Part) -> str:
    name = _typed(part) if part.type in NAMED_TYPES else part.name
    return f"The {PART_TYPES[part.type].noun} '{name}'"


def _of_name(before: Part, after: Part, kit_id: str) -> Iterator[Breaking]:
    """`kit_id` is what the earlier part's kit is called now."""
    old, new = _typed(before), _typed(after)
    if before.type == "mcp" and before.name != after.name:
        message = f"{_the(before)} is now '{after.name}', which renames its tools."
    elif before.type not in NAMED_TYPES:
        return
    elif before.user_invocable and not after.user_invocable:
        message = f"{_the(before)} can no longer be typed."
    elif _is_called_otherwise(before, after, kit_id):
        message = f"{_the(before)} is now '{new if new != old else after.name}'."
    elif before.model_invocable and not after.model_invocable:
        message = f"{_the(before)} now runs only when it is typed."
    else:
        return
    yield Breaking("invocation-changed", before.id, message)


def _is_called_otherwise(before: Part, after: Part, kit_id: str) -> bool:
    if bool(before.invocation) != bool(after.invocation):
        return before.name != after.name
    old, new = _typed(before), _typed(after)
    if after.plugin and not before.plugin and all(load.project is None for load in before.loads):
        new = new.replace(f"{after.plugin}:", "", 1)  # Those who copied it go on as before.
    elif before.plugin and kit_id == after.kit_id != before.kit_id:
        new = new.replace(f"{after.plugin}:", f"{before.plugin}:", 1)
    return old != new


def _of_powers(before: Part, after: Part) -> Iterator[Breaking]:
    if before.type == "hook" and before.facts and after.facts:
        old, new = before.facts, after.facts
        if old.event != new.event or new.handlers > old.handlers:
            yield from _of_new_part(after)
    if gained := "; ".join(_gained_tools(before, after)):
        yield Breaking("tools-widened", after.id, f"{_the(after)} {gained}.")
    if (before.model or "inherit") != (after.model or "inherit"):
        now, was = (f"'{each.model}'" if each.model else "the user's model" for each in (after, before))
        yield Breaking("model-changed", after.id, f"{_the(after)} runs on {now}, and ran on {was}.")


def _gained_tools(before: Part, after: Part) -> Iterator[str]:
    """No `tools` means all of them, while `allowed-tools` are those that need no permission."""
    if before.tools is not None and after.tools is None:
        yield "now has every tool"
    elif before.tools is not None and (more := _beyond(after.tools or (), before.tools)):
        yield f"now has {more}"
    if more := _beyond(_tools(after, "allowed-tools"), _tools(before, "allowed-tools")):
        yield f"may now use {more} without asking"
    denied = _tools(before, "disallowedTools")
    if more := _beyond(denied, _tools(after, "disallowedTools")) * (after.tools is None):
        yield f"is no longer denied {more}"


def _tools(part: Part, key: str) -> list[str]:
    return [tool for item in as_list(part.document.fields.get(key)) for tool in _TOOL.findall(item)]


def _beyond(tools: Iterable[str], granted: Sequence[str]) -> str:
    """`Bash` and `Bash(git:*)` each cover `Bash(git status)`."""
    patterns = [each.replace("[", "[[]").replace(":*)", "*)") for each in granted]
    return listing(
        [
            tool
            for tool in dict.fromkeys(tools)
            if not any(fnmatchcase(way, each) for way in (tool, tool.partition("(")[0]) for each in patterns)
        ]
    )


def _of_new_part(part: Part) -> Iterator[Breaking]:
    """A command line or an address may hold a secret, so only the files that it runs are named."""
    files = listing([*dict.fromkeys(e.target for e in part.named_files if e.path == part.source_path)], 3)
    uses = f" It uses {files}." if files else ""
    if part.type == "hook":
        yield Breaking("hook-added", part.id, f"'{part.kit_id}' has a new hook on {part.name}.{uses}")
    elif part.type == "mcp":
        yield Breaking("server-added", part.id, f"'{part.kit_id}' has a new MCP server, '{part.name}'.{uses}")
