"""The order of work: what each witness says, how they are weighed, where to start, and the corrections."""

import random
from itertools import pairwise

import networkx as nx
import pytest

from tests.agreement import compare
from tests.support import skill

NAMES = ("spec", "plan", "build", "review", "ship")
IN_ORDER = {"spec plan", "plan build"}


@pytest.fixture
def kit(write):
    def with_texts(files=None, **bodies):
        skills = {f"skills/{name}/SKILL.md": skill(name, bodies.get(name, "")) for name in (*NAMES, *bodies)}
        return write({".claude-plugin/plugin.json": {"name": "kit"}, **skills, **(files or {})})

    return with_texts


def graph(cli, *flags):
    return cli("graph", "--all", "--heuristic", "--json", *flags).data


def order(cli):
    """Each pair in order, with its support."""
    found = {}
    for edge in graph(cli)["edges"]:
        if edge["kind"].startswith("typically_"):
            ends = (edge["source"], edge["target"])[:: -1 if edge["kind"] == "typically_follows" else 1]
            found[" ".join(ends).replace("kit/", "")] = edge.get("support")
    return found


ORDERS = [
    "## Getting started\n\n1. Run `/spec`.\n2. Think.\n3. `/plan`\n4. Finish with `/build`.",
    "## Workflow\n\n1. **spec** - Asks.\n\n2. **plan** - Splits.\n\n3. **build** - Does it.",
    "## Workflow\n\n1. Say what:\n   ```\n   /spec login\n   ```\n"
    "2. Split it:\n   ```\n   /plan\n   ```\n3. `/build`",
    "### Step 1: Say what\n\n```\n/spec\n```\n\n### Step 2: Split\n\nUse `/plan`.\n\n### Step 3: `/build`",
    "**Step 1: Say what**\n\nRun `/spec`.\n\n**Step 2: Split**\n"
    "\nRun `/plan`.\n\n**Step 3**\n\nRun `/build`.",
    "```bash\n# 1. Say what\n/spec a login\n\n# 2. Split it\n/plan\n\n# 3. Do it\n/build\n```",
    "| Phase | Command |\n|-|-|\n| Define | `/spec` |\n| Split | `/plan` |\n| Make | `/build` |",
    "## The core loop\n\n| Skill | Does |\n|-|-|\n| `spec` | Asks |\n"
    "| `plan` | Splits |\n| `build` | Makes |",
    "`/spec` → `/plan` → `/build`",
    "The way is spec → plan → build.",
    "```\nspec -> plan -> build\n```",
    "/kit:spec → /kit:plan → /kit:build → /kit:spec",
    "```\n/spec --> SPEC.md --> /plan (optional) --> /build\n```",
    "```\n/spec   Ask\n  |\n  v\n/plan   Split\n  ↓\n/build  Make\n```",
    "```\n┌───────┐\n│ /spec │\n└───┬───┘\n    ▼\n┌───────┐\n│ /plan │\n"
    "└───┬───┘\n    ▼\n┌────────┐\n│ /build │\n```",
    "```\n DEFINE     SPLIT     MAKE\n┌─────┐   ┌─────┐   ┌─────┐\n"
    "│ Ask │──▶│ Cut │──▶│ Do  │\n└─────┘   └─────┘   └─────┘\n /spec     /plan     /build\n```",
    "## A typical session flow\n\n```\n/spec a login page\n/plan\n/build\n```",
    "```\n/spec\n/plan\n/build\n```",
    "```\nYou: /spec a login\nClaude: Done.\nYou: /plan\nYou: /build it\n```",
    "### Step 1\n\n```\n/spec\n```\n\n### Step 2\n\n```\n/plan 1  # splits\n/build 1 # makes\n```",
    "Run `/spec`, then `/plan`. After `/plan`, run `/build`.",
    '```mermaid\ngraph LR\n  A["/spec"] --> D{Clear?}\n  D -->|yes| B[/plan]\n'
    "  B --> C(/build)\n  C -.-> A\n```",
    "```mermaid\nflowchart TD\n  spec --> plan --> build\n  build -->|fails| plan\n```",
    "## 工作流程\n\n1. 运行 `/spec`\n2. 运行 `/plan`\n3. 运行 `/build`",
]
NO_ORDERS = [
    "## What is included\n\n1. `/spec` asks.\n2. `/plan` splits.\n3. `/build` makes.",
    "1. `/build`\n2. `/plan`\n3. `/review`\n4. `/ship`",
    "## Commands\n\n| Command | Does |\n|-|-|\n| `/spec` | Asks |\n"
    "| `/plan` | Splits |\n| `/build` | Makes |",
    "## Git workflow\n\n- `/spec` asks\n- `/plan` splits\n- `/build` makes",
    "## Usage\n\n```\n/spec  # asks\n/plan  # splits\n/build # makes\n```",
    "New idea? → `/spec`\nToo big? → `/plan`\nReady? → `/build`",
    "```\nAn idea  → /spec\nA spec   → /plan\nA ticket → /build\n```",
    "`/spec`, `/plan` and `/build`",
    "```\n1. /spec\n2. Rest\n```\n\n## Another workflow\n\n```\n/plan\n```",
    "<!-- /spec → /plan -->",
    "## Commands\n\nThe workflow:\n\n- `/spec` asks\n- `/plan` splits\n- `/build` makes",
    "## Quick start\n\n1. **Idea?** Use `/spec`.\n2. **Big?** Use `/plan`.\n3. **Ready?** Use `/build`.",
    "## Workflow\n\n### Notes\n\n#### Favourites\n\n1. **spec** asks\n2. **plan** splits\n3. **build** makes",
    "## Usage\n\n```\n# Asks\n/spec\n\n# Splits\n/plan\n\n# Makes\n/build\n```",
    "| Phase | Skill |\n|-|-|\n| Think | `/spec` |\n| Think | `/plan` |\n| Do | `/build` |\n| | `/ship` |",
    "`/spec` is always there. Then route by need: tickets → `/plan`",
    "## Forbidden\n\n- Always chaining `/spec` → `/plan`",
]


