"""Commands: prompts that a user runs by name. They are Markdown, Gemini's TOML or a workflow's script."""

from collections.abc import Iterable, Iterator

from skillgraph.catalog.layout import Layout, PartFile, command_path
from skillgraph.catalog.parts.agents import is_agent
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.parts.markdown_files import (
    field_faults,
    holds_source_code,
    in_singular_folders,
    invocable_by,
    markdown_at,
    may_define_part,
    other_names,
)
from skillgraph.catalog.roles import DOCS_FOLDERS
from skillgraph.catalog.settings import Setting
from skillgraph.files.text import UnreadableError
from skillgraph.model import paths
from skillgraph.model.document import Document, as_text
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import COMMON_FOLDERS

_COMMAND_FIELDS = frozenset({"argument-hint", "allowed-tools", "disable-model-invocation"})


def find(layout: Layout, offered: Iterable[str]) -> Iterator[str]:
    for path in offered:
        if not path.endswith(".md") or (may_define_part(layout, path) and not is_agent(layout, path)):
            yield path
    yield from in_singular_folders(layout, "command")
    by_folder: dict[str, list[str]] = {}
    for path in [path for path in layout.files if "commands/" in path]:
        above, found, _ = f"/{path}".rpartition("/commands/")
        if found and may_define_part(layout, path) and not is_agent(layout, path):
            by_folder.setdefault(above[1:], []).append(path)
    for above, files in by_folder.items():
        if _holds_commands(layout, above, files):
            yield from files


find_listed = markdown_at


def _holds_commands(layout: Layout, above: str, files: list[str]) -> bool:
    """Whether the `commands/` in a folder is an agent's, rather than a program's source or manual."""
    name = paths.last_part(above) or layout.root_prefix
    if above in layout.manifests_at or (name.startswith(".") and name not in COMMON_FOLDERS):
        return True
    if above in layout.kit_folders and not holds_source_code(layout, paths.normalised(above, "commands")):
        return True
    if not DOCS_FOLDERS.isdisjoint(above.lower().split("/")):
        return False
    return any(_reads_as_command(layout, path, is_at_top=not above) for path in files)


def _reads_as_command(layout: Layout, path: str, *, is_at_top: bool) -> bool:
    try:
        document = layout.document(path)[0]
    except UnreadableError:
        return False
    fields = document.fields
    is_described = is_at_top and "description" in fields and "title" not in fields
    return is_described or not _COMMAND_FIELDS.isdisjoint(fields) or b"$ARGUMENTS" in document.utf8


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    path = file.path
    if path.endswith(".json"):
        yield from (_inline(file, setting) for setting in layout.settings(file))
        return
    document, faults = layout.document(path)
    layout.other_findings += [*faults, *field_faults(document)]
    if path.endswith(".toml") and not faults and "prompt" not in document.fields:
        layout.other_findings.append(rules.PART_SHAPE.at(path, 1, "The command has no 'prompt' text."))
    # A command in a subfolder is run as `folder:name`.
    whole_name = command_path(path).removesuffix(".prompt")
    name, whole_name = paths.last_part(whole_name), whole_name.replace("/", ":")
    stated, lists = as_text(document.fields.get("name")), layout.manifests_at.get(file.kit_folder, ())
    # A workflow is named by its `meta`, and a manifest may give a file a name of its own.
    listed = (each for manifest in lists for each in manifest.listed.get("command", ()) if each.path == path)
    given = next((str(each.setting.keys[-1]) for each in listed if each.setting.text("source")), None)
    if given := given or (stated if path.endswith(".js") else None):
        name = whole_name = given
    by_user, by_model = invocable_by(document)
    by_model = by_model and (file.runtime is None or file.runtime.model_runs_commands)
    aliases = other_names(name, whole_name, stated)
    yield Definition(file, document, name, whole_name, name, by_user, by_model, aliases)


def _inline(file: PartFile, setting: Setting) -> Definition:
    """One whose text stands in a manifest, perhaps beside others."""
    name, description = str(setting.keys[-1]), setting.text("description")
    loads = tuple(load for load in file.loads if load.name.endswith(f":{name}"))
    file = file._replace(loads=loads, invocation=loads[0].invocation if loads else None)
    document = Document(file.path, b"", 0, {"description": description} if description else {})
    return Definition(file, document, name, name, name, True, True, line=setting.line)
