"""Run the benchmarks, and print Markdown tables."""

import argparse
import compileall
import os
import shutil
import tempfile
from pathlib import Path

import skillgraph
from benchmarks import flows, runs, skills
from benchmarks.generate import generate
from benchmarks.timing import Cost

# For each piece of work: its name, the peer it is held to, and the most it may take of that peer's time.
_WORK = {
    "script": ("A script that only reads frontmatter", None, 0),
    "graph": ("`graph --json`", "script", 3.5),
    "heuristic": ("`graph --json --heuristic`", "script", 7),
    "agnix": ("agnix", None, 0),
    "check": ("`check`", "agnix", 1),
    "zensical": ("Zensical, cold", None, 0),
    "site": ("`site`, cold", "zensical", 1 / 4),
    "rebuild": ("`site` after one edit", "zensical", 1 / 15),
    "serve": ("`serve` after one edit", "zensical", 1 / 15),
    "show": ("`show`", None, 0),
    "diff": ("`diff` against a folder", None, 0),
}
_LARGEST_WITH_PEERS = 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000], help="numbers of skills")
    parser.add_argument("--root", type=Path, help="measure a copy of this folder instead of generated kits")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    compileall.compile_dir(Path(skillgraph.__file__).parent, quiet=1)  # As an install does.

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLGRAPH_CACHE_DIR"] = os.path.join(scratch, "cache")
        if options.root:
            root = shutil.copytree(options.root, Path(scratch, options.root.resolve().name), symlinks=True)
            _print_table(root.name, skills.measure(root, Path(scratch), options.repeats, peers=True), {})
            return
        at_1000: dict[str, Cost] = {}
        for size in sorted(options.sizes):
            workdir = Path(scratch, str(size))
            generate(workdir / "kits", size)
            with_peers = size <= _LARGEST_WITH_PEERS
            costs = skills.measure(workdir / "kits", workdir, options.repeats, peers=with_peers)
            _print_table(f"{size:,} skills", costs, at_1000, has_goals=size >= 1000)
            at_1000 = costs if size == 1000 else at_1000
            shutil.rmtree(workdir)
        print("\n| Flows and runs | Cost |\n|---|---|")
        for what, figure in (*flows.measure(Path(scratch)), *runs.measure(Path(scratch))):
            print(f"| {what} | {figure} |", flush=True)


def _print_table(
    title: str, costs: dict[str, Cost], at_1000: dict[str, Cost], *, has_goals: bool = True
) -> None:
    print(f"\n| {title} | Time | Memory | Ratio | Goal |\n|---|---:|---:|---|---|")
    for key, (name, peer, most) in _WORK.items():
        if key not in costs:
            continue
        cost, ratio, goal = costs[key], "", ""
        if key in at_1000:
            ratio, goal = (
                f"{cost.seconds / at_1000[key].seconds:.1f} × the time of 1,000",
                "at most 12, and 400 MB",
            )
        elif peer in costs and most < 1:
            ratio, goal = (
                f"{costs[peer].seconds / cost.seconds:.1f} × faster than Zensical",
                f"at least {1 / most:g}",
            )
        elif peer in costs:
            ratio, goal = (
                f"{cost.seconds / costs[peer].seconds:.2f} × the time of {peer}",
                f"at most {most:g}",
            )
        goal = goal if has_goals and key != "script" else ""
        print(f"| {name} | {cost.seconds:.2f} s | {cost.megabytes:.0f} MB | {ratio} | {goal} |", flush=True)


if __name__ == "__main__":
    main()
