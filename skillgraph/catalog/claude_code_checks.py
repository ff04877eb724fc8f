"""What Claude Code will refuse or ignore, as far as the files of its own layout show it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillgraph.catalog.kits import dependencies_of
from skillgraph.catalog.layout import Layout
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.parts.definition import Definition
from skillgraph.model import paths
from skillgraph.model.document import as_text
from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes.claude_code import RUNTIME
from skillgraph.wording import did_you_mean, shorten

_COMPONENTS = ("skills", "agents", "commands", "hooks", "mcpServers", "lspServers", "outputStyles")


def claude_code_faults(layout: Layout, definitions: Iterable[Definition]) -> Iterator[Finding]:
    manifests = [manifest for manifest in layout.manifests if manifest.runtime is RUNTIME]
    for manifest in manifests:
        yield from _skills_listed_by_file(manifest)
        if manifest.kind == "entry":
            here = layout.manifests_at[manifest.folder]
            plugins = [each for each in here if each.kind == "plugin" and each.runtime is RUNTIME]
            yield from _strict_conflicts(manifest, plugins)
            for each in (manifest, *plugins):
                yield from _unknown_dependencies(each, manifest)
    for definition in definitions:
        if definition.file.runtime is RUNTIME and definition.file.type == "agent":
            yield from _agent_name(definition)
        elif definition.file.runtime is RUNTIME and definition.file.type == "skill":
            yield from _depth(layout, definition)
            yield from _cut_listing(definition)


def _skills_listed_by_file(manifest: Manifest) -> Iterator[Finding]:
    for _, written, setting in manifest.listed.get("skill", ()):
        if paths.last_part(written).lower() == "skill.md":
            message = f"'{written}' is a file, but Claude Code takes each entry of 'skills' for a folder."
            advice = f"Write '{paths.parent(written) or '.'}/'."
            yield rules.LISTS_SKILL_FILE.at(setting.path, setting.line, message, advice, subject=written)


def _strict_conflicts(entry: Manifest, plugins: list[Manifest]) -> Iterator[Finding]:
    strict = entry.setting.at("strict")
    for plugin in plugins if strict.value is False else ():
        if declared := [key for key in _COMPONENTS if plugin.setting.at(key).value]:
            message = (
                f"Claude Code will not load '{entry.name}': its entry says \"strict\": false, "
                f"while {plugin.path} declares {', '.join(declared)}."
            )
            advice = 'Remove "strict", or declare the components in the entry alone.'
            yield rules.STRICT_CONFLICT.at(entry.path, strict.line, message, advice, subject=entry.name)


def _unknown_dependencies(manifest: Manifest, entry: Manifest) -> Iterator[Finding]:
    """A bare name is looked up in the plugin's own marketplace, so only there is it certain to be missing."""
    for name, stated, setting in dependencies_of(manifest):
        if stated in (None, entry.marketplace) and name not in entry.marketplace_entries:
            message = f"The plugin depends on '{shorten(name, 80)}', which {entry.path} does not list."
            advice = did_you_mean(name, entry.marketplace_entries) or "Add it, or name its 'marketplace'."
            yield rules.UNKNOWN_DEPENDENCY.at(setting.path, setting.line, message, advice, subject=name)


def _agent_name(agent: Definition) -> Iterator[Finding]:
    document, name = agent.document, agent.document.fields.get("name", "")
    # Unreadable frontmatter, and a name that is no text, have findings of their own.
    if not document.fields or not isinstance(name, str) or (name.strip() and ":" not in name):
        return
    if name.strip():
        message = f"Claude Code allows no colon in an agent's name, as in '{shorten(name, 80)}'."
    else:
        message = "The agent has no 'name', which Claude Code needs."
    advice = f"Write 'name: {agent.folder_name}'."
    finding = rules.AGENT_NAME.at(
        document.path, document.line_of("name"), message, advice, subject=agent.name
    )
    # A plugin names its agents by their paths too, and a file with no description may be only a note.
    is_certain = not agent.file.plugin and "description" in document.fields
    yield finding if is_certain else replace(finding, severity="warning")


def _depth(layout: Layout, skill: Definition) -> Iterator[Finding]:
    path = skill.file.path
    inside = f"/{layout.root_prefix}{path}".rpartition("/.claude/skills/")[2]
    # A skill inside another is that one's to load, and a link may lift a skill to the first level.
    if skill.file.plugin or inside.count("/") < 2 or layout.is_in_skill(paths.parent(path)):
        return
    if layout.tree.file(path) not in layout.link_targets or path in layout.tree.real:
        group = paths.parent(paths.parent(path))
        message = f"Claude Code reads one level of folders under .claude/skills, so not those in '{group}'."
        advice = "Move the skill's folder up, or link to it from there."
        yield rules.SKILL_TOO_DEEP.at(path, None, message, advice, subject=group)


def _cut_listing(skill: Definition) -> Iterator[Finding]:
    """A description that is too long by itself is over the specification's limit, and reported as that."""
    fields = skill.document.fields
    if when := as_text(fields.get("when_to_use")):
        length = len(when) + len(as_text(fields.get("description")) or "")
        if (longest := RUNTIME.longest_listing) and length > longest and skill.model_invocable:
            message = f"Claude Code cuts 'description' plus 'when_to_use' at {longest:,} characters."
            advice = f"They have {length:,}: move the detail into the body."
            line = skill.document.line_of("when_to_use")
            yield rules.LISTING_CUT.at(skill.file.path, line, message, advice, subject=skill.name)