@pytest.mark.parametrize("text", ORDERS)
def test_a_guide_states_the_order(cli, kit, text):
    kit({"README.md": f"# Kit\n\n{text}\n"})
    assert order(cli).keys() == IN_ORDER
    assert graph(cli)["start"] == ["kit/spec"]
    assert cli("graph", "--all", "--json").data["edges"] == []


@pytest.mark.parametrize("text", NO_ORDERS)
def test_contents_and_routing_are_no_order(cli, kit, text):
    kit({"README.md": f"# Kit\n\n{text}\n"})
    assert order(cli) == {}


@pytest.mark.parametrize(
    "text",
    [
        "## Git workflow\n\n" + "".join(f"{n}. **{name}** helps\n" for n, name in enumerate(NAMES, 1)),
        "## Git workflow\n\n| # | Name |\n|-|-|\n"
        + "".join(f"| {n} | `/{name}` |\n" for n, name in enumerate(NAMES, 1)),
        "## Quick start\n\n" + "".join(f"### {n}. `/{name}`\n\n" for n, name in enumerate(NAMES, 1)),
        "## Install\n\n```\n" + "".join(f"/{name}\n" for name in NAMES) + "```",
    ],
)
def test_a_list_whose_neighbours_never_name_each_other_is_a_catalogue(cli, kit, text):
    kit({"README.md": text})
    assert order(cli) == {}
    assert "Quick start" in text or not graph(cli).get("start")
    kit(spec="See `/plan`.", review="See `/build`.")
    assert order(cli).keys() == {*IN_ORDER, "build review", "review ship"}


def test_a_very_long_numbered_list_is_a_catalogue(cli, kit):
    names = [f"tool-{number}" for number in range(20, 0, -1)]
    items = "".join(f"{number}. **{name}** helps\n" for number, name in enumerate(names, 1))
    bodies = {name: f"See `/{other}`." for name, other in pairwise([*names, "spec"])}
    kit({"README.md": f"## Priority order\n\n{items}"}, **bodies)
    assert order(cli) == {}


def test_a_help_page_is_not_before_all_that_it_offers(cli, kit):
    kit(guide="## Next steps\n\n" + "".join(f"- Run `/{name}`.\n" for name in NAMES))
    assert order(cli) == {}


def test_a_hint_in_a_bundled_file_gives_no_order_alone(cli, kit):
    notes = "## Downstream\n\n- `/build` reads it.\n\n## Next steps\n\n- Run `/plan`."
    kit({"skills/spec/notes.md": notes})
    assert order(cli).keys() == {"spec plan"}


def test_a_list_of_steps_with_the_part_itself_calls_none_of_them(cli, kit):
    kit(plan="## Where it fits\n\n1. `/spec` asks\n2. `/plan` splits\n3. `/build` makes")
    assert all(edge["kind"] != "requires" for edge in graph(cli)["edges"])
    assert "kit/plan|related|kit/spec" in [edge["id"] for edge in graph(cli)["edges"]]


