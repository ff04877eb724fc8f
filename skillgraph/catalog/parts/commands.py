"""Commands: prompts that a user runs by name. They are Markdown, Gemini's TOML or a workflow's script."""

import re
from collections.abc import Iterator

from skillgraph import limits
from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.agents import is_agent
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.parts.markdown_files import (
    field_faults,
    holds_source_code,
    invocable_by,
    markdown_at,
    may_define_part,
    other_names,
)
from skillgraph.catalog.roles import DOCS_FOLDERS
from skillgraph.catalog.settings import load_toml
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model import paths
from skillgraph.model.document import Document, as_text
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import COMMON_FOLDERS

_COMMAND_FIELDS = frozenset({"argument-hint", "allowed-tools", "disable-model-invocation"})
# A key and its text, in each of TOML's four kinds of quotes.
_TOML_TEXT = (
    r"""(?ms)^[ \t]*["']?([\w-]+)["']?[ \t]*=[ \t]*"""
    r"""(?:"{3}((?:\\.|[^\\])*?)"{3}(?!")|'{3}(.*?)'{3}(?!')|"((?:\\.|[^"\\])*+)"|'([^']*+)')"""
)


def find(layout: Layout) -> Iterator[str]:
    for path in layout.runtimes_files("command"):
        if not path.endswith(".md") or (may_define_part(layout, path) and not is_agent(layout, path)):
            yield path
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
        document = layout.markdown(path)[0]
    except UnreadableError:
        return False
    fields = document.fields
    is_described = is_at_top and "description" in fields and "title" not in fields
    return is_described or not _COMMAND_FIELDS.isdisjoint(fields) or b"$ARGUMENTS" in document.utf8


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    path = file.path
    if path.endswith(".js"):
        document = Document(path, b"")
    elif path.endswith(".toml"):
        document = _toml_document(layout, path)
    else:
        document, faults = layout.markdown(path)
        layout.other_findings += [*faults, *field_faults(document)]
    # A command in a subfolder is run as `folder:name`.
    _, found, inside = f"/{path}".rpartition("/commands/")
    whole_name = (inside if found else paths.last_part(path)).rpartition(".")[0].removesuffix(".prompt")
    name, whole_name = paths.last_part(whole_name), whole_name.replace("/", ":")
    by_user, by_model = invocable_by(document)
    by_model = by_model and (file.runtime is None or file.runtime.model_runs_commands)
    aliases = other_names(name, whole_name, as_text(document.fields.get("name")))
    yield Definition(file, document, name, whole_name, name, by_user, by_model, aliases)


def _toml_document(layout: Layout, path: str) -> Document:
    """The description and the prompt where they stand in the file, with the rest blanked."""
    text, faults = read_text(layout.tree.file(path), path, limits.MARKDOWN_BYTES)
    layout.other_findings += faults
    try:
        table = load_toml(text, path)
    except UnreadableError as error:
        # It stays a part, so that each reference to it is not reported too.
        layout.other_findings.append(error.finding)
        return Document(path, b"")
    if not as_text(table.get("prompt")):
        layout.other_findings.append(rules.PART_SHAPE.at(path, 1, "The command has no 'prompt' text."))
    shown, starts = re.sub("[^\n]", " ", text), {}
    for found in re.finditer(_TOML_TEXT, text):
        if found[1] in ("description", "prompt") and found[1] not in starts:
            starts[found[1]] = found.start()
            start, end = found.span(found.lastindex or 0)
            # Plain spaces before it would make Markdown read the first line as code.
            filler = " " if text[start : start + 1] == "\n" else "\N{NO-BREAK SPACE}"
            shown = shown[: found.start()] + filler * (start - found.start()) + text[start:end] + shown[end:]
    description = as_text(table.get("description"))
    fields = {"description": description} if description else {}
    described_at, prompt_at = starts.get("description", 0), starts.get("prompt", 0)
    body_start = prompt_at if described_at < prompt_at else 0
    return Document(
        path, shown.encode(), body_start, fields, {("description",): text.count("\n", 0, described_at) + 1}
    )
