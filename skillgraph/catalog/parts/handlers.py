"""How a hook's or a server's command comes to its files. Nothing leaves this module but those facts."""

import re
from collections.abc import Iterator

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.scripts import PLAIN_PATH, SHELL_WORD, command_words, programs_in
from skillgraph.catalog.settings import Setting
from skillgraph.model import paths
from skillgraph.model.handlers import HOME_FOLDER, Handler, Program, file_at_end
from skillgraph.runtimes import PLUGIN_VARIABLES, PROJECT_VARIABLES, project_of

_STARTS_A_COMMAND = re.compile(r"&&|[;|\n]|exec|env|\w+=.*")
_SHELL = re.compile(r"(?:.*/)?(?:ba|z)?sh")
_USERS_HOME = ("~/", "$HOME/", "${HOME}/")


def record_handler(
    layout: Layout, file: PartFile, named: Setting, handler: Setting, group: Setting | None = None
) -> None:
    """`named` is the event or the server, and `group` holds a hook's matcher."""
    loads = tuple(load for load in file.loads if load.is_meant)
    programs = tuple(each for words in command_words(handler) for each in _of(layout, file, handler, words))
    matcher = (group.text("matcher") or "", group.at("matcher").line) if group else ("", 1)
    name = str(named.keys[-1])
    layout.handlers.append(Handler(file.type, name, file.path, named.line, loads, programs, *matcher))


def _of(
    layout: Layout, file: PartFile, handler: Setting, words: list[tuple[str, Setting]]
) -> Iterator[Program]:
    texts = [word for word, _ in words]
    # A command that gives a folder in some other way may well run in it.
    is_moved = handler.text("cwd") or any(name in word for name in PLUGIN_VARIABLES for word in texts)
    for word, setting in programs_in(words):
        program = _program(layout, file, word.replace("${/}", "/").replace("\\", "/"), setting.line)
        if program is None or (program.starts == "current" and is_moved):
            continue
        if any(each.startswith(f"{program.variable}=") for each in texts):
            continue  # The command sets the variable itself.
        before = ["&&", *texts][texts.index(word)]
        if setting.keys[-1] != "powershell" and _STARTS_A_COMMAND.fullmatch(before):
            program = program._replace(reader="system")
        elif _SHELL.fullmatch(before):
            program = program._replace(reader="shell")
        has_shell = file.type == "hook" and handler.at("args").value is None
        yield program._replace(is_split=has_shell and word in SHELL_WORD.findall(setting.value))


def _program(layout: Layout, file: PartFile, word: str, line: int) -> Program | None:
    project = project_of(file.path)
    folders = [file.kit_folder if project is None or file.plugin else project, paths.parent(file.path)]
    if HOME_FOLDER.match(word):
        return Program(file_at_end(word, [*folders, ""], layout.is_file), line, "author")
    if word.startswith(_USERS_HOME):
        return Program(file_at_end(word, folders, layout.is_file), line, "user")
    if not (found := PLAIN_PATH.fullmatch(word)):
        return None
    variable, written = found[1] or found[2], found[3]
    if variable:
        is_known = variable in PLUGIN_VARIABLES or variable in PROJECT_VARIABLES
        return (
            Program(paths.normalised(folders[0], written), line, "variable", variable) if is_known else None
        )
    first, _, rest = written.partition("/")
    if first in PLUGIN_VARIABLES and rest:
        return Program(paths.normalised(folders[0], rest), line, "placeholder", first)
    # A bare word is a program on the PATH.
    places = (paths.join(folder, written) for folder in folders if rest or paths.has_file_ending(written))
    target = next((place for place in places if place and layout.is_file(place)), None)
    return Program(target, line, "current") if target else None
