"""The commands that work on a whole root, beside their peers."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from benchmarks.timing import SKILLS, Cost, best, megabytes, run
from skillgraph import load_catalog
from skillgraph.files.document import read_document

_PEERS = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])


def measure(root: Path, workdir: Path, repeats: int, *, peers: bool) -> dict[str, Cost]:
    """The cost of each piece of work on a root, which is edited on the way. A missing peer is left out."""
    skills = partial(run, *SKILLS, "--root", root, folder=workdir)
    site = workdir / "site"
    edited = sorted(root.rglob("SKILL.md"))[0]

    def check(prepare: Callable[[Path], object], path: Path) -> Cost:
        prepare(path)
        return skills("check", exit_codes=(0, 1))

    def cold_site() -> Cost:
        _forget(site)
        return skills("site", "-o", site)

    def site_after_edit() -> Cost:
        _edit(edited)
        return skills("site", "-o", site)

    costs = best(
        repeats * 3,
        script=partial(run, sys.executable, Path(__file__).with_name("frontmatter_only.py"), root),
        graph=partial(skills, "graph", "--json"),
        whole=partial(skills, "graph", "--json", "--all", "--heuristic"),
    )
    checkers = {"check": partial(check, _forget, site), "recheck": partial(check, _edit, edited)}
    if peers and (agnix := shutil.which("agnix", path=_PEERS)):
        checkers["agnix"] = partial(run, agnix, "--max-files", "0", root, folder=workdir, exit_codes=(0, 1))
    costs |= best(repeats * 3, **checkers)

    builders = {"site": cold_site, "rebuild": site_after_edit}
    if peers and (zensical := shutil.which("zensical", path=_PEERS)):
        builders["zensical"] = partial(_zensical, zensical, root, workdir / "zensical")
    costs |= best(repeats, **builders)
    _forget(site)
    costs["first_page"], costs["serve"] = _serve(root, workdir, edited, repeats)

    base = shutil.copytree(root, workdir / "base", symlinks=True)
    _edit(edited)
    show = partial(skills, "show", edited.parent.name)
    return costs | best(
        repeats,
        show=show,
        needs=partial(skills, "needs", edited.parent.name),
        diff=partial(skills, "diff", base, exit_codes=(0, 1)),
    )


def _forget(site: Path) -> None:
    for folder in (site, os.environ["SKILLGRAPH_CACHE_DIR"]):
        shutil.rmtree(folder, ignore_errors=True)


def _edit(file: Path) -> str:
    """Add a paragraph at the top of the body, which moves every line of evidence below it."""
    head, rule, body = file.read_text(encoding="utf-8").partition("\n---\n")
    paragraph = f"Edited at {time.time_ns()}."
    file.write_text(f"{head}{rule}\n{paragraph}\n{body}", encoding="utf-8")
    return paragraph


def _zensical(program: str, root: Path, project: Path) -> Cost:
    """A cold build of the Markdown that our site has pages for: skills, their files and agents."""
    shutil.rmtree(project, ignore_errors=True)
    for file in (*root.rglob("SKILL.md"), *root.rglob("agents/*.md")):
        for page in file.parent.rglob("*.md") if file.name == "SKILL.md" else [file]:
            target = project / "docs" / page.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            # Zensical fails on frontmatter that is not valid YAML, so it gets the fields as we read them.
            document, _ = read_document(page, page.name)
            fields = json.dumps(document.fields, ensure_ascii=False)
            target.write_text(f"---\n{fields}\n---\n{document.body}", encoding="utf-8")
    (project / "docs/index.md").write_text("# Home\n")
    (project / "mkdocs.yml").write_text("site_name: Benchmark\nnav: [index.md]\n")
    return run(program, "build", "-f", "mkdocs.yml", folder=project)


def _serve(root: Path, workdir: Path, edited: Path, repeats: int) -> tuple[Cost, Cost]:
    """From the start to a skill's page, with no cache; and from saving its file to the page with the edit."""
    command = [*SKILLS, "serve", "-q", "--port", "0", "--root", str(root)]
    page, times = _address_of(root, edited), []
    started = time.perf_counter()
    with subprocess.Popen(
        command, cwd=workdir, stdout=subprocess.PIPE, text=True, stderr=subprocess.DEVNULL
    ) as server:
        try:
            url = server.stdout.readline().split()[2]
            _read(url + page)
            first_page = time.perf_counter() - started
            for version in range(repeats):
                _read(f"{url}no-such-file", missing_ok=True)  # Only the whole site can answer this.
                started, paragraph = time.perf_counter(), _edit(edited)
                while f'"version": {version},' in _read(f"{url}__skillgraph__/state?after={version}"):
                    if time.perf_counter() - started > 300:
                        raise SystemExit("The server did not rebuild.")
                if paragraph not in _read(url + page):
                    raise SystemExit("The reloaded page lacks the edit.")
                times.append(time.perf_counter() - started)
        finally:
            server.terminate()
        peak = megabytes(os.wait4(server.pid, 0)[2].ru_maxrss)
    return Cost(first_page, peak), Cost(min(times), peak)


def _address_of(root: Path, file: Path) -> str:
    [skill] = (each for each in load_catalog(root).skills if root / each.source_path == file)
    return f"skills/{skill.id.lower()}/index.html"


def _read(url: str, *, missing_ok: bool = False) -> str:
    try:
        with build_opener(ProxyHandler({})).open(url) as answer:
            return answer.read().decode()
    except HTTPError:
        if missing_ok:
            return ""
        raise
