"""The commands that work on a whole root, beside their peers."""

import os
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from benchmarks.timing import SKILLS, Cost, best, megabytes, run

_PEERS = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])


def measure(root: Path, workdir: Path, repeats: int, *, peers: bool) -> dict[str, Cost]:
    """The cost of each piece of work on a root, which is edited on the way. A missing peer is left out."""
    skills = partial(run, *SKILLS, "--root", root, folder=workdir)
    site = workdir / "site"
    edited = sorted(root.rglob("SKILL.md"))[0]

    def cold_site() -> Cost:
        shutil.rmtree(site, ignore_errors=True)
        return skills("site", "-o", site)

    def site_after_edit() -> Cost:
        _edit(edited)
        return skills("site", "-o", site)

    costs = best(
        repeats * 3,
        script=partial(run, sys.executable, Path(__file__).with_name("frontmatter_only.py"), root),
        graph=partial(skills, "graph", "--json"),
        heuristic=partial(skills, "graph", "--json", "--heuristic"),
    )
    checkers = {"check": partial(skills, "check", exit_codes=(0, 1))}
    if peers and (agnix := shutil.which("agnix", path=_PEERS)):
        checkers["agnix"] = partial(run, agnix, "--max-files", "0", root, folder=workdir, exit_codes=(0, 1))
    costs |= best(repeats, **checkers)

    builders = {"site": cold_site, "rebuild": site_after_edit}
    if peers and (zensical := shutil.which("zensical", path=_PEERS)):
        builders["zensical"] = partial(_zensical, zensical, root, workdir / "zensical")
    costs |= best(repeats, **builders)
    costs["serve"] = _serve(root, site, edited, repeats)

    base = shutil.copytree(root, workdir / "base", symlinks=True)
    _edit(edited)
    show = partial(skills, "show", edited.parent.name)
    return costs | best(repeats, show=show, diff=partial(skills, "diff", base, exit_codes=(0, 1)))


def _edit(file: Path) -> None:
    """Add a paragraph at the top of the body, which moves every line of evidence below it."""
    head, rule, body = file.read_text(encoding="utf-8").partition("\n---\n")
    file.write_text(f"{head}{rule}\nEdited at {time.time_ns()}.\n{body}", encoding="utf-8")


def _zensical(program: str, root: Path, project: Path) -> Cost:
    """A cold build of the Markdown that our site has pages for: skills, their files and agents."""
    shutil.rmtree(project, ignore_errors=True)
    for file in (*root.rglob("SKILL.md"), *root.rglob("agents/*.md")):
        for page in file.parent.rglob("*.md") if file.name == "SKILL.md" else [file]:
            target = project / "docs" / page.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(page, target)
    (project / "docs/index.md").write_text("# Home\n")
    (project / "mkdocs.yml").write_text("site_name: Benchmark\nnav: [index.md]\n")
    return run(program, "build", "-f", "mkdocs.yml", folder=project)


def _serve(root: Path, site: Path, edited: Path, repeats: int) -> Cost:
    """From saving a file to the server telling the browser to reload."""
    command = [*SKILLS, "serve", "-q", "--port", "0", "--root", str(root), "-o", str(site)]
    times = []
    with subprocess.Popen(
        command, cwd=site.parent, stdout=subprocess.PIPE, text=True, stderr=subprocess.DEVNULL
    ) as server:
        try:
            url = server.stdout.readline().split()[2]
            for version in range(repeats):
                started = time.perf_counter()
                _edit(edited)
                while f'"version": {version},' in _read(f"{url}__skillgraph__/state?after={version}"):
                    if time.perf_counter() - started > 300:
                        raise SystemExit("The server did not rebuild.")
                times.append(time.perf_counter() - started)
        finally:
            server.terminate()
        peak = megabytes(os.wait4(server.pid, 0)[2].ru_maxrss)
    return Cost(min(times), peak)


def _read(url: str) -> str:
    with build_opener(ProxyHandler({})).open(url) as answer:
        return answer.read().decode()
