"""The scripts that a hook or server runs: the files that they name, and the programs that are missing.

A command line may hold a secret. Nothing leaves this module but the paths of files.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.settings import Setting, read_settings
from skillgraph.files.gate import is_hidden
from skillgraph.files.text import text_unless_binary
from skillgraph.model import paths
from skillgraph.model.loading import Package
from skillgraph.model.part import PART_TYPES, NamedFile
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import PLUGIN_VARIABLES, PROJECT_VARIABLES, RUNTIMES, SKILL_VARIABLES, project_of
from skillgraph.wording import shorten

_SHELL_ENDINGS = (".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat")
SCRIPT_ENDINGS = (*_SHELL_ENDINGS, ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
SHELL_WORD = re.compile(r"""(?:"[^"]*+"|'[^']*+'|\$\([^()]*+\)|\\ |[^\s"';|&<>()])++|[;|&<>()\n]++""")
_PATH = re.compile(r"[\w.@+/-]++")
# The joints of `join(root, "skills", "plan")` and of `root / "skills" / "plan"`.
_JOINT = re.compile(r"""["'] ?[,/] ?["']""")
_VARIABLE = re.compile(r"\$\{\w++(?::?-[^{}]*+)?\}|\$\w++|\$\([^()]*+\)|%\w++%|%~dp0")
_LAUNCHER = re.compile(
    r"(?:ba|z)?sh|python[\d.]*|py|node|deno|bunx?|npx|tsx|uv|run|ruby|perl|php|pwsh|powershell|env|exec"
)
# What follows one of these may run only if it is there.
_TESTS = frozenset({"[", "[[", "test", "if"})
# No space, because what follows one may be an argument.
PLAIN_PATH = re.compile(r"(?:\$\{(\w+)\}/|\$(\w+)/)?([\w.@+/-]+)")
# A build or an installation makes these, so they are rightly missing from a checkout.
_MADE_LATER = frozenset({"build", "dist", "node_modules", "out", "target", "vendor", "venv", ".venv"})


def command_files(layout: Layout, file: PartFile, handler: Setting) -> Iterator[NamedFile]:
    """What one handler of a hook, or one server, names."""
    # A path may count from the kit, the project, or the folder of the file that gives the command.
    folder = paths.parent(file.path)
    bases = list(dict.fromkeys([file.kit_folder, folder, paths.parent(folder)]))
    for words in command_words(handler):
        queue: list[str] = []
        for word, setting in words:
            # A launcher is often given the bare name of the script beside it.
            places = [*map(paths.parent, queue[:1]), *bases]
            for target in _files_in(layout, word, places, places):
                queue.append(target)
                yield NamedFile(target, file.path, setting.line)
        seen = set(queue)
        for script in queue:
            if (key := (script, *bases)) not in layout.named_by_script:
                layout.named_by_script[key] = list(_named_by_script(layout, script, bases))
            for named in layout.named_by_script[key]:
                yield named
                if named.target not in seen:
                    seen.add(named.target)
                    queue.append(named.target)


def command_words(handler: Setting) -> Iterator[list[tuple[str, Setting]]]:
    """The words of each command that a handler has, without their quotes, and where each is written."""
    arguments = [(each.value, each) for each in handler.at("args").items() if isinstance(each.value, str)]
    for command in map(handler.at, ("command", "bash", "powershell")):
        if isinstance(command.value, str):
            # With `args` there is no shell, and so a space is part of the path.
            words = SHELL_WORD.findall(command.value) if handler.at("args").value is None else [command.value]
            yield [(re.sub(r"""["']|\\(?= )""", "", word), command) for word in words] + arguments


def _named_by_script(layout: Layout, script: str, bases: list[str]) -> Iterator[NamedFile]:
    folder = paths.parent(script)
    # At the top of a kit, `package.json` and `README.md` are more likely the user's than the kit's.
    beside = [] if folder == bases[0] else [folder]
    for number, line in enumerate(_script_text(layout, script).split("\n"), 1):
        if ("/" in line or "." in line) and not line.lstrip().startswith(("#", "//", "*", "/*", "REM ")):
            for target in _files_in(layout, _JOINT.sub("/", line), [folder, *bases], beside):
                if target != script:
                    yield NamedFile(target, script, number)


def _script_text(layout: Layout, path: str) -> str:
    """Nothing for a file that is no script."""
    is_script = path.endswith(SCRIPT_ENDINGS) or "." not in paths.last_part(path)
    return text_unless_binary(layout.tree.file(path), path, layout.other_findings) if is_script else ""


def _files_in(layout: Layout, text: str, bases: list[str], bases_of_bare_names: list[str]) -> list[str]:
    """The files that a text names. A variable before a path is taken to stand for one of `bases`."""
    text = _VARIABLE.sub(" ./", text.replace("${/}", "/").replace("\\", "/")).replace('"/', "/").strip()
    found: dict[str, None] = {}
    # The whole text is tried too, as a path may have spaces.
    for written in dict.fromkeys([text, *_PATH.findall(text)]):
        for base in bases if "/" in written else bases_of_bare_names:
            path = paths.join(base, written)
            if path and layout.is_file(path) and not is_hidden(path) and ".local." not in path:
                found[path] = None
                break
    return list(found)


def report_missing_script(layout: Layout, file: PartFile, handler: Setting, noun: str = "") -> None:
    for program in (each for words in command_words(handler) for each in programs_in(words)):
        found = PLAIN_PATH.fullmatch(program[0].replace("${/}", "/").replace("\\", "/"))
        if not found or not _MADE_LATER.isdisjoint(found[3].split("/")):
            continue
        variable, written = found[1] or found[2], found[3]
        if not variable and handler.text("cwd") not in (None, "."):
            continue
        # A manifest that has strayed into `hooks/` does not move the plugin that an entry installs.
        plugins = (each.package.folder for each in file.loads if each.package and each.package.entry)
        bases = [*_bases(layout, file, variable, written), *(plugins if variable in PLUGIN_VARIABLES else ())]
        places = [place for base in bases if (place := paths.join(base, written))]
        # Node and Windows add the ending themselves.
        if places and not any(layout.exists(place + end) for place in places for end in ("", ".js", ".exe")):
            shown = shorten(places[0], 200)
            message = f"The {noun or PART_TYPES[file.type].noun} runs '{shown}', which does not exist."
            program[1].report(rules.SCRIPT_MISSING, message, subject=places[0])


def report_missing_programs(layout: Layout, package: Package) -> None:
    """The same for a plugin's monitors and language servers, which are no parts."""
    for place, noun in RUNTIMES[package.runtime].loader.program_files.items():
        if layout.is_file(path := paths.normalised(package.folder, place)):
            file = PartFile("hook", path, package.kit_id, package.folder, plugin=package.name)
            whole = read_settings(layout.tree.file(path), path, layout.other_findings)
            for each in map(whole.at, whole.value) if isinstance(whole.value, dict) else whole.items():
                report_missing_script(layout, file, each, noun)


def programs_in(words: list[tuple[str, Setting]]) -> Iterator[tuple[str, Setting]]:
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
    if variable in SKILL_VARIABLES:
        return [folder] if folder in layout.skill_files else []
    # A plugin runs in its user's project, and so do the settings in a home folder's `.claude`.
    if file.plugin or not file.runtime or layout.root_prefix:
        return []
    project = project_of(file.path)
    project = folder if project is None else project
    if variable:
        return [project] if variable in PROJECT_VARIABLES else []
    return [project, folder] if written.startswith(("./", *file.runtime.folders)) else []
