"""The commands that work on a whole root, beside their peers."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from benchmarks.timing import SKILLS, Cost, best, megabytes, run
from skillgraph import load_catalog
from skillgraph.files.document import read_document

_PEERS = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
_DESCRIPTION = re.compile(r"""^description:\s*(?:[>|][-+]?\s+|["'])?""", re.MULTILINE)


class Bench:
    """Measures a root, which is edited on the way. Its parent folder takes the outputs.

    A real root is also given to the peers that are installed, and its quick commands get more tries.
    """

    def __init__(self, root: Path, repeats: int, *, is_real: bool) -> None:
        self._root, self._site, self._is_real = root, root.parent / "site", is_real
        self._repeats, self._quick_repeats = repeats, repeats * (5 if is_real else 1)
        self._skills = partial(run, *SKILLS, "--root", root, folder=root.parent)
        self._edited = sorted(root.rglob("SKILL.md"))[0]

    def measure(self, groups: Collection[str]) -> dict[str, Cost]:
        """The cost of each piece of work in some groups of rows."""
        costs = self._graph() if "graph" in groups else {}
        costs |= self._check() if "check" in groups or "serve" in groups else {}
        costs |= self._questions() if "questions" in groups else {}
        costs |= self._build() if "site" in groups else {}
        return costs | (self._serve() if "serve" in groups else {})

    def _peer(self, name: str) -> str | None:
        return shutil.which(name, path=_PEERS) if self._is_real else None

    def _graph(self) -> dict[str, Cost]:
        script = Path(__file__).with_name("frontmatter_only.py")
        return best(
            self._quick_repeats,
            graph=partial(self._skills, "graph", "--json"),
            whole=partial(self._skills, "graph", "--json", "--all", "--heuristic"),
            **{"the script": partial(run, sys.executable, script, self._root)},
        )

    def _check(self) -> dict[str, Cost]:
        def check(prepare: Callable[[Path], object], path: Path) -> Cost:
            prepare(path)
            return self._skills("check", exit_codes=(0, 1))

        checkers = {
            "check": partial(check, _forget, self._site),
            "recheck": partial(check, _edit, self._edited),
        }
        if agnix := self._peer("agnix"):
            command = (agnix, "--max-files", "0", self._root)
            checkers["agnix"] = partial(run, *command, folder=self._root.parent, exit_codes=(0, 1))
        return best(self._quick_repeats, **checkers)

    def _questions(self) -> dict[str, Cost]:
        def cold(*arguments: object) -> Cost:
            _forget(self._site)
            return self._skills(*arguments, exit_codes=(0, 1) if arguments[0] == "diff" else (0,))

        base = shutil.copytree(self._root, self._root.parent / "base", symlinks=True)
        _edit(self._edited)
        name = self._edited.parent.name
        return best(
            self._repeats,
            show=partial(cold, "show", name),
            needs=partial(cold, "needs", name),
            diff=partial(cold, "diff", base),
        )

    def _build(self) -> dict[str, Cost]:
        def build(prepare: Callable[[Path], object], path: Path) -> Cost:
            prepare(path)
            return self._skills("site", "-o", self._site)

        builders = {
            "site": partial(build, _forget, self._site),
            "rebuild": partial(build, _edit, self._edited),
        }
        if zensical := self._peer("zensical"):
            builders["Zensical"] = partial(_zensical, zensical, self._root, self._root.parent / "zensical")
        return best(self._repeats, **builders)

    def _serve(self) -> dict[str, Cost]:
        """From the start to a skill's page, with no cache; and from each change to the page that has it."""
        _forget(self._site)
        edited, times = self._edited, defaultdict(list)
        page = _address_of(self._root, edited)
        other = max(self._root.rglob("SKILL.md")).parent.name
        added = edited.parent.with_name("added-for-the-benchmark")

        def add() -> tuple[str, str]:
            added.mkdir()
            (added / "SKILL.md").write_text(f"---\nname: {added.name}\ndescription: Is new.\n---\nText.\n")
            return page.replace(f"{edited.parent.name.lower()}/", f"{added.name}/"), "Is new."

        def rename() -> tuple[str, str]:
            file = added.rename(added.with_name(f"renamed-{time.time_ns()}")) / "SKILL.md"
            file.write_text(file.read_text().replace(added.name, file.parent.name))
            return page.replace(f"{edited.parent.name.lower()}/", f"{file.parent.name}/"), "Is new."

        changes = {"edit": lambda: (page, _edit(edited)), "describe": lambda: (page, _describe(edited))}
        changes |= {"refer": lambda: (page, _edit(edited, f"Run `/{other}` first. "))}
        changes |= {"add": add, "rename": rename} if self._is_real else {}
        command = [*SKILLS, "serve", "-q", "--port", "0", "--root", str(self._root)]
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=self._root.parent, stdout=subprocess.PIPE, text=True, stderr=subprocess.DEVNULL
        ) as server:
            try:
                url = server.stdout.readline().split()[2]
                _read(url + page)
                times["first_page"].append(time.perf_counter() - started)
                for name, change in [*changes.items()] * self._repeats * (2 if self._is_real else 1):
                    times[name].append(_until_shown(url, change))
            finally:
                server.terminate()
            peak = megabytes(os.wait4(server.pid, 0)[2].ru_maxrss)
        return {name: Cost(min(seconds), peak) for name, seconds in times.items()}


def _until_shown(url: str, change: Callable[[], tuple[str, str]]) -> float:
    """The seconds from a change, which gives a page and words, until the reloaded page has those words."""
    _read(f"{url}no-such-file", missing_ok=True)  # Only the whole site can answer this, so the server rests.
    version = json.loads(_read(f"{url}__skillgraph__/state"))["version"]
    started = time.perf_counter()
    page, words = change()
    while time.perf_counter() - started < 300:
        before, version = version, json.loads(_read(f"{url}__skillgraph__/state?after={version}"))["version"]
        if version != before and words in _read(url + page, missing_ok=True):
            return time.perf_counter() - started
    raise SystemExit(f"{page} never showed the change.")


def _forget(site: Path) -> None:
    for folder in (site, os.environ["SKILLGRAPH_CACHE_DIR"]):
        shutil.rmtree(folder, ignore_errors=True)


def _edit(file: Path, lead: str = "") -> str:
    """Add a paragraph at the top of the body, which moves every line of evidence below it."""
    head, rule, body = file.read_text(encoding="utf-8").partition("\n---\n")
    paragraph = f"Edited at {time.time_ns()}."
    file.write_text(f"{head}{rule}\n{lead}{paragraph}\n{body}", encoding="utf-8")
    return paragraph


def _describe(file: Path) -> str:
    """Put a new word at the start of the description, however that is quoted."""
    word = f"Edited{time.time_ns()}"
    text = file.read_text(encoding="utf-8")
    file.write_text(_DESCRIPTION.sub(rf"\g<0>{word} ", text, count=1), encoding="utf-8")
    return word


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
