"""Gives layouts to the runtimes, and prints where their answers differ from ours. Needs Linux and npm."""

import argparse
import json
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from conformance import layouts
from conformance.ask import ASK, Sandbox, entries_in, install
from conformance.compare import RECORDED, differences, our_answers, read_recorded
from conformance.sanitise import sanitised

LEAST_AGREEMENT = {"claude-code": 0.99, "codex": 0.99, "copilot": 0.99, "opencode": 0.95}


def their_answer(tools: Path, files: layouts.Files, runtime: str) -> set[str]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "repo")
        home.mkdir()
        layouts.write(files, folder)
        return set(ASK[runtime](Sandbox(tools, home, folder)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path, help="compare on safe copies of these instead")
    parser.add_argument("--seed", type=int, action="append", help="compare on this random layout instead")
    parser.add_argument("--only", action="append", metavar="LAYOUT", help="compare on this one of ours")
    parser.add_argument("--runtime", action="append", choices=list(ASK))
    parser.add_argument("--record", action="store_true", help="keep the answers for the ordinary tests")
    parser.add_argument("--tools", type=Path, default=Path("build/runtimes"), help="where they are installed")
    given = parser.parse_args()
    if given.record and (given.repositories or given.seed):
        parser.error("only our own layouts are recorded")

    chosen = {each.name: sanitised(each) for each in given.repositories}
    chosen |= {f"seed-{seed}": layouts.random_layout(seed) for seed in given.seed or ()}
    chosen = chosen or {n: f for n, f in layouts.all_layouts().items() if not given.only or n in given.only}
    ask = partial(their_answer, install(given.tools))
    built_in = cache(partial(ask, {}))
    recorded, agreed, named = read_recorded(), Counter(), Counter()
    for name, files in chosen.items():
        with tempfile.TemporaryDirectory() as scratch:
            layouts.write(files, Path(scratch, "repo"))
            ours = our_answers(Path(scratch, "repo"), set(entries_in(Path(scratch, "repo")).values()))
        # OpenCode has no plugins of this kind.
        is_project = any(path.startswith((".opencode/", ".claude/", ".agents/skills/")) for path in files)
        runtimes = [each for each in given.runtime or ASK if each != "opencode" or is_project]
        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(partial(ask, files), runtimes))
        for runtime, answer in zip(runtimes, answers, strict=True):
            theirs, mine = answer - built_in(runtime), ours[runtime] - built_in(runtime)
            for each in theirs | mine:
                key = (runtime, "refusals" if each.startswith("refused ") else "names")
                named[key] += 1
                agreed[key] += each in theirs and each in mine
            wrong = differences(theirs, mine)
            recorded.setdefault(name, {})[runtime] = {"answer": sorted(theirs), "differences": wrong}
            print(f"{name}, {runtime}: {len(theirs)} answers", *wrong, sep="\n  ", flush=True)
    if given.record:
        RECORDED.write_text(
            json.dumps(recorded, indent=0, ensure_ascii=False, sort_keys=True) + "\n", "utf-8"
        )
    for key, total in sorted(named.items()):
        print(f"{key[0]}: {agreed[key]} of {total} {key[1]} agree, {agreed[key] / total:.1%}")
    return any(agreed[key] < LEAST_AGREEMENT[key[0]] * total for key, total in named.items())


sys.exit(main())