def test_a_skill_does_not_require_the_command_that_starts_it(cli, kit):
    kit({"commands/go.md": "Invoke the `kit-go` skill."}, **{"kit-go": "Invoking `/go` is consent enough."})
    assert [edge["target"] for edge in graph(cli)["edges"] if edge["kind"] == "requires"] == ["kit/kit-go"]


def test_diff_and_rename_see_every_place_of_a_guide(kit):
    root = kit({f"docs/guide-{number}.md": text for number, text in enumerate(ORDERS)})
    tried, faults = compare(root)
    assert tried > len(ORDERS) and faults == []


def test_a_guide_is_linked_or_called_one_and_no_record(cli, kit):
    files = {
        "README.md": "See [how](docs/how.md) and [news](CHANGELOG.md).",
        "docs/how.md": "`/spec` → `/plan`",
    }
    files |= {"docs/user-guide.md": "\n`/plan` → `/build`", "docs/notes.md": "`/build` → `/review`"}
    kit(files | {"CHANGELOG.md": "`/review` → `/ship`"})
    assert order(cli) == {"spec plan": "strong", "plan build": "strong"}
    edge = graph(cli)["edges"][0]
    assert (edge["evidence"], edge["locations"]) == (
        "`/plan` → `/build`",
        [{"path": "docs/user-guide.md", "line": 2}],
    )
    assert "kit/plan" not in cli("needs", "build", "--reverse").out


def test_the_parts_of_one_step_are_in_no_order(cli, kit):
    kit({"README.md": "## Workflow\n\n1. `/spec`\n2. `/plan` or `/build`\n3. `/ship`"})
    assert order(cli).keys() == {"spec plan", "spec build", "plan ship", "build ship"}


def test_a_table_by_topic_counts_once_others_bear_most_of_it_out(cli, kit):
    table = "| Command |\n|-|\n" + "".join(f"| `/{name}` |\n" for name in (*NAMES, "tag", "tell", "help"))
    nexts = {"spec": "plan", "plan": "build", "review": "ship", "ship": "tag", "tag": "tell"}
    bodies = {name: f"Next, run `/{then}`." for name, then in nexts.items()}
    kit({"README.md": table}, **bodies, tell="", help="")
    # It fills the gap between them, but what merely ends the table is no step.
    assert order(cli).keys() == {*map(" ".join, nexts.items()), "build review"}


@pytest.mark.parametrize(
    ("step", "fields"),
    [
        ("Name things per `house-style`.", ""),
        ("Invoke the `house-style` skill.", "user-invocable: false\n"),
        ("If it is long, invoke the `house-style` skill.", ""),
        ("Spawn the `critic` agent.", ""),
        ("When the check fails:\n   - Invoke the `house-style` skill.", ""),
    ],
)
def test_a_coordinator_orders_only_the_steps_of_its_work(cli, kit, step, fields):
    others = {
        "skills/house-style/SKILL.md": skill("house-style", "", fields),
        "agents/critic.md": skill("critic"),
    }
    kit(others, auto=f"## Steps\n\n1. Invoke the `spec` skill.\n2. {step}\n3. Invoke the `plan` skill.")
    assert order(cli).keys() == {"spec plan"}
    assert sum(edge["kind"] == "requires" for edge in graph(cli)["edges"]) == 3


def test_a_coordinator_is_not_before_what_it_calls(cli, kit):
    guide = "## Workflow\n\n1. `/auto`\n2. `/spec`\n3. `/plan`\n4. `/build`"
    auto = "Invoke the `spec`, `plan` and `build` skills.\n\n## Next steps\n\nSpawn the `critic` agent."
    kit({"README.md": guide, "agents/critic.md": skill("critic")}, auto=auto)
    assert order(cli).keys() == IN_ORDER


def test_an_instruction_file_teaches_its_workflow_and_does_not_call_it(cli, kit):
    kit({"CLAUDE.md": "## Workflow\n\n1. `/spec` - Ask\n2. `/plan` - Split\n3. `/build` - Do"})
    assert order(cli).keys() == IN_ORDER
    assert all(edge["kind"] != "requires" for edge in graph(cli)["edges"])


def test_a_coordinator_orders_what_its_steps_call(cli, kit):
    kit(auto="1. First invoke the `spec` skill.\n2. Invoke the `plan` skill.\n3. Invoke the `build` skill.")
    assert order(cli) == dict.fromkeys(IN_ORDER, "medium")
    assert sum(edge["kind"] == "requires" for edge in graph(cli)["edges"]) == 3


