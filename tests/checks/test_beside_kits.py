"""With ./kits as the default root, the gates still see the parts beside it."""

import shutil
from pathlib import Path

import pytest

from tests.support import commit, skill

PLAN, BROKEN = "kits/shop/skills/plan/SKILL.md", "Read [the steps](steps.md)."


@pytest.fixture(autouse=True)
def kits(write):
    write({"kits/shop/kit.yaml": "name: shop", PLAN: skill("plan")})


def places(findings):
    return [(each["path"], each["severity"]) for each in findings]


@pytest.mark.parametrize("folder", ["skills", ".claude/skills", "packages/web/tools/skills"])
def test_a_broken_skill_beside_kits_fails_both_gates(cli, write, folder):
    write({f"{folder}/lint/SKILL.md": skill("lint", "Run `/shop:plan`.")})
    commit()
    assert (cli("check", "--strict").code, cli("diff", "HEAD").code) == (0, 0)
    write({f"{folder}/lint/SKILL.md": skill("lint", BROKEN)})
    check, diff = cli("check", "--json"), cli("diff", "HEAD", "--json")
    assert (check.code, diff.code) == (1, 1)
    assert places(check.data["findings"]) == [(f"../{folder}/lint/SKILL.md", "error")]
    for command in (["check"], ["diff", "HEAD"]):
        assert f"::error file={folder}/lint/SKILL.md," in cli(*command, "--format", "github").out


def test_paths_and_patterns_still_count_from_kits(cli, write):
    config = '[check.ignore]\n"shop/skills/cook" = "*"'
    write({PLAN: skill("plan", BROKEN), "kits/shop/skills/cook/SKILL.md": skill("cook", BROKEN)})
    write({"skills/lint/SKILL.md": skill("lint"), "skillgraph.toml": config})
    assert places(cli("check", "--json").data["findings"]) == [("shop/skills/plan/SKILL.md", "error")]


@pytest.mark.parametrize("config", ['root = "kits"', 'exclude = ["/skills"]'])
def test_what_the_config_leaves_out_stays_out(cli, write, config):
    write({"skills/lint/SKILL.md": skill("lint", BROKEN), "skillgraph.toml": config})
    assert cli("check").code == 0


def test_a_fixture_beside_kits_is_no_fault(cli, write):
    write({"tests/fixtures/skills/bad/SKILL.md": skill("bad", BROKEN)})
    commit()
    assert cli("check", "--strict").code == 0


def test_removing_what_a_skill_beside_kits_needs_is_a_new_error(cli, write):
    write({"kits/shop/skills/cook/SKILL.md": skill("cook")})
    write({"skills/lint/SKILL.md": skill("lint", "Run `/shop:cook`.")})
    commit()
    shutil.rmtree("kits/shop/skills/cook")
    result = cli("diff", "HEAD")
    assert result.code == 1 and result.out.count("../skills/lint/SKILL.md") == 1


def test_a_kits_folder_with_no_skills_hides_none(cli, write):
    shutil.rmtree("kits/shop")
    write({"kits/notes.txt": "Spare parts.", "skills/lint/SKILL.md": skill("lint")})
    commit()
    assert (cli("check").code, cli("diff", "HEAD").code) == (0, 0)


def test_both_sides_are_mended_once(cli, write):
    folders = ("kits/shop/skills/cook", "skills/lint")
    for folder in folders:
        write({f"{folder}/skill.md": skill(Path(folder).name, "[It](Steps.md)"), f"{folder}/steps.md": "Go."})
    assert cli("check", "--apply").code == 0
    for folder in folders:
        assert Path(folder, "SKILL.md").read_text() == skill(Path(folder).name, "[It](steps.md)")


def test_a_base_that_has_only_kits_is_compared_with_kits(cli, write, monkeypatch, project, tmp_path):
    write({"skills/lint/SKILL.md": skill("lint", BROKEN)})
    shutil.copytree("kits", tmp_path / "earlier")
    monkeypatch.chdir("kits")
    commit()
    monkeypatch.chdir(project)
    assert (cli("diff", "HEAD").code, cli("diff", tmp_path / "earlier").code) == (0, 0)
