"""What skillgraph knows of a program that loads skills."""

import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

from skillgraph.model.document import Document, as_text
from skillgraph.runtimes.loader import Loader, place_of


class IgnoredField(NamedTuple):
    """A frontmatter key that a runtime passes over in one type of part, with what follows from that."""

    type: str
    key: str
    effect: str
    advice: str = ""
    # The key that it does read for the same value.
    instead: str = ""
    only_in_plugins: bool = False


class Runtime(NamedTuple):
    """One runtime's layout, commands and built-ins. The mappings are by type of part."""

    id: str
    title: str
    # The hidden folders in which a project keeps its own parts. Skills are copied to `skills/` in the first.
    folders: tuple[str, ...]
    # From the folder of a plugin, and of a marketplace.
    manifests: tuple[str, ...]
    marketplaces: tuple[str, ...]
    # Where it finds parts, from the folder of a project and of a plugin. `place_of` explains the stars.
    project_files: Mapping[str, tuple[str, ...]]
    plugin_files: Mapping[str, tuple[str, ...]]
    loader: Loader = Loader()
    # Where one folder has manifests or copies for several runtimes, the lowest leads.
    rank: int = 100
    # Whether projects that never use it have its folder too.
    folder_is_common: bool = False
    # The files that hold one user's own settings, and are never read or served.
    private_files: tuple[str, ...] = ()
    # Where it keeps its transcripts, if `runs/transcripts/` can read them.
    transcripts: str = ""
    # The variables that stand for the folder of a skill, of the project and of a plugin.
    skill_variables: tuple[str, ...] = ()
    project_variables: tuple[str, ...] = ()
    plugin_variables: tuple[str, ...] = ()
    # Other runtimes' variables that it sets too, so that their plugins run.
    borrowed_variables: tuple[str, ...] = ()
    # Whether a plugin's hooks and servers are known to start in the user's project.
    starts_in_project: bool = False
    # Whether it fills in variables in the text of a skill, an agent or a command.
    fills_in_text: bool = False
    # In their own letter case, and separated by white space. With none, no event is doubted.
    hook_events: str = ""
    # What stands for a plugin's server in the names of its tools, if not the server's own name.
    plugin_server: str = ""
    ignored_fields: tuple[IgnoredField, ...] = ()
    # Whether users get a changed plugin only when it has a new version.
    updates_by_version: bool = False
    # What a user types, with {name}: the one under which the part loads.
    invoke: Mapping[str, str] = {}
    # What starts an agent, with its {name}, or that {quoted} for the shell.
    start_agent: str = "Use the {name} agent"
    # The words that it puts before any name, as in `/project:plan`.
    name_prefixes: tuple[str, ...] = ()
    model_runs_commands: bool = False
    # A file in a skill's folder, then the keys in it, at which `false` keeps a model from running the skill.
    model_switch: tuple[str, ...] = ()
    # Whether a call needs the prefix of an agent's plugin, and the characters at which a listing is cut.
    agents_need_prefix: bool = False
    longest_listing: int | None = None
    # The fields that it lists after a description, and the characters that it has for all of them.
    listed_fields: tuple[str, ...] = ()
    listing_budget: int | None = None
    # Commands in order, with {repository} (OWNER/REPO), {url}, {entry}, {marketplace} and a skill's {folder}.
    # The values come from authors, so quote them for the shell.
    install_plugin: tuple[str, ...] = ()
    install_skill: tuple[str, ...] = ()
    # For a plugin that no marketplace lists, with {clone}: its folder in a clone of the repository.
    load_plugin: tuple[str, ...] = ()
    # Whether a plugin declares the others that it needs, which are then installed with it.
    installs_dependencies: bool = False
    # Whether a node's `runtimeSupport` names it. Programs that read that field know three runtimes.
    in_runtime_support: bool = False
    # In lower case, and separated by white space.
    built_in_commands: str = ""
    built_in_skills: str = ""
    built_in_agents: str = ""

    def name_of(self, kind: str, stated: str, path: str, plugin: str | None) -> str:
        """The name under which a part loads. `path` is its place in the folder searched, such as `git/ci`."""
        loader, (folders, slash, own) = self.loader, path.rpartition("/")
        form, name = (loader.plugin_names if plugin else loader.names).get(kind, "{name}"), stated or own
        if kind != "agent" and " " in name and loader.spaced_name != "kept":
            name = own if loader.spaced_name == "own" else name.replace(" ", "-")
        folders = (folders + slash).replace("/", ":")
        if kind != "agent" and plugin and loader.prefixes_once:
            name = name.removeprefix(f"{plugin}:{folders if '{folders}' in form else ''}")
        if form == "{name}":
            return name
        slug = re.sub("[^a-z0-9]+", "-", path.lower()).strip("-") if "{slug}" in form else ""
        return form.format(name=name, own=own, folders=folders, slug=slug, path=stated or path, plugin=plugin)

    def listed_length(self, description: str | None, document: Document) -> int:
        """The characters of a description and of the fields that are listed after it, before any cut."""
        more = (as_text(document.fields.get(key)) or "" for key in self.listed_fields)
        return len(description or "") + sum(map(len, more))

    def invocation(self, type: str, name: str) -> str | None:
        """What a user types to run the part that loads under a name."""
        form = self.invoke.get(type)
        # Most runtimes agree on it, so one copy serves them.
        return None if form is None else sys.intern(form.replace("{name}", name.lstrip("/")))

    def copy_folder(self, type: str, path: str) -> str:
        """The project's folder to which the part at a path is copied. Empty if a copy would not load."""
        start, ending, _ = place_of(self.project_files.get(type, ("",))[0])
        return start[:-1] if ending is not None and path.endswith(ending) and type != "hook" else ""
