"""Markdown that a scan by hand gets wrong."""

import pytest

from tests.support import skill


def found(cli, write, body):
    write({"skills/a/SKILL.md": skill("a", body), "skills/plan/SKILL.md": skill("plan")})
    return [(each["code"], each["line"] - 4) for each in cli("check", "--json").data["findings"]]


@pytest.mark.parametrize(
    "body",
    [
        "Write a link as `see\n[Guide](gone.md) here` in prose.",
        "1. Item\n\n        [z](gone.md)",
        "- Item\n\n  > ~~~\n  > [z](gone.md)\n  > ~~~",
        "Text <!-- [z](gone.md)\nmore --> text",
        "\\[z](gone.md)",
        "````\n```\n[z](gone.md)\n```\n````",
    ],
)
def test_what_the_page_shows_as_text_is_no_link(cli, write, body):
    assert found(cli, write, body) == []


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("A lone ` tick, then [Guide](gone.md).", 1),
        ("审查 🚀\n\n<RULES>\n[Guide](gone.md)\n</RULES>", 4),
        ("<!-- never closed\n\n[Guide](gone.md)", 3),
        ("[Guide\nwrapped](\ngone.md)", 3),
        ("[Guide][id]\n\n> [id]:\n> gone.md", 4),
        ("| a | b |\n|-|-|\n| `x | [Guide](gone.md) ` |", 3),
    ],
)
def test_a_link_is_found_at_the_line_of_its_destination(cli, write, body, line):
    assert found(cli, write, body) == [("link-dead", line)]


def test_a_command_after_a_double_backtick_span(cli, write):
    assert [code[:7] for code, _ in found(cli, write, "Escape as `` ` `` and run `/gone`.")] == ["command"]


def test_a_link_shown_as_code_is_no_edge(cli, write):
    assert found(cli, write, "Show it as `[Plan](../plan/SKILL.md)`.") == []
    assert cli("graph", "--heuristic", "--json").data["edges"] == []


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("```\nIntro\n```bash\nls\n```\nThe rest\n```\n\n## Next", [7]),
        ("````\n```\nls\n```\n", [1]),
        ("~~~\nls\n```", [1]),
        ("- ```\n  ls\n  ```", []),
        ("> ```\n> ls\n> ````\n\n", []),
    ],
)
def test_a_fence_that_is_never_closed(cli, write, body, lines):
    assert found(cli, write, body) == [("fence-unclosed", line) for line in lines]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (("|a" * 250 + "\n" + "|-" * 250 + "\n" + "|x\n" * 250 + "\n") * 20, "table cells"),
        ("a|b\n-|-\n" + "1|2\n" * 400_000, "table cells"),
        ("[" * 1_900_000, "elements"),
        ("[a](gone.md) " * 140_000, "elements"),
        ("kit:a " * 30_000, "references"),
    ],
    ids=["short rows", "long table", "brackets", "links", "names"],
)
@pytest.mark.slow
def test_a_text_past_a_limit_shows_its_source_and_the_rest_builds(cli, write, project, body, cause):
    fields = "metadata:\n  workflow:\n    follows: [plan]"
    write({"skills/a/SKILL.md": skill("a", body, fields), "skills/plan/SKILL.md": skill("plan", "**Sound**")})
    [finding] = cli("check", "--json").data["findings"]
    assert finding["code"] == "file-over-limit" and cause in finding["message"]
    assert cli("site").code == 0
    pages = {
        name: (project / f"build/site/skills/project/{name}/index.html").read_text() for name in ("a", "plan")
    }
    assert f"<code>{body[:500]}" in pages["a"] and cause in pages["a"]
    assert "<strong>Sound</strong>" in pages["plan"]
    assert "project/a|typically_follows|project/plan" in (project / "build/site/graph.json").read_text()
