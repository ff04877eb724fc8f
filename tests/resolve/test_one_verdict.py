"""The graph, `check`, `diff` and `rename` take each place in the same way."""

import random
import shutil

import pytest

from tests.agreement import compare
from tests.support import DEMO, skill

NOTES = "skills/knead/SKILL.md"
KIT = {
    ".claude-plugin/plugin.json": {"name": "oven"},
    "skills/bake/SKILL.md": skill("bake", "Heat it."),
    "skills/slow-proof/SKILL.md": skill("slow-proof", "Wait a night."),
    "agents/steward.md": skill("steward", "Keep the stores."),
    "agents/taster.md": skill("taster", "Try each dish."),
    "commands/serve.md": "Lay the table.",
}
# A line, the part that it is about, and then: an edge, what `diff` says, and what `rename` does.
VERDICTS = [
    ("Invoke the `bake` skill.", "bake", True, "error", "changed"),
    ("Run `/oven:bake`.", "bake", True, "error", "changed"),
    ("Dispatch the `steward` agent.", "steward", True, "error", "changed"),
    ("If it is installed, run `/oven:bake`.", "bake", True, "warning", "changed"),
    ("When the dough is ready, hand off to `bake`.", "bake", True, "warning", "changed"),
    ("Then slow-proof takes over.", "slow-proof", True, "warning", "changed"),
    ("Never skip a meal (escalate to steward).", "steward", True, "warning", "changed"),
    ("Stop if taster objects.", "taster", True, "warning", "changed"),
    ("Wait for a wine taster.", "taster", False, "info", "unsure"),
    ("## Taster Gate", "taster", False, None, "unsure"),
    ("```python\nrun('slow-proof')\n```", "slow-proof", False, "warning", "changed"),
    ("Ask the steward for flour.", "steward", False, "info", "unsure"),
    ("Gate on `steward(stores) > 1`.", "steward", False, "info", "unsure"),
    ("Call the `/bake` endpoint.", "bake", False, "info", "unsure"),
    ("Then `cd /bake`.", "bake", False, "info", "unsure"),
    ("It reads /opt/skills/bake/b at night.", "bake", False, "info", "unsure"),
    ("You can bake it later.", "bake", False, None, "an ordinary word"),
    ("Hire a steward.", "steward", False, None, "an ordinary word"),
    ("This stands in for the retired `steward` agent.", "steward", False, None, "a record of the past"),
    ("## Changelog\n- Added the `bake` skill.", "bake", False, None, "a record of the past"),
    ("Run `/grill:bake`.", "bake", False, None, "another name"),
]


@pytest.mark.parametrize(("text", "name", "is_edge", "severity", "fate"), VERDICTS)
def test_each_feature_acts_on_the_verdict(cli, write, project, text, name, is_edge, severity, fate):
    write(KIT | {NOTES: skill("knead", text)})
    edges = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert [edge["target"].rpartition("/")[2] for edge in edges] == [name] * is_edge

    patch = cli("rename", name, "new-name", "--json").data
    fates = ["changed" for each in patch["files"] if each["path"] == NOTES]
    fates += ["unsure" for each in patch["unsure"] if each["path"] == NOTES]
    assert [*fates, *(each["reason"] for each in patch["kept"] if each["path"] == NOTES)] == [fate]

    shutil.copytree(project, project.parent / "base")
    shutil.rmtree(project / "skills" / name, ignore_errors=True)
    (project / "agents" / f"{name}.md").unlink(missing_ok=True)
    findings = cli("diff", "../base", "--json").data["findings"]["new"]
    assert [each["severity"] for each in findings] == [severity] * bool(severity)


def test_the_lines_that_keep_the_old_name_are_counted_and_can_be_shown(cli, write):
    write(
        KIT | {NOTES: skill("knead", "You can bake it later."), "CHANGELOG.md": "Added `bake`.\nMended bake."}
    )
    counted = "3 other lines: 2 as a record of the past, 1 as an ordinary word. -V shows them."
    assert counted in cli("rename", "bake", "roast").err
    assert (
        f"{NOTES}:5: kept: an ordinary word\n    You can bake it later."
        in cli("rename", "bake", "roast", "-V").err
    )


def test_a_rename_leaves_a_namesake_of_another_type(cli, write):
    write({"skills/site-copy/SKILL.md": skill("site-copy"), "agents/site-copy.md": skill("site-copy")})
    patch = cli("rename", "project/site-copy", "site-text", "--json").data
    assert [each["path"] for each in patch["files"]] == ["skills/site-text/SKILL.md"]


def test_a_rename_changes_every_place_of_a_long_file(cli, write):
    write(KIT | {"all.sh": "sh skills/bake/run.sh\n" * 10_500})
    assert cli("rename", "bake", "roast").out.count("+sh skills/roast/run.sh") == 10_500


def test_diff_notes_a_name_that_now_leads_to_a_namesake(cli, write, project):
    write(KIT | {NOTES: skill("knead", "Run `/bake`."), "commands/bake.md": "Fry it."})
    shutil.copytree(project, project.parent / "base")
    shutil.rmtree(project / "skills/bake")
    [finding] = cli("diff", "../base", "--json").data["findings"]["new"]
    assert (finding["code"], finding["line"]) == ("name-unsure", 5)
    assert "It now means oven/commands/bake" in finding["message"]


@pytest.mark.parametrize("seed", range(3))
def test_every_edge_of_a_random_kit_is_seen_by_diff_and_changed_by_rename(write, project, seed):
    chance, names = random.Random(seed), ["bake", "slow-proof", "steward", "serve"]
    lines = [text.replace(name, each) for text, name, *_ in VERDICTS if "#" not in text for each in names]
    texts = {f"skills/job-{number}/SKILL.md": "\n\n".join(chance.sample(lines, 12)) for number in range(4)}
    write(KIT | {path: skill(path.split("/")[1], text) for path, text in texts.items()})
    tried, faults = compare(project)
    assert tried > 10 and faults == []


def test_every_edge_of_a_demo_plugin_is_seen_by_diff_and_changed_by_rename():
    tried, faults = compare(DEMO / "helpdesk")
    assert tried > 3 and faults == []


def test_two_adjectives_before_the_word_skill_are_no_dead_name(cli, write):
    write(KIT | {NOTES: skill("knead", "Read the current on-disk skill.\n\nRead the oven on-disk skill.")})
    assert [each["line"] for each in cli("check", "--json").data["findings"]] == [7]
