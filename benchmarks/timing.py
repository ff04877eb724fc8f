"""Timing whole commands, start-up included."""

import select
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

SKILLS = (sys.executable, "-m", "skillgraph")

# A child starts out with its parent's peak memory, so a small process in between starts the command.
_WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(code, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def run(*command: object, folder: Path | None = None, exit_codes: tuple[int, ...] = (0,)) -> Cost:
    """Wall time, and the peak memory of the command with all its worker processes."""
    watched = [sys.executable, "-S", "-c", _WATCHER, *map(str, command)]
    shares: list[int] = []
    with subprocess.Popen(watched, cwd=folder, stdout=subprocess.PIPE) as watcher:
        # Reading a large process's memory map slows it, so samples grow rarer as a command runs on.
        while not select.select([watcher.stdout], [], [], min(0.5 + 0.25 * len(shares), 4))[0]:
            shares.append(_proportional_kilobytes(watcher.pid))
        code, seconds, largest = map(float, watcher.stdout.read().split())
    if code not in exit_codes:
        raise SystemExit(f"Exit {code:g}: {' '.join(map(str, command))}")
    return Cost(seconds, max([megabytes(largest), *(share / 1024 for share in shares)]))


def best_skills(*arguments: object) -> str:
    """The cost of a `skills` command, at its best of three."""
    return str(best(3, only=lambda: run(*SKILLS, *arguments))["only"])


def megabytes(maxrss: float) -> float:
    """`ru_maxrss` is in bytes on macOS, and kilobytes elsewhere."""
    return maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def best(times: int, **contenders: Callable[[], Cost]) -> dict[str, Cost]:
    """Each contender's least time and most memory. They take turns, so a busy spell slows all alike."""
    rounds = [{name: contender() for name, contender in contenders.items()} for _ in range(times)]
    return {
        name: Cost(min(each[name].seconds for each in rounds), max(each[name].megabytes for each in rounds))
        for name in contenders
    }


def _proportional_kilobytes(pid: int) -> int:
    """On Linux, a process tree's memory with shared pages counted once; elsewhere 0."""
    try:
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("\nPss:")[2].split()[0]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (OSError, IndexError):
        return 0
    return int(own) + sum(_proportional_kilobytes(int(child)) for child in children)
