"""Runs the install commands of a site's pages, and checks that what they say to type then loads.

The commands name a repository on GitHub, which git's `insteadOf` turns into a local one.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from conformance import layouts
from conformance.ask import ASK, Sandbox, install
from skillgraph import load_catalog
from skillgraph.model.part import Part
from skillgraph.runtimes import RUNTIMES
from skillgraph.site.gather import site_content, site_workspace
from skillgraph.site.install.client import CLIENT_TITLE
from skillgraph.site.install.way import Way
from skillgraph.site.pages.planner import Planner


def _text(name: str, body: str = "Go.") -> str:
    return f"---\nname: {name}\ndescription: Does {name}.\n---\n{body}\n"


_MARKET = '{"name": "harbour", "owner": {"name": "o"}, "plugins": [{"name": "ferry", "source": "./ferry"}]}'
# Each layout, and the names of the parts whose pages are tried.
LAYOUTS: dict[str, tuple[layouts.Files, set[str]]] = {
    "marketplace": (
        {
            ".claude-plugin/marketplace.json": _MARKET,
            "ferry/.claude-plugin/plugin.json": '{"name": "ferry"}',
            "ferry/skills/moor/SKILL.md": _text("moor"),
            "ferry/agents/deck/pilot.md": _text("pilot"),
        },
        {"moor", "pilot"},
    ),
    "project": (
        {
            ".claude/commands/crew/muster.md": "---\ndescription: Musters.\n---\nCount $ARGUMENTS.\n",
            ".claude/agents/deck/mate.md": _text("mate"),
            ".claude/agents/deck/cook.md": _text("cook"),
        },
        {"muster", "mate"},
    ),
    "top-skill": ({"SKILL.md": _text("boats"), "skills/tow/SKILL.md": _text("tow")}, {"tow"}),
}
_RUNTIME_OF = {each.title: each.id for each in RUNTIMES.values()} | {CLIENT_TITLE: "claude-code"}


def ways_of(repository: Path, names: set[str]) -> Iterator[tuple[Part, Way]]:
    planner = Planner(site_content(site_workspace(load_catalog(repository)), None, False))
    for part in (each for each in planner.content.whole.nodes if each.name in names):
        for way in planner.install.for_part(part):
            # Only Claude Code lists its agents.
            if _RUNTIME_OF[way.title] in (("claude-code",) if part.type == "agent" else ASK):
                yield part, way


def fault_of(tools: Path, repository: Path, part: Part, way: Way) -> str | None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, project = Path(scratch, "home"), Path(scratch, "project")
        local = f'[url "{repository.as_uri()}"]\n'
        for start in ("https://github.com/", "git@github.com:"):
            local += f"insteadOf = {start}harbour/boats\ninsteadOf = {start}harbour/boats.git\n"
        layouts.write({".gitconfig": local}, home)
        project.mkdir()
        box = Sandbox(tools, home, project)
        for step in way.steps:
            # What a user types into Claude Code has a command of the same words, and the client asks nothing.
            command = f"claude {step[1:]}" if step.startswith("/") else step
            if step.startswith("npx "):
                command = f"{step.removeprefix('npx ')} --yes --agent claude-code"
            if not box.succeeds("sh", "-c", command):
                return f"`{step}` failed"
        box.succeeds("rm", "-rf", "boats")
        name = (way.invocation or part.name).replace("@agent-", "agent ").lstrip("/$")
        return None if name in ASK[_RUNTIME_OF[way.title]](box) else f"{name} does not load"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.site_commands", description=__doc__)
    parser.add_argument("--tools", type=Path, default=Path("build/runtimes"), help="where they are installed")
    tools, faults = install(parser.parse_args().tools), 0
    for layout, (files, names) in LAYOUTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            repository = Path(scratch, "boats")
            layouts.write(files, repository)
            for command in (
                "init",
                "remote add origin https://github.com/harbour/boats",
                "add .",
                "-c user.name=a -c user.email=a@example.org commit -m Start",
            ):
                subprocess.run(["git", *command.split()], cwd=repository, check=True, capture_output=True)
            ways = [*ways_of(repository, names)]
            faults += len(names - {part.name for part, _ in ways})
            for part, way in ways:
                fault = fault_of(tools, repository, part, way)
                faults += fault is not None
                print(f"{layout}, {part.name}, {way.title}: {fault or 'installs and loads'}", flush=True)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
