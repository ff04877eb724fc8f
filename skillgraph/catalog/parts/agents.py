"""Agents: Markdown files with frontmatter, in `agents/`."""

from collections.abc import Iterable, Iterator

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.parts.markdown_files import (
    field_faults,
    in_singular_folders,
    invocable_by,
    markdown_at,
    may_define_part,
    other_names,
    stated_name,
)
from skillgraph.catalog.roles import DOCS_FOLDERS, copy_folder
from skillgraph.model import paths
from skillgraph.model.part import RESOURCE_FOLDERS
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import RUNTIME_FOLDERS, project_pattern

_NOT_FOR_AGENTS = RESOURCE_FOLDERS | {"skills", "commands"}

find_listed = markdown_at


def find(layout: Layout, offered: Iterable[str]) -> list[str]:
    usual = [path for path in layout.files if "agents/" in path and is_agent(layout, path)]
    usual += in_singular_folders(layout, "agent")
    # A runtime may have a format or a folder of its own.
    others = (path for path in offered if path.endswith(".toml") or "/agents/" not in f"/{path}")
    return usual + [path for path in others if path.endswith(".toml") or may_define_part(layout, path)]


def is_agent(layout: Layout, path: str) -> bool:
    # `.claude/rules/agents/x.md` is a rule about agents.
    if not may_define_part(layout, path) or ("/rules/" in path and project_pattern("instructions", path)):
        return False
    folders = path.split("/")[:-1]
    if folders[-1:] == ["agents"]:
        above = "/".join(folders[:-1])
        # A manual has a page about each agent.
        is_page = not DOCS_FOLDERS.isdisjoint(folders) and above not in layout.kit_folders
        return folders[-2:-1] != ["commands"] and not (
            is_page and not copy_folder(path) and "skills" not in folders
        )
    # Runtimes search the subfolders of a project's or a plugin's `agents/`. Any other `agents/` with
    # subfolders is more likely a program's source.
    for folder in paths.upwards(paths.parent(path)):
        name = paths.last_part(folder)
        if folder in layout.skill_files or folder in layout.manifests_at or name in _NOT_FOR_AGENTS:
            return False
        if name == "agents":
            above = paths.parent(folder)
            return paths.last_part(above) in RUNTIME_FOLDERS or above in layout.manifests_at
    return False


def _subfolders(path: str) -> str:
    _, found, inside = f"/{paths.parent(path)}/".rpartition("/agents/")
    return inside if found else ""


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    document, faults = layout.document(file.path)
    if not document.body_start and file.path.endswith(".md"):
        if not any(load.is_meant for load in file.loads):  # Else it is noted as a stray.
            message = "This file has no frontmatter, so it is not an agent."
            layout.findings.append(rules.NOT_AN_AGENT.at(file.path, 1, message))
        return
    layout.findings += [*faults, *field_faults(document)]
    stem = paths.last_part(file.path).rpartition(".")[0].removesuffix(".agent")
    name = stated_name(document, stem)
    # A plugin's `agents/review/locks.md` is called as `PLUGIN:review:locks`.
    folders = _subfolders(file.path).replace("/", ":")
    aliases = other_names(name, stem, folders + name, folders + stem)
    by_user, by_model = invocable_by(document)
    # Only Copilot offers its agents to the user without being told to.
    by_user = by_user and (file.path.endswith(".agent.md") or "user-invocable" in document.fields)
    yield Definition(file, document, name, stem, name, by_user, by_model, aliases)
