"""Files that are in the checkout, and that a clone gets otherwise or not at all.

These findings rest on git's index, which has no past and is not to be published. So only `check` has them.
"""

from collections import defaultdict
from collections.abc import Iterator

from skillgraph.checks.installed.shared import meant_loads, packages_of, title_of
from skillgraph.files.cloned import IgnoreRule, ignore_rules, scripts_as_cloned
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.loading import Package
from skillgraph.model.part import PART_TYPES
from skillgraph.model.paths import has_file_ending, normalised
from skillgraph.model.rules import installing as rules
from skillgraph.resolve.found_paths import FOUND_PATHS
from skillgraph.resolve.index import Index
from skillgraph.runtimes import PLUGIN_VARIABLES
from skillgraph.wording import count, listing, shorten

_FOR_WINDOWS = (".cmd", ".bat", ".ps1", ".exe")


def lost_in_a_clone(index: Index) -> Iterator[Finding]:
    yield from _unfit_scripts(index.catalog)
    if index.listing.top or (index.catalog.root / ".git").exists():
        yield from _ignored(index)


def _unfit_scripts(catalog: Catalog) -> Iterator[Finding]:
    started = [
        (handler, program)
        for handler in catalog.handlers
        for program in handler.programs
        if handler.loads and program.reader != "other" and program.starts in ("variable", "current")
        if not program.target.endswith(_FOR_WINDOWS) and catalog.has_file(program.target)
    ]
    scripts = scripts_as_cloned(catalog.root, {program.target for _, program in started})
    # Many handlers may share one script, which is the file to mend.
    found: dict[tuple[str, str], Finding] = {}
    for handler, program in reversed(started):
        script, path = scripts.get(program.target), program.target
        start = f"{title_of(handler.loads[0])} runs '{path}' for '{shorten(handler.name, 60)}'"
        if script and script.has_crlf:
            message = f"{start}, and its CRLF line ends make it fail on macOS and Linux."
            advice = "Save it with LF, and keep it so with `eol=lf` in .gitattributes."
            found[path, "ends"] = rules.CRLF.at(path, None, message, advice, subject=path)
        if script and program.reader == "system" and not script.is_executable:
            message = f"{start}, and with no run bit it fails with: permission denied."
            advice = "Give it `chmod +x`, and add it with `git add --chmod=+x`."
            found[path, "mode"] = rules.NOT_EXECUTABLE.at(path, None, message, advice, subject=path)
    yield from found.values()


def _ignored(index: Index) -> Iterator[Finding]:
    catalog = index.catalog
    cloned = {each for each in catalog.packages if each.is_meant and _is_installed_from_git(catalog, each)}
    # At the top of a repository, a file such as `.mcp.json` may be one contributor's own.
    private = {load.path for load in catalog.loads if load.project == ""}
    needed = {
        load.path: load.package
        for load in reversed(catalog.loads)
        if load.package and load.package in cloned and load.path not in private
    }
    for file, (path, is_exact, form, *_) in index.ask(FOUND_PATHS) if cloned else ():
        for package in [each for each in packages_of(meant_loads(file)) if each in cloned][:1]:
            is_own = form in ("link", "variable") or catalog.skill_folder_of(path)
            if is_exact and is_own and has_file_ending(path) and package.copies(path):
                needed.setdefault(path, package)
    run = {
        program.target: (handler, program, package)
        for handler in reversed(catalog.handlers)
        for package in reversed(packages_of(handler.loads))
        for program in handler.programs
        if package in cloned and program.variable in PLUGIN_VARIABLES
    }
    skills = {each.source_path: catalog.files_of(each)[:20] for each in catalog.skills}
    owners = {each: each.marketplace_path or each.manifest or "" for each in cloned}
    asked = {*needed, *run, *skills, *(path for files in skills.values() for path in files), *owners.values()}
    ignored = ignore_rules(catalog.root, asked - {""})

    for path, (handler, program, package) in run.items():
        if path in ignored and handler.path not in ignored:
            message = (
                f"git ignores '{path}', so {title_of(package)} installs '{package.name}' without it, "
                f"and the {PART_TYPES[handler.type].noun} fails with: no such file."
            )
            advice = "Commit it with `git add -f`, or publish the plugin as a built package."
            yield rules.IGNORED.at(handler.path, program.line, message, advice, subject=path)
    lost: dict[tuple[IgnoreRule, Package | None], list[str]] = defaultdict(list)
    for path, rule in sorted(ignored.items()):
        # What is ignored whole is private, or is built.
        if path in needed and path not in run and owners[needed[path]] not in ignored:
            lost[rule, needed[path]].append(path)
        elif any(each not in ignored for each in skills.get(path, ())):
            lost[rule, None].append(path)
    for (rule, plugin), paths in lost.items():
        effect = f"{title_of(plugin)} installs '{plugin.name}' without" if plugin else "a clone lacks"
        message = f"git ignores {listing(paths, 3)}, so {effect} {count(len(paths), 'file')}."
        # The rule may be one of this clone's own, or of this user's.
        is_shared = rule.path.endswith(".gitignore") and not rule.path.startswith("../")
        path, line = rule if is_shared else (paths[0], None)
        kind = rules.IGNORED if plugin else rules.IGNORED.as_note
        yield kind.at(
            path, line, message, "Narrow the rule, or commit each with `git add -f`.", subject=paths[0]
        )


def _is_installed_from_git(catalog: Catalog, package: Package) -> bool:
    """One that no local entry lists may be built first, and published as a package."""
    is_remote = any(
        each.name == package.name for market in catalog.marketplaces for each in market.remote_entries
    )
    return bool(package.entry) or not (
        is_remote or catalog.has_file(normalised(package.folder, "package.json"))
    )
