"""Time and memory of reports on large runs."""

import json
import random
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.timing import best_skills

_START = datetime(2026, 3, 2, 9)
_LANES = 8


def make_state(steps: int, seed: int = 1, output_bytes: int = 200) -> dict[str, Any]:
    """A seeded run of eight lanes that cross now and then, with retries, skips and one late failure."""
    chance = random.Random(seed)
    nodes: dict[str, Any] = {}
    ended: dict[str, int] = {}
    for number in range(steps):
        earlier = [number - _LANES] + [number - _LANES - 1] * (chance.random() < 0.2)
        needs = [f"step_{each}" for each in earlier if each >= 0]
        node = nodes[f"step_{number}"] = {
            "name": f"{chance.choice(['Fetch', 'Clean', 'Summarise', 'Check'])} part {number}",
            "type": "task",
            "status": "pending",
            "depends_on": needs,
            "retry_count": 0,
            "max_retry": 3,
            "timeout": 120,
            "fallback": "skip",
            "output_data": {},
        }
        if not all(each in ended for each in needs):
            continue
        start = max((ended[each] for each in needs), default=0) + chance.randint(0, 3)
        node["started_at"] = _time(start)
        if number == steps * 9 // 10:
            node.update(status="failed", retry_count=3, fallback="abort", error="HTTP 500")
            continue
        end = ended[f"step_{number}"] = start + chance.randint(5, 90)
        if chance.random() < 0.005:
            node.update(status="skipped", retry_count=3, error="已跳过：HTTP 429")
            continue
        tokens = chance.randint(200, 9000)
        node.update(
            status="completed",
            completed_at=_time(end),
            retry_count=int(chance.random() < 0.03),
            output_data={"text": "x" * output_bytes},
            cost_data={"tokens": tokens, "cost_rmb": tokens / 1e5, "model": f"model-{chance.choice('abc')}"},
        )
    return {
        "pipeline_id": f"Large_run_{seed}",
        "pipeline_name": "Large run",
        "created_at": _time(0),
        "updated_at": _time(max(ended.values(), default=0)),
        "status": "aborted",
        "nodes": nodes,
    }


def measure(workdir: Path) -> list[tuple[str, str]]:
    """What was measured, and its best time of three with its peak memory."""
    workdir.mkdir(parents=True, exist_ok=True)
    small, large, heavy, folder = (workdir / each for each in ("1k.json", "10k.json", "50mb.json", "saved"))
    _save(small, make_state(1000))
    _save(large, make_state(10_000))
    _save(heavy, make_state(100, output_bytes=530_000))
    folder.mkdir(exist_ok=True)
    for seed in range(200):
        _save(folder / f"{seed}.json", make_state(50, seed))
    work = {
        "`report`, HTML, 1,000 steps": ["report", small, "--format", "html"],
        "`report`, text, 1,000 steps": ["report", small],
        "`gantt`, SVG, 1,000 steps": ["gantt", small],
        "`report`, HTML, 10,000 steps": ["report", large, "--format", "html"],
        "`report`, HTML, a 50 MB state": ["report", heavy, "--format", "html"],
        "`compare`, 200 states of 50 steps": ["compare", folder],
    }
    return [(what, best_skills(*arguments)) for what, arguments in work.items()]


def _time(seconds: int) -> str:
    return (_START + timedelta(seconds=seconds)).isoformat()


def _save(file: Path, state: dict[str, Any]) -> None:
    with file.open("w", encoding="utf-8") as stream:
        json.dump(state, stream, indent=2, ensure_ascii=False)
