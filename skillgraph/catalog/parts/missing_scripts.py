"""A hook or server whose own program is not there. Only a path is ever named, never the command."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.scripts import SCRIPT_ENDINGS, command_words
from skillgraph.catalog.settings_file import Setting
from skillgraph.model import paths
from skillgraph.model.part import PART_TYPES
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import PLUGIN_VARIABLES, PROJECT_VARIABLES, project_of
from skillgraph.wording import shorten

_LAUNCHER = re.compile(
    r"(?:ba|z)?sh|python[\d.]*|py|node|deno|bunx?|npx|tsx|uv|run|ruby|perl|php|pwsh|powershell|env|exec"
)
# What follows one of these may run only if it is there.
_TESTS = frozenset({"[", "[[", "test", "if"})
# No space, because what follows one may be an argument.
_PLAIN_PATH = re.compile(r"(?:\$\{(\w+)\}/|\$(\w+)/)?([\w.@+/-]+)")
# A build or an installation makes these, so they are rightly missing from a checkout.
_MADE_LATER = frozenset({"build", "dist", "node_modules", "out", "target", "vendor", "venv", ".venv"})


def report_missing_script(layout: Layout, file: PartFile, handler: Setting) -> None:
    for program in (each for words in command_words(handler) for each in _programs(words)):
        found = _PLAIN_PATH.fullmatch(program[0].replace("${/}", "/").replace("\\", "/"))
        if not found or not _MADE_LATER.isdisjoint(found[3].split("/")):
            continue
        variable, written = found[1] or found[2], found[3]
        if not variable and handler.text("cwd") not in (None, "."):
            continue
        bases = _bases(layout, file, variable, written)
        places = [place for base in bases if (place := paths.join(base, written))]
        # Node and Windows add the ending themselves.
        if places and not any(layout.exists(place + end) for place in places for end in ("", ".js", ".exe")):
            shown = shorten(places[0], 200)
            message = f"The {PART_TYPES[file.type].noun} runs '{shown}', which does not exist."
            program[1].report(rules.SCRIPT_MISSING, message, subject=places[0])


def _programs(words: list[tuple[str, Setting]]) -> Iterator[tuple[str, Setting]]:
    """The files that a line runs. There are none if it provides for their failing."""
    if any(word == "||" for word, _ in words):
        return
    if first := _first_program(words):
        yield first
    # A wrapper of the kit's own is given the script to run, and `&&` leads to another command.
    wrapper = first[0] if first and first[0].startswith("$") else None
    for (before, _), (word, setting) in pairwise(words):
        if before in _TESTS:
            return
        is_run = before in ("&&", ";", "|", wrapper) or _LAUNCHER.fullmatch(before)
        if is_run and word.startswith("$") and word.endswith(SCRIPT_ENDINGS) and (word, setting) != first:
            yield word, setting


def _first_program(words: list[tuple[str, Setting]]) -> tuple[str, Setting] | None:
    after_flag = False
    for word, setting in words:
        if word.startswith("-"):
            after_flag = True
        elif not (_LAUNCHER.fullmatch(paths.last_part(word)) or re.match(r"\w+=", word)):
            # After a flag, a word may be that flag's value, and so a secret.
            return (word, setting) if word.endswith(SCRIPT_ENDINGS) or not after_flag else None
    return None


def _bases(layout: Layout, file: PartFile, variable: str | None, written: str) -> list[str]:
    """The folders from which a path may count, the likeliest first. Empty, unless that is certain."""
    folder = paths.parent(file.path)
    if variable in PLUGIN_VARIABLES:
        # A plugin needs no manifest.
        is_plugins = paths.relative_to(file.path, file.kit_folder) in ("hooks/hooks.json", ".mcp.json")
        return [file.kit_folder] if file.plugin or is_plugins else []
    if variable == "CLAUDE_SKILL_DIR":
        return [folder] if folder in layout.skill_files else []
    # A plugin runs in its user's project, and so do the settings in a home folder's `.claude`.
    if file.plugin or not file.runtime or layout.root_prefix:
        return []
    project = project_of(file.path)
    project = folder if project is None else project
    if variable:
        return [project] if variable in PROJECT_VARIABLES else []
    return [project, folder] if written.startswith(("./", *file.runtime.folders)) else []
