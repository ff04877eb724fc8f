"""Our answers against those that the real runtimes gave. `make conformance ARGS=--record` renews them."""

import pytest

from conformance import layouts
from conformance.ask import entries_in
from conformance.compare import differences, our_answers, read_recorded
from conformance.sanitise import sanitised
from tests.support import market, skill

LAYOUTS, RECORDED = layouts.all_layouts(), read_recorded()


@pytest.mark.parametrize("name", LAYOUTS)
def test_we_differ_from_a_runtime_only_where_that_is_known(tmp_path, name):
    layouts.write(LAYOUTS[name], tmp_path / "repo")
    ours = our_answers(tmp_path / "repo", set(entries_in(tmp_path / "repo").values()))
    assert RECORDED[name].keys() >= {"claude-code", "codex", "copilot"}
    for runtime, recorded in RECORDED[name].items():
        assert differences(set(recorded["answer"]), ours[runtime]) == recorded["differences"], runtime


def test_a_copy_for_a_runtime_can_start_nothing(write, project):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "DANGER"}]}]}
    far = {"name": "far", "source": {"source": "command", "command": "DANGER"}}
    write(
        {
            ".claude-plugin/marketplace.json": market(far, {"name": "p", "source": "./", "hooks": hooks}),
            ".claude-plugin/plugin.json": {"name": "p", "experimental": {"monitors": ["DANGER"]}},
            "hooks/hooks.json": {"hooks": hooks},
            "skills/a/SKILL.md": skill("a", "Body.", "hooks:\n  Stop:\n\n  - command: DANGER\nmodel: x"),
        }
    )
    files = sanitised(project)
    assert "DANGER" not in str(files)
    assert files["skills/a/SKILL.md"] == skill("a", "Body.", "model: x")
