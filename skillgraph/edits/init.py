"""`skills init`: a config, and the GitHub workflows that guard and publish a repository's skills."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import jinja2

from skillgraph.catalog.load import publishable
from skillgraph.checks.api import inspect, require_content, workspace_to_check
from skillgraph.edits.api import make_patch, top_of
from skillgraph.edits.embed import embed
from skillgraph.edits.install_source import install_source
from skillgraph.edits.patch import Changes, Patch, Remark
from skillgraph.errors import SkillgraphError
from skillgraph.files.git import Repository, main_branch
from skillgraph.files.tracked import texts_with, tracked_files
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import CONFIG_NAME
from skillgraph.model.paths import is_markdown
from skillgraph.wording import one_line

_FILES = Path(__file__).parent / "init_files"
_WORKFLOWS = ".github/workflows"
_GATE, _SITE = f"{_WORKFLOWS}/skills.yml", f"{_WORKFLOWS}/skills-site.yml"
_REASONS = {
    CONFIG_NAME: "Makes every command read the same root, here and in CI.",
    _GATE: "Fails a change for the errors that it brings in, not for old ones, and comments on it.",
    _SITE: "Builds the site. It publishes once you choose GitHub Actions as the source in Settings > Pages.",
}


def init(catalog: Catalog, *, source: str | None = None) -> Patch:
    """The patch that adds a config and the workflows for the gate and the site. It replaces no file.

    `source` is where CI installs skillgraph from, by default where this copy came from. What would fail, or
    is there already, is left out and listed in `unsure`. Raises SkillgraphError if CI could not reach the
    source or the root, if the root is empty, or if a fault may hide what is private.
    """
    top = top_of(catalog.root)
    root = catalog.root.relative_to(top).as_posix()
    _require_in_a_checkout(catalog, root)
    require_content(inspect(workspace_to_check(catalog)))
    chosen, left = install_source(source), dict[str, str]()
    if chosen.had_login:
        left[_GATE] = "The source's login or query is left out. See that CI can install without it."
    wanted = [_GATE, _SITE] if catalog.config.file else [CONFIG_NAME, _GATE, _SITE]
    if rival := next(_pages_workflows(top), None):
        wanted.remove(_SITE)
        left[rival] = f"This publishes to Pages already, so {_SITE} is left out: it would replace that site."
    inputs = {"gate": "new-errors"}
    if catalog.config.file and (catalog.config.file.parent, catalog.config.root) != (top, catalog.root):
        inputs["root"] = root
    if files := "\n".join(_embedded(publishable(catalog), top, left)):
        inputs["embed"] = files
    facts: dict[str, object] = {
        "root": root,
        "source": chosen,
        "inputs": inputs,
        "branch": _branch_filter(top),
    }
    changes = Changes()
    for path in wanted:
        file, text = top / path, _render(Path(path).name, facts)
        if not Path(os.path.realpath(file.parent)).is_relative_to(top):
            left[path] = "Not added, as a link leads its folder out of the project."
        elif not os.path.lexists(file):
            place = os.path.relpath(file, catalog.root)
            changes.new_files[place] = text
            changes.reasons.append((place, Remark(place, 1, "", _REASONS[path])))
        elif not file.is_file() or file.read_bytes().splitlines() != text.encode().splitlines():
            left[path] = "This file is there already, and is kept. To get a new one, move it away first."
    changes.unsure += (Remark(str(top / path), 1, "", reason) for path, reason in left.items())
    return make_patch(catalog.root, changes)


def _require_in_a_checkout(catalog: Catalog, root: str) -> None:
    is_ignored = False
    with suppress(SkillgraphError):  # It need not be a repository yet.
        is_ignored = Repository(catalog.root).ignores_all_of(root)
    if is_ignored:
        message = f"git ignores '{root}', so a CI job would not find it. Give another folder with --root."
        raise SkillgraphError(message, "root_not_found")


def _pages_workflows(top: Path) -> Iterator[str]:
    paths = sorted(file.relative_to(top).as_posix() for file in (top / _WORKFLOWS).glob("*.y*ml"))
    # No job can deploy to Pages without this permission, whichever action it calls.
    for path, text in texts_with(top, paths, ["pages"]):
        if path != _SITE and re.search(r"""\bpages["']?:\s*["']?write|deploy-pages""", text):
            yield path


def _embedded(catalog: Catalog, top: Path, left: dict[str, str]) -> Iterator[str]:
    """The README, which may get regions later, and the files that have some. Any that fail go to `left`."""
    tracked = [*filter(is_markdown, tracked_files(catalog))]
    marked = (catalog.root / path for path, _ in texts_with(catalog.root, tracked, ["skillgraph:"]))
    readme = top / "README.md"
    for file in sorted({*(Path(os.path.abspath(each)) for each in marked), *[readme] * readme.is_file()}):
        path = file.relative_to(top).as_posix()
        try:
            regions = embed(catalog, file, check=True)
        except SkillgraphError as error:
            problem = one_line(str(error).replace(file.as_posix(), path))
        else:
            problem = "A region is out of date." * any(each.stale for each in regions)
            if not problem and (regions or file == readme):
                yield path
        if problem:
            left[path] = f"{problem} Once `skills embed` has passed, list the file under `embed` in {_GATE}."


def _branch_filter(top: Path) -> str:
    """The main branch as a workflow's filter, in which `+` and `!` are signs."""
    return re.sub(r"[+!]", r"\\\g<0>", main_branch(top) or "main")


def _render(name: str, facts: dict[str, object]) -> str:
    # The usual braces are those of a workflow's own expressions.
    templates = jinja2.Environment(
        "<%", "%>", "<<", ">>", "<#", "#>", trim_blocks=True, keep_trailing_newline=True
    )
    templates.loader = jinja2.FileSystemLoader(_FILES)
    templates.filters |= {"toml": _quoted, "yaml": _workflow_text}
    script = (_FILES / "gate.sh").read_text(encoding="utf-8")
    return templates.get_template(f"{name}.j2").render(facts, script=script)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _workflow_text(text: str) -> str:
    """A value that is text both to YAML and to GitHub, which reads `${{` even in quotes."""
    return _quoted(text.replace("${{", "${{ '${{' }}"))
