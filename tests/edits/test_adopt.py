import tomllib

import pytest

from tests.support import skill

PLAN = "skills/plan/SKILL.md"
HANDS_OFF = "When done, hand off to the `cook` skill.\n"


@pytest.fixture
def kit(write):
    return write(
        {
            PLAN: skill("plan", HANDS_OFF),
            "skills/cook/SKILL.md": skill("cook", "Cooks.\n"),
            "skills/ship/SKILL.md": skill("ship", "Run the `cook` skill first.\n"),
        }
    )


def order(cli):
    edges = cli("graph", "--json").data["edges"]
    ends = ((e["source"], e["target"])[:: -1 if e["kind"] == "typically_follows" else 1] for e in edges)
    return {" ".join(pair).replace("project/", "") for pair in ends}


@pytest.mark.parametrize("flags", [(), ("--config",)])
def test_the_default_graph_shows_the_order_and_a_second_run_gives_nothing(cli, kit, flags):
    shown = cli("adopt", *flags)
    assert order(cli) == set()
    assert f"{PLAN}:5: plan comes before cook.\n    {HANDS_OFF}" in shown.err
    assert cli("adopt", "--apply", *flags).out == shown.out
    assert order(cli) == {"plan cook", "cook ship"}
    assert cli("check", "--strict").code == 0
    assert cli("adopt").out == cli("adopt", "--config").out == ""


def test_a_new_section_stands_at_the_end(cli, kit):
    cli("adopt", "--apply")
    section = "\n## Workflow Position\n\n**Typically precedes:** `cook`\n"
    assert (kit / PLAN).read_text() == skill("plan", HANDS_OFF + section)


def test_the_kits_own_heading_label_and_spelling_are_used(cli, write):
    stated = "### Order\n\n- Before: /ck:test\n"
    kit = write(
        {
            "skillgraph.toml": '[workflow]\nheadings = ["Order"]\nprecedes = ["Before"]',
            PLAN: skill("ck:plan", HANDS_OFF),
            "skills/cook/SKILL.md": skill("ck:cook", f"{stated}\n---\n\n### More\n\nNext, run `/ck:ship`.\n"),
            **{f"skills/{name}/SKILL.md": skill(f"ck:{name}") for name in ("test", "ship")},
        }
    )
    cli("adopt", "--apply")
    assert (kit / PLAN).read_text().endswith("\n\n### Order\n\n- Before: /ck:cook\n")
    assert f"{stated}\n- Before: /ck:ship\n\n---\n\n### More" in (kit / "skills/cook/SKILL.md").read_text()
    assert order(cli) == {"plan cook", "cook test", "cook ship"}


@pytest.mark.parametrize(
    "cook",
    ["Next, hand off to the `plan` skill.\n", "## Workflow Position\n\nTypically precedes: plan\n"],
)
def test_a_pair_whose_evidence_conflicts_is_left_out(cli, write, cook):
    write({PLAN: skill("plan", HANDS_OFF), "skills/cook/SKILL.md": skill("cook", cook)})
    data = cli("adopt", "--json").data
    assert data["patch"] == ""
    assert (PLAN, 5, HANDS_OFF.strip()) in [(e["path"], e["line"], e["quote"]) for e in data["unsure"]]


def test_a_statement_of_none_is_not_contradicted(cli, kit, write):
    write({PLAN: skill("plan", HANDS_OFF + "\n## Workflow Position\n\nTypically precedes: none\n")})
    assert "'none'" in cli("adopt", "--apply", "--quiet").err
    assert order(cli) == {"cook ship"}


def test_an_order_that_the_other_skill_declares_is_not_repeated(cli, kit, write):
    write({"skills/cook/SKILL.md": skill("cook", "## Workflow Position\n\nTypically follows: plan\n")})
    assert [each["path"] for each in cli("adopt", "--json").data["files"]] == ["skills/ship/SKILL.md"]


def test_only_the_named_skills_are_changed(cli, kit):
    data = cli("adopt", "cook", "--json", "--apply").data
    assert data["files"] == [{"path": "skills/cook/SKILL.md", "status": "modified"}]
    assert order(cli) == {"plan cook", "cook ship"}
    assert cli("adopt", "coook").code == 1


@pytest.mark.parametrize("ending", ["```sh\nls\n", "<!-- to do\n"])
def test_nothing_is_written_into_an_open_fence_or_comment(cli, kit, write, ending):
    write({PLAN: skill("plan", f"{HANDS_OFF}\n{ending}")})
    cli("adopt", "--apply")
    assert order(cli) == {"plan cook", "cook ship"}
    assert (kit / PLAN).read_text().endswith(ending)


