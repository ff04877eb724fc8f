"""A link to a file that is meant to be made in each checkout does not fail the gate."""

from tests.support import commit, git, skill


def test_a_missing_file_that_git_ignores_is_a_warning(cli, write):
    git("init")
    write({"skills/a/SKILL.md": skill("a"), ".gitignore": "*.local.json\n"})
    commit()
    write({"skills/a/SKILL.md": skill("a", "Read [the settings](own.local.json).")})
    assert [each["severity"] for each in cli("check", "--json").data["findings"]] == ["warning"]
    assert cli("check").code == cli("diff", "HEAD").code == 0
    write({".gitignore": ""})
    assert cli("check").code == cli("diff", "HEAD").code == 1
