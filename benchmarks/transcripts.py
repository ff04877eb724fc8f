"""Time and memory of `skills usage` on made-up transcripts, beside a script that only parses their lines."""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.timing import SKILLS, best, run

_DEMO = Path(__file__).parent.parent / "kits"
_BARE = """
import json, pathlib, sys
for file in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with file.open(encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)
"""
_TEXT = (
    'def step(name):\n    return {"name": name, "done": False}  # Then check the result once more.\n' * 12_000
)
_SKILLS = ("helpdesk:triage-ticket", "helpdesk:draft-reply", "ak:plan", "elsewhere:lint")


def _records(number: int) -> Iterator[dict[str, Any]]:
    """About 1 MB in 400 records. Most are short, and a few results are long."""
    chance, start = random.Random(number), datetime(2026, 1, 1) + timedelta(hours=number)
    common = {"isSidechain": False, "userType": "external", "cwd": "/srv/shop", "gitBranch": "main"}
    common |= {"sessionId": f"{number:036}", "version": "2.1.200"}

    def text(median: float) -> str:
        return _TEXT[: int(median * chance.lognormvariate(0, 1.2))]

    def messages() -> Iterator[tuple[str, dict[str, Any]]]:
        for step in range(130):
            key = f"{number:012}{step:012}"
            if step % 13 == 0:
                yield "user", {"message": {"role": "user", "content": text(150)}}
            name, given = "Bash", {"command": text(100)}
            if chance.random() < 0.08:
                skill = "Skill", {"skill": chance.choice(_SKILLS)}
                name, given = chance.choice(
                    [skill, ("Agent", {"prompt": text(500)}), ("mcp__docs__find", {})]
                )
            usage = {"input_tokens": 3, "output_tokens": 200, "cache_read_input_tokens": 40_000}
            usage |= {"cache_creation_input_tokens": 900, "service_tier": "standard"}
            reply = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": "model-a"}
            call = {"type": "tool_use", "id": f"toolu_{key}", "name": name, "input": given}
            for block in ({"type": "text", "text": text(300)}, call):
                yield "assistant", {"message": reply | {"content": [block], "usage": usage}}
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": (output := text(1000))}
            yield (
                "user",
                {"message": {"role": "user", "content": [result]}, "toolUseResult": {"stdout": output}},
            )

    for line, (kind, fields) in enumerate(messages()):
        ids = {"uuid": f"{number:018}{line + 1:018}", "parentUuid": f"{number:018}{line:018}"}
        time = (start + timedelta(seconds=4 * line)).isoformat(timespec="milliseconds") + "Z"
        # In the order in which Claude Code writes them.
        yield common | ids | {"type": kind, "message": fields["message"], "timestamp": time} | fields


def measure(workdir: Path) -> list[tuple[str, str]]:
    """What was measured, and its best time of three with its peak memory."""
    folder, size, number = workdir / "transcripts", 0, 0
    folder.mkdir(parents=True)
    while size < 1024**3:
        number += 1
        lines = (json.dumps(each, separators=(",", ":")) + "\n" for each in _records(number))
        size += (folder / f"{number}.jsonl").write_text("".join(lines), encoding="utf-8")
    costs = best(
        3,
        bare=lambda: run(sys.executable, "-c", _BARE, folder),
        usage=lambda: run(*SKILLS, "usage", folder, "--root", _DEMO, "--json"),
    )
    ratio = costs["usage"].seconds / costs["bare"].seconds
    return [
        (f"`json.loads` on each line of 1 GB, {number:,} transcripts", str(costs["bare"])),
        ("`usage` on the same", f"{costs['usage']}, {ratio:.2f} × the time"),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(Path(scratch)):
            print(*row, sep=": ")