@pytest.mark.parametrize("flags", [(), ("--config",)])
def test_a_name_that_several_kits_have_gets_its_kit(cli, write, flags):
    write({f"{kit}/.claude-plugin/plugin.json": {"name": kit} for kit in "ab"})
    write({f"{kit}/skills/{name}/SKILL.md": skill(name) for kit in "ab" for name in ("plan", "cook")})
    write({"a/skills/plan/SKILL.md": skill("plan", "When done, hand off to `/b:cook`.\n")})
    cli("adopt", "--apply", *flags)
    assert order(cli) == {"a/plan b/cook"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        'name = "project"',
        "[site]\ntitle = 'chains = []'\n",
        "[workflow] # order\nheadings = ['Order']\n\n[site]\ntitle = 'x'\n",
        "[workflow]\nchains = []\n",
        "[workflow]\nchains = [['plan', 'ship']]\n",
        "[workflow]\nchains = [\n  ['plan', 'ship'], # kept ]\n]\n",
        "workflow.headings = ['Order']\n",
        "workflow = { headings = ['Order'] }\n",
        "workflow = {}\n",
    ],
)
def test_chains_join_a_config_however_it_is_written(cli, kit, write, text):
    write({"skillgraph.toml": text})
    assert cli("adopt", "--config", "--apply").code == 0
    wanted, after = tomllib.loads(text), (kit / "skillgraph.toml").read_text()
    wanted.setdefault("workflow", {}).setdefault("chains", []).extend([["cook", "ship"], ["plan", "cook"]])
    assert tomllib.loads(after) == wanted
    assert all(line in after for line in text.splitlines() if "#" in line)


def test_each_pair_keeps_its_source_and_a_hedged_one_is_only_listed(cli, kit, write):
    hedged = skill("ship", "## Next steps\n\n- If it is large, run `/tell`.\n")
    write({"README.md": "# Kit\n\n`/cook` → `/ship`\n", "skills/ship/SKILL.md": hedged})
    write({"skills/tell/SKILL.md": skill("tell")})
    patch = cli("adopt", "--config")
    assert f'+  ["cook", "ship"],  # README.md:3\n+  ["plan", "cook"],  # {PLAN}:5\n+]' in patch.out
    assert "unsure: ship comes before tell" in patch.err
    cli("adopt", "--apply")
    assert (kit / "skills/cook/SKILL.md").read_text().endswith("`ship`\n\n<!-- Stated at README.md:3 -->\n")
    assert order(cli) == {"plan cook", "cook ship"}
    assert cli("check", "--strict").code == 0


def test_a_guide_to_the_kit_takes_no_place_in_the_order(cli, kit, write):
    write({f"skills/step-{n}/SKILL.md": skill(f"step-{n}") for n in range(8)})
    menu = "".join(f"- See the `step-{n}` skill.\n" for n in range(8))
    write({"skills/menu/SKILL.md": skill("menu", f"{menu}\n{HANDS_OFF}")})
    assert "unsure: menu comes before cook, but too little bears that out" in cli("adopt", "--apply").err
    assert order(cli) == {"plan cook", "cook ship"}


@pytest.mark.parametrize(("marks", "support"), [(("1.", "2."), "strong"), (("-", "-"), "medium")])
def test_a_guides_list_is_written_only_if_it_is_plainly_an_order(cli, write, marks, support):
    items = "".join(f"{mark} `/{name}`\n" for mark, name in zip(marks, ("mix", "bake"), strict=True))
    write({f"skills/{name}/SKILL.md": skill(name) for name in ("mix", "bake", "serve")})
    write({"README.md": f"# Bread\n\n## Workflow\n\n{items}{marks[1].replace('2', '3')} `/serve`\n"})
    assert {edge["support"] for edge in cli("graph", "--all", "--heuristic", "--json").data["edges"]} == {
        support
    }
    patch = cli("adopt", "--json").data
    assert (len(patch["reasons"]), len(patch["unsure"])) == ((2, 0) if support == "strong" else (0, 2))


@pytest.mark.parametrize(
    "plan",
    [
        "## Next steps\n\n- Run `/cook` to try it.\n",
        "## Steps\n\n1. Invoke the `cook` skill.\n2. Invoke the `ship` skill.\n3. Report.\n",
    ],
)
def test_an_order_that_rests_only_on_a_place_in_one_part_is_listed(cli, kit, write, plan):
    write({PLAN: skill("plan", plan), "skills/ship/SKILL.md": skill("ship")})
    edges = cli("graph", "--all", "--heuristic", "--json").data["edges"]
    assert [edge["support"] for edge in edges if edge.get("support")] == ["medium"]
    patch = cli("adopt", "--json").data
    assert patch["patch"] == "" and len(patch["unsure"]) == 1
