import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import DEMO, git, skill

ONLY_ONE_FORK = "forks = [os.fork]; os.fork = lambda: forks.pop()() if forks else os.close(-1)"


@pytest.mark.parametrize(
    "sabotage", ["", "os.register_at_fork(after_in_child=lambda: os._exit(1))", ONLY_ONE_FORK]
)
def test_workers_give_the_same_findings_and_pages_even_if_they_die(cli, write, monkeypatch, sabotage):
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}", f"[x](gone-{n % 7}.md)") for n in range(310)})
    monkeypatch.setenv("SKILLGRAPH_JOBS", "1")
    alone = cli("check", "--json")
    assert len(alone.data["findings"]) == 310
    code = f"import os\n{sabotage}\nfrom skillgraph.cli.program import run\n"
    code += "run(['check', '--json'])\nrun(['site'])"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"SKILLGRAPH_JOBS": "2"}, text=True, timeout=120
    )
    assert printed.startswith(alone.out + "Built 315 pages")


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setenv("SKILLGRAPH_JOBS", "2")


@pytest.mark.parametrize("parts", [0, 10_000], ids=["forked", "spawned"])
def test_workers_end_when_their_parent_is_killed(two_workers, parts):
    code = f"""
import multiprocessing, time
from skillgraph.parallel import allow_spawning, parallel_map
allow_spawning()
for _ in parallel_map(time.sleep, [0, 90, 90], worthwhile=True, batch=1, parts_in_memory={parts}):
    print(len(multiprocessing.active_children()), flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"2\n"
        parent.kill()
        parent.communicate(timeout=60)  # The pipe stays open for as long as any worker lives.


def test_a_second_ctrl_c_does_not_wait_for_the_workers(two_workers):
    code = """
import os, signal, time
from skillgraph.parallel import parallel_map
def work(is_first):
    for _ in range(2 * is_first):
        time.sleep(0.5)
        os.kill(parent, signal.SIGINT)
    time.sleep(600)
parent = os.getpid()
try:
    list(parallel_map(work, [True, False], worthwhile=True, batch=1))
except KeyboardInterrupt:
    print("stopped")
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60) == "stopped\n"


@pytest.mark.parametrize("threads", [0, 1])
def test_a_library_call_leaves_its_host_as_it_was(two_workers, threads):
    Path("host.py").write_text(f"""
import multiprocessing, os, signal, sys, threading, skillgraph
print("started")
for _ in range({threads}):
    threading.Thread(target=threading.Event().wait, daemon=True).start()
def state():
    method = multiprocessing.get_start_method(allow_none=True)
    return method, dict(os.environ), sys.modules["__main__"], signal.getsignal(signal.SIGTERM), os.getcwd()
before, during = state(), []
skillgraph.build_site(skillgraph.load_catalog({str(DEMO)!r}), progress=lambda _: during.append(state()))
print(all(each == before for each in [*during, state()]))
""")
    assert subprocess.check_output([sys.executable, "host.py"], text=True) == "started\nTrue\n"


def test_spawned_workers_import_nothing_from_the_current_folder(two_workers, write):
    write({"multiprocessing.py": "open('canary', 'w')"})
    code = "import threading, skillgraph.cli\n"
    code += "threading.Thread(target=threading.Event().wait, daemon=True).start()\nskillgraph.cli.main()"
    subprocess.run([sys.executable, "-P", "-c", code, "site", "--root", DEMO], check=True)
    assert not Path("canary").exists()


@pytest.mark.slow
def test_spawned_workers_give_the_same_answers(cli, write, monkeypatch):
    steps = "Run `/s1` -> `/s2`, then `/gone`. See [it](../s3/SKILL.md#no)."
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}", steps) for n in range(30)})
    for words in ("init", "add .", "commit -m First"):
        git(*words.split())
    Path("skills/s2/SKILL.md").unlink()
    commands = [["check"], ["graph", "--all", "--heuristic", "--json"], ["diff", "HEAD", "--json"]]
    code = f"""
import threading
from skillgraph import parallel
from skillgraph.cli.program import run
threading.Thread(target=threading.Event().wait, daemon=True).start()
parallel._WORTH_SPAWNING = 1
parallel.allow_spawning()
for command in {commands}: run(command)
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"SKILLGRAPH_JOBS": "2"}, text=True, timeout=120
    )
    monkeypatch.setenv("SKILLGRAPH_CACHE_DIR", str(Path("../other").resolve()))
    assert printed == "".join(cli(*command).out for command in commands)


def test_what_all_batches_share_is_packed_once(two_workers):
    code = """
from skillgraph.parallel import allow_spawning, parallel_map
allow_spawning()
class Work:
    def __reduce__(self):
        print("packed", flush=True)
        return getattr, ("-", "join")
print(*parallel_map(Work(), ["ab"] * 20, worthwhile=True, batch=1, parts_in_memory=10_000))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60)
    assert printed.count("packed") == 1 and printed.count("a-b") == 20
