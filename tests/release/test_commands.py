import json
import shutil
import subprocess
import sys
from importlib.metadata import entry_points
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
        "--kit=shop --edge-kind=related --heuristic --agents --skill=plan --depth=1 --upstream --downstream "
        "--all --type=hook",
    ),
    "graph --all --heuristic": ("graph", "text json mermaid dot svg graphml", ""),
    "list": ("list", "text markdown json", "--kit=shop --type=skill --tag=start"),
    "needs ship build": ("needs", "text json mermaid paths", "--reverse --declared"),
    "needs plan --reverse": ("needs", "text json mermaid paths", ""),
    "rename plan design": ("patch", "patch json", "--apply"),
    "adopt": ("patch", "patch json", "--config --apply"),
    "adopt ship build --config": ("patch", "patch json", ""),
    "embed notes.md": ("embed", "text json", "--check"),
    "show shop/hooks/Stop": ("show", "text json", ""),
    "diff old --all --heuristic": ("diff", "text markdown json", ""),
    "show plan": ("show", "text json", ""),
    "check": ("check", "text json sarif github patch", "--strict --apply"),
    f"check {PIPELINE} {STATE}": ("check", "text json sarif github", "--strict"),
    "diff old": ("diff", "text markdown json", "--heuristic --agents --merge-base --all"),
    "diff old kits": ("diff", "text markdown json", ""),
    f"diagram {PIPELINE}": (
        "flow",
        "mermaid dot svg json",
        "--focus=fetch --depth=1 --part=1 --include-values",
    ),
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
def test_a_command_has_its_flags_formats_and_json(cli, every_part, line):
    if line.startswith("diff"):  # So that no fault is new.
        shutil.copytree("kits/shop/skills/ship", "old/shop/skills/ship")
    if line.startswith("embed"):  # So that each run gives the same.
        cli(*line.split())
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


def test_ids_kinds_and_confidences_keep_their_spelling(cli, every_part):
    graph = cli("graph", "--all", "--heuristic", "--json").data
    assert {
        ("skill", "shop/plan"),
        ("agent", "shop/agents/reviewer"),
        ("command", "shop/commands/go"),
        ("hook", "shop/hooks/Stop"),
        ("mcp", "shop/mcp/docs"),
        ("instructions", "shop/instructions/AGENTS.md"),
    } <= {(node["type"], node["id"]) for node in graph["nodes"]}
    assert {
        ("shop/ship|requires|shop/plan", "explicit"),
        ("shop/commands/go|alternative|shop/ship", "explicit"),
        ("shop/plan|typically_precedes|shop/build", "derived"),
        ("shop/ship|typically_follows|shop/build", "heuristic"),
        ("shop/instructions/AGENTS.md|related|shop/plan", "heuristic"),
    } <= {(edge["id"], edge["confidence"]) for edge in graph["edges"]}
    for node in graph["nodes"]:
        assert {"listing", "body", "files"} <= set(node["estimatedTokens"])
        assert node["id"] in cli("list", "--type", node["type"], "--json").out


@pytest.mark.parametrize(
    ("line", "file", "text"),
    [
        ("rename plan design --apply", "kits/shop/skills/design/SKILL.md", "name: design"),
        ("adopt --apply", "kits/shop/skills/ship/SKILL.md", "## Workflow Position"),
        ("adopt --config --apply", "kits/skillgraph.toml", "chains"),
        ("check --apply", "kits/shop/skills/ship/SKILL.md", "(steps.md)"),
        ("rename plan design -o undo.patch", "undo.patch", "diff --git a/kits/shop/skills/plan/SKILL.md"),
        ("graph -o graph.md", "graph.md", "```mermaid"),
        ("graph -o graph.svg", "graph.svg", "<svg"),
        ("graph -o graph.json", "graph.json", '"kind":"skills.graph"'),
        ("check -o skills.sarif", "skills.sarif", '"2.1.0"'),
        ("diff old -o comment.md", "comment.md", "<!-- skillgraph-diff -->\n"),
    ],
)
def test_a_command_writes_its_file(cli, every_part, line, file, text):
    cli(*line.split())
    assert text in Path(file).read_text(encoding="utf-8")


def test_the_program_has_its_three_names():
    assert {"skills", "skillgraph"} <= entry_points(group="console_scripts").names
    assert b"skills.graph" in subprocess.check_output([sys.executable, "-m", "skillgraph", "schema"])


def test_ctrl_c_is_exit_code_3(cli, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr("os.scandir", interrupt)
        assert cli("graph").code == 3


def promises(schema, at=""):
    """Each field of a schema, whether it is always there, and the words that it may hold."""
    for name, field in schema.get("properties", {}).items():
        yield f"{at}.{name}"
        if name in schema.get("required", ()):
            yield f"{at}.{name} is required"
        yield from promises(field, f"{at}.{name}")
    yield from (f"{at} may be {value}" for value in schema.get("enum", ()))
    for inner in (schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", ())):
        if isinstance(inner, dict):
            yield from promises(inner, at)


@pytest.mark.parametrize("kind", sorted({kind for kind, _, _ in COMMANDS.values() if kind}))
def test_a_schema_keeps_every_field(cli, kind):
    today = json.loads(cli("schema", f"skills.{kind}").out)
    assert set(promises(released_schema(kind))) - set(promises(today)) == set()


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
        "ambiguous_name": "rename twin other --root twins",
        "bad_marker": "embed marked.md",
        "bad_name": "rename plan Not_A_Name",
        "cannot_rename": "rename shop/hooks/Stop other",
        "name_taken": "rename plan build",
        "output_refused": "graph -o kits/shop/skills/plan/SKILL.md",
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
def test_a_failure_keeps_its_error_code(cli, write, every_part, code, line):
    for kit in "ab":
        write({f"twins/{kit}/kit.yaml": "{}", f"twins/{kit}/skills/twin/SKILL.md": f"The twin of {kit}."})
    write({"marked.md": "<!-- skillgraph: graph -o out -->\n<!-- /skillgraph -->\n"})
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
    git("-C kits/shop/skills/plan/references init")
    assert error_code(cli("rename", "plan", "design", "--json")) == "cannot_move"
    monkeypatch.setenv("PATH", "")
    assert error_code(cli("diff", "HEAD", "--json")) == "no_git"
