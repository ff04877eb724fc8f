"""A name is found however large its file is, and however far a hook's scripts lead."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support import commit, skill

FILLER = ("# " + "x" * 997 + "\n") * 2200
RUNS = "cat skills/plan/SKILL.md\n"


@pytest.fixture(autouse=True)
def plugin(write):
    write({".claude-plugin/plugin.json": {"name": "shop"}})
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("plan", "cook")})


@pytest.mark.parametrize("path", ["tools/all.sh", "docs/all.md", "skills/cook/all.md"])
def test_a_large_file_is_searched_and_renamed(cli, write, path):
    write({path: FILLER + RUNS})
    commit()
    assert f"{path}:2201" in cli("needs", "plan", "--reverse", "-V").out
    assert cli("rename", "plan", "design", "--apply").code == 0
    assert Path(path).read_text().endswith("cat skills/design/SKILL.md\n")
    write({path: FILLER + RUNS})
    assert f"{path}:2201" in cli("diff", "HEAD").out


def test_a_text_past_the_limit_is_named_and_a_binary_file_is_not(cli, write):
    write({"dump.sql": "", "film.mp4": ""})
    commit()
    write({"dump.sql": FILLER, "film.mp4": bytes(range(256))})
    for path in ("dump.sql", "film.mp4"):
        os.truncate(path, 101 * 1024 * 1024)
    assert [each["path"] for each in cli("rename", "plan", "design", "--json").data["unsure"]] == ["dump.sql"]
    shutil.rmtree("skills/plan")
    shown = cli("diff", "HEAD").out
    assert "dump.sql" in shown and "file-over-limit" in shown and "film.mp4" not in shown


@pytest.mark.parametrize(("scripts", "filler"), [(1, FILLER), (60, "")], ids=["large", "many"])
def test_all_that_a_hook_runs_is_read(cli, write, scripts, filler):
    hook = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/hooks/0.sh"}
    write({"hooks/hooks.json": {"hooks": {"Stop": [{"hooks": [hook]}]}}})
    write({f"hooks/{number}.sh": f". ./{number + 1}.sh\n" for number in range(scripts)})
    write({f"hooks/{scripts - 1}.sh": filler + RUNS})
    edges = cli("graph", "--all", "--json").data["edges"]
    assert [(each["source"], each["target"]) for each in edges] == [("shop/hooks/Stop", "shop/plan")]
