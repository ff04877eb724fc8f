"""The files under the root that a hook's or server's command names, and those that its scripts name.

A command line may hold a secret. Nothing leaves this module but the paths of files.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.settings_file import Setting
from skillgraph.files.gate import is_hidden
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model import paths
from skillgraph.model.part import NamedFile

_SHELL_ENDINGS = (".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat")
SCRIPT_ENDINGS = (*_SHELL_ENDINGS, ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
_LARGEST_SCRIPT = 256 * 1024
_MOST_FOLLOWED = 50
_SHELL_WORD = re.compile(r"""(?:"[^"]*+"|'[^']*+'|\$\([^()]*+\)|\\ |[^\s"';|&<>()])++|[;|&<>()\n]++""")
_PATH = re.compile(r"[\w.@+/-]++")
# The joints of `join(root, "skills", "plan")` and of `root / "skills" / "plan"`.
_JOINT = re.compile(r"""["'] ?[,/] ?["']""")
_VARIABLE = re.compile(r"\$\{\w++(?::?-[^{}]*+)?\}|\$\w++|\$\([^()]*+\)|%\w++%|%~dp0")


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
        for script in queue:
            if (key := (script, *bases)) not in layout.named_by_script:
                layout.named_by_script[key] = list(_named_by_script(layout, script, bases))
            for named in layout.named_by_script[key]:
                yield named
                if len(queue) < _MOST_FOLLOWED and named.target not in queue:
                    queue.append(named.target)


def command_words(handler: Setting) -> Iterator[list[tuple[str, Setting]]]:
    """The words of each command that a handler has, without their quotes, and where each is written."""
    arguments = [(each.value, each) for each in handler.at("args").items() if isinstance(each.value, str)]
    for command in map(handler.at, ("command", "bash", "powershell")):
        if isinstance(command.value, str):
            # With `args` there is no shell, and so a space is part of the path.
            words = (
                _SHELL_WORD.findall(command.value) if handler.at("args").value is None else [command.value]
            )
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
    # The whole text is tried too, as a path may have spaces.
    for written in dict.fromkeys([text, *_PATH.findall(text)]):
        for base in bases if "/" in written else bases_of_bare_names:
            path = paths.join(base, written)
            if path and layout.is_file(path) and not is_hidden(path) and ".local." not in path:
                found[path] = None
                break
    return list(found)
