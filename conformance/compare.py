"""Our answer in the form that `ask.py` gives the runtimes' own, and the figure for how far the two agree."""

import json
from pathlib import Path

from skillgraph import load_catalog

RECORDED = Path(__file__).parent / "recorded.json"
# The types of part that each one lists offline. Claude Code lists only those that a user can type.
_LISTED = {
    "claude-code": ("skill", "command", "agent"),
    "codex": ("skill", "command"),
    "copilot": ("skill", "command"),
    "opencode": ("skill", "command", "agent"),
}


def our_answers(folder: Path, entries: set[str]) -> dict[str, set[str]]:
    """By runtime: what loads from the folder's marketplace and project, and which `entries` are refused."""
    catalog = load_catalog(folder)
    tops = {each.path for each in catalog.marketplaces if each.path.count("/") <= 2 and _is_at_top(each.path)}
    answers = {runtime: set() for runtime in _LISTED}
    for load in catalog.loads:
        is_asked = load.package.marketplace_path in tops if load.package else load.project == ""
        # Only VS Code reads Copilot's prompt files.
        if not is_asked or load.type not in _LISTED.get(load.runtime, ()) or ".github/prompts/" in load.path:
            continue
        if load.type == "agent":
            answers[load.runtime].add(f"agent {load.name}")
        elif load.runtime == "copilot" and load.package:
            answers[load.runtime].add(load.name.removeprefix(f"{load.package.name}:"))
        elif load.invocation or load.runtime != "claude-code":
            answers[load.runtime].add(load.name)
    for runtime in answers.keys() - {"opencode"}:
        own = (each for each in catalog.packages if each.runtime == runtime and each.marketplace_path in tops)
        answers[runtime] |= {f"refused {name}" for name in entries - {e.entry for e in own if not e.refusal}}
    return answers


def _is_at_top(path: str) -> bool:
    return path.startswith(".") or "/" not in path


def differences(theirs: set[str], ours: set[str]) -> list[str]:
    """`+NAME` for what only we say, and `-NAME` for what only the runtime says."""
    return sorted(f"+{name}" for name in ours - theirs) + sorted(f"-{name}" for name in theirs - ours)


def read_recorded() -> dict[str, dict[str, dict[str, list[str]]]]:
    """By layout and runtime: its `answer`, and our `differences` from it when it was recorded."""
    return json.loads(RECORDED.read_text("utf-8"))
