"""Holds the graph, `diff` and `rename` to one verdict: `python -m tests.agreement ROOT [TARGETS]`.

For each edge to a skill, agent or command, deleting its target must be seen by `diff` at the edge's line, and
renaming the target must change that line.
"""

import random
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import skillgraph


def compare(source, most_targets=None):
    """How many places were tried, and each at which `diff` or `rename` disagrees with the graph."""
    with tempfile.TemporaryDirectory() as scratch:
        base, head = (Path(scratch, side, source.name).resolve() for side in ("base", "head"))
        for copy in (base, head):
            shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        catalog = skillgraph.load_catalog(base)
        parts, places = {part.id: part for part in catalog.parts}, defaultdict(set)
        for edge in skillgraph.build_graph(catalog, heuristic=True, all_parts=True).edges:
            target = parts[edge.target]
            if target.type in ("skill", "agent", "command"):
                home = target.folder if target.type == "skill" else target.source_path
                # In "a → b" within b's own file, the line goes with b.
                places[target.id, home] |= {
                    (path, line) for path, line, _ in edge.locations if not f"{path}/".startswith(f"{home}/")
                }
        chosen = random.Random(1).sample(sorted(places), min(len(places), most_targets or len(places)))
        faults = []
        for target, home in chosen:
            seen = {"diff": _seen_by_diff(base, head, home), "rename": _changed_by_rename(catalog, target)}
            faults += (
                f"{path}:{line}: {feature} misses {target}"
                for feature, lines in seen.items()
                for path, line in sorted(places[target, home] - lines)
            )
        return sum(len(places[each]) for each in chosen), faults


def _seen_by_diff(base, head, home):
    aside = head.parent / "aside"
    (head / home).rename(aside)
    findings = skillgraph.diff(base, root=head).new_findings
    aside.rename(head / home)
    return {(finding.path, finding.line) for finding in findings}


def _changed_by_rename(catalog, target):
    patch = skillgraph.rename(catalog, target, "renamed-for-this-test")
    return {
        ((patch.top / change.old_path).relative_to(catalog.root).as_posix(), number)
        for change in patch.operations.writes
        for number, (old, new) in enumerate(zip(change.before.splitlines(), change.after.splitlines()), 1)  # noqa: B905
        if old != new
    }


if __name__ == "__main__":
    tried, faults = compare(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:]))
    print(*faults, f"{tried} places, {len(faults)} disagreements", sep="\n")
    sys.exit(bool(faults))
