"""What every patch promises. `adopt` makes the edits here, and the tests of `rename` make the moves."""

import random

import pytest

import skillgraph
from tests.support import files_under, git, skill

PLAN = "skills/plan/SKILL.md"
TEXT = skill("plan", "Café, 审查.\n\nWhen done, hand off to the `cook` skill.\n")
ADOPTED = TEXT + "\n## Workflow Position\n\n**Typically precedes:** `cook`\n"


@pytest.fixture(autouse=True)
def kit(write):
    write({PLAN: TEXT, "skills/cook/SKILL.md": skill("cook")})


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n", 2).encode(),
        lambda text: text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
        lambda text: text.replace("skill.\n", "skill.  \n").encode(),
        lambda text: text.replace("Café", "\x0c\x85\u2028\x1b[0m").encode(),
        lambda text: text.replace("Café", ":::tip").encode(),
        lambda text: text.encode().replace(b"Does", b"D\xe9\xe2\x82s"),
    ],
)
def test_every_other_byte_is_kept(cli, write, project, saved):
    write({PLAN: saved(TEXT)})
    printed = cli("adopt").out
    assert not any(line.lstrip().startswith("::") for line in printed.split("\n"))
    git("apply", input=printed.encode())
    assert (project / PLAN).read_bytes() == saved(ADOPTED)


def test_a_line_that_a_log_would_obey_may_end_a_hunk(cli, write, project):
    text = "Use `/plan`.\n\n\n:::tip\n\n\n  ::x\n" + "More.\n" * 5
    write({"skills/cook/notes.md": text.encode()})
    assert "\n :::" not in cli("rename", "plan", "design", "--apply").out
    assert (project / "skills/cook/notes.md").read_text() == text.replace("plan", "design")


@pytest.mark.parametrize("line, why", [(b"Caf\xe9", "not UTF-8"), (b"##[error]", "GitHub Actions")])
def test_a_change_that_cannot_be_printed_is_made_and_told_in_words(cli, write, project, line, why):
    write({"skills/cook/notes.md": b"Use `/plan`.\n" + line})
    printed = cli("rename", "plan", "design")
    assert why in printed.err and "write 'design' for 'plan'" in printed.err and "##[" not in printed.out
    git("apply", input=printed.out.encode())
    assert (project / "skills/cook/notes.md").read_bytes() == b"Use `/design`.\n" + line


def test_a_file_that_cannot_be_patched_exactly_is_listed(cli, write, project):
    write({PLAN: (saved := TEXT.encode("utf-16"))})
    data = cli("adopt", "--json", "--apply").data
    [left] = data["unsure"]
    assert left["path"] == PLAN and "UTF-16" in left["reason"] and "Typically precedes" in left["reason"]
    assert (data["patch"], data["reasons"], (project / PLAN).read_bytes()) == ("", [], saved)


def test_gits_settings_change_nothing_and_a_private_file_stays_private(cli, write, project):
    git("init")
    for setting in ("core.autocrlf true", "apply.whitespace error", "filter.x.smudge rev"):
        git("config", *setting.split())
    write({".gitattributes": "* text eol=crlf filter=x\n"})
    (project / PLAN).chmod(0o600)
    assert cli("adopt", "--apply").code == 0
    assert (project / PLAN).read_bytes() == ADOPTED.encode()
    assert (project / PLAN).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("in_git, path", [(True, PLAN), (False, "plan/SKILL.md")])
def test_it_works_from_a_subfolder(cli, project, monkeypatch, in_git, path):
    if in_git:
        git("init")
    monkeypatch.chdir("skills/cook")
    assert cli("adopt", "--root", "..", "--json", "--apply").data["files"][0]["path"] == path
    assert (project / PLAN).read_bytes() == ADOPTED.encode()


def test_a_file_is_changed_where_it_really_is(cli, project):
    (project / "src").mkdir()
    (project / PLAN).rename(project / "src/plan.md")
    (project / PLAN).symlink_to("../../src/plan.md")
    assert cli("adopt", "--json", "--apply").data["files"] == [{"path": "src/plan.md", "status": "modified"}]
    assert (project / PLAN).is_symlink() and (project / PLAN).read_bytes() == ADOPTED.encode()


def test_all_of_a_patch_lands_or_none(write, project):
    write({"skills/ship/SKILL.md": skill("ship", "Run the `cook` skill first.\n")})
    patch = skillgraph.adopt(skillgraph.load_catalog())
    write({"skills/ship/SKILL.md": "Edited since."})
    with pytest.raises(skillgraph.SkillgraphError, match="skills/ship/"):
        skillgraph.apply_patch(patch)
    assert (project / PLAN).read_bytes() == TEXT.encode()


def test_changing_a_file_needs_no_git(cli, project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert cli("adopt", "--apply").out.startswith(f"diff --git a/{PLAN} b/{PLAN}\n")
    assert (project / PLAN).read_bytes() == ADOPTED.encode()


@pytest.mark.parametrize("seed", range(10))
def test_git_makes_the_same_of_a_patch(cli, write, project, seed):
    lines = ["Use `/plan`, é, or `/plan`.", "", "", "More.", "More.", "Words.", ":::tip"]
    text = "Use `/plan`.\n" + "\n".join(random.Random(seed).choices(lines, k=80))
    write({"skills/cook/notes.md": text.encode()})
    printed = cli("rename", "plan", "design", "--apply").out
    assert (project / "skills/cook/notes.md").read_text() == text.replace("plan", "design")
    assert "\n :::" not in printed
    git("apply", "-R", input=printed.encode())
    assert (project / "skills/cook/notes.md").read_text() == text


@pytest.mark.parametrize("command", ["adopt", "adopt --config", "rename plan design", "check"])
def test_no_file_changes_while_a_faulty_config_may_exclude_it(cli, write, project, command):
    write(
        {
            "skills/plan/SKILL.md": skill("plan"),
            "team/skills/draft/skill.md": skill("draft", "Run `/plan` first."),
            "team/skillgraph.toml": 'exclude = ["draft"',
        }
    )
    before = files_under(project)
    result = cli(*command.split(), "--apply")
    assert (result.code, result.out) == (1, "")
    assert "team/skillgraph.toml" in result.err
    assert files_under(project) == before
