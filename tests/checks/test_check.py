"""`skills check`: definitions, settings, comments, exit codes, outputs and named paths."""

import json

import pytest

from skillgraph import load_catalog
from skillgraph.checks.api import check
from skillgraph.errors import SkillgraphError
from tests.support import DEMO, skill

DEAD = "[x](gone.md)"
FAULTY_PIPELINE = {
    "pipeline_name": "release",
    "agents": [{"id": "a", "name": "A", "role": "r", "task": "t", "depends_on": ["gone"]}],
}


def codes(result):
    return [finding["code"] for finding in result.data["findings"]]


def test_the_example_kits_pass_strictly(cli):
    result = cli("check", "--strict", "--root", DEMO)
    assert (result.code, result.out.startswith("No errors or warnings in ")) == (0, True)


@pytest.mark.parametrize(
    ("folder", "frontmatter", "expected"),
    [
        ("a", "name: a", ["description-missing"]),
        ("a", "name: a\ndescription:", ["description-missing"]),
        ("a", f"name: a\ndescription: {'x' * 1025}", ["description-long"]),
        ("a", f"name: a\ndescription: {'审' * 1024}", []),
        ("a", "name: a\ndescription: [x]\nextra: 1", []),
        ("a", "name: Title Words\ndescription: x", ["name-malformed"]),
        ("a--b", "name: a--b\ndescription: x", ["name-malformed"]),
        ("a_b", "name: a_b\ndescription: x", ["name-malformed"]),
        ("a" * 65, f"name: {'a' * 65}\ndescription: x", ["name-malformed"]),
        ("a" * 64, f"name: {'a' * 64}\ndescription: x", []),
        ("ak-plan", "name: ak:plan\ndescription: x", []),
        ("plan", "name: ck:plan\ndescription: x", []),
        ("审查", "name: 审查\ndescription: x", []),
        ("a", "name: b\ndescription: x", ["name-differs"]),
        ("a", "description: x", ["name-differs"]),
        ("a", "name: a\ndescription: Tidy logs. Use when: noisy", ["frontmatter-recovered"]),
        ("a", "name: a\ndescription: Fixes issue #12 tickets", ["frontmatter-cut"]),
        ("a", "name: a\nname: a\ndescription: x", ["frontmatter-repeated-key"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_frontmatter(cli, write, folder, frontmatter, expected):
    write({f"skills/{folder}/SKILL.md": f"---\n{frontmatter}\n---\n"})
    assert codes(cli("check", "--json")) == expected


def test_the_readers_faults_are_findings(cli, write):
    write({"kits/k/kit.yaml": "extends: gone", "kits/k/skills/a/SKILL.md": skill("lint")})
    write({"kits/k/skills/lint/SKILL.md": skill("lint"), "kits/k/skills/c/SKILL.md": "No frontmatter."})
    write({"kits/k/skills/d/SKILL.md": skill("d", "Un café, déjà.").encode("cp1252")})
    expected = {
        "kit-missing-parent",
        "duplicate-name",
        "frontmatter-missing",
        "file-encoding",
        "name-differs",
    }
    assert set(codes(cli("check", "--json"))) == expected


@pytest.mark.parametrize(
    ("tools", "lines"),
    [
        ("tools: Read, Bash(git status), mcp__docs__search", []),
        ("tools: []", []),
        ("tools:\n  - Read\n  - Write", [6]),
        ("tools: Edit, Write", [4, 4]),
        ("", [1]),
    ],
)
def test_allowed_tools(cli, write, tools, lines):
    write({"skills/a/SKILL.md": skill("a"), "agents/b.md": skill("b", fields=tools)})
    assert cli("check").code == 0
    write({"skillgraph.toml": '[agents]\nallowed_tools = ["Read", "Bash", "mcp__docs__*"]'})
    findings = cli("check", "--json").data["findings"]
    assert [(each["code"], each["line"]) for each in findings] == [("agent-tool", line) for line in lines]


def test_exit_codes_and_what_is_shown(cli, write):
    write({"skills/a/SKILL.md": skill("b", "Read `references/x.md`.")})
    plain = cli("check")
    assert (plain.code, cli("check", "--strict").code) == (0, 1)
    assert plain.out == (
        "skills/a/SKILL.md:5: warning: 'references/x.md' does not exist. [path-missing]\n"
        "\n1 warning in 1 skill. -V shows 1 note.\n"
    )
    assert "skills/a/SKILL.md:2: info:" in cli("check", "-V").out
    assert cli("check", "--json").data["counts"] == {"error": 0, "warning": 1, "info": 1}
    write({"skills/c/SKILL.md": skill("c", DEAD)})
    assert [cli("check", "--format", each).code for each in ("text", "json", "sarif", "github")] == [1] * 4


def test_a_root_that_holds_nothing_fails_and_says_where_it_looked(cli, write, project):
    write({"skills/notes.txt": "", "package.json": {"name": "x"}})
    result = cli("check")
    assert (result.code, result.out, str(project.resolve()) in result.err) == (1, "", True)
    assert json.loads(cli("check", "--json").err)["error_code"] == "empty_root"
    with pytest.raises(SkillgraphError, match="Nothing to check"):
        check(load_catalog())


def test_flows_and_runs_are_checked_and_are_enough_to_fill_a_root(cli, write):
    write({"flows/release.json": FAULTY_PIPELINE})
    assert codes(cli("check", "--root", "flows", "--json")) == ["flow-unknown-step"]
    write({"runs/state.json": '{"pipeline_id": "x", "pipeline_name": "y", "nodes": {"a": {"status": '})
    assert [each.path for each in check(load_catalog("runs"))] == ["state.json"]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", [("flow-unknown-step", "error"), ("link-dead", "error")]),
        ('[check.severity]\nlink-dead = "info"\nflow-unknown-step = "off"', [("link-dead", "info")]),
        ('[check.ignore]\n"skills/a" = "*"', [("flow-unknown-step", "error")]),
        ('[check.ignore]\n"*.json" = ["flow-unknown-step"]\n"**" = ["path-case"]', [("link-dead", "error")]),
    ],
)
def test_the_config_applies_to_every_finding_however_it_is_asked_for(cli, write, config, expected):
    write(
        {
            "kits/skills/a/SKILL.md": skill("a", DEAD),
            "kits/r.json": FAULTY_PIPELINE,
            "skillgraph.toml": config,
        }
    )
    assert [(each.code, each.severity) for each in check(load_catalog())] == expected
    named = cli("check", "--json", "kits/r.json", "kits/skills/a/SKILL.md").data["findings"]
    assert [(each["code"], each["severity"]) for each in named] == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"{DEAD} <!-- skillgraph-ignore -->\n{DEAD}", [("link-dead", 6)]),
        (f"<!-- skillgraph-ignore: path-case, link-dead -->\n\n{DEAD}\n{DEAD}", [("link-dead", 8)]),
        (f"{DEAD} kit <!--skillgraph-ignore link-dead -- built later-->", []),
        (f"{DEAD} <!-- skillgraph-ignore: path-case -->", [("link-dead", 5)]),
        (f"{DEAD} <!-- skillgraph-ignore: link-ded -->", [("ignore-unknown-rule", 5), ("link-dead", 5)]),
        (f"{DEAD} `<!-- skillgraph-ignore -->`", [("link-dead", 5)]),
    ],
)
def test_a_comment_silences_one_line(cli, write, body, expected):
    write({"skills/a/SKILL.md": skill("a", body)})
    assert [(each["code"], each["line"]) for each in cli("check", "--json").data["findings"]] == expected


