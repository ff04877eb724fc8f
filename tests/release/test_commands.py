import json
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

HERE = Path(__file__).parent
PIPELINE, STATE = "kits/shop/flows/pipeline.json", "kits/shop/flows/state.json"
SHARED_FLAGS = "--root=kits -o=out --output=out -q --quiet -V --verbose -y --yes --no-interactive"
# Each command with its arguments: its JSON's kind, its formats with the default first, and its own flags.
COMMANDS = {
    "graph": (
        "graph",
        "text json mermaid dot svg graphml",
        "--kit=shop --edge-kind=related --heuristic --agents --skill=plan --depth=1 --upstream --downstream",
    ),
    "show plan": ("show", "text json", ""),
    "check": ("check", "text json sarif github", "--strict"),
    f"check {PIPELINE} {STATE}": ("check", "text json sarif github", "--strict"),
    "diff old": ("diff", "text markdown json", "--heuristic --agents --merge-base"),
    "diff old kits": ("diff", "text markdown json", ""),
    f"diagram {PIPELINE}": ("flow", "mermaid dot svg json", "--focus=fetch --depth=1 --part=1"),
    f"diagram {STATE}": ("flow", "mermaid dot svg json", ""),
    f"plan {PIPELINE}": ("plan", "text json", "--part=1"),
    f"impact {PIPELINE} fetch": ("impact", "text json", "--part=1"),
    f"report {STATE}": ("run", "text markdown html json", "--include-outputs"),
    f"gantt {STATE}": (None, "svg html mermaid", ""),
    "compare kits/shop/flows": ("compare", "text markdown html json", "--last=2"),
    "site": (None, "", "--kit=shop --heuristic --strict"),
    "serve": (None, "", "--kit=shop --heuristic --port=8000"),
    "schema": (None, "", ""),
}


def released_schema(kind):
    return json.loads((HERE / f"schemas/skills.{kind}.json").read_text())


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_has_its_flags_formats_and_json(cli, line):
    (kind, formats, flags), command = COMMANDS[line], line.split()
    for flag in f"{flags} {SHARED_FLAGS}".split():
        assert cli(*command, *flag.split("="), "--help").code == 0, flag
    assert cli(*command, "--no-such-flag", "--help").code == 2

    results = {format: cli(*command, "--format", format) for format in formats.split()}
    for format, result in results.items():
        assert result.code == (1 if line == "check" else 0), (format, result)
    if results:
        assert cli(*command).out == results[formats.split()[0]].out != ""
    if kind:
        jsonschema.validate(json.loads(cli(*command, "--json").out), released_schema(kind))


def test_a_graph_with_agents_and_mentions_fits_the_released_schema(cli):
    result = json.loads(cli("graph", "--agents", "--heuristic", "--json").out)
    jsonschema.validate(result, released_schema("graph"))
    edges = {edge["id"] for edge in result["data"]["edges"]}
    assert {
        "shop/plan|typically_precedes|shop/build",
        "shop/build|delegates_to|shop/agents/reviewer",
    } <= edges


def promises(schema, at=""):
    """Each field of a schema, and whether it is always there."""
    for name, field in schema.get("properties", {}).items():
        yield f"{at}.{name}"
        if name in schema.get("required", ()):
            yield f"{at}.{name} is required"
        yield from promises(field, f"{at}.{name}")
    for inner in (schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", ())):
        if isinstance(inner, dict):
            yield from promises(inner, at)


@pytest.mark.parametrize("kind", sorted({kind for kind, _, _ in COMMANDS.values() if kind}))
def test_a_schema_keeps_every_field(cli, kind):
    today = json.loads(cli("schema", f"skills.{kind}").out)
    assert set(promises(released_schema(kind))) - set(promises(today)) == set()


def test_every_config_key_and_rule_code_is_accepted(cli, write):
    config = """
        root = "kits"
        name = "team"
        exclude = ["drafts"]
        external = ["figma"]
        workflow = {headings = ["Context"], follows = ["After"], precedes = ["Before"]}
        agents.allowed_tools = ["Read", "Grep"]
        check.ignore."vendor/**" = "*"
        site.title = "Title"
        site.description = "Description"
        site.base_url = "https://example.org/"
        site.source_url = "https://example.org/{path}"
        site.logo = "theme/logo.svg"
        site.extra_css = ["theme/extra.css"]
        site.templates = "theme"
    """
    config += "".join(f'check.severity.{code} = "off"\n' for code in (HERE / "rules.txt").read_text().split())
    write({"skillgraph.toml": config, "theme/logo.svg": "<svg/>", "theme/extra.css": "p {}"})
    result = cli("site", "-o", "site")
    assert result.code == 0, result.err
    assert "link-dead" not in cli("check", "--json").out
    write({"skillgraph.toml": ""})
    assert "link-dead" in cli("check", "--json").out


def pipeline(*steps):
    agents = [{"id": id, "name": "Same", "role": "Work", "depends_on": [after]} for id, after in steps]
    return {"pipeline_name": "P", "agents": agents}


def error_code(result):
    failure = json.loads(result.err.splitlines()[-1])
    assert (failure["schema_version"], failure["exit_code"]) == (1, result.code) and failure["error"]
    return failure["error_code"]


@pytest.mark.parametrize(
    ("code", "line"),
    {
        "ambiguous_step": "impact cycle.json Same",
        "bad_base": "diff cycle.json",
        "bad_config": "graph --root wrong",
        "cycle": "plan cycle.json",
        "empty_flow": "plan empty.json",
        "empty_root": "check --root other",
        "no_runs": "compare other",
        "not_a_flow": "diagram other/data.json",
        "not_a_repository": "diff main",
        "not_a_run": f"report {PIPELINE}",
        "not_found": "compare gone",
        "root_not_found": "graph --root gone",
        "unexpected_argument": "graph kits",
        "unknown_kind": "schema nonsense",
        "unknown_kit": "graph --kit nonsense",
        "unknown_part": f"plan {PIPELINE} --part 2",
        "unknown_skill": "show nonsense",
        "unknown_step": f"impact {PIPELINE} nonsense",
        "unreadable": "plan gone.json",
        "usage": "graph --nonsense",
        "write_failed": "graph -o cycle.json/graph.json",
    }.items(),
)
def test_a_failure_keeps_its_error_code(cli, write, code, line):
    write({"cycle.json": pipeline("ab", "ba"), "empty.json": pipeline(), "other/data.json": {}})
    write({"wrong/skillgraph.toml": "nonsense = 1"})
    result = cli(*line.split(), "--json")
    assert (error_code(result), result.code) == (code, 2 if code == "usage" else 1)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_gits_failures_keep_their_error_codes(cli, write, monkeypatch):
    def git(line):
        user = ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *user, *line.split()], check=True, capture_output=True)

    write({".gitignore": "old"})
    for line in ("init", "add .", "commit -m one", "commit --allow-empty -m two"):
        git(line)
    git(f"clone --depth 1 {Path.cwd().as_uri()} ../shallow")
    assert error_code(cli("diff", "nonsense", "--json")) == "unknown_ref"
    assert error_code(cli("diff", "HEAD", "--root", "old", "--json")) == "untracked_root"
    assert error_code(cli("diff", "HEAD~1", "--root", "../shallow", "--json")) == "shallow_clone"
    monkeypatch.setenv("PATH", "")
    assert error_code(cli("diff", "HEAD", "--json")) == "no_git"
