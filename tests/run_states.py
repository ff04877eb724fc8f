"""Run states for tests, with times given as seconds from the run's creation."""

import json
from datetime import datetime, timedelta

from tests.support import FIXTURES

RUNS = FIXTURES / "runs"
SLOW_RUNS = FIXTURES / "slow-runs"
EXPECTED = json.loads((RUNS / "expected.json").read_text(encoding="utf-8"))


def saved(name):
    """A state that the orchestrator wrote, to change."""
    return json.loads((RUNS / name).read_text(encoding="utf-8"))


def at(seconds):
    return None if seconds is None else (datetime(2026, 3, 2, 9) + timedelta(seconds=seconds)).isoformat()


def node(start=None, end=None, *after, **fields):
    status = "completed" if end is not None else "pending" if start is None else "running"
    return {"status": status, "depends_on": after, "started_at": at(start), "completed_at": at(end)} | fields


def state(nodes, seconds=10, begin=0, name="Job", **fields):
    return {
        "pipeline_id": f"{name}_{begin}",
        "pipeline_name": name,
        "created_at": at(begin),
        "updated_at": at(begin + seconds),
        "nodes": nodes,
    } | fields


def chain(length):
    """Steps of one to five seconds, each after the last."""
    return {f"s{n}": node(n * 5, n * 5 + 1 + n % 5, *[f"s{n - 1}"][:n]) for n in range(length)}


def steps_of(data):
    return {step["id"]: step for step in data["steps"]}
