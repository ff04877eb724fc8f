"""Hooks and servers that are set up rightly for the checkout, and never run for a user."""

import re
from collections.abc import Iterator

from skillgraph.checks.installed.shared import once_a_file, packages_of, title_of
from skillgraph.checks.installed.tools import scoped_servers
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.handlers import Handler, Program
from skillgraph.model.loading import Load
from skillgraph.model.part import PART_TYPES
from skillgraph.model.paths import relative_to
from skillgraph.model.rules import installing as rules
from skillgraph.resolve.index import Index
from skillgraph.runtimes import PLUGIN_SERVER_PREFIX, PLUGIN_VARIABLES, RUNTIMES, TOOL_PREFIX
from skillgraph.wording import did_you_mean, shorten


def idle_handlers(index: Index) -> list[Finding]:
    return index.of_catalog(_idle_handlers)


def _idle_handlers(catalog: Catalog) -> list[Finding]:
    found: list[Finding] = []
    for handler in (each for each in catalog.handlers if each.loads):
        # Runtimes may share a file, and each takes the events that it knows.
        loads = [load for load in handler.loads if handler.type != "hook" or _has_event(load, handler.name)]
        if not loads:
            found.append(_unknown_event(catalog, handler))
            continue
        found += _unscoped_matchers(catalog, handler, loads)
        found += filter(None, (_path_fault(catalog, handler, each, loads) for each in handler.programs))
    return [*once_a_file(found)]


def _has_event(load: Load, event: str) -> bool:
    events = RUNTIMES[load.runtime].hook_events.split()
    return not events or event in events


def _unknown_event(catalog: Catalog, handler: Handler) -> Finding:
    runtime, event = RUNTIMES[handler.loads[0].runtime], shorten(handler.name, 60)
    message = f"{runtime.title} has no event '{event}', so this hook never runs, and its user is not told."
    owner = next((each.title for each in RUNTIMES.values() if event in each.hook_events.split()), None)
    advice = did_you_mean(event, runtime.hook_events.split()) or (
        f"It is {owner}'s: give each runtime a file of its own." if owner else "Use one of its events."
    )
    # A skill's copy for another runtime keeps the frontmatter of the original.
    is_copied = owner and handler.path.endswith(".md")
    # And an author may give an event in each spelling that some version has had.
    known = runtime.hook_events.split()
    beside = (each.name for each in catalog.handlers if each.path == handler.path and each.name in known)
    is_spare = any(event.lower() in name.lower() for name in beside)
    rule = rules.UNKNOWN_EVENT.as_note if is_copied or is_spare else rules.UNKNOWN_EVENT
    return rule.at(handler.path, handler.line, message, advice, subject=event)


def _unscoped_matchers(catalog: Catalog, handler: Handler, loads: list[Load]) -> Iterator[Finding]:
    for package in packages_of(loads) if TOOL_PREFIX in handler.matcher else ():
        for server, scoped in scoped_servers(catalog, package).items():
            # The same tool may be matched under both names, in one group or in two.
            matchers = (each.matcher for each in catalog.handlers if each[:3] == handler[:3])
            if re.search(rf"{TOOL_PREFIX}{server}(?:__|(?![\w-]))", handler.matcher) and not any(
                re.search(rf"{TOOL_PREFIX}\W*(?:{PLUGIN_SERVER_PREFIX}|\.[*+])[^|]*{server}", each)
                for each in matchers
            ):
                message = (
                    f"{title_of(package)} puts the plugin's name into the tools of its server '{server}', "
                    "so this matcher fits none of them, and the hook never runs."
                )
                advice = f"Write '{TOOL_PREFIX}{scoped}' for '{TOOL_PREFIX}{server}'."
                yield rules.TOOL_UNSCOPED.at(
                    handler.path, handler.matcher_line, message, advice, subject=server
                )


def _path_fault(catalog: Catalog, handler: Handler, program: Program, loads: list[Load]) -> Finding | None:
    """The first reason for which a runtime does not come to a program."""
    noun, target, variable = PART_TYPES[handler.type].noun, program.target, program.variable
    is_ours = catalog.has_file(target)
    shown = f"'{shorten(target, 200)}'" if is_ours else "its script"

    def fault(rule: Rule, load: Load, why: str, advice: str = "", effect: str = "") -> Finding:
        runtime = RUNTIMES[load.runtime]
        right = next(iter(runtime.plugin_variables if load.package else runtime.project_variables), None)
        inside = relative_to(target, load.package.folder if load.package else load.project or "")
        start = f"${{{right}}}/" if right else ""
        advice = advice or f"Write '{start}{inside if is_ours else '...'}'."
        message = f"{why}, so {effect or f'the {noun} fails with: no such file'}."
        cause = f"{why.replace(shown, 'the script')}."
        return rule.at(
            handler.path, program.line, message, advice, subject=target * is_ours or None, cause=cause
        )

    for load in loads:
        runtime, package, title = RUNTIMES[load.runtime], load.package, title_of(load)
        if program.starts == "author":
            return fault(rules.FROM_HOME, load, f"{title} looks for {shown} in one person's home folder")
        if program.starts == "placeholder":
            return fault(rules.VARIABLE_UNSET, load, f"{title} takes {variable} with no '$' for a folder")
        if variable in PLUGIN_VARIABLES:
            if variable not in (*runtime.plugin_variables, *runtime.borrowed_variables):
                advice = "Give it a file of its own." if len({each.runtime for each in loads}) > 1 else ""
                return fault(rules.VARIABLE_UNSET, load, f"{title} does not set {variable}", advice)
            # A plugin's own `.mcp.json` is also that of whoever works in its folder.
            if not packages_of(loads) and not _may_be_a_plugins(handler):
                return fault(rules.VARIABLE_UNSET, load, f"{title} sets {variable} only in a plugin")
            if package and (target.startswith("../") or not package.copies(target)):
                why = f"{title} does not copy {shown} when it installs '{package.name}'"
                return fault(rules.LEAVES_PLUGIN, load, why, "Move it into the plugin's folder.")
        elif package and runtime.starts_in_project and is_ours and package.copies(target):
            where = "home folder" if program.starts == "user" else "project"
            why = f"{title} looks for {shown} in its user's {where}, and not in the plugin"
            return fault(rules.FROM_CHECKOUT, load, why)
    if program.is_split and variable in PLUGIN_VARIABLES:
        why, effect = f"{variable} has no quotes", "the hook fails for a user whose home folder has a space"
        return fault(rules.VARIABLE_UNQUOTED, loads[0], why, "Put the path in double quotes.", effect)
    return None


def _may_be_a_plugins(handler: Handler) -> bool:
    """A plugin needs no manifest, and its marketplace may be elsewhere."""
    places = (place for each in RUNTIMES.values() for place in each.plugin_files.get(handler.type, ()))
    return any(handler.path == f"{handler.loads[0].project}/{place}".lstrip("/") for place in places)
