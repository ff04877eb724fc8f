"""Hooks and servers: what is kept of them, what never is, and what a broken one costs."""

import pickle

import pytest

from skillgraph import load_catalog
from tests.support import skill

PLUGIN = {".claude-plugin/plugin.json": {"name": "p"}, "skills/a/SKILL.md": skill("a")}


def hooks(*handlers, event="Stop", **group):
    return {"hooks": {event: [{**group, "hooks": list(handlers)}]}}


def command(line):
    return {"type": "command", "command": line}


def of_type(name):
    return load_catalog(".").of_type(name)


def test_an_event_is_one_part_however_many_files_set_it_up(write):
    write(PLUGIN | {"hooks/hooks.json": hooks(command("true"), matcher="Bash")})
    write({"skills/b/SKILL.md": skill("b", fields="hooks:\n  Stop:\n  - matcher: Edit\n    type: prompt")})
    [hook] = of_type("hook")
    assert (hook.id, hook.source_path, hook.line) == ("p/hooks/Stop", "hooks/hooks.json", 3)
    assert hook.facts[:4] == ("Stop", ("Bash", "Edit"), ("command", "prompt"), None)


def test_a_servers_transport(write):
    servers = {"a": {"command": "x"}, "b": {"url": "https://b"}, "c": {"type": "sse", "url": "https://c"}}
    write(PLUGIN | {".mcp.json": servers})
    assert [(each.name, each.line, each.facts.transport) for each in of_type("mcp")] == [
        ("a", 2, "stdio"),
        ("b", 5, "http"),
        ("c", 8, "sse"),
    ]


@pytest.mark.parametrize(
    "line",
    [
        '"${CLAUDE_PLUGIN_ROOT}"/hooks/start.sh',
        'KEY=1 bash "${CLAUDE_PLUGIN_ROOT}/hooks/start.sh" --all',
        "sh -c 'cd /tmp && $CLAUDE_PLUGIN_ROOT/hooks/start.sh'",
        '"$(git rev-parse --show-toplevel)/hooks/start.sh"',
        "${extensionPath}${/}hooks${/}start.sh",
        "./hooks/start.sh",
    ],
)
def test_a_hook_names_its_script_and_what_that_names(write, line):
    script = '# See skills/b/SKILL.md\ncat "$ROOT/skills/a/SKILL.md" /etc/hosts "$ROOT/.env" README.md'
    write(PLUGIN | {"hooks/hooks.json": hooks(command(line)), "hooks/start.sh": script})
    write({"skills/b/SKILL.md": skill("b"), ".env": "", "README.md": "", "etc/hosts": ""})
    assert of_type("hook")[0].named_files == (
        ("hooks/start.sh", "hooks/hooks.json", 8),
        ("skills/a/SKILL.md", "hooks/start.sh", 2),
    )


def test_a_launcher_is_followed_to_the_script_beside_it(write):
    write(PLUGIN | {"hooks/hooks.json": hooks(command("${CLAUDE_PLUGIN_ROOT}/hooks/run.cmd start"))})
    write({"hooks/run.cmd": "", "hooks/start": 'open(root / "skills" / "a" / "SKILL.md")'})
    targets = [each.target for each in of_type("hook")[0].named_files]
    assert targets == ["hooks/run.cmd", "hooks/start", "skills/a/SKILL.md"]


@pytest.mark.parametrize(
    ("path", "content", "line"),
    [
        ("hooks/hooks.json", '{\n"hooks": {CANARY}}', 2),
        ("hooks/hooks.json", '{\n"hooks": ["CANARY"]}', 2),
        ("hooks/hooks.json", '{"hooks": {\n"Stop": "CANARY"}}', 2),
        ("hooks/hooks.json", '{"hooks": {"Stop": [\n\n"CANARY"]}}', 3),
        (".mcp.json", '{"mcpServers": {\n"x": {"env": {"K": "CANARY"}}}}', 2),
        (".mcp.json", '{\n"mcpServers": ["CANARY"]}', 2),
        (".codex/config.toml", "[mcp_servers.x]\ncommand = CANARY\n", 2),
        (".gemini/commands/go.toml", '\n\nprompt = "open\n', 3),
        (".gemini/commands/go.toml", 'description = "No prompt."', 1),
        ("commands/go.md", "---\ndescription: a: b\n---\nGo.", 2),
    ],
)
def test_a_broken_file_is_a_finding_of_check_alone(cli, write, path, content, line):
    write(PLUGIN | {path: content})
    result = cli("check", "--json")
    assert [(each["path"], each["line"]) for each in result.data["findings"]] == [(path, line)]
    assert "CANARY" not in result.out
    assert cli("check", path, "--json").data == result.data
    graph = cli("graph", "--json").data
    assert ([node["id"] for node in graph["nodes"]], graph["warnings"]) == (["p/a"], [])


