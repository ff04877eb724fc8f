"""What skillgraph knows of a program that loads skills."""

from collections.abc import Mapping
from typing import NamedTuple


class Runtime(NamedTuple):
    """One runtime's layout, commands and built-ins. The mappings are by type of part."""

    id: str
    title: str
    # The hidden folders in which a project keeps its own parts. Skills are copied to `skills/` in the first.
    folders: tuple[str, ...]
    # From the folder of a plugin, and of a marketplace.
    manifests: tuple[str, ...]
    marketplaces: tuple[str, ...]
    # Where it finds parts, from the folder of a project and of a plugin. One `*` stands for any path.
    project_files: Mapping[str, tuple[str, ...]]
    plugin_files: Mapping[str, tuple[str, ...]]
    # Where one folder has manifests or copies for several runtimes, the lowest leads.
    rank: int = 100
    # Whether projects that never use it have its folder too.
    folder_is_common: bool = False
    # The files that hold one user's own settings, and are never read or served.
    private_files: tuple[str, ...] = ()
    # The variables that stand for the folder of a skill, of the project and of a plugin.
    skill_variables: tuple[str, ...] = ()
    project_variables: tuple[str, ...] = ()
    plugin_variables: tuple[str, ...] = ()
    # What a user types, with {name}, {folder_name} and {plugin}. `invoke` serves plugins too by default.
    invoke: Mapping[str, str] = {}
    invoke_in_plugin: Mapping[str, str] = {}
    # The words that it puts before any name, as in `/project:plan`.
    name_prefixes: tuple[str, ...] = ()
    model_runs_commands: bool = False
    # A file in a skill's folder, then the keys in it, at which `false` keeps a model from running the skill.
    model_switch: tuple[str, ...] = ()
    # Whether a call needs the prefix of an agent's plugin, and the characters at which a listing is cut.
    agents_need_prefix: bool = False
    longest_listing: int | None = None
    # Whether it is known to refuse a plugin whose manifest or entry lists a path that is not there.
    needs_listed_paths: bool = False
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

    def invocation(self, type: str, name: str, folder_name: str, plugin: str | None) -> str | None:
        """What a user types to run a part, which is loaded by itself or as part of a `plugin`."""
        form = ((self.invoke_in_plugin if plugin else None) or self.invoke).get(type)
        if form is None:
            return None
        if " " in name:
            name = folder_name
        elif ":" in name:  # It has its prefix already, as AgentKit's `ak:cook` does.
            return form[0] + name.lstrip("/")
        return form.format(name=name, folder_name=folder_name, plugin=plugin)

    def copy_folder(self, type: str, path: str) -> str:
        """The project's folder to which the part at a path is copied. Empty if a copy would not load."""
        folder, star, ending = self.project_files.get(type, ("",))[0].partition("/*")
        return folder if star and path.endswith(ending) and type != "hook" else ""
