"""`skills needs --reverse` in a screen, `--depth`, and the way there from `impact`."""

from tests.support import skill


def chain(length):
    return {
        f"skills/step-{n}/SKILL.md": skill(f"step-{n}", "", f"requires: [step-{n - 1}]" * bool(n))
        for n in range(length)
    }


def names(result):
    return [each["name"] for each in result.data["parts"]]


def test_direct_users_then_other_files_then_a_count(write, cli):
    write(chain(40) | {"run.sh": "cat skills/step-0/SKILL.md # hunter2", "CHANGELOG.md": "`/step-0`"})
    out = cli("needs", "step-0", "--reverse").out
    places = [out.index(each) for each in ("Required by 1 skill", "/step-1 ", "run.sh:1", "38 more parts")]
    assert places == sorted(places) and out.count("\n") < 12
    assert "step-2" not in out and "CHANGELOG" not in out and "hunter2" not in out
    assert "step-39" in cli("needs", "step-0", "--reverse", "-V").out
    assert cli("needs", "step-0", "--reverse", "--json").data["namedIn"] == [
        {"path": "run.sh", "line": 1, "sure": True},
        {"path": "skills/step-1/SKILL.md", "line": 4, "sure": True},
    ]


def test_depth_counts_the_shortest_way(write, cli):
    top = skill(
        "top", "First invoke the `step-2` skill now.\n\nInvoke the `step-2` skill.", "requires: [step-3]"
    )
    write(chain(4) | {"skills/top/SKILL.md": top})
    assert names(cli("needs", "step-3", "--depth", "1", "--json")) == ["step-3", "step-2"]
    assert names(cli("needs", "step-0", "--depth", "1", "--reverse", "--json")) == ["step-0", "step-1"]
    assert set(names(cli("needs", "top", "--depth", "2", "--json"))) == {"top", "step-3", "step-2", "step-1"}


def test_impact_on_a_skill_points_to_needs(write, cli):
    write(chain(2))
    for arguments in (["step-0"], ["skills/step-0"], ["skills/step-0/SKILL.md", "x"]):
        result = cli("impact", *arguments)
        assert result.code and f"skills needs {arguments[0]} --reverse" in result.err