def test_a_guide_beats_a_next_step_which_beats_one_with_a_condition(cli, kit):
    kit(
        {"README.md": "`/spec` → `/plan`"},
        plan="## Next steps\n\n- Run `/spec`.\n- Run `/build`.",
        build="## Next steps\n\n- If it is large, run `/plan`.\n- If it is small, run `/ship`.",
    )
    assert order(cli) == {"spec plan": "strong", "plan build": "medium", "build ship": "weak"}
    assert "kit/plan|related|kit/spec" in [edge["id"] for edge in graph(cli)["edges"]]


def test_two_parts_that_agree_are_strong_and_a_declared_order_wins(cli, kit):
    declared = "## Workflow Position\n\nTypically precedes: build"
    kit(
        {"README.md": "`/build` → `/ship`"},
        spec="Next, run `/plan`.",
        plan="Run `/spec` first.",
        ship=declared,
    )
    assert order(cli) == {"spec plan": "strong", "ship build": None}


@pytest.mark.parametrize(
    "line",
    ["Or `/spec` if it needs rethinking.", "On failure, run `/spec` again.", "**Missing a spec?** → `/spec`"],
)
def test_a_way_back_is_no_order(cli, kit, line):
    kit(build=f"## Next steps\n\n- {line}")
    assert order(cli) == {}


@pytest.mark.parametrize("seed", range(5))
def test_prose_never_gives_a_circle_and_adopt_writes_none(cli, kit, seed):
    pick = random.Random(seed).sample
    bodies = {name: "Next, run `/{}`. Run `/{}` first.".format(*pick(NAMES, 2)) for name in NAMES}
    kit({"README.md": "\n\n".join(" → ".join(f"`/{n}`" for n in pick(NAMES, 3)) for _ in range(3))}, **bodies)
    before = order(cli)
    cli("adopt", "--config", "--apply")
    for pairs in (before, order(cli)):
        assert pairs and nx.is_directed_acyclic_graph(nx.DiGraph(tuple(pair.split()) for pair in pairs))


def test_a_gate_between_all_phases_does_not_tie_them_together(cli, kit):
    steps = [f"step-{number}" for number in range(14)]
    chain = " → ".join(f"`/{name}`" for name in ("spec", "gate", *steps))
    bodies = dict.fromkeys(steps, "Next, run `/gate`.") | {"step-13": "Next, run `/ship`."}
    kit({"README.md": chain}, gate="Run `/ship` first.", ship="Next, run `/gate`.", **bodies)
    assert "step-13 ship" in order(cli) and "ship gate" not in order(cli)


def test_the_start_is_what_the_guide_says_unless_the_config_does(cli, kit, write):
    kit({"README.md": "## Quick start\n\nRun `/setup`.\n\n## More\n\n`/spec` → `/plan` → `/build`"}, setup="")
    assert graph(cli)["start"] == ["kit/setup", "kit/spec"]
    assert "Start with: kit/setup, kit/spec" in cli("graph", "--all", "--heuristic").out
    assert "start" not in cli("graph", "--json").data
    write({"skillgraph.toml": '[workflow]\nstart = ["ship", "plan"]'})
    assert graph(cli)["start"] == cli("graph", "--all", "--json").data["start"] == ["kit/ship", "kit/plan"]


def test_a_rejected_pair_has_no_heuristic_edge_but_keeps_a_declared_one(cli, kit):
    config = '[workflow]\nreject = [["spec", "plan"], ["build", "ship"]]'
    files = {"skillgraph.toml": config, "README.md": "`/spec` → `/plan`"}
    kit(files, spec="Invoke `/plan`.", plan="Run `/spec` first.", build="Requires: `ship`")
    assert [edge["id"] for edge in graph(cli)["edges"]] == [
        "kit/build|requires|kit/ship",
        "kit/plan|related|kit/spec",
    ]
    assert "kit/spec" not in [edge["source"] for edge in cli("graph", "--heuristic", "--json").data["edges"]]


def test_the_names_of_both_settings_are_checked_and_renamed(cli, kit, write):
    root = kit({"skillgraph.toml": '[workflow]\nreject = [["plan", "shipp"]]\nstart = ["plan"]\n'})
    assert "workflow.reject names 'shipp'" in cli("check").out
    cli("rename", "plan", "split", "--apply")
    assert (root / "skillgraph.toml").read_text().count('"split"') == 2
    write({"skillgraph.toml": '[workflow]\nreject = [["spec", "build", "ship"]]'})
    assert "skillgraph.toml:2: 'workflow.reject' must hold pairs" in cli("graph").err
