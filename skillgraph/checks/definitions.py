"""Checks of frontmatter: names, descriptions and an agent's tools.

Names and descriptions go by the Agent Skills specification, but a prefix such as `ak:` is normal.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from skillgraph.model.finding import Finding
from skillgraph.model.part import NAMED_FOLDERS, Part
from skillgraph.model.paths import last_part, parent
from skillgraph.model.rules import definitions as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.names import fold
from skillgraph.wording import listing, shorten

_LONGEST_DESCRIPTION = 1024
_LONGEST_NAME = 64
_WORDS = r"[^\W_]++(?:-[^\W_]++)*+"

_NAME = re.compile(rf"{_WORDS}(?::{_WORDS})*+")


def names_and_descriptions(index: Index, file: IndexedFile) -> Iterator[Finding]:
    part = file.owner
    # A file with no frontmatter, and a field of the wrong type, have their findings from the reader.
    if not file.is_bundled and part.type in ("skill", "agent") and part.document.fields:
        yield from _description(part)
        if part.type == "skill" and isinstance(part.document.fields.get("name", ""), str):
            yield from _name(part)


def _description(part: Part) -> Iterator[Finding]:
    path, line = part.source_path, part.document.line_of("description")
    if part.description is None:
        if isinstance(part.document.fields.get("description", ""), str):
            message = f"'{shorten(part.name, 80)}' has no description, so a model cannot tell when to use it."
            rule = rules.NO_DESCRIPTION.as_note if _is_a_support_page(part) else rules.NO_DESCRIPTION
            yield rule.at(path, line, message, "Say what it does, and when it is wanted.")
    elif part.type == "skill" and len(part.description) > _LONGEST_DESCRIPTION:
        message = f"The description is over the limit of {_LONGEST_DESCRIPTION:,} characters."
        advice = f"It has {len(part.description):,}: move the detail into the body."
        yield rules.LONG_DESCRIPTION.at(path, line, message, advice)


def _is_a_support_page(part: Part) -> bool:
    """Whether a file in a subfolder of agents has none of an agent's fields."""
    is_below = part.type == "agent" and last_part(parent(part.source_path)) not in NAMED_FOLDERS
    return is_below and part.document.fields.keys().isdisjoint(("name", "tools", "model", "mode"))


def _name(skill: Part) -> Iterator[Finding]:
    path, line, name = skill.source_path, skill.document.line_of("name"), skill.name
    shown = shorten(name, 80)
    if not skill.document.fields.get("name"):
        message = "The skill has no name. Some runtimes use its folder's, and others refuse it."
        yield rules.NAME_DIFFERS.at(path, line, message, f"Add 'name: {shown}'.")
    elif len(name) > _LONGEST_NAME:
        message = f"The name '{shown}' is over the limit of {_LONGEST_NAME} characters."
        yield rules.MALFORMED_NAME.at(path, line, message, "Shorten it.")
    elif name != name.lower() or not _NAME.fullmatch(fold(name)):
        message = f"The name '{shown}' must be lower-case letters and digits, with single hyphens between."
        mended = skill.folder_name if _NAME.fullmatch(skill.folder_name) else name
        words = re.findall(r"[^\W_]+", mended.lower())
        yield rules.MALFORMED_NAME.at(path, line, message, f"Use '{'-'.join(words)}'." if words else None)
    elif skill.folder and not f"-{fold(skill.folder_name)}".endswith(f"-{fold(skill.slug)}"):
        message = f"The name '{shown}' is not that of its folder, '{skill.folder_name}'."
        yield rules.NAME_DIFFERS.at(path, line, message, "Some runtimes refuse that: rename one of them.")


def forbidden_tools(index: Index, file: IndexedFile) -> Iterator[Finding]:
    """The agents' tools that `[agents] allowed_tools` does not list."""
    allowed = index.catalog.config.allowed_tools
    if allowed is None:
        return
    offer = f"[agents] allowed_tools has {listing(allowed) or 'no tool'}."
    agent = file.owner
    if agent.type != "agent":
        return
    if agent.tools is None and "*" not in allowed:
        message = f"The agent '{agent.name}' declares no tools, so it inherits all of them."
        line = agent.document.line_of("tools")
        yield rules.TOOL_NOT_ALLOWED.at(file.path, line, message, f"Add a 'tools:' line; {offer}")
    for number, tool in enumerate(agent.tools or ()):
        if not _is_allowed(tool, allowed):
            message = f"The agent '{agent.name}' declares the tool '{tool}', which is not allowed."
            line = agent.document.line_of("tools", number)
            yield rules.TOOL_NOT_ALLOWED.at(file.path, line, message, f"Remove it; {offer}")


def _is_allowed(tool: str, allowed: Sequence[str]) -> bool:
    # Whoever may use `Bash` may use `Bash(git status)`.
    spellings = (tool, tool.partition("(")[0])
    return tool in allowed or any(fnmatchcase(each, pattern) for each in spellings for pattern in allowed)
