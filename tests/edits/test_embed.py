"""`skills embed`: what a region holds, what a marker may ask for, and that nothing else changes."""

import os
import random
import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
import yaml

import skillgraph
from skillgraph.cli.program import skills
from skillgraph.edits.markers import MARKER_COMMANDS
from tests.support import DEMO, REPOSITORY, skill

PIPELINE = {
    "pipeline_name": "release",
    "agents": [
        {"id": "a", "name": "Build", "role": "r", "task": "Work."},
        {"id": "b", "name": "Publish", "role": "r", "task": "Work.", "depends_on": ["a"]},
    ],
}
KIT = {
    "kits/.claude-plugin/plugin.json": {"name": "kit"},
    "kits/skills/plan/SKILL.md": skill("plan", "Think."),
    "kits/skills/cook-it/SKILL.md": skill(
        "cook-it", "## Workflow Position\nTypically follows: `/plan`", "requires: [plan]"
    ),
    "kits/commands/serve (1).md": "Serve.",
    "kits/flows/release.json": PIPELINE,
}


def region(command, content=""):
    return f"<!-- skillgraph: {command} -->\n{content}<!-- /skillgraph -->\n"


def read(path="README.md"):
    return Path(path).read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def kit(write):
    write(KIT)


@pytest.mark.parametrize(
    "command",
    [
        "graph",
        "graph --all --heuristic --kit kit --type skill --skill cook-it --depth=1",
        "needs cook-it --format mermaid",
        "diagram kits/flows/release.json --focus a",
    ],
)
def test_a_diagram_is_what_the_command_prints(cli, write, command):
    write({"README.md": f"Above.\n{region(command, 'Old.' + chr(10))}Below."})
    assert cli("embed", "README.md").code == 0
    drawn = cli(*command.split(), "--format", "mermaid").out
    assert read() == "Above.\n" + region(command, f"\n```mermaid\n{drawn}```\n\n") + "Below."


def test_every_flow_and_run_of_the_demo_is_drawn_as_diagram_draws_it(cli, write):
    shutil.rmtree("kits")
    shutil.copytree(DEMO, "kits")
    found = skillgraph.find_flows(skillgraph.load_catalog())
    commands = [f"diagram kits/{each.path} --part {each.part}" for each in found.flows]
    commands += [f"diagram kits/{path}" for path in found.states]
    write({"README.md": "".join(map(region, commands))})
    assert cli("embed", "README.md").code == 0
    assert re.findall(r"(?s)```mermaid\n(.*?)```", read()) == [cli(*each.split()).out for each in commands]
    assert len(commands) > 5


@pytest.mark.parametrize("file", ["README.md", "docs/deep/parts.md", "kits/skills/plan/all.md"])
@pytest.mark.parametrize(
    ("command", "rows"), [("list", 3), ("needs cook-it", 2), ("needs plan --reverse", 2)]
)
def test_each_row_links_to_its_file(cli, write, file, command, rows):
    write({file: region(command)})
    cli("embed", file)
    links = re.findall(r"(?m)^\| \[.*?\]\(([^ ()]*)\) \|", read(file))
    assert len(links) == rows and all((Path(file).parent / unquote(link)).is_file() for link in links)


@pytest.mark.parametrize(
    "path", ["../kits/flows/release.json", "flows/release.json", "kits/flows/release.json"]
)
def test_a_flows_path_counts_from_the_file_the_root_or_the_repository(cli, write, path):
    write({"docs/a.md": region(f"diagram {path}"), ".git/HEAD": ""})
    assert cli("embed", "docs/a.md").code == 0 and "Publish" in read("docs/a.md")


def test_check_writes_nothing_and_fails_only_while_a_region_is_stale(cli, write):
    text = "# Kit\n" + region("list")
    write({"README.md": text})
    result = cli("embed", "README.md", "--check")
    assert (result.code, read(), "README.md:2: out of date: list" in result.out) == (1, text, True)
    data = cli("embed", "README.md", "./README.md", "--json").data
    assert (data["written"], [each["stale"] for each in data["regions"]]) == (["README.md"], [True])
    stamp = os.stat("README.md")
    assert [cli("embed", "README.md", *flags).code for flags in ([], ["--check"])] == [0, 0]
    assert os.stat("README.md").st_ino == stamp.st_ino
    write({"kits/skills/new/SKILL.md": skill("new")})
    [stale] = skillgraph.embed(skillgraph.load_catalog(), "README.md", check=True)
    assert (stale.path, stale.line, stale.command, stale.stale) == ("README.md", 2, "list", True)


