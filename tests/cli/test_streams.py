import json
import re
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from skillgraph import read_run, render_report
from tests.support import DEMO, skill, svg_text

CANARY = "::error::canary ##[error]canary\n::warning::canary\r::notice::canary\x07\x1b[2J"
RUN = DEMO / "marketing/runs/launch-post-2026-03-17.json"
FORMATS = {
    "graph --heuristic": "text json mermaid dot svg graphml",
    "show a": "text json",
    "check": "text json sarif github",
    "diff ../old": "text markdown json",
    "diagram flow.json": "mermaid dot svg json",
    "plan flow.json": "text json",
    "impact flow.json first": "text json",
    "report run.json --include-outputs": "text markdown html json",
    "gantt run.json": "svg html mermaid",
    "compare run.json": "text markdown html json",
    "site": "html",
    "site --strict": "html",
}


@pytest.fixture
def kit(write, project):
    text = json.dumps(CANARY)
    write({"skills/a/SKILL.md": f"---\nname: a\ndescription: {text}\n---\nThe `b` skill."})
    shutil.copytree(project, project.parent / "old")
    run = json.loads(RUN.read_bytes()) | {"pipeline_name": CANARY}
    for node in run["nodes"].values():
        node |= {"name": CANARY, "error": CANARY, "output_data": CANARY}
    step = {"id": "first", "name": CANARY, "role": "r"}
    write(
        {
            f"{CANARY}/SKILL.md": skill("b", "[x](gone.md) The `a` skill."),
            "skills/c/SKILL.md": skill(text, "The `a` skill."),
            "run.json": run,
            "flow.json": {
                "pipeline_name": CANARY,
                "agents": [step, step | {"id": CANARY, "depends_on": ["first"]}],
            },
        }
    )


def assert_no_command(text):
    assert "##[" not in text and not re.search("[\x00-\x08\x0b-\x1f]", text)
    assert not [line for line in text.splitlines() if line.lstrip().startswith("::")]


@pytest.mark.parametrize(("line", "format"), [(k, each) for k, v in FORMATS.items() for each in v.split()])
def test_no_output_starts_a_workflow_command(cli, kit, line, format):
    result = cli(*line.split(), "--format", format, "--root", ".", "-V")
    assert "canary" in result.out + result.err and (result.out or "--strict" in line)
    ours = r"(?m)^::(error|warning|notice) file=[^:,]+(,line=\d+)?,title=[a-z-]+::"
    assert_no_command(re.sub(ours, "ours ", result.out) if format == "github" else result.out)
    assert_no_command(result.err)


@pytest.mark.parametrize("flags", [(), ("--json",)])
@pytest.mark.parametrize("before", [(), ("graph",), ("graph", "--root"), ("report",), ("report", "a")])
def test_no_failure_starts_a_workflow_command(cli, before, flags):
    result = cli(*before, CANARY, *flags)
    assert result.code and "canary" in result.err
    assert_no_command(result.err)


def test_escaping_changes_no_value(cli, kit):
    assert cli("show", "a", "--json", "--root", ".").data["skill"]["description"].count("##[error]") == 1
    assert "##[error]" in svg_text(cli("diagram", "flow.json", "--format", "svg").out)
    assert cli("report", RUN, "--format", "html").out == render_report(read_run(RUN), format="html")


def test_llms_txt_holds_no_markup_of_an_author(cli, write):
    text = "<img src=//example.org/a> ![b](https://example.org/b.png) [c](d)"
    write({"skills/a/SKILL.md": f"---\nname: a\ndescription: '{text}'\n---\n"})
    write({"skillgraph.toml": f"[site]\ntitle = '{text}'\ndescription = '{text}'"})
    cli("site")
    html = MarkdownIt().render(Path("build/site/llms.txt").read_text())
    assert "<img" not in html and html.count("![b](https://example.org/b.png) [c](d)") == 3
