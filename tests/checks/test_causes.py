"""One cause is one finding in every format, at the file to edit."""

import json
import os

import pytest

from tests.support import skill


def skills(folder="skills", **bodies):
    return {f"{folder}/{name}/SKILL.md": skill(name, body) for name, body in bodies.items()}


def findings(cli):
    found = cli("check", "--root", ".", "--json").data["findings"]
    return [each for each in found if each["severity"] != "info"]


def test_a_lost_skill_is_one_finding_with_all_its_places(cli, write):
    write(skills(a="Use the `gone` skill.\n\nUse the `gone` skill again.", b="Ask the `gone` skill."))
    places = ["skills/a/SKILL.md:5", "skills/a/SKILL.md:7", "skills/b/SKILL.md:5"]
    text = cli("check").out
    assert text.count("names no skill") == 1 and "1 warning in" in text and all(map(text.count, places))
    [finding] = findings(cli)
    assert (
        finding["count"] == 3 and [f"{each['path']}:{each['line']}" for each in finding["places"]] == places
    )
    [result] = json.loads(cli("check", "--format", "sarif").out)["runs"][0]["results"]
    assert result["occurrenceCount"] == 3 and len(result["relatedLocations"]) == 2
    annotation, _ = cli("check", "--format", "github").out.splitlines()
    assert places[2] in annotation


def test_a_comment_silences_only_its_own_place(cli, write):
    write(skills(a="Use the `gone` skill. <!-- skillgraph-ignore -->", b="Ask the `gone` skill."))
    assert [(each["path"], each["count"]) for each in findings(cli)] == [("skills/b/SKILL.md", 1)]


def test_like_faults_that_need_an_edit_each_stay_apart(cli, write):
    write(skills(a="[Guide](guide.md)", b="[Guide](guide.md)"))
    assert [each["count"] for each in findings(cli)] == [1, 1]


def test_calls_into_other_plugins_stand_at_the_manifest(cli, write):
    write({f"{name}/.claude-plugin/plugin.json": {"name": name} for name in ("box", "tin", "jar")})
    write(skills("box/skills", a='Call Skill(skill="tin:c").', b='Call Skill(skill="jar:d").'))
    write({**skills("tin/skills", c=""), **skills("jar/skills", d="")})
    [finding] = findings(cli)
    assert (finding["path"], finding["count"]) == ("box/.claude-plugin/plugin.json", 2)
    assert 'Add "jar", "tin" to `dependencies`' in finding["suggestion"]


def test_a_manifest_that_does_not_parse_is_one_error(cli, write):
    write({".claude-plugin/plugin.json": '{"name": "box"', **skills(a="")})
    [finding] = findings(cli)
    assert finding["code"] == "plugin-refused" and "ends too early" in finding["suggestion"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_linked_file_is_judged_reported_and_ignored_where_it_is(cli, write, project):
    write(
        {"crew/pilot.md": skill("pilot", "Ask [the cook](cook.md), [the mate](mate.md)."), "crew/cook.md": ""}
    )
    (project / ".gemini/skills/pilot").mkdir(parents=True)
    (project / ".gemini/skills/pilot/SKILL.md").symlink_to("../../../crew/pilot.md")
    assert [(each["path"], each["subject"]) for each in findings(cli)] == [("crew/pilot.md", "mate.md")]
    write({"skillgraph.toml": '[check.ignore]\n"crew" = "*"'})
    assert findings(cli) == []