@pytest.mark.parametrize(
    "fields", ["agent: gone  # skillgraph-ignore", "# skillgraph-ignore: agent-missing\nagent: gone"]
)
def test_a_yaml_comment_silences_a_field(cli, write, fields):
    write({"skills/a/SKILL.md": skill("a", fields=fields)})
    assert codes(cli("check", "--json")) == []


@pytest.fixture
def repository(write, monkeypatch, project):
    """A fault under `tools/kits` of a repository, seen from `tools`."""
    write({".git/HEAD": "", "tools/kits/skills/a, b/SKILL.md": skill("a", "Text.\n[x](gone.md?a=50%)")})
    monkeypatch.chdir(project / "tools")


def test_github_annotations_count_from_the_repositorys_top(cli, repository):
    annotation, summary = cli("check", "--format", "github").out.splitlines()
    assert annotation == (
        "::error file=tools/kits/skills/a%2C b/SKILL.md,line=6,title=link-dead"
        "::The link 'gone.md?a=50%25' leads to no file."
    )
    assert summary == "1 error in 1 skill under kits/."
    assert "\n::notice " in cli("check", "--format", "github", "-V").out
    assert cli("check", "--format", "github", "kits/skills").out.startswith(annotation)


def test_sarif_has_what_its_schema_and_github_require(cli, repository, project):
    cli("check", "-V", "-o", "out.sarif")
    log = json.loads((project / "tools/out.sarif").read_text())
    [run] = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "skillgraph")
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    assert [(each["ruleId"], each["level"]) for each in run["results"]] == [
        ("name-differs", "note"),
        ("link-dead", "error"),
    ]
    for result in run["results"]:
        rule = rules[result["ruleIndex"]]
        assert rule["id"] == result["ruleId"]
        assert result["message"]["text"] and rule["shortDescription"]["text"] and rule["help"]["text"]
    assert run["results"][1]["locations"] == [
        {
            "physicalLocation": {
                "artifactLocation": {"uri": "tools/kits/skills/a%2C%20b/SKILL.md", "uriBaseId": "%SRCROOT%"},
                "region": {"startLine": 6},
            }
        }
    ]


