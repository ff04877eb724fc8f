"""How long large flows take, as whole commands. Run with `python -m benchmarks.flows`."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from skillgraph.api.catalog import load_catalog
from skillgraph.api.flows import find_flows

_REPEATS = 3
_PARAGRAPH = "Read the input, compare each step with the plan, and write down what differs and why.\n\n"


def measure(workdir: Path) -> list[tuple[str, str]]:
    """Rows of what was timed, and the best of a few tries."""
    rows = []
    for size in (1000, 10_000):
        file = workdir / f"pipeline-{size}.json"
        file.write_text(json.dumps(_pipeline(size), indent=2), encoding="utf-8")
        rows.append((f"Check and plan a {size:,}-step pipeline", _best(partial(_skills, "plan", file))))
        rows.append((f"Draw a {size:,}-step pipeline as Mermaid", _best(partial(_skills, "diagram", file))))
    catalog = load_catalog(_kit(workdir / "phased-kit", 1000))
    rows.append(
        ("Find the flows of 1,000 loaded skills, one in eight phased", _best(partial(find_flows, catalog)))
    )
    return rows


def _pipeline(size: int) -> dict[str, object]:
    """Each step waits for up to three recent ones, and every tenth is a condition on the first."""
    chance = random.Random(size)
    steps: list[dict[str, object]] = []
    for number in range(size):
        recent = [f"s{each}" for each in range(max(0, number - 20), number)]
        needs = {*recent[-1:], *chance.sample(recent, min(2, len(recent)))}
        step = {"id": f"s{number}", "name": f"Step {number}", "role": "Work.", "depends_on": sorted(needs)}
        if number % 10 == 5:
            step |= {
                "type": "condition",
                "condition": "nodes.s0.output_data.n > 1",
                "on_true": [f"s{number + 1}"],
            }
        steps.append(step | {"timeout": chance.randint(5, 600)})
    return {"pipeline_name": f"{size} steps", "agents": steps}


def _kit(root: Path, skills: int) -> Path:
    for number in range(skills):
        word = "Phase" if number % 8 == 0 else "Topic"
        body = "".join(f"## {word} {each}\n\n{_PARAGRAPH * 18}" for each in range(1, 6))
        folder = root / "skills" / f"skill-{number}"
        folder.mkdir(parents=True, exist_ok=True)
        head = f"---\nname: skill-{number}\ndescription: A sample.\n---\n"
        (folder / "SKILL.md").write_text(head + body, encoding="utf-8")
    return root


def _skills(command: str, file: Path) -> None:
    subprocess.run([sys.executable, "-m", "skillgraph", command, str(file)], check=True, capture_output=True)


def _best(work: Callable[[], object]) -> str:
    times = []
    for _ in range(_REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return f"{min(times):.2f} s"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for what, figure in measure(Path(scratch)):
            print(f"{what}: {figure}")
