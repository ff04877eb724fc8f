"""Comparing a root with an earlier state of it, or two flows."""

import glob
import os
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from skillgraph.catalog.build import read_catalog
from skillgraph.catalog.parts.scripts import SCRIPT_ENDINGS
from skillgraph.catalog.roots import locate, root_around, settings_near
from skillgraph.checks.api import inspect, require_content
from skillgraph.checks.beside import second_root, with_those_beside
from skillgraph.checks.policy import apply_policy
from skillgraph.checks.report import Report, report_text
from skillgraph.checks.table import CHECK_QUESTIONS
from skillgraph.diffs.changes import Diff
from skillgraph.diffs.findings import new_and_fixed
from skillgraph.diffs.flows import flow_changes
from skillgraph.diffs.json import diff_json
from skillgraph.diffs.markdown import diff_markdown
from skillgraph.diffs.roots import EdgeChoice, Side, diff_roots
from skillgraph.diffs.text import diff_text
from skillgraph.diffs.versions import loose_files
from skillgraph.errors import SkillgraphError, require_format
from skillgraph.files.contents import have_same_content, line_texts
from skillgraph.files.excludes import Excludes
from skillgraph.files.gate import repository_top
from skillgraph.files.git import Repository
from skillgraph.files.listing import Listing
from skillgraph.files.snapshot import Snapshot
from skillgraph.files.tracked import texts_with, tracked_files
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import Config
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.paths import PathLike
from skillgraph.runs.flow_or_run import read_flows
from skillgraph.workspace import Workspace


def diff(
    base: PathLike,
    *,
    root: PathLike | None = None,
    heuristic: bool = False,
    agents: bool = False,
    merge_base: bool = False,
    all_parts: bool = False,
) -> Diff:
    """What has changed under a root since `base`, a git ref or a folder. Both are read with today's config.

    A text that names both is the ref; a path object is always a folder. `heuristic`, `agents` and `all_parts`
    choose the edges, as in `build_graph`. With `merge_base`, the base is the commit where HEAD left the ref.
    Raises SkillgraphError if the base cannot be had.
    """
    choice = EdgeChoice(heuristic, agents, all_parts)
    if root is not None or not (project := second_root()) or not _reaches_beside_kits(base):
        return _against(base, None if root is None else Path(root), merge_base, choice)
    whole = _against(base, project, merge_base, choice)
    try:
        own = _against(base, None, merge_base, choice)
    except SkillgraphError as error:
        if error.code != "empty_root":
            raise
        return whole
    return replace(
        own,
        new_findings=with_those_beside(own.new_findings, whole.new_findings),
        fixed_findings=with_those_beside(own.fixed_findings, whole.fixed_findings),
        notes=(*own.notes, "Beside ./kits only the findings are compared. To review all, add --root ."),
    )


def _reaches_beside_kits(base: PathLike) -> bool:
    """An earlier copy of ./kits alone does not, nor does a ref of a ./kits that is its own repository."""
    if _names_ref(kits := Path.cwd() / "kits", base):
        return repository_top(kits) == repository_top(Path.cwd())
    return os.path.isdir(Path(base, "kits"))


def _against(base: PathLike, root: Path | None, merge_base: bool, choice: EdgeChoice) -> Diff:
    name, (folder, config) = os.fspath(base), locate(root)
    if _names_ref(folder, base):
        return _against_ref(name, folder, config, merge_base, choice)
    if not os.path.isdir(name):
        message = f"{name} is not a folder. To compare two flow files, give both: skills diff OLD NEW."
        raise SkillgraphError(message, "bad_base")
    if merge_base:
        raise SkillgraphError(f"--merge-base needs a git ref, but {name} is a folder.", "bad_base")
    return _against_folder(name, _same_part(Path(name).resolve(), folder), folder, config, choice)


def diff_paths(
    old: PathLike,
    new: PathLike,
    *,
    root: PathLike | None = None,
    heuristic: bool = False,
    agents: bool = False,
    all_parts: bool = False,
) -> Diff:
    """The difference between two flow files, folders of fragments or roots."""
    for path in (old, new):
        if not os.path.exists(path):
            advice = "Two arguments are two flow files or two folders; a git ref goes alone."
            raise SkillgraphError(f"{os.fspath(path)} does not exist. {advice}", "not_found")
    label = Path(old).as_posix()
    if os.path.isdir(old) and os.path.isdir(new) and not (_is_fragments(old) and _is_fragments(new)):
        return _against_folder(
            label, Path(old).resolve(), *locate(Path(new)), EdgeChoice(heuristic, agents, all_parts)
        )
    # An old copy is often kept far from its kit, and what it names must be looked for in the same place.
    after = read_flows(new, root=root)
    before = read_flows(old, root=root or _surroundings(Path(new), after))
    old_path, new_path = before[0].path, after[0].path

    def renamed(path: str) -> str:
        return new_path + path.removeprefix(old_path) if f"{path}/".startswith(f"{old_path}/") else path

    def findings_of(flows: Sequence[Flow]) -> tuple[Finding, ...]:
        found = [finding for flow in flows for finding in flow.findings]
        return apply_policy(found, *settings, base=Path.cwd())

    settings = settings_near(Path(os.path.abspath(new)).parent, None if root is None else Path(root))
    # A flow with no name of its own is named after its file, and that is no change to the flow.
    if before[0].name in Path(old_path).name and after[0].name in Path(new_path).name:
        before = (replace(before[0], name=after[0].name), *before[1:])
    found, fixed = new_and_fixed(findings_of(before), findings_of(after), (line_texts(Path()),) * 2, renamed)
    return Diff(
        base=label, flows=flow_changes(before, after, renamed), new_findings=found, fixed_findings=fixed
    )


