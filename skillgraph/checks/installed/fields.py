"""Frontmatter that does not do for a user what it says."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.checks.installed.shared import line_at, meant_loads
from skillgraph.model.document import as_flag
from skillgraph.model.finding import Finding
from skillgraph.model.loading import Load
from skillgraph.model.paths import normalised
from skillgraph.model.rules import installing as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.runtimes import RUNTIMES

_TAG = re.compile(r"<[A-Za-z][^<>\n]{0,60}>")
_USER_ONLY = "disable-model-invocation"


def idle_fields(index: Index, file: IndexedFile) -> Iterator[Finding]:
    part = file.owner
    if file.is_bundled or not part.document.fields:
        return
    for load in meant_loads(file):
        yield from _ignored(file, load)
        yield from _not_switched_off(index, file, load)
        yield from _built_in(file, load)
    if part.type == "skill" and (tag := _TAG.search(part.description or "")):
        message = f"The description holds '{tag[0]}', so claude.ai refuses an upload of this skill."
        line = part.document.line_of("description")
        yield rules.TAG_IN_DESCRIPTION.at(file.path, line, message, "Leave out the angle brackets.")


def _ignored(file: IndexedFile, load: Load) -> Iterator[Finding]:
    runtime, document = RUNTIMES[load.runtime], file.document
    for type, key, effect, advice, instead, only_in_plugins in runtime.ignored_fields:
        if type != load.type or instead in document.fields or (only_in_plugins and not load.package):
            continue
        # Hooks and servers are taken out of the fields, but their keys stay in the text.
        found = re.compile(rf"""(?m)^["']?({key})["']? *:""").search(document.text, 0, document.body_start)
        if not found or document.fields.get(key) in ("", "default", []):
            continue
        whose = f"a plugin's {type}" if only_in_plugins else f"an {type}"
        message = f"{runtime.title} ignores '{key}' in {whose}, so {effect}."
        line, advice = line_at(document.text, found.start()), advice or f"Write '{instead}'."
        finding = rules.FIELD_IGNORED.at(file.path, line, message, advice, subject=key, cause=message)
        yield replace(finding, edits=((found.start(1), key, instead),) if instead else ())


def _not_switched_off(index: Index, file: IndexedFile, load: Load) -> Iterator[Finding]:
    runtime, document = RUNTIMES[load.runtime], file.document
    if (
        runtime.model_switch
        and load.package
        and load.type == "skill"
        and as_flag(document.fields.get(_USER_ONLY))
    ):
        name, *keys = runtime.model_switch
        if index.listing.spelling(normalised(file.owner.folder, name)) is None:
            message = f"{runtime.title} ignores '{_USER_ONLY}', so its model may run this skill unasked."
            advice = f"Set {'.'.join(keys)} to false in the skill's {name}."
            line = document.line_of(_USER_ONLY)
            yield rules.FIELD_IGNORED.at(file.path, line, message, advice, subject=_USER_ONLY, cause=message)


def _built_in(file: IndexedFile, load: Load) -> Iterator[Finding]:
    runtime = RUNTIMES[load.runtime]
    name = load.name.removeprefix(f"{load.package.name}:" if load.package else "")
    # A built-in skill gives way to one of its name.
    is_taken = name in runtime.built_in_commands.split() and name not in runtime.built_in_skills.split()
    if is_taken and load.invocation and load.invocation.startswith("/"):
        effect = f"its users must type {load.invocation}" if name != load.name else "one of the two is hidden"
        message = f"{runtime.title} has a command /{name} of its own, so {effect}."
        yield rules.BUILT_IN_NAME.at(
            file.path, file.document.line_of("name"), message, "Rename it.", subject=name
        )
