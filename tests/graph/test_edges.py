import json

import pytest

from skillgraph import build_graph, load_catalog
from tests.support import DEMO, FIXTURES, skill

NAMES = ("plan", "cook", "test", "code-review", "审查")


@pytest.fixture
def graph_of(write):
    """The graph of a kit in which the skill `me` has this body."""

    def build(body, fields="", files=None, **flags):
        write({f"kit/skills/ak-{name}/SKILL.md": skill(f"ak:{name}") for name in NAMES})
        write({"kit/skills/ak-me/SKILL.md": skill("ak:me", body, fields), **(files or {})})
        return build_graph(load_catalog("."), **flags)

    return build


def targets(graph, kind):
    return " ".join(edge.target.removeprefix("kit/ak-") for edge in graph.edges if edge.kind == kind)


def test_the_spellings_give_exactly_their_edges():
    expected = json.loads((FIXTURES / "spellings/expected.json").read_text())
    graph = build_graph(load_catalog(FIXTURES / "spellings/kits"))
    assert [[e.source, e.kind, e.target, e.confidence] for e in graph.edges] == expected["edges"]
    assert "SKILL.md:10: " in graph.warnings[1] and "Did you mean '/ak:outline'?" in graph.warnings[1]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Typically follows: plan, cook and test", "cook plan test"),
        ("Typically follows: Plan.", "plan"),
        ("Typically follows:/ak:plan", "plan"),
        ("__Typically follows__: plan / cook -> test", "cook plan test"),
        ("***Typically follows:*** **plan**, _cook_", "cook plan"),
        ("**Typically\u00a0follows**：`/ak:plan`，`/ak:审查`、cook", "cook plan 审查"),
        ("Typically follows：先用/ak:plan之后", "plan"),
        ("1. ⬅️ **Typically follows:** `kit/plan` then kit/cook", "cook plan"),
        ("> **Typically follows:** plan --deep; cook <phase>", "cook plan"),
        ("Typically follows: after ak-plan has run", "plan"),
        ("Typically follows: the plan skill, the installed `cook` skill", "cook plan"),
        ("Typically follows: the kit code-review skill", "code-review"),
        ("Typically follows: [`/ak:plan`](../ak-plan/) (not `/ak:cook`)", "plan"),
        ("Typically follows: plan (never `/ak:cook`), test", "plan test"),
        ("Typically follows: some thought (`/ak:plan`)", "plan"),
        ("Typically follows: `/ak:plan` (a (nested) `/ak:cook`), test", "plan test"),
        ("Typically follows: `/ak:plan` — to think, cook and test", "plan"),
        ("Typically follows: a plan, the previous skill, CI/CD, `README.md`, `git commit`", ""),
        ("Typically follows: https://example.org/plan, docs/ak-plan/x.md", ""),
        ("Typically follows: N/A, but see `/ak:plan`", ""),
        ("Typically follows: _None_. See `/ak:plan`", ""),
        ("Typically follows: plan,\n**cook**, and\nak:test", "cook plan test"),
        ("Typically follows: plan\nRelated: cook", "plan"),
        ("Typically follows: plan\n**Good to know** `/ak:cook`", "plan"),
        ("Typically follows: plan\n\n`/ak:cook` is different.", "plan"),
        ("Typically follows: plan\n```\n/ak:cook\n```", "plan"),
        ("- Typically follows: plan\n- `/ak:cook` is different", "plan"),
        ("- Typically follows:\n  - plan\n\n  - **cook**: to make it\n- Other: test", "cook plan"),
        ("**Typically follows:**\n1. plan\n2. cook\n- **May precede:** `/ak:test`", "cook plan"),
        ("**Typically follows:**\n- plan\n- **Pairs well with:** `/ak:test`", "plan"),
        ("### Typically follows\n\n- plan\n\n### Notes\n\n- cook", "plan"),
        ("| **Typically follows:** | plan<br>cook |\n| Related | test |", "cook plan"),
        ("Order | Skills\n--|--\nTypically follows | plan\nRelated | `/ak:test`", "plan"),
        ("It typically follows: plan", ""),
        ("Example:\n\n    Typically follows: plan", ""),
    ],
)
def test_statements(graph_of, statement, expected):
    graph = graph_of(f"## Workflow Position\n\n{statement}\n")
    assert (targets(graph, "typically_follows"), graph.warnings) == (expected, ())


@pytest.mark.parametrize(
    "heading",
    [
        "# workflow position",
        "#### 3. **Workflow  Position**：",
        "Workflow Position\n---",
        "## Workflow Position ##",
    ],
)
def test_headings(graph_of, heading):
    graph = graph_of(f"\n{heading}\nTypically follows: plan\n# Next\nTypically follows: cook")
    assert targets(graph, "typically_follows") == "plan"


def test_the_config_adds_headings_and_labels(graph_of):
    body = "## 工作流\n- Typically follows: plan\n- Feeds into: cook\n- 前置：test"
    assert graph_of(body).edges == ()
    config = '[workflow]\nheadings = ["工作流"]\nprecedes = ["Feeds into:"]\nfollows = ["前置"]'
    graph = graph_of(body, files={"skillgraph.toml": config})
    assert (targets(graph, "typically_follows"), targets(graph, "typically_precedes")) == (
        "plan test",
        "cook",
    )


