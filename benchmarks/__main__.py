"""Run the benchmarks, and print Markdown tables."""

import argparse
import compileall
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import skillgraph
from benchmarks import flows, runs, transcripts
from benchmarks.generate import generate
from benchmarks.skills import Bench
from benchmarks.timing import Cost

_GROUPS = ("graph", "check", "site", "serve", "questions")
# For each piece of work: its name, and the one that its time is compared with.
_WORK = {
    "edit": ("`serve`, from a save to the page", "check"),
    "describe": ("`serve`, after changing a description", "check"),
    "refer": ("`serve`, after adding a reference", "check"),
    "add": ("`serve`, after adding a skill", "check"),
    "rename": ("`serve`, after renaming a skill", "check"),
    "first_page": ("`serve`, from its start to the first page", "check"),
    "recheck": ("`check` after one edit", "agnix"),
    "check": ("`check`, cold", "agnix"),
    "rebuild": ("`site` after one edit", "Zensical"),
    "site": ("`site`, cold", "Zensical"),
    "whole": ("`graph --json --all --heuristic`", "the script"),
    "graph": ("`graph --json`", "the script"),
    "show": ("`show`", None),
    "needs": ("`needs`", None),
    "diff": ("`diff` against a folder", None),
    "agnix": ("agnix", None),
    "Zensical": ("Zensical, cold", None),
    "the script": ("A script that only reads frontmatter", None),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--skills-of", type=Path, nargs="+", default=[], help="every SKILL.md under each folder, as one kit")
    add("--root", type=Path, nargs="+", default=[], help="a copy of each folder")
    add("--sizes", type=int, nargs="+", default=[], help="generated kits, compared with the first size")
    add("--rows", nargs="+", choices=_GROUPS, default=_GROUPS, help="only these groups of rows")
    add("--runs", action="store_true", help="flows, runs and transcripts")
    add("--repeats", type=int, default=1, help="tries of each; quick commands on real roots get 5 for each")
    options = parser.parse_args()
    if not (options.skills_of or options.root or options.sizes or options.runs):
        options.sizes, options.runs = [1000, 10_000], True
    compileall.compile_dir(Path(skillgraph.__file__).parent, quiet=1)  # As an install does.

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLGRAPH_CACHE_DIR"] = os.path.join(scratch, "cache")
        real, generated = {}, {}
        for source in (*options.skills_of, *options.root):
            root = Path(tempfile.mkdtemp(dir=scratch), source.resolve().name)
            if source in options.root:
                shutil.copytree(source, root, symlinks=True)
            else:
                _gather_skills(source, root)
            real[str(source)] = Bench(root, options.repeats, is_real=True).measure(options.rows)
        _print_table(real, against_first=False)
        for size in options.sizes:
            root = Path(tempfile.mkdtemp(dir=scratch), "kits")
            generate(root, size)
            generated[f"{size:,} generated"] = Bench(root, options.repeats, is_real=False).measure(
                options.rows
            )
        _print_table(generated, against_first=True)
        if options.runs:
            print("\n| Flows and runs | Cost |\n|---|---|")
            for each in (flows, runs, transcripts):
                for what, figure in each.measure(Path(scratch)):
                    print(f"| {what} | {figure} |", flush=True)


def _gather_skills(source: Path, root: Path) -> None:
    """Each SKILL.md alone, in a folder of its own under `skills/`."""
    for number, file in enumerate(sorted(source.rglob("SKILL.md"))):
        folder = root / "skills" / file.parent.name
        folder = folder.with_name(f"{folder.name}-{number}") if folder.exists() else folder
        folder.mkdir(parents=True)
        shutil.copyfile(file, folder / "SKILL.md")


def _print_table(roots: Mapping[str, Mapping[str, Cost]], *, against_first: bool) -> None:
    """A column for each root. Times are compared with a peer's, or with the first root's."""
    if not roots:
        return
    first = next(iter(roots.values()))
    print(f"\n| | {' | '.join(roots)} |\n|{'---|' * (len(roots) + 1)}")
    for key, (name, peer) in _WORK.items():
        if key in first:
            cells = (
                f"**{costs[key].seconds / first[key].seconds:.1f} times**: {costs[key]}"
                if against_first and costs is not first
                else _against_peer(costs, key, peer)
                for costs in roots.values()
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _against_peer(costs: Mapping[str, Cost], key: str, peer: str | None) -> str:
    if peer not in costs:
        return str(costs[key])
    ratio = costs[key].seconds / costs[peer].seconds
    if peer == "Zensical":
        return f"**{1 / ratio:.1f} times faster** than Zensical: {costs[key]}"
    if peer == "check":
        return f"**{ratio:.0%}** of a cold `check`: {costs[key]}"
    return f"**{ratio:.1f} times** {peer}: {costs[key]}"


if __name__ == "__main__":
    main()