@pytest.mark.parametrize("seed", range(12))
def test_every_byte_outside_the_regions_is_kept(cli, write, seed):
    choose = random.Random(seed).choice
    encoding = ["utf-8", "utf-16-le", "utf-16-be"][seed % 3]
    ending = ["\n", "\r\n", "\r", "\r\n"][seed % 4]
    odd = ["  ", "审查\u2028\x0c\x85", "😀\t", "\udce9" if encoding == "utf-8" else "é"]

    def words():
        return "".join(f"Text {choose(odd)}" + choose(["\n", "\r\n"]) for _ in range(3))

    bom = "\ufeff" if seed % 2 or encoding != "utf-8" else ""
    above = f"{bom}{words() * (seed % 5 > 0)}<!--skillgraph:list-->{ending}"
    below = f"<!-- /skillgraph -->  {choose(['', ending + words() + 'End'])}"
    above, old, below = (each.encode(encoding, "surrogateescape") for each in (above, "Old\n", below))
    write({"README.md": above + old + below})
    os.chmod("README.md", 0o751)
    mode = os.stat("README.md").st_mode
    assert cli("embed", "README.md").code == 0
    table = cli("list", "--format", "markdown").out
    assert (
        Path("README.md").read_bytes()
        == above + f"\n{table}\n".replace("\n", ending).encode(encoding) + below
    )
    assert os.stat("README.md").st_mode == mode and cli("embed", "README.md", "--check").code == 0


@pytest.mark.parametrize("indent", ["  ", "> "])
def test_a_region_in_a_list_or_a_quote_stays_in_it(cli, write, indent):
    write({"README.md": "- Item\n\n" + "".join(indent + line for line in region("graph").splitlines(True))})
    assert cli("embed", "README.md").code == 0 and f"\n{indent}```mermaid\n" in read()
    assert cli("embed", "README.md", "--check").code == 0


@pytest.mark.parametrize(
    "text",
    [
        f"```markdown\n{region('list')}```\n",
        "~~~\n<!-- skillgraph: site -->\n~~~\n",
        "Write `<!-- skillgraph: list -->` there.\n",
        "Code:\n\n    <!-- skillgraph: list -->\n",
        "---\nnote: <!-- skillgraph: list -->\n---\n",
        "<!-- skillgraph-ignore: link-dead -->\n",
    ],
)
def test_a_marker_in_code_is_text(cli, write, text):
    write({"README.md": text})
    result = cli("embed", "README.md")
    assert (result.code, read(), "No marker" in result.err) == (0, text, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<!-- skillgraph: list -->\nMy own words.\n", "never closed"),
        ("<!-- skillgraph: list -->\nMy own words.\n" + region("graph"), "never closed"),
        ("<!-- skillgraph: list -->\n```\n<!-- /skillgraph -->\n```\n", "never closed"),
        ("<!-- /skillgraph -->\n", "closes no region"),
        ("Words <!-- skillgraph: list -->\n<!-- /skillgraph -->\n", "alone on one line"),
        (region(""), "can name graph, list, count, needs, diagram"),
        (region("site"), "but not 'site'"),
        (region("rename plan think --apply"), "but not 'rename'"),
        (region("graph -o other.md"), "-o other.md"),
        (region("graph --output=other.md"), "--output"),
        (region("list --root .."), "--root"),
        (region("graph --help"), "--help"),
        (region("graph --format json"), "json"),
        (region("graph --skill 'plan"), "quote"),
        (region("graph --skill plam"), "Near names: plan"),
        (region("graph --depth 1"), "--skill"),
        (region("graph --edge-kind follows"), "typically_follows"),
        (region("list --kit gone"), "no kit 'gone'"),
        (region("needs gone"), "'gone'"),
        (region("diagram kits/flows/release.json --include-values"), "--include-values"),
        (region("diagram kits/flows/release.json --part 0"), "no part 0"),
        (region("diagram kits/flows/relase.json"), "Did you mean 'kits/flows/release.json'?"),
        (region("diagram outside.json"), "no flow or run under the root"),
        (region("diagram kits/../outside.json"), "no flow or run under the root"),
        (region("diagram kits/.private/flow.json"), "no flow or run under the root"),
    ],
)
def test_a_faulty_marker_is_refused_with_its_line_and_no_file_changes(cli, write, text, message):
    write({"good.md": region("list"), "README.md": f"# Kit\n\n{text}"})
    write({"outside.json": PIPELINE, "kits/.private/flow.json": PIPELINE})
    result = cli("embed", "good.md", "README.md")
    assert (result.code, result.out) == (1, "") and "README.md:3: " in result.err and message in result.err
    assert (read("good.md"), read(), Path("other.md").exists()) == (region("list"), f"# Kit\n\n{text}", False)


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege there")
def test_symbolic_links_do_not_lead_out(cli, write):
    write({"../away.md": region("list"), "outside.json": PIPELINE, "AGENTS.md": region("list")})
    write({"README.md": region("diagram kits/link.json")})
    for target, link in (
        ("../away.md", "away.md"),
        ("../outside.json", "kits/link.json"),
        ("AGENTS.md", "CLAUDE.md"),
    ):
        os.symlink(target, link)
    assert [cli("embed", file).code for file in ("away.md", "README.md", "CLAUDE.md")] == [1, 1, 0]
    assert read("away.md") == region("list") and os.path.islink("CLAUDE.md") and "plan" in read("AGENTS.md")


