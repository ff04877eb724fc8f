"""The files under the root that a hook's or server's command names, and those that its scripts name.

A command line may hold a secret. Nothing leaves this module but the paths of files.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from skillgraph.model import paths
from skillgraph.model.part import NamedFile
from skillgraph.read.gate import is_hidden
from skillgraph.read.kits.layout import Layout, PartFile
from skillgraph.read.kits.settings_file import Setting
from skillgraph.read.text import UnreadableError, read_text

SCRIPT_ENDINGS = (
    ".sh",
    ".bash",
    ".zsh",
    ".py",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".rb",
    ".pl",
    ".ps1",
    ".cmd",
    ".bat",
)
_LARGEST_SCRIPT = 256 * 1024
_MOST_FOLLOWED = 50
_SHELL_WORD = re.compile(r"""(?:"[^"]*+"|'[^']*+'|\\ |[^\s"';|&<>()])++|[;|&<>()\n]++""")
_PATH = re.compile(r"[\w.@+/-]++")
# The joints of `join(root, "skills", "plan")` and of `root / "skills" / "plan"`.
_JOINT = re.compile(r"""["'] ?[,/] ?["']""")
_VARIABLE = re.compile(r"\$\{\w++(?::?-[^{}]*+)?\}|\$\w++|\$\([^()]*+\)|%\w++%|%~dp0")


def command_files(layout: Layout, file: PartFile, handler: Setting) -> Iterator[NamedFile]:
    """What one handler of a hook, or one server, names."""
    # A path may count from the kit, the project, or the folder of the file that gives the command.
    folder = paths.parent(file.path)
    bases = list(dict.fromkeys([file.kit_folder, folder, paths.parent(folder)]))
    for command in map(handler.at, ("command", "bash", "powershell")):
        if not isinstance(command.value, str):
            continue
        words = [(word, command) for word in _words(command.value)]
        words += [(each.value, each) for each in handler.at("args").items() if isinstance(each.value, str)]
        scripts: dict[str, None] = {}
        for word, setting in [(command.value, command), *words]:
            # A launcher is often given the bare name of the script beside it.
            places = [*map(paths.parent, scripts), *bases]
            for target in _files_in(layout, word, places, places):
                scripts[target] = None
                yield NamedFile(target, file.path, setting.line)
        yield from _named_by_scripts(layout, list(scripts), bases)


def _words(command: str) -> list[str]:
    return [re.sub(r"""["']|\\(?= )""", "", word) for word in _SHELL_WORD.findall(command)]


def _named_by_scripts(layout: Layout, queue: list[str], bases: list[str]) -> Iterator[NamedFile]:
    for script in queue:
        folder = paths.parent(script)
        # At the top of a kit, `package.json` and `README.md` are more likely the user's than the kit's.
        beside = [] if folder == bases[0] else [folder]
        for number, line in enumerate(_script_text(layout, script).split("\n"), 1):
            if ("/" in line or "." in line) and not line.lstrip().startswith(("#", "//", "*", "/*", "REM ")):
                for target in _files_in(layout, _JOINT.sub("/", line), [folder, *bases], beside):
                    if target != script:
                        yield NamedFile(target, script, number)
                    if target not in queue and len(queue) < _MOST_FOLLOWED:
                        queue.append(target)


def _script_text(layout: Layout, path: str) -> str:
    """Nothing for a file that is no script, or that is too large to have been written by hand."""
    if path.endswith(SCRIPT_ENDINGS) or "." not in paths.last_part(path):
        with suppress(UnreadableError):
            text = read_text(layout.tree.file(path), path, _LARGEST_SCRIPT)[0]
            return "" if "\0" in text else text
    return ""


def _files_in(layout: Layout, text: str, bases: list[str], bases_of_bare_names: list[str]) -> list[str]:
    """The files that a text names. A variable before a path is taken to stand for one of `bases`."""
    text = _VARIABLE.sub(" ./", text.replace("${/}", "/").replace("\\", "/")).replace('"/', "/").strip()
    found: dict[str, None] = {}
    for written in {text: None, **dict.fromkeys(_PATH.findall(text))}:
        for base in bases if "/" in written else bases_of_bare_names:
            path = paths.join(base, written)
            if path and layout.is_file(path) and not is_hidden(path) and ".local." not in path:
                found[path] = None
                break
    return list(found)