@pytest.mark.parametrize(
    ("written", "warning"),
    [
        ("ak-plna", "Did you mean 'ak-plan'?"),
        ("`plann`", "Did you mean 'plan'?"),
        ("the installed cok skill", "Did you mean 'cook'?"),
        ("[x](../ak-tests/SKILL.md)", "Did you mean '../ak-test/SKILL.md'?"),
        ("other:plan", "outside the root"),
    ],
)
def test_a_statement_that_names_nothing_is_a_warning(graph_of, written, warning):
    graph = graph_of(f"## Workflow Position\nTypically follows: {written}")
    [only] = graph.warnings
    assert graph.edges == () and only.startswith("kit/skills/ak-me/SKILL.md:6: ") and warning in only


def test_external_names_give_no_warning(graph_of):
    graph = graph_of(
        "## Workflow Position\nTypically follows: other:plan, /ship",
        files={"skillgraph.toml": 'external = ["other", "/sh*"]'},
    )
    assert graph.warnings == ()


def test_other_kits_are_searched_last_and_must_agree(graph_of):
    files = {
        f"{kit}/skills/{name}/SKILL.md": skill(name)
        for kit in ("engineer", "b")
        for name in ("plan", "ship", "pack")
    }
    files["b/skills/only/SKILL.md"] = skill("only")
    graph = graph_of("## Workflow Position\nTypically follows: plan, only, `ship`, ake:pack", files=files)
    assert targets(graph, "typically_follows") == "b/only engineer/pack plan"
    assert "'ship' could mean b/ship, engineer/ship" in graph.warnings[0]


def test_an_edge_has_its_highest_confidence_and_every_location(graph_of):
    graph = graph_of(
        "## Workflow Position\nTypically follows: plan, me", "metadata: {workflow: {follows: ak-plan}}"
    )
    [edge] = graph.edges
    assert (edge.confidence, [location.line for location in edge.locations]) == ("explicit", [4, 7])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```\n/ak:plan --deep\n```", "plan"),
        ("Use kit:plan, then $ak:cook.", "cook plan"),
        ("先运行/ak:plan再继续", "plan"),
        ("Run `/plan now`.", "plan"),
        ("Run /plan, then $cook. Use `test`, or code-review.", "code-review cook plan test"),
        ("Use the `plan`, `cook`, and `test` skills.", "cook plan test"),
        ('The **plan** skill, the "cook" skill and the `test` Skill.', "cook plan test"),
        ("Load skill `plan`, 使用 `cook` 技能, allow Skill(test).", "cook plan test"),
        ("Good plan skills, and a test skill.", ""),
        ("Use the `plan` skill, or invoke the\ncode-review skill.", "code-review plan"),
        ('Skill(skill="plan") or Skill("ak:cook")', "cook plan"),
        ("See [it](../ak-plan/SKILL.md#top) and [that][1].\n\n[1]: ../ak-cook", "cook plan"),
        ("## Related Skills\n\n- plan\n- **cook**: to make, test and taste\n\n## Next\n- test", "cook plan"),
        ("**Works well with:** plan, `cook`\nPairs with: test", "cook plan test"),
        ("Related: whatever helps you think, plan, and test", ""),
        ("Make a plan, then cook and test it. A test skill is rare. Set `plan` to true.", ""),
        ("https://example.org/ak:plan, src/ak:plan, `/plan/x`, `a`/plan`b`, other:plan", ""),
        ("<!-- the `plan` skill -->\n```\n[x](../ak-cook/SKILL.md)\n```", ""),
        ("/ak:planner and /ak:plan-b", ""),
    ],
)
def test_mentions(graph_of, text, expected):
    assert graph_of(text).edges == ()
    graph = graph_of(text, heuristic=True)
    assert (targets(graph, "related"), graph.warnings) == (expected, ())


def test_mentions_in_frontmatter(graph_of):
    graph = graph_of(
        "", "related: [plan]\ndependencies: cook, numpy\nwhen_to_use: Before /ak:test", heuristic=True
    )
    assert targets(graph, "related") == "cook plan test"


def test_agents(graph_of):
    files = {f"kit/agents/{name}.md": f"---\nname: {name}\n---\n" for name in "bcde"}
    files["kit/agents/a.md"] = "---\nname: a\nskills: [ak-plan]\n---\nUse /ak:cook."
    body = 'Task(subagent_type="kit:b"), subagent(c), the `d` agent, e, subagent_type: "general-purpose"'
    assert graph_of(body, "agent: a", files).edges == ()
    graph = graph_of(body, "agent: a", files, agents=True, heuristic=True)
    assert [(e.source, e.kind, e.target, e.confidence) for e in graph.edges] == [
        ("kit/agents/a", "uses", "kit/ak-cook", "heuristic"),
        ("kit/agents/a", "uses", "kit/ak-plan", "explicit"),
        ("kit/ak-me", "delegates_to", "kit/agents/a", "explicit"),
        *(("kit/ak-me", "delegates_to", f"kit/agents/{name}", "derived") for name in "bcd"),
    ]


def test_a_very_long_line_gives_a_short_quote_around_the_reference(graph_of):
    [edge] = graph_of("word " * 50_000 + "use /ak:plan here " + "word " * 50_000, heuristic=True).edges
    assert "/ak:plan" in edge.evidence and len(edge.evidence) <= 160


@pytest.mark.parametrize("root", [DEMO, FIXTURES / "spellings/kits"], ids=["demo", "spellings"])
def test_every_edge_has_both_ends_and_its_quote_is_at_its_line(root):
    graph = build_graph(load_catalog(root), heuristic=True, agents=True)
    ids = {node.id for node in graph.nodes}
    assert graph.edges
    for edge in graph.edges:
        assert {edge.source, edge.target} <= ids
        for path, line, quote in edge.locations:
            assert quote and quote in (root / path).read_text(encoding="utf-8").split("\n")[line - 1]
