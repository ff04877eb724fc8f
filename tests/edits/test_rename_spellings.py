"""What a rename does with copies in other kits, and with the places that are nearly references."""

import pytest

from tests.support import files_under, skill

PLAN = "skills/plan/SKILL.md"


def unsure(data):
    return [(each["path"], each["line"]) for each in data["unsure"]]


@pytest.fixture
def twins(write):
    for kit in "ab":
        write({f"{kit}/.claude-plugin/plugin.json": {"name": kit}, f"{kit}/{PLAN}": skill("plan")})
    write({"README.md": "Use the `plan` skill, `/a:plan` or `/b:plan`."})


def test_a_name_renames_the_same_text_in_every_kit(rename, twins, project):
    assert unsure(rename()) == []
    assert all((project / kit / "skills/design").is_dir() for kit in "ab")
    assert (project / "README.md").read_text() == "Use the `design` skill, `/a:design` or `/b:design`."


def test_an_id_renames_one_and_lists_the_other(rename, twins, project):
    assert (f"b/{PLAN}", 1) in unsure(rename("a/plan"))
    assert (project / "b" / PLAN).exists()


@pytest.mark.parametrize("is_taken", [False, True])
def test_a_prefixed_name_that_is_typed_with_a_hyphen(rename, write, project, is_taken):
    text = "Type `/git-NAME` or $git-NAME.\nSee git-save(1), or git-save.\n"
    write(
        {
            "commands/git/save.md": "---\nname: git:save\n---\nSaves.",
            "README.md": text.replace("NAME", "save"),
        }
    )
    write({"skills/git-save/SKILL.md": skill("git-save")} if is_taken else {PLAN: skill("plan")})
    assert unsure(rename("commands/git/save.md", "keep")) == [("README.md", 2)] * (not is_taken)
    assert (project / "README.md").read_text() == text.replace("NAME", "save" if is_taken else "keep")


def test_two_words_with_a_slash_are_no_path(rename, write):
    write({PLAN: skill("plan"), "skills/plan/notes/a.txt": ""})
    write({"README.md": "It has a plan/build loop.\n\nLook in plan/notes for more.\n"})
    assert unsure(rename()) == [("README.md", 3)]


def test_a_file_that_users_name_after_the_part_is_listed(rename, write):
    write({"skills/write-plan/SKILL.md": skill("write-plan", "Read `~/.config/write-plan.toml`.")})
    assert unsure(rename("write-plan", "draft-plan")) == [("skills/write-plan/SKILL.md", 5)]


def test_an_agents_name_as_a_key_in_a_program_is_listed(rename, write):
    write({"agents/tester.md": skill("tester"), "other.js": "x = {\n  tester: 1 }"})
    write({"run.js": 'models = {\n  tester: "small" }\nstart({ agent: "tester" })\n'})
    assert unsure(rename("tester", "prover")) == [("other.js", 2), ("run.js", 2)]


def test_the_parts_own_page_comes_back_whole(rename, write, project):
    page = "Type `/NAME` to start.\n\n`NAME` asks one thing at a time. `NAME` stops when you do.\n"
    write({"skills/quiz/SKILL.md": skill("quiz"), "docs/quiz.md": page.replace("NAME", "quiz")})
    before = files_under(project)
    rename("quiz")
    assert (project / "docs/quiz.md").read_text() == page.replace("NAME", "design")
    rename("design", "quiz")
    assert files_under(project) == before


@pytest.mark.parametrize(
    ("old", "line", "is_listed"),
    [
        ("write-plan", "Print WRITE-PLAN DONE at the end.", True),
        ("plan", 'display_name: "Plan"', True),
        ("plan", "Plan ahead, and rest.", False),
        ("producer", "They report to producer/directors.", True),
        ("producer", "spec: specs/directors/producer.md", True),
        ("producer", "Go on without a producer verdict.", False),
    ],
)
def test_what_was_written_after_the_part_is_no_ordinary_word(rename, write, old, line, is_listed):
    home = "agents/producer.md" if old == "producer" else f"skills/{old}/SKILL.md"
    write({home: skill(old), "skills/other/SKILL.md": skill("other", line)})
    data, place = rename(old), ("skills/other/SKILL.md", 5)
    assert (place in unsure(data)) == is_listed
    assert (place in [(each["path"], each["line"]) for each in data["kept"]]) != is_listed


def test_a_title_and_a_page_that_are_called_after_a_one_word_skill_are_listed(rename, write):
    write(
        {
            PLAN: skill("plan", "# Plan the work\n"),
            "docs/daily/plan.md": "Type `/plan` to start.",
            "docs/floor/plan.md": "Two rooms.",
        }
    )
    assert unsure(rename()) == [("docs/daily/plan.md", 1), (PLAN, 5)]


def test_a_built_in_command_is_given_as_the_doubt(rename, write):
    write({"skills/help/SKILL.md": skill("help"), "docs/start.md": "Type `/help` if you are lost."})
    assert ["built-in command" in each["reason"] for each in rename("help")["unsure"]] == [True]
