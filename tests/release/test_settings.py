"""What users write down: the config, environment variables, markers and comments."""

import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RULES = (HERE / "rules.txt").read_text().split()


def skill(name, body="", fields=""):
    text = f"---\nname: {name}\ndescription: Does the job of {name}.\n{fields}---\n{body}"
    return {f"kits/shop/skills/{name}/SKILL.md": text}


def findings(cli, folder):
    found = cli("check", "--json").data["findings"]
    return {(each["code"], each["severity"]) for each in found if folder in each["path"]}


@pytest.fixture
def stored_config(write):
    shutil.copy(HERE / "skillgraph.toml", ".")
    footer = '{% extends "default/base.html" %}{% block footer %}Our footer{% endblock %}'
    write(
        {
            "theme/logo.svg": "<svg id='ours'/>",
            "theme/extra.css": ".ours {}",
            "theme/templates/base.html": footer,
        }
    )
    write(skill("chained") | skill("drafts"))


def test_the_stored_config_shapes_the_graph(cli, write, stored_config):
    write(skill("headed", "## Workflow context\n\nComes after: plan\n\nFeeds into: build\n"))
    write(
        skill(
            "keyed", "Input from: headed\n", "pulls_in: plan\nonward: build\nswap: chained\nkin: reviewer\n"
        )
    )
    graph = cli("graph", "--all", "--json").data
    assert "shop/drafts" not in [node["id"] for node in graph["nodes"]]
    assert {
        "shop/plan|typically_precedes|shop/chained",
        "shop/headed|typically_follows|shop/plan",
        "shop/headed|typically_precedes|shop/build",
        "shop/keyed|requires|shop/plan",
        "shop/keyed|typically_follows|shop/headed",
        "shop/keyed|typically_precedes|shop/build",
        "shop/keyed|alternative|shop/chained",
        "shop/keyed|related|shop/agents/reviewer",
    } <= {edge["id"] for edge in graph["edges"]}


def test_the_stored_config_shapes_the_findings(cli, write, stored_config):
    write(skill("faulty", "[A](gone.md), [B](#gone) and `references/lost.md`.\n"))
    write(skill("outward", "Run `/deploy-now`.\n", "agent: figma\n"))
    assert {("link-dead", "warning"), ("link-anchor", "info"), ("path-missing", "error")} <= findings(
        cli, "faulty"
    )
    assert findings(cli, "outward") == findings(cli, "skills/build") == set()
    assert ("agent-tool", "error") in findings(cli, "reviewer")


def test_the_stored_config_shapes_the_site(cli, write, stored_config):
    write({"kits/docs/guides/setup.md": "# Set-up\n"})
    assert cli("site", "-o", "site").code == 0
    home = Path("site/index.html").read_text(encoding="utf-8")
    for text in ("Team skills", "Everything our agents know", 'lang="de"', "Our footer", "team/skills"):
        assert text in home
    assert "https://example.org/skills/" in Path("site/sitemap.xml").read_text(encoding="utf-8")
    page = Path("site/skills/shop/plan/index.html").read_text(encoding="utf-8")
    assert "https://example.org/browse/shop/skills/plan/SKILL.md" in page
    assert (
        Path("site/docs/guides/setup/index.html").is_file() and Path("site/.well-known/agent-skills").is_dir()
    )
    for pattern, text in (("*.svg", b"ours"), ("*.css", b".ours")):
        assert any(text in file.read_bytes() for file in Path("site").rglob(pattern))


def test_root_and_name_choose_the_folder_and_call_its_kit(cli, write):
    write({"skillgraph.toml": 'root = "mine"\nname = "team"', "mine/skills/solo/SKILL.md": "Alone."})
    assert [node["id"] for node in cli("graph", "--json").data["nodes"]] == ["team/solo"]


def test_every_rule_code_can_be_configured(cli, write):
    assert "link-dead" in cli("check", "--json").out
    for config in (
        "".join(f'check.severity.{code} = "off"\n' for code in RULES),
        f'check.ignore."*" = {json.dumps(RULES)}',
    ):
        write({"skillgraph.toml": config})
        assert not {each["code"] for each in cli("check", "--json").data["findings"]} & set(RULES)


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ("[A](gone.md) {}", ""),
        ("{}\n[A](gone.md)", ""),
        ("", "agent: gone {}\n"),
    ],
)
def test_a_comment_silences_a_line(cli, write, body, fields):
    for words in ("other", "skillgraph-ignore", "skillgraph-ignore: link-dead, agent-missing"):
        write(skill("quiet", body.format(f"<!-- {words} -->"), fields.format(f"# {words}")))
        assert bool(findings(cli, "quiet")) == (words == "other")


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("graph --all --heuristic --agents --kit shop --type skill --edge-kind requires", "```mermaid"),
        ("graph --skill plan --depth 1 --upstream --downstream", "```mermaid"),
        ("list --kit shop --type skill --tag start", "(kits/shop/skills/plan/SKILL.md)"),
        ("needs plan build --reverse --declared", "(kits/shop/agents/reviewer.md)"),
        ("needs reviewer --format mermaid", "```mermaid"),
        ("diagram shop/flows/pipeline.json --focus fetch --depth 1 --part 1", "```mermaid"),
        ("diagram kits/shop/flows/state.json", "```mermaid"),
    ],
)
def test_a_marker_is_filled(cli, write, command, text):
    start, end = f"Before\n\n<!-- skillgraph: {command} -->\n", "<!-- /skillgraph -->\n\nAfter\n"
    write({"README.md": start + end})
    assert [cli("embed", "README.md", *flags).code for flags in (["--check"], [], ["--check"])] == [1, 0, 0]
    filled = Path("README.md").read_text(encoding="utf-8")
    assert filled.startswith(start) and text in filled and filled.endswith(end)


def test_a_variable_chooses_the_root_unless_a_flag_does(cli, monkeypatch):
    monkeypatch.setenv("AGENTKIT_KITS_DIR", "old")
    assert "shop/make" in cli("graph", "--json").out
    assert "shop/make" not in cli("graph", "--json", "--root", "kits").out


def test_variables_place_the_cache_and_count_the_workers(cli, monkeypatch, project):
    monkeypatch.setenv("SKILLGRAPH_CACHE_DIR", str(project.parent / "elsewhere"))
    monkeypatch.setenv("SKILLGRAPH_JOBS", "1")
    assert cli("site").code == 0
    assert any((project.parent / "elsewhere").iterdir())


def test_a_variable_turns_colour_off(cli, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in cli("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in cli("check").out


def test_a_variable_shows_a_bugs_traceback(cli, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("os.scandir", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            cli("graph")
        patched.delenv("SKILLGRAPH_DEBUG")
        assert cli("graph").code == 1


def test_the_pre_commit_hooks_keep_their_ids():
    hooks = (HERE.parent.parent / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    assert all(f"- id: skillgraph-{name}\n" in hooks for name in ("check", "diff", "embed"))