def test_a_failed_write_leaves_the_file(cli, write, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    write({"README.md": region("list")})
    monkeypatch.setattr(Path, "replace", full_disk)
    result = cli("embed", "README.md")
    assert (result.code, read(), sorted(os.listdir())) == (1, region("list"), ["README.md", "kits"])


def test_a_description_cannot_end_its_region(cli, write):
    words = "'<!-- /skillgraph --> | ``` <!-- skillgraph: site -->'"
    write({"kits/skills/odd/SKILL.md": f"---\nname: {words}\ndescription: {words}\n---\n"})
    write({"README.md": region("list") + region("graph")})
    assert cli("embed", "README.md").code == 0
    assert [each["stale"] for each in cli("embed", "README.md", "--json").data["regions"]] == [False, False]


@pytest.mark.parametrize("file", ["kits/skills/plan/SKILL.md", "kits/CLAUDE.md", "kits/README.md"])
def test_what_a_region_holds_gives_no_edge_and_no_finding(cli, write, file):
    def state():
        edges = [cli("graph", *flags, "--heuristic", "--json").data["edges"] for flags in ([], ["--all"])]
        return edges, cli("check", "--json").data["findings"]

    write(
        {
            file: KIT.get(file, "")
            + "\n## Related skills\n"
            + region("list")
            + region("graph --all --heuristic")
        }
    )
    write({"kits/skills/short-lived/SKILL.md": skill("short-lived")})
    before = state()
    cli("embed", file)
    assert "short-lived" in read(file) and state() == before and cli("embed", file, "--check").code == 0
    shutil.copytree("kits", "../base")
    shutil.rmtree("kits/skills/short-lived")
    assert state() == before and cli("diff", "../base", "--json").data["findings"]["new"] == []


def test_a_regions_links_work_on_the_site(cli, write):
    write({"kits/skills/plan/SKILL.md": skill("plan", region("list --type skill"))})
    cli("embed", "kits/skills/plan/SKILL.md")
    cli("site")
    assert re.search(
        r'<td><a [^>]*href="[^"]*/kit/cook-it/index.html', read("build/site/skills/kit/plan/index.html")
    )


def test_a_large_graph_stays_within_mermaids_limits(cli, write):
    for n in range(60):
        earlier = ", ".join(f"`/s{each}`" for each in range(max(0, n - 12), n))
        write(
            {
                f"kits/skills/s{n}/SKILL.md": skill(
                    f"s{n}", f"## Workflow Position\nTypically follows: {earlier}"
                )
            }
        )
    write({"README.md": region("graph --whole")})
    assert "README.md:1: warning: " in cli("embed", "README.md").err
    assert 0 < len(re.findall(r"(?m)^  n\d+ [-=]+>", read())) <= 500


def test_a_marker_takes_the_flags_of_its_command():
    shared = {flag for each in skills.get_command(None, "schema").params for flag in each.opts} - {"--format"}
    for name, arguments in MARKER_COMMANDS.items():
        command = skills.get_command(None, "list" if name == "count" else name)
        options = [each for each in command.params if isinstance(each, click.Option)]
        own = {flag for each in options for flag in each.opts} - shared - {"--include-values"}
        assert own - {"--format"} == {each for each in arguments if each[0] == "-"} - {"--format", "--whole"}


def test_the_pre_commit_hook_fills_the_readme(cli, write):
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    [hook] = (each for each in hooks if each["id"] == "skillgraph-embed")
    write({"README.md": region("list")})
    assert cli(*shlex.split(hook["entry"])[1:], *hook["args"]).code == 0 and "cook-it" in read()
