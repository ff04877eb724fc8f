"""The manual's examples run, and its tables match the product."""

import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import pytest

import skillgraph
from skillgraph import limits
from skillgraph.cli.program import COMMANDS, skills
from skillgraph.files.config import KEYS
from skillgraph.model.document import Document
from skillgraph.output.templates import TEMPLATES
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.markdown.anchors import anchors_in
from tests.support import DEMO, REPOSITORY, skill

PAGES = {
    file.relative_to(REPOSITORY).as_posix(): file.read_text(encoding="utf-8")
    for file in (REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md")))
}


def markdown(text):
    return Markdown(Document("", text.encode()))


def fences(language, *names):
    texts = (PAGES[name] for name in names or PAGES)
    return [code for text in texts for code in re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)]


def table_rows(name, first_heading):
    table = PAGES[name].partition(f"| {first_heading} |")[2].partition("\n\n")[0]
    return [[cell.strip() for cell in line.strip("|").split(" |")] for line in table.splitlines()[2:]]


def in_code(cell):
    return re.findall("`([^`]+)`", cell)


@pytest.fixture
def demo(project):
    shutil.copytree(DEMO, project / "kits")


# `diff` needs a repository, and its own tests run it on one.
@pytest.mark.parametrize(
    "line",
    sorted(
        {line for code in fences("sh") for line in code.splitlines() if re.match("skills (?!diff)", line)}
    ),
)
def test_every_command_line_runs(cli, demo, line):
    result = cli(*shlex.split(line, comments=True)[1:])
    assert result.code == 0, result.err


@pytest.mark.parametrize("code", fences("python"), ids=lambda code: code.splitlines()[-1][:40])
def test_every_python_example_runs(demo, capfd, code):
    exec(code, {})
    assert capfd.readouterr().out


@pytest.mark.parametrize("text", fences("toml"), ids=lambda text: text.splitlines()[0])
def test_every_config_is_accepted(write, text):
    assert skillgraph.load_config(write({"skillgraph.toml": text}) / "skillgraph.toml").file


def test_the_example_skill_has_all_three_kinds_of_evidence(write):
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("plan", "debug", "test", "review")})
    write({"skills/cook/SKILL.md": fences("markdown", "docs/kits.md")[0]})
    edges = skillgraph.build_graph(skillgraph.load_catalog(), heuristic=True).edges
    assert {("plan", "explicit"), ("test", "derived"), ("review", "derived"), ("debug", "heuristic")} <= {
        (edge.target.removeprefix("project/"), edge.confidence) for edge in edges
    }


def test_the_example_template_works(cli, write):
    write(
        {
            "skills/a/SKILL.md": skill("a"),
            "skillgraph.toml": 'site.templates = "t"',
            "t/base.html": fences("jinja")[0],
        }
    )
    cli("site")
    assert "project is kept by the platform team" in Path("build/site/index.html").read_text(encoding="utf-8")


def test_the_promised_template_blocks_exist():
    for template, blocks in table_rows("docs/site.md", "Template"):
        for name in in_code(template):
            source = (TEMPLATES / name).read_text(encoding="utf-8")
            source += (TEMPLATES / "part.html").read_text(encoding="utf-8") * ('"part.html"' in source)
            assert set(in_code(blocks)) <= set(re.findall(r"{% block (\w+)", source))


def test_the_table_of_commands_has_every_flag_and_format():
    shared = {
        flag.split()[0] for flags, _ in table_rows("docs/commands.md", "Flag") for flag in in_code(flags)
    }
    rows = {in_code(row[0])[0].split()[0]: row for row in table_rows("docs/commands.md", "Command")}
    assert list(rows) == list(COMMANDS)
    for name, (_, _, formats, flags) in rows.items():
        options = [each for each in skills.get_command(None, name).params if isinstance(each, click.Option)]
        assert {flag for each in options for flag in each.opts} - shared == set(in_code(flags))
        [choices] = (list(each.type.choices) for each in options if each.name == "format")
        assert in_code(formats) == (choices if len(choices) > 1 else [])


def test_every_config_key_is_described():
    assert {key for keys, _ in table_rows("docs/configuration.md", "Key") for key in in_code(keys)} == set(
        KEYS
    )


def test_the_main_json_fields_exist(cli):
    for kind, _, fields in table_rows("docs/api.md", "Kind"):
        schema = json.loads(cli("schema", in_code(kind)[0]).out)
        assert set(in_code(fields)) <= set(schema["properties"]["data"]["properties"])


def test_the_public_api_is_what_the_manual_says():
    calls = [call for cell, _ in table_rows("docs/api.md", "Function") for call in in_code(cell)]
    described = {name: re.findall(r"\w+", rest) for name, _, rest in (call.partition("(") for call in calls)}
    public = {name: getattr(skillgraph, name) for name in skillgraph.__all__ if name != "__version__"}
    assert set(described) == {name for name, value in public.items() if inspect.isfunction(value)}
    for name, value in public.items():
        assert value.__doc__ and f"`{name}" in PAGES["docs/api.md"]
        if name in described:
            assert set(described[name]) <= set(inspect.signature(value).parameters), name


def test_the_limits_are_those_in_the_code():
    stated = {re.match(r"\d+(,\d{3})*( MB)?", limit)[0] for _, limit in table_rows("docs/limits.md", "Input")}
    actual = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"}
    assert stated == {
        f"{value // limits.MEGABYTE} MB" if name.endswith("BYTES") else f"{value:,}"
        for name, value in actual.items()
    }


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_somewhere(name):
    prose = re.sub("`[^`\n]*`", "", markdown(PAGES[name]).prose)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (REPOSITORY / name).parent / path if path else REPOSITORY / name
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(markdown(target.read_text("utf-8"))).headings, anchor


def test_the_guide_can_be_followed(cli, project, monkeypatch):
    """Each `$` line runs in turn, and prints the lines under it. `...` stands for any text."""
    shutil.copytree(DEMO / "helpdesk", project, dirs_exist_ok=True)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for step in (
        "init -q",
        "add -A",
        "-c user.name=Test -c user.email=test@example.invalid commit -qm Start",
    ):
        subprocess.run(["git", *step.split()], check=True)
    steps = re.split(r"(?m)^\$ ", "".join(fences("console", "docs/guide.md")))[1:]
    assert len(steps) > 10
    for command, _, shown in (step.partition("\n") for step in steps):
        program, *arguments = shlex.split(command)
        if program == "git":
            subprocess.run([program, *arguments], check=True)
            continue
        result = cli(*arguments)
        assert result.code == int(": error: " in shown), (command, result)
        pattern = ".*".join(map(re.escape, re.split(r"\n?\.\.\.\n", shown)))
        assert re.fullmatch(pattern + "\n?", result.out, re.DOTALL), (command, result.out)


def test_the_described_attributes_exist():
    names = [name for cell, _ in table_rows("docs/api.md", "Attribute") for name in in_code(cell)]
    assert names
    for owner, attribute in (name.split(".") for name in names):
        assert hasattr(getattr(skillgraph, owner), attribute)