FRONTMATTER = [
    "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: run CANARY é\nmodel: small",
    'hooks: {Stop: [{hooks: [{type: http,\nurl: "https://CANARY"}]}]}\nmodel: small',
    "model: small\nhooks:\n  Stop:\n  - command: echo a: CANARY\n\t broken: [CANARY",
    "mcp-servers:\n  db:\n    command: x\n    env: {KEY: CANARY}\nmodel: small",
]


@pytest.mark.parametrize("fields", FRONTMATTER)
def test_settings_in_frontmatter_are_blanked_in_place(write, fields):
    text = f"---\nname: a\ndescription: Does.\n{fields}\n---\nThe body.\n"
    write({".claude/skills/a/SKILL.md": text.encode()})
    catalog = load_catalog(".")
    document = catalog.skills[0].document
    assert list(map(len, document.text.split("\n"))) == list(map(len, text.split("\n")))
    assert (list(document.fields), document.body) == (["name", "description", "model"], "The body.\n")
    assert "CANARY" not in document.text + repr(catalog)


def test_frontmatter_on_one_line_hides_its_hooks_too(write):
    write({"skills/a/SKILL.md": "---\n{name: a, hooks: {Stop: [{command: CANARY}]}}\n---\n"})
    catalog = load_catalog(".")
    assert [part.id for part in catalog.parts] == ["project/a", "project/hooks/Stop"]
    assert b"CANARY" not in pickle.dumps(catalog)


def test_no_secret_reaches_the_catalog_any_output_or_the_site(cli, write, project):
    handlers = [
        {"type": "command", "command": "KEY=CANARY ${CLAUDE_PLUGIN_ROOT}/go.sh CANARY", "args": ["CANARY"]},
        {"type": "command", "command": "KEY=CANARY ${CLAUDE_PLUGIN_ROOT}/gone.sh --key=CANARY"},
        {"type": "http", "url": "https://CANARY", "headers": {"CANARY": "CANARY"}},
        {"type": "CANARY", "prompt": "CANARY"},
    ]
    local = {"command": "CANARY", "args": ["CANARY"], "env": {"CANARY": "CANARY"}}
    servers = {"mcpServers": {"local": local, "far": {"type": "CANARY", "url": "https://CANARY"}}}
    write({".claude-plugin/plugin.json": {"name": "p", **hooks(*handlers, event="Setup"), **servers}})
    write({"hooks/hooks.json": hooks(*handlers), ".mcp.json": servers})
    write({".claude/settings.json": {"env": {"KEY": "CANARY"}, **hooks(*handlers, event="PreToolUse")}})
    write({"go.sh": "KEY=CANARY cat ./skills/s0/SKILL.md", "CLAUDE.local.md": "CANARY"})
    for number, fields in enumerate(FRONTMATTER):
        write({f"skills/s{number}/SKILL.md": skill(f"s{number}", "Run `/p:s0`.", fields)})
    write(
        {
            "agents/x.md": skill("x", fields=FRONTMATTER[3]),
            "commands/go.md": skill("go", fields=FRONTMATTER[0]),
        }
    )
    write({"../old/skills/s0/SKILL.md": skill("s0")})

    catalog = load_catalog(".")
    assert len(catalog.of_type("hook", "mcp")) == 6
    assert b"CANARY" not in pickle.dumps(catalog)
    lines = ["site -o out", "show s0", "show s0 --json", "show x -V"]
    lines += [f"graph --all --heuristic -V --format {each}" for each in ("text", "json", "svg", "graphml")]
    lines += ["list -V", "list --json", "list --format markdown"]
    lines += [f"graph --agents --heuristic -V --format {each}" for each in ("text", "json", "dot", "graphml")]
    lines += [f"check -V --format {each}" for each in ("text", "json", "sarif", "github")]
    lines += [f"diff ../old --agents -V --format {each}" for each in ("text", "json", "markdown")]
    for line in lines:
        result = cli(*line.split())
        assert result.code in (0, 1) and "Usage" not in result.err, line
        assert "CANARY" not in result.out + result.err, line
    built = [file for file in (project / "out").rglob("*") if file.is_file()]
    assert built and [file for file in built if b"CANARY" in file.read_bytes()] == []