def test_a_files_text_cannot_steer_the_terminal_or_the_runner(cli, write):
    write({"skills/a/SKILL.md": '---\nname: "A\\e[2J\\n::error::x"\ndescription: x\n---\n'})
    for format in ("text", "github"):
        out = cli("check", "--format", format).out
        assert "name-malformed" in out and "\x1b" not in out and "\n::error" not in out


def test_named_flow_files_need_no_root_and_keep_their_paths_as_typed(cli, write):
    write({"flows/release.json": FAULTY_PIPELINE, "package.json": {"name": "x"}, "README.md": "# Hi"})
    result = cli("check", "--json", "flows/release.json", "package.json", "README.md", "gone.json")
    assert result.code == 1
    assert [(each["path"], each["code"]) for each in result.data["findings"]] == [
        ("README.md", "flow-unknown-format"),
        ("flows/release.json", "flow-unknown-step"),
        ("gone.json", "flow-unreadable"),
        ("package.json", "flow-unknown-format"),
    ]


@pytest.mark.parametrize("home", ["skills", "kits/k/skills", "loose"])
@pytest.mark.parametrize("named", ["a", "a/guide.md"])
def test_a_named_skill_is_checked_among_the_others(cli, write, home, named):
    write(
        {
            f"{home}/a/SKILL.md": skill("a", "See guide.md."),
            f"{home}/a/guide.md": f"Use the `b` skill.\n{DEAD}",
        }
    )
    write({f"{home}/b/SKILL.md": skill("b", DEAD)})
    findings = cli("check", "--json", f"{home}/{named}").data["findings"]
    assert [(each["path"], each["line"]) for each in findings] == [(f"{home}/a/guide.md", 2)]


def test_a_named_folder_with_nothing_to_check_fails(cli, write):
    write({"skills/a/SKILL.md": skill("a"), "docs/notes.txt": ""})
    assert cli("check", "docs").code == 1


def test_spawned_workers_give_the_same_findings(write, monkeypatch):
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}", f"Use the `s{n + 1}` skill.") for n in range(3)})
    write({"skills/s0/guide.md": DEAD})
    alone = check(load_catalog())
    monkeypatch.setenv("SKILLGRAPH_JOBS", "2")
    monkeypatch.setattr("skillgraph.parallel._WORTH_SPAWNING", 0)
    monkeypatch.setattr("skillgraph.parallel._is_spawning_allowed", True)
    monkeypatch.setattr("skillgraph.parallel._can_fork", lambda: False)
    assert [each.code for each in alone] == ["file-unnamed", "link-dead", "skill-missing"]
    assert check(load_catalog()) == alone
