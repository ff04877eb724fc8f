import os
import subprocess
import sys

import pytest

from tests.support import skill


@pytest.mark.parametrize("sabotage", ["", "os.register_at_fork(after_in_child=lambda: os._exit(1))"])
def test_workers_give_the_same_findings_and_pages_even_if_they_die(cli, write, monkeypatch, sabotage):
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}", f"[x](gone-{n % 7}.md)") for n in range(310)})
    monkeypatch.setenv("SKILLGRAPH_JOBS", "1")
    alone = cli("check", "--json")
    assert len(alone.data["findings"]) == 310
    code = f"import os\n{sabotage}\nfrom skillgraph.cli.program import run\n"
    code += "run(['check', '--json'])\nrun(['site'])"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"SKILLGRAPH_JOBS": "2"}, text=True
    )
    assert printed.startswith(alone.out + "Built 315 pages")
