"""On kits made at random: a rename keeps the graph, and its reverse restores every byte."""

import random
import subprocess

import pytest

import skillgraph
from tests.support import files_under

NAMES = ("plan", "cook", "code-review", "ship-it-now", "审查", "café")
LINES = (
    "Run `/kit:{0}` first, then kit:{1}.",
    "Use the `{0}` skill instead.",
    "- [{0}](../{0}/SKILL.md), or [its notes](../{0}/notes%20é.md#notes)",
    'Call Skill(skill="{0}").',
    "```sh\nsh skills/{0}/run.sh\n```",
    "| `/{0}` | 说明 🎉 |",
    "## Workflow Position\n\n**Typically precedes:** `{0}`, `/kit:{1}`",
    "We plan to cook at the café.  ",
    ":::note\n\x0c\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n\\ No newline at end of file",
)


def saved(chance, text):
    ends = chance.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
    text = "".join(line + chance.choice(ends) for line in text.split("\n")).replace("\r::", "\r\n::")
    return (text.rstrip("\r\n") if chance.random() < 0.4 else text).encode(
        chance.choice(["utf-8", "utf-8-sig"])
    )


def make_kit(chance, write):
    def prose():
        return "\n\n".join(each.format(*chance.sample(NAMES, 2)) for each in chance.sample(LINES, 4))

    listed = ", ".join(f'"./skills/{name}"' for name in NAMES)
    write({".claude-plugin/plugin.json": saved(chance, f'{{"name": "kit",\n"skills": [{listed}]}}')})
    write({"skillgraph.toml": saved(chance, f"[workflow]\nchains = [{chance.sample(NAMES, 3)}]")})
    for name in NAMES:
        head = f"---\nname: {name}\ndescription: Does it.\nrelated: [{chance.choice(NAMES)}]\n---\n"
        files = {
            "SKILL.md": saved(chance, head + prose()),
            "notes é.md": saved(chance, f"# Notes\n\n{prose()}"),
            "run.sh": saved(chance, f"cat skills/{chance.choice(NAMES)}/SKILL.md"),
            "图.bin": chance.randbytes(chance.randrange(200)),
        }
        root = write({f"skills/{name}/{path}": data for path, data in files.items()})
        (root / "skills" / name / "run.sh").chmod(chance.choice([0o755, 0o700, 0o644]))


def state(folder):
    return {path: (data, (folder / path).stat().st_mode) for path, data in files_under(folder).items()}


def edges(renamed):
    graph = skillgraph.build_graph(skillgraph.load_catalog(), heuristic=True, all_parts=True)
    return {
        (renamed.get(e.source, e.source), e.kind, renamed.get(e.target, e.target), e.confidence)
        for e in graph.edges
    }


@pytest.mark.parametrize("seed", range(30))
def test_a_rename_keeps_the_graph_and_its_reverse_restores_every_byte(write, project, seed):
    chance = random.Random(seed)
    make_kit(chance, write)
    if seed % 2:
        subprocess.run(["git", "init", "-q"], check=True)
    old, new = chance.choice(NAMES), chance.choice(["design", "look-over", "设计"])
    before, graph = state(project), edges({f"kit/{old}": f"kit/{new}"})

    skillgraph.apply_patch(skillgraph.rename(skillgraph.load_catalog(), old, new))
    assert edges({}) == graph
    assert not any(
        f"/{old}/".encode() in data or f"/{old}/" in path for path, data in files_under(project).items()
    )

    skillgraph.apply_patch(skillgraph.rename(skillgraph.load_catalog(), new, old))
    assert state(project) == before
