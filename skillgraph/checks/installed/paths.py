"""Paths in a part's text that lead to a file in the checkout, and to none for a user."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.checks.installed.shared import line_at, meant_loads, once_a_file, packages_of, title_of
from skillgraph.languages import Cue
from skillgraph.model.finding import Finding
from skillgraph.model.handlers import HOME_FOLDER, file_at_end
from skillgraph.model.loading import Load, Package
from skillgraph.model.part import NAMED_TYPES
from skillgraph.model.paths import join, last_part, normalised, parent, relative_to
from skillgraph.model.reference import Reference
from skillgraph.model.rules import installing as rules
from skillgraph.model.rules.references import MISSING_PATH
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.reach import Reach
from skillgraph.resolve.wording import Wording, is_placeholder
from skillgraph.runtimes import PLUGIN_VARIABLES, RUNTIMES, project_pattern
from skillgraph.wording import shorten

_SCRIPT_ENDING = re.compile(r"\.(?:py|sh|bash|[mc]?js|ts|rb|ps1)(?![\w./-])")
# A command up to its script's ending: an interpreter and a path, or a path from here or from a home folder.
_RUN = re.compile(
    r"""(?:(?<![\w./-])(?:python[\d.]*|bash|sh|zsh|node|bun|tsx|ruby|pwsh|source|(?:uv|bun|deno)\ run)\ +
    | (?:^|`)[ \t]*(?:\$\ )?(?=["']?(?:\./|~/|\$HOME/)))
    (?P<quote>["']?)(?P<path>(?:~|\$HOME|\$\{HOME\})?[\w.@+/-]+)\Z""",
    re.VERBOSE,
)
_CHANGES_FOLDER = re.compile(r"(?<![\w-])(?:cd|pushd|git clone) ")
_IN_HOME = re.compile(rf"(?<![\w./-]){HOME_FOLDER.pattern}[\w.@+/\\-]*\w")
_ANY_USER = Cue("{any_user}", any_case=True)
_LOOK_BACK = 600


def paths_lost_in_install(index: Index, file: IndexedFile) -> Iterator[Finding]:
    if file.role not in ("part", "bundled") or file.owner.type not in NAMED_TYPES:
        return iter(())
    loads = meant_loads(file)
    found = [*_from_home(index, file, loads), *_from_checkout(index, file, loads)]
    for reference, (status, target, _) in file.paths:
        if status == "found":
            finding = _found_only_here(index, file, loads, reference, target)
        else:
            finding = _gone_from_project(index, file, loads, reference) if status == "foreign" else None
        found += [finding] if finding and _is_needed(file, reference) else []
    return once_a_file(found)


def _is_needed(file: IndexedFile, reference: Reference) -> bool:
    if not reference.certain or is_placeholder(reference.name):
        return False
    if reference.is_in_code_block and (reference.form == "link" or reference.context.zone == "comment"):
        return False
    wording = Wording(file.document, reference)
    return not (wording.is_example or wording.is_optional or wording.creates_file)


def _found_only_here(
    index: Index, file: IndexedFile, loads: list[Load], reference: Reference, target: str
) -> Finding | None:
    owner, packages, written = file.owner, packages_of(loads), shorten(reference.written, 200)
    if reference.qualifier in PLUGIN_VARIABLES and loads and not any(each.package for each in owner.loads):
        if f"{reference.qualifier}=" in file.document.text:
            return None
        cause = f"{title_of(loads[0])} sets {reference.qualifier} only in a plugin"
        message = f"{cause}, so in this project '{written}' is not found."
        advice = f"Write '{relative_to(target, loads[0].project or '')}'."
        return rules.VARIABLE_UNSET.at(
            file.path, reference.line, message, advice, subject=written, cause=f"{cause}."
        )
    # Any other path is found from the top of the checkout, where a user has a project of their own.
    is_ours = reference.form in ("link", "variable") or reference.name.startswith("../")
    if not is_ours and not (_has_folder(reference) and _is_file(index, target)):
        return None
    if target.startswith(f"{index.listing.top}/../".lstrip("/")) and reference.form not in (
        "link",
        "variable",
    ):
        return None  # It is outside the repository too, and so was never the author's.
    if package := next((each for each in packages if not _is_installed(index, each, target)), None):
        cause = f"{title_of(package)} copies only the folder of '{package.name}'"
        if target in package.dropped:
            cause = f"{title_of(package)} drops this symbolic link when it installs '{package.name}'"
        rule = rules.LEAVES_PLUGIN if is_ours else rules.LEAVES_PLUGIN.as_note
        message = f"{cause}, so its users do not have '{written}'."
        advice = "Put a copy in the plugin, or give its web address."
        if part := index.catalog.part_at(target):
            advice = f"Name '{part.name}' in place of its path, or put a copy in the plugin."
        return rule.at(file.path, reference.line, message, advice, subject=written, cause=f"{cause}.")
    return None


def lone_skills_needs(index: Index) -> Iterator[Finding]:
    """One note for each folder into which the skills of no plugin reach, at the first place that does."""
    by_folder: dict[str, list[tuple[IndexedFile, Reference]]] = {}
    for file, (folder, reference) in index.ask(OUTSIDE_ITS_SKILL):
        by_folder.setdefault(folder, []).append((file, reference))
    for folder, uses in by_folder.items():
        (file, reference), skills = uses[0], len({each.owner.folder for each, _ in uses})
        message = (
            "A skill that is installed singly takes only its own folder along, "
            f"so its users do not have '{shorten(reference.written, 200)}'."
        )
        message += f" {skills:,} skills reach into '{folder or '.'}/'." if skills > 1 else ""
        advice = "Put a copy in each skill, or ship them as one plugin."
        yield rules.LEAVES_SKILL.at(file.path, reference.line, message, advice, subject=folder or ".")


def _outside_its_skill(index: Index, file: IndexedFile) -> Iterator[tuple[str, Reference]]:
    owner, catalog = file.owner, index.catalog
    if not owner.owns_folder or not owner.folder or file.role not in ("part", "bundled"):
        return
    if owner.role != "shipped" or catalog.kits_by_id[owner.kit_id].manifest or meant_loads(file):
        return
    for reference, (status, target, _) in file.paths:
        is_outside = status == "found" and _has_folder(reference) and catalog.part_at(target) is None
        if is_outside and _is_file(index, target) and _is_needed(file, reference):
            yield parent(target), reference


def _is_installed(index: Index, package: Package, target: str) -> bool:
    if target.partition("/")[0] == "..":
        return False
    # A link into the plugin may be found at the place that it leads to.
    twins = (each for each in index.listing.named(last_part(target)) if package.copies(each))
    real = index.listing.behind_links
    return package.copies(target) or any(real(parent(each), last_part(each)) == target for each in twins)


def _gone_from_project(
    index: Index, file: IndexedFile, loads: list[Load], reference: Reference
) -> Finding | None:
    """For a project's own part, its user's project is this one, so `.claude/agents/x.md` must be here."""
    project, written = loads[0].project if loads else None, reference.name
    if project is None or reference.form != "code" or not written.startswith("."):
        return None
    path = normalised(project, written)
    is_part = any(project_pattern(type, written) for type in ("agent", "command"))
    if not is_part or packages_of(file.owner.loads) or index.listing.spelling(parent(path)) is None:
        return None
    message, cause = f"'{written}' does not exist.", f"There is no '{path}'."
    return MISSING_PATH.at(file.path, reference.line, message, subject=reference.written, cause=cause)


def _from_checkout(index: Index, file: IndexedFile, loads: list[Load]) -> Iterator[Finding]:
    """A model's shell starts in the user's project. Only a skill's own folder is known to it."""
    packages, owner = packages_of(loads), file.owner
    text = file.document.text if packages else ""
    for ending in _SCRIPT_ENDING.finditer(text, file.document.body_start):
        start = max(text.rfind("\n", 0, ending.start()) + 1, ending.start() - _LOOK_BACK)
        run = _RUN.search(text[start : ending.end()])
        if not run or "/" not in (written := run["path"]) or written.startswith(("../", "/")):
            continue
        package, start = packages[0], start + run.start("path")
        own = [owner.folder, parent(file.path)] if owner.owns_folder else []
        if any(_is_file(index, join(folder, written)) for folder in own):
            continue
        places = (join(folder, written) for folder in (package.folder, ""))
        target = next((each for each in places if _is_file(index, each)), None)
        if not target and written.startswith(("~", "$", ".")) and "/skills/" in written:
            target = file_at_end(written, [package.folder], lambda path: _is_file(index, path))
        if (
            not target
            or not package.copies(target)
            or _CHANGES_FOLDER.search(text, max(0, start - _LOOK_BACK), start)
        ):
            continue
        # Outside the parts' folders, a plugin at the top has the scripts of any project, as its users do.
        is_sure = bool(package.folder or index.catalog.skill_folder_of(target))
        # A page that no model is led to is for those who have the checkout.
        is_sure = is_sure and Reach(index).leads_to(file)
        rule = rules.FROM_CHECKOUT if is_sure else rules.FROM_CHECKOUT.as_note
        where = "home folder" if written[0] in "~$" else "project"
        cause = f"{title_of(package)} looks for the scripts of '{package.name}' in its user's {where}"
        message = f"{cause}, so '{written}' fails with: no such file."
        is_quoted = bool(run["quote"] or run.string.count('"') % 2)
        advice, right = _right_path(file, loads, target, is_quoted=is_quoted)
        finding = rule.at(
            file.path, line_at(text, start), message, advice, subject=written, cause=f"{cause}."
        )
        yield replace(finding, edits=((start, written, right),) if right and is_sure else ())


def _from_home(index: Index, file: IndexedFile, loads: list[Load]) -> Iterator[Finding]:
    """A home folder may be an example, but not where the path goes on to one of the root's own files."""
    has_any = any(each in file.document.utf8 for each in (b"Users/", b"Users\\", b"/home/"))
    text, kit = file.document.text if has_any else "", index.catalog.kits_by_id[file.owner.kit_id]
    for found in _IN_HOME.finditer(text):
        target = file_at_end(found[0], ["", kit.path], lambda path: _is_file(index, path))
        if target and not _ANY_USER.fullmatch(found[1]) and not is_placeholder(found[1]):
            cause = "A path is in one person's home folder"
            message = (
                f"'{target}' is given by its path in one person's home folder, so no other user finds it."
            )
            advice, _ = _right_path(file, loads, target, is_quoted=True)
            line = line_at(text, found.start())
            yield rules.FROM_HOME.at(file.path, line, message, advice, subject=target, cause=f"{cause}.")


def _right_path(
    file: IndexedFile, loads: list[Load], target: str, *, is_quoted: bool
) -> tuple[str, str | None]:
    """Advice, and the text to write if that is right for every user."""
    owner, packages = file.owner, packages_of(loads)
    is_own = owner.owns_folder and (not owner.folder or target.startswith(f"{owner.folder}/"))
    runtimes = [RUNTIMES[load.runtime] for load in loads]
    # A runtime fills in only the file that it loads, and not those that a model goes on to read.
    if packages and not file.is_bundled and all(each.fills_in_text for each in runtimes):
        variable, folder = (
            (runtimes[0].skill_variables[0], owner.folder)
            if is_own
            else (runtimes[0].plugin_variables[0], packages[0].folder)
        )
        right = f"${{{variable}}}/{relative_to(target, folder)}"
        return f"Write '{right}'.", right if is_quoted else f'"{right}"'
    if is_own:
        return (
            f"Write '{relative_to(target, owner.folder)}', and say that it counts from the skill's folder.",
            None,
        )
    if loads and not packages:
        return f"Write '{relative_to(target, loads[0].project or '')}'.", None
    if owner.owns_folder and any(each.copies(target) for each in packages):
        return f"Write '{posixpath.relpath(f'/{target}', f'/{owner.folder}')}'.", None
    return "Move it into a skill's folder, and give its path from there.", None


def _has_folder(reference: Reference) -> bool:
    """Any project has a `./package.json`."""
    return "/" in reference.name.removeprefix("./")


def _is_file(index: Index, path: str | None) -> bool:
    return path is not None and path in index.listing.named(last_part(path))


OUTSIDE_ITS_SKILL = Question(_outside_its_skill)
