"""Run the benchmarks, and print Markdown tables."""

import argparse
import compileall
import os
import shutil
import tempfile
from pathlib import Path

import skillgraph
from benchmarks import flows, runs, skills, transcripts
from benchmarks.generate import generate
from benchmarks.timing import Cost

# For each piece of work: its name, and the one that its time is compared with.
_WORK = {
    "script": ("A script that only reads frontmatter", None),
    "graph": ("`graph --json`", "script"),
    "whole": ("`graph --json --all --heuristic`", "script"),
    "agnix": ("agnix", None),
    "check": ("`check`, cold", "agnix"),
    "recheck": ("`check` after one edit", "agnix"),
    "zensical": ("Zensical, cold", None),
    "site": ("`site`, cold", "zensical"),
    "rebuild": ("`site` after one edit", "zensical"),
    "serve": ("`serve`, from saving a file to the reloaded page", "zensical"),
    "first_page": ("`serve`, from its start to the first page", "check"),
    "show": ("`show`", None),
    "needs": ("`needs`", None),
    "diff": ("`diff` against a folder", None),
}
_LARGEST_WITH_PEERS = 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000], help="numbers of skills")
    parser.add_argument("--root", type=Path, help="measure a copy of this folder instead of generated kits")
    parser.add_argument("--skills-of", type=Path, help="measure every SKILL.md under this folder, as one kit")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    compileall.compile_dir(Path(skillgraph.__file__).parent, quiet=1)  # As an install does.

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLGRAPH_CACHE_DIR"] = os.path.join(scratch, "cache")
        if source := options.root or options.skills_of:
            root = Path(scratch, source.resolve().name)
            if options.root:
                shutil.copytree(source, root, symlinks=True)
            else:
                _gather_skills(source, root)
            _print_table(root.name, skills.measure(root, Path(scratch), options.repeats, peers=True), {})
            return
        at_1000: dict[str, Cost] = {}
        for size in sorted(options.sizes):
            workdir = Path(scratch, str(size))
            generate(workdir / "kits", size)
            with_peers = size <= _LARGEST_WITH_PEERS
            costs = skills.measure(workdir / "kits", workdir, options.repeats, peers=with_peers)
            _print_table(f"{size:,} skills", costs, at_1000)
            at_1000 = costs if size == 1000 else at_1000
            shutil.rmtree(workdir)
        print("\n| Flows and runs | Cost |\n|---|---|")
        for what, figure in (
            row for each in (flows, runs, transcripts) for row in each.measure(Path(scratch))
        ):
            print(f"| {what} | {figure} |", flush=True)


def _gather_skills(source: Path, root: Path) -> None:
    """Each SKILL.md alone, in a folder of its own under `skills/`."""
    for number, file in enumerate(sorted(source.rglob("SKILL.md"))):
        folder = root / "skills" / file.parent.name
        folder = folder.with_name(f"{folder.name}-{number}") if folder.exists() else folder
        folder.mkdir(parents=True)
        shutil.copyfile(file, folder / "SKILL.md")


def _print_table(title: str, costs: dict[str, Cost], at_1000: dict[str, Cost]) -> None:
    print(f"\n| {title} | Time | Memory | Ratio |\n|---|---:|---:|---|")
    for key, (name, peer) in _WORK.items():
        if key not in costs:
            continue
        cost, ratio = costs[key], ""
        if key in at_1000:
            ratio = f"{cost.seconds / at_1000[key].seconds:.1f} × the time of 1,000"
        elif peer == "zensical" and peer in costs:
            ratio = f"{costs[peer].seconds / cost.seconds:.1f} × faster than Zensical"
        elif peer in costs:
            ratio = f"{cost.seconds / costs[peer].seconds:.1f} × the time of {peer}"
        print(f"| {name} | {cost.seconds:.2f} s | {cost.megabytes:.0f} MB | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