def render_diff(result: Diff, *, format: str = "text", colour: bool = False, verbose: bool = False) -> str:
    """A diff as `text`, `markdown`, `json` or `github`. With `verbose`, `info` findings are shown too."""
    require_format(format, ("text", "markdown", "json", "github"))
    if format == "github":
        report = Report(result.new_findings, result.folder, f"what has changed since {result.base}")
        return report_text(report, format, verbose=verbose)
    if format == "json":
        return diff_json(result)
    if format == "markdown":
        return diff_markdown(result, verbose=verbose)
    return diff_text(result, colour=colour, verbose=verbose)


def _against_ref(ref: str, root: Path, config: Config, merge_base: bool, choice: EdgeChoice) -> Diff:
    if ref.startswith(("/", "./", "../")) or Path(ref).drive:
        raise SkillgraphError(f"The folder {ref} does not exist.", "not_found")
    repository = Repository(root)
    commit = repository.merge_base(ref) if merge_base else repository.commit(ref)
    with tempfile.TemporaryDirectory(prefix="skillgraph-", ignore_cleanup_errors=True) as scratch:
        snapshot = Snapshot(repository, commit, root, Path(scratch).resolve(), SCRIPT_ENDINGS)
        head = read_catalog(root, _excluding(config, snapshot.uncompared(Excludes(root, config))))
        base = read_catalog(snapshot.root, replace(config, name=head.name), head)
        snapshot.complete(each.target for part in base.parts for each in part.named_files)
        snapshot.complete(path for part in base.parts for path in base.files_of(part))
        snapshot.complete(loose_files(base))
        result = _compare(base, snapshot.listing(base), head, ref, choice)
    notes = snapshot.notes
    if repository.has_moved_on(commit):
        notes.append(
            f"{ref} has commits that HEAD lacks, which show as undone. --merge-base leaves them out."
        )
    return replace(result, notes=(*result.notes, *notes))


def _against_folder(label: str, earlier: Path, root: Path, config: Config, choice: EdgeChoice) -> Diff:
    # Either may be kept inside the other, and is then no part of it.
    head = read_catalog(root, _excluding(config, _inside(earlier, root)))
    base = read_catalog(earlier, replace(_excluding(config, _inside(root, earlier)), name=head.name), head)
    kept_at = Path(label).resolve()

    def is_searched(path: str) -> bool:
        return root.is_relative_to(kept_at) or not Path(os.path.abspath(root / path)).is_relative_to(kept_at)

    result = _compare(base, None, head, label, choice, is_searched)
    is_empty = not (base.parts or result.flows) and head.skills
    return (
        replace(result, notes=(f"{label} holds no skills, so all count as added.",)) if is_empty else result
    )


def _compare(
    base: Catalog,
    listing: Listing | None,
    head: Catalog,
    label: str,
    choice: EdgeChoice,
    is_searched: Callable[[str], bool] = bool,
) -> Diff:
    ahead = (*CHECK_QUESTIONS, *choice.questions)
    earlier = Workspace(base, prose=choice.heuristic, ahead=ahead, listing=listing)
    # Most files are the same on both sides, and are scanned once.
    before, after = (
        inspect(earlier),
        inspect(Workspace(head, prose=choice.heuristic, ahead=ahead, like=earlier)),
    )
    if not base.parts and not before.index.files and not before.flows:
        require_content(after)
    old, new = (
        Side(each.index, each.flows, each.all_findings, each.findings, line_texts(each.index.catalog.root))
        for each in (before, after)
    )

    def same_content(earlier: str, later: str) -> bool:
        return have_same_content(base.root / earlier, head.root / later)

    def search(names: Collection[str]) -> Iterator[tuple[str, str]]:
        # A saved run records what was, and the earlier files may be kept in the same repository.
        runs = {run.path for run in (after.runs.runs if after.runs else ())}
        paths = (path for path in tracked_files(head) if path not in runs and is_searched(path))
        return texts_with(head.root, paths, names, unread)

    unread: list[Finding] = []
    result = diff_roots(old, new, same_content, search, label, choice)
    # However old such a file is, this change may have broken it.
    advice = "Search it for the names that this change removes, or add it to `exclude`."
    unsearched = new.wanted(
        replace(each, suggestion=advice) for each in unread if each not in result.new_findings
    )
    return replace(result, new_findings=(*result.new_findings, *unsearched))


def _names_ref(root: Path, base: PathLike) -> bool:
    try:
        return isinstance(base, str) and (not os.path.exists(base) or Repository(root).find(base) is not None)
    except SkillgraphError:
        return False


def _same_part(base: Path, root: Path) -> Path:
    """A base folder is an earlier root, or an earlier copy of the project that holds the root."""
    for project in filter(None, (Path.cwd(), repository_top(root))):
        if root != project and root.is_relative_to(project) and (base / root.relative_to(project)).is_dir():
            return base / root.relative_to(project)
    return base


def _inside(path: Path, folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix()] if path != folder and path.is_relative_to(folder) else []


def _excluding(config: Config, paths: list[str]) -> Config:
    return replace(config, exclude=(*config.exclude, *(f"/{glob.escape(path)}" for path in paths)))


def _is_fragments(folder: PathLike) -> bool:
    try:
        return not any(Path(folder).glob("[Ss][Kk][Ii][Ll][Ll].md")) and bool(read_flows(folder))
    except SkillgraphError:
        return False


def _surroundings(file: Path, flows: Sequence[Flow]) -> Path | None:
    """The root in which a file's flows look up what they name, if they name anything."""
    if any(flow.requires or any(step.reference for step in flow.steps) for flow in flows):
        return root_around(file).resolve()
    return None
