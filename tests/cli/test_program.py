import json
import os
import subprocess
import sys

import jsonschema
import pytest

from skillgraph import __version__
from skillgraph.cli.program import COMMANDS
from skillgraph.schemas import KINDS
from tests.support import DEMO, skill


def spawn(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "skillgraph", *map(str, arguments)], check=False, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(cli, command):
    result = cli(command, "-h")
    assert result.code == 0 and f"  skills {command}" in result.out.partition("Example")[2]


def test_version(cli):
    assert cli("--version").out == f"skillgraph {__version__}\n"


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_a_valid_schema_that_refuses_empty_data(cli, kind):
    schema = json.loads(cli("schema", kind).out)
    jsonschema.Draft202012Validator.check_schema(schema)
    empty = {"schema_version": 1, "kind": kind, "data": {"schemaVersion": 1}}
    assert not jsonschema.Draft202012Validator(schema).is_valid(empty)


@pytest.mark.parametrize(
    ("arguments", "code", "word"),
    [
        ("graph extra", 1, "unexpected_argument"),
        ("graph", 1, "root_not_found"),
        ("schema nope", 1, "unknown_kind"),
        ("graph --kits-dir x", 2, "usage"),
        ("graph --depth 1", 2, "usage"),
        ("graph --format svg", 2, "usage"),
        ("grahp", 2, "usage"),
    ],
)
def test_with_json_a_failure_is_one_line_on_stderr(cli, arguments, code, word):
    result = cli(*arguments.split(), "--json")
    failure = json.loads(result.err)
    assert (result.code, result.out) == (code, "")
    assert failure == {"schema_version": 1, "error": failure["error"], "error_code": word, "exit_code": code}


def test_shared_flags_may_stand_anywhere(cli):
    assert (
        cli("--root", DEMO, "--json", "-y", "graph", "--no-interactive").out
        == cli("graph", "--json", "--root", DEMO).out
    )


def test_an_output_that_cannot_be_written_is_a_message(cli, write):
    write({"file": ""})
    result = cli("graph", "--root", DEMO, "-o", "file/graph.json")
    assert result.code == 1 and "Cannot write file/graph.json" in result.err


def test_ctrl_c_is_exit_3(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "scandir", interrupt)
    result = cli("graph", "--root", DEMO)
    monkeypatch.undo()
    assert (result.code, result.err) == (3, "error: Interrupted.\n")


def test_output_is_utf8_and_the_same_under_any_locale_and_hash_seed(write):
    write({"skills/审查/SKILL.md": skill("审查", "The `b` skill."), "skills/b/SKILL.md": skill("b")})
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "1"}
    outputs = {
        spawn("graph", "--heuristic", capture_output=True, env=os.environ | env).stdout
        for env in (plain, {"PYTHONHASHSEED": "2"})
    }
    assert len(outputs) == 1 and "project/审查".encode() in outputs.pop()


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = spawn("graph", "--root", DEMO, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("how", ["closed", "unread"])
@pytest.mark.parametrize("descriptor", [1, 2])
@pytest.mark.parametrize(("arguments", "code"), [("check", 1), ("graph", 0), ("site -V", 0), ("grahp", 2)])
@pytest.mark.slow
def test_a_closed_stream_changes_neither_the_exit_code_nor_the_other_stream(
    write, how, descriptor, arguments, code
):
    write({"skills/a/SKILL.md": skill("a", "[x](gone.md)")})

    def close():
        reading, writing = os.pipe()
        os.close(reading)
        os.close(descriptor) if how == "closed" else os.dup2(writing, descriptor)

    done = spawn(*arguments.split(), capture_output=True, text=True, preexec_fn=close)
    assert done.returncode == code and "Error" not in done.stdout + done.stderr.replace("Error: No such", "")
    assert descriptor == 1 or bool(done.stdout) == (code != 2)


@pytest.mark.parametrize("line", ["--kit x graph", "--skill plan graph", "-q --depth 2 --heuristic graph"])
def test_a_commands_own_flag_before_it_is_told_where_it_belongs(cli, line):
    result = cli(*line.split())
    assert result.code == 2 and "belongs after the command: skills graph --" in result.err


def test_a_skill_may_be_named_like_a_command(cli, write):
    write({"skills/plan/SKILL.md": skill("plan")})
    assert cli("--json", "show", "plan").data["skill"]["name"] == "plan"


def test_graph_imports_only_what_it_uses():
    code = f"""
import sys
from skillgraph.cli.program import run
run(["graph", "--root", {str(DEMO)!r}, "--json"])
print(sorted({{"networkx", "jinja2", "rapidfuzz", "pygraphviz", "pygments"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").endswith("\n[]\n")
