import pytest

from tests.support import skill


def dead_anchors(cli, write, text, anchors):
    links = "\n".join(f"[x](../b/SKILL.md#{anchor})" for anchor in anchors)
    write({"skills/a/SKILL.md": skill("a", links), "skills/b/SKILL.md": skill("b", text)})
    findings = cli("check", "--json").data["findings"]
    return [each["subject"].partition("#")[2] for each in findings if each["code"] == "link-anchor"]


@pytest.mark.parametrize(
    ("title", "anchor"),
    [
        ("Set-up & use", "set-up--use"),
        ("1.2 What's new?", "12-whats-new"),
        ("snake_case()", "snake_case"),
        ("🚀 Start", "-start"),
        ("Café：审查", "café审查"),
        ("_In_ a [link](x)", "in-a-link"),
        ("`a<b>` &amp; <i>c</i>", "ab--c"),
        ("![badge](x) Done", "done"),
    ],
)
def test_an_anchor_follows_githubs_rule(cli, write, title, anchor):
    assert dead_anchors(cli, write, f"## {title}", [anchor, "other"]) == ["other"]


def test_a_files_anchors(cli, write):
    text = (
        "# Use\n## Use\n## Use-1\nUnder\n---\n> ## Quoted\n\n<RULES>\n## After a tag\n</RULES>\n"
        '## Own {#mine}\n<a name="Old"></a>\n```\n# Fenced\n```\n<!--\n# Hidden\n-->\n\n'
        'Type `<!--` and `<a id="shown">` first.\n\n# Last\n\nThen `-->`.'
    )
    sound = ["use", "use-1", "use-1-1", "under", "quoted", "after-a-tag", "own-mine", "mine", "old", "last"]
    dead = ["fenced", "hidden", "shown", "use-2"]
    assert dead_anchors(cli, write, text, sound + dead) == dead
