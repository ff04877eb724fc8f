"""How long large flows take, as whole commands."""

import json
import random
from pathlib import Path

from benchmarks.timing import best_skills


def measure(workdir: Path) -> list[tuple[str, str]]:
    """Rows of what was timed, and the best of a few tries."""
    rows = []
    for size in (1000, 10_000):
        file = workdir / f"pipeline-{size}.json"
        file.write_text(json.dumps(_pipeline(size), indent=2), encoding="utf-8")
        rows.append((f"Check and plan a {size:,}-step pipeline", best_skills("plan", file)))
        rows.append((f"Draw a {size:,}-step pipeline as Mermaid", best_skills("diagram", file)))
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
