"""The roles of parts: what ships, and what is the project's own, installed, a copy or a sample."""

import pytest

import skillgraph
from skillgraph.workspace import Workspace
from tests.support import files_under, skill

PLUGIN = {".claude-plugin/plugin.json": {"name": "box"}}
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo hi"}]}]}}
STEPS = "Dust the shelf.\nFold the towels.\nWater the plants.\n"
LOCK = {"version": 1, "skills": {"forms": {"source": "someone/skills", "sourceType": "github"}}}


def other(name, body="Something else.\n"):
    return skill(name, body).replace("Does the work of this sample.", f"Is another {name}.")


def market(**sources):
    plugins = [{"name": name, "source": source} for name, source in sources.items()]
    return {".claude-plugin/marketplace.json": {"name": "m", "plugins": plugins}}


def listed(cli, *flags):
    return cli("list", "--root", ".", "--json", *flags).data


def roles(cli):
    return {each["sourcePath"]: each["role"] for each in listed(cli, "--role", "all")["parts"]}


def faults(cli):
    findings = cli("check", "--root", ".", "--json").data["findings"]
    return [(each["path"], each["code"]) for each in findings if each["severity"] != "info"]


def edges(cli, *flags):
    graph = cli("graph", "--root", ".", "--all", "--heuristic", "--json", *flags).data
    return [(each["source"], each["target"]) for each in graph["edges"]]


@pytest.fixture
def mixed(write):
    """A plugin with one part or more in each role."""
    return write(
        {
            **PLUGIN,
            "skills/tidy/SKILL.md": skill("tidy", f"{STEPS}Invoke the `forms` skill.\n"),
            ".cursor/skills/tidy/SKILL.md": skill("tidy", f"{STEPS}Invoke the `forms` skill.\n"),
            ".claude/skills/release/SKILL.md": skill("release", "Invoke the `tidy` skill.\n"),
            ".claude/settings.json": HOOKS,
            ".agents/skills/forms/SKILL.md": skill(
                "forms", "Zanzibar. See [more](gone.md). Invoke `box:tidy`."
            ),
            ".agents/skills/forms/notes.md": "# Zanzibar\n\nInvoke the `tidy` skill, for Zanzibar.\n",
            "skills-lock.json": LOCK,
            "tests/one/.claude-plugin/plugin.json": {"name": "box", "agents": "./nowhere"},
            "tests/one/skills/dummy/SKILL.md": skill("dummy", "See [this](gone.md). Invoke `box:tidy`."),
            "tests/one/hooks/hooks.json": HOOKS,
        }
    )


def test_list_gives_roles_and_copies_and_counts_the_rest(cli, mixed):
    data = listed(cli)
    assert [(each["id"], each["role"], each["copies"]) for each in data["parts"]] == [
        ("box/forms", "installed", []),
        ("box/hooks/Stop", "project", []),
        ("box/release", "project", []),
        ("box/tidy", "shipped", [{"path": ".cursor/skills/tidy/SKILL.md"}]),
    ]
    assert data["leftOut"] == {"copy": 1, "sample": 2}
    for command in ("list", "graph"):
        assert "Left out: 1 copy, 2 samples." in cli(command, "--root", ".").out


def test_role_chooses_the_nodes(cli, mixed):
    assert [each["name"] for each in listed(cli, "--role", "sample", "--type", "skill")["parts"]] == ["dummy"]
    assert listed(cli, "--role", "shipped")["leftOut"] == {
        "project": 2,
        "installed": 1,
        "copy": 1,
        "sample": 2,
    }
    everything = listed(cli, "--role", "all")
    assert len({each["id"] for each in everything["parts"]}) == 7 and everything["leftOut"] == {}
    assert edges(cli, "--role", "shipped", "--role", "project") == [("box/release", "box/tidy")]
    catalog = skillgraph.load_catalog(".")
    assert [each.name for each in skillgraph.build_graph(catalog, roles=["installed"]).nodes] == ["forms"]
    with pytest.raises(skillgraph.SkillgraphError, match="no role 'ours'"):
        skillgraph.list_parts(catalog, roles=["ours"])


def test_check_has_notes_for_what_is_installed_and_nothing_for_samples(cli, mixed, write):
    write({"skillgraph.toml": '[check.severity]\nlink-dead = "error"\n'})
    findings = cli("check", "--root", ".", "--json").data["findings"]
    assert [(e["path"], e["severity"]) for e in findings if "gone.md" in e["message"]] == [
        (".agents/skills/forms/SKILL.md", "info")
    ]
    assert faults(cli) == []
    named = cli("check", "tests/one/skills/dummy/SKILL.md")
    assert named.code == 0 and "1 sample left out" in named.out
    assert cli("check", "--root", "tests/one").code != 0


def test_the_site_offers_only_what_ships(cli, mixed):
    assert cli("site", "--root", ".", "-o", "public").code == 0
    site = {path: data.decode(errors="replace") for path, data in files_under(mixed / "public").items()}

    def page(name):
        return next(text for path, text in site.items() if path.endswith(f"/{name}/index.html"))

    assert not [path for path, text in site.items() if "zanzibar" in text.lower() or "dummy" in text]
    assert "It has no hooks" in site["index.html"] and "For contributors" in site["index.html"]
    assert ".cursor/skills/tidy/SKILL.md" in page("tidy") and 'id="page.install"' in page("tidy")
    assert 'id="page.install"' not in page("release") + page("forms")


def test_rename_takes_the_copies_along_and_only_lists_what_is_not_ours(cli, mixed):
    data = cli("rename", "tidy", "neaten", "--root", ".", "--apply", "--json").data
    assert "name: neaten" in (mixed / ".cursor/skills/neaten/SKILL.md").read_text()
    theirs = [".agents/skills/forms/SKILL.md", "tests/one/skills/dummy/SKILL.md"]
    assert all("box:tidy" in (mixed / path).read_text() for path in theirs)
    assert {*theirs} <= {each["path"] for each in data["unsure"]}
    assert "installed from elsewhere" in cli("rename", "forms", "papers", "--root", ".").err


def test_a_sample_never_satisfies_a_reference(cli, write):
    write(
        {**PLUGIN, "skills/a/SKILL.md": skill("a", 'Skill(skill="b")'), "test/skills/b/SKILL.md": skill("b")}
    )
    assert [path for path, _ in faults(cli)] == ["skills/a/SKILL.md"]
    assert edges(cli, "--role", "all") == []
    assert "is a sample" in cli("show", "b", "--root", ".").err


@pytest.mark.parametrize(
    ("files", "path", "role"),
    [
        (PLUGIN, "skills/examples/b", "shipped"),
        (PLUGIN, "test", "shipped"),
        (PLUGIN, "template", "sample"),
        (PLUGIN, "examples/demo/.claude/skills/b", "sample"),
        (PLUGIN, ".claude/skills/b", "project"),
        ({}, "skills/.curated/b", "shipped"),
        ({}, ".apm/skills/b", "shipped"),
        ({}, "apm_modules/them/pack/skills/b", "installed"),
        ({".claude-plugin/plugin.json": {"name": "box", "skills": "./examples"}}, "examples/b", "shipped"),
        ({".claude-plugin/plugin.json": {"name": "box", "skills": "./.claude/x"}}, ".claude/x/b", "shipped"),
        (market(demo="./examples/demo"), "examples/demo/skills/b", "shipped"),
        (market(demo="./examples/demo"), "examples/demo/tests/skills/b", "sample"),
        ({"skills-lock.json": LOCK}, ".windsurf/skills/forms", "installed"),
        ({"skills-lock.json": LOCK}, "skills/forms", "shipped"),
        ({"apm.lock.yaml": "dependencies:\n- deployed_files: [.github/b/]"}, ".github/b", "installed"),
        ({"skillgraph.toml": 'roles.sample = ["skills/b"]'}, "skills/b", "sample"),
        ({"skillgraph.toml": 'roles.project = ["skills/b"]'}, "skills/b", "project"),
        ({"skillgraph.toml": 'roles.copy = ["old"]'}, "old/a", "copy"),
        ({"skillgraph.toml": 'roles.sample = ["tests"]\nroles.shipped = ["tests/b"]'}, "tests/b", "shipped"),
        (
            {"skillgraph.toml": 'roles.shipped = ["forms"]', "skills-lock.json": LOCK},
            ".x/skills/forms",
            "shipped",
        ),
    ],
)
def test_evidence_decides_before_names(cli, write, files, path, role):
    write({**files, "skills/a/SKILL.md": skill("a"), f"{path}/SKILL.md": other(path.rpartition("/")[2])})
    assert roles(cli) == {"skills/a/SKILL.md": "shipped", f"{path}/SKILL.md": role}


def test_a_root_with_no_package_ships_what_it_has(cli, write):
    write({"CLAUDE.md": "Hi.", "examples/a/SKILL.md": skill("a"), "tests/data/b/SKILL.md": skill("b")})
    assert [each["name"] for each in listed(cli, "--type", "skill", "--role", "shipped")["parts"]] == ["a"]
    write({".claude/skills/c/SKILL.md": skill("c")})
    assert [each["name"] for each in listed(cli, "--type", "skill", "--role", "shipped")["parts"]] == ["c"]


@pytest.mark.parametrize(
    ("folder", "text", "role"),
    [
        ("skills", skill, "copy"),
        (".codex/skills", skill, "copy"),
        ("docs/ja/skills", other, "copy"),
        (".claude/skills", other, "project"),
        ("south/skills", skill, "shipped"),
    ],
)
def test_a_namesake_is_a_copy_unless_it_ships_too_or_is_another_part(cli, write, folder, text, role):
    write({**market(north="./north", south="./south"), "south/skills/b/SKILL.md": skill("b")})
    write({"north/skills/a/SKILL.md": skill("a", STEPS), f"{folder}/a/SKILL.md": text("a")})
    assert roles(cli)[f"{folder}/a/SKILL.md"] == role and roles(cli)["north/skills/a/SKILL.md"] == "shipped"


@pytest.mark.parametrize(("first", "second", "copies"), [("", "codex/", 3), ("react/", "vue/", 0)])
def test_a_group_of_skills_may_mirror_the_folder_that_holds_it(cli, write, first, second, copies):
    write({f"skills/{first}{name}/SKILL.md": skill(name, STEPS) for name in "abc"})
    write({f"skills/{second}{name}/SKILL.md": other(name) for name in "abc"})
    assert listed(cli)["leftOut"].get("copy", 0) == copies


def test_a_link_is_a_copy_and_one_from_a_plugin_ships_its_target(cli, write):
    root = write({**PLUGIN, ".claude/skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": skill("b")})
    (root / "skills/a").symlink_to("../.claude/skills/a")
    assert listed(cli)["parts"][0]["copies"] == [{"path": "skills/a/SKILL.md"}]
    assert (roles(cli)[".claude/skills/a/SKILL.md"], roles(cli)["skills/a/SKILL.md"]) == ("shipped", "copy")


def test_a_fault_of_a_copy_is_reported_unless_the_original_shares_it(cli, write):
    text = skill("a", f"{STEPS}See [one](shared.md) and [two](own.md).\n")
    write({**PLUGIN, "skills/a/SKILL.md": text, "skills/a/own.md": "Here."})
    write({".codex/skills/a/SKILL.md": text + "One more line.\n", "docs/ja/skills/a/SKILL.md": text})
    findings = cli("check", "--root", ".", "--json").data["findings"]
    assert [(e["path"].partition("/")[0], e["severity"], "own.md" in e["message"]) for e in findings] == [
        (".codex", "info", False),
        (".codex", "error", True),
        ("docs", "info", True),
        ("skills", "error", False),
    ]
    assert "drifted" in findings[0]["message"]


def test_a_path_to_a_copy_leads_to_its_original(cli, write):
    write({**PLUGIN, "skills/a/SKILL.md": skill("a"), ".claude/skills/a/SKILL.md": skill("a")})
    write({".claude/skills/b/SKILL.md": skill("b", "First follow [it](../a/SKILL.md).")})
    assert edges(cli) == [("box/b", "box/a")]
    assert cli("show", ".claude/skills/a", "--root", ".", "--json").data["skill"]["id"] == "box/a"


@pytest.mark.parametrize("lock", ['{\n"skills": {,}}', '{\n"skills": ["forms"]}'])
def test_a_malformed_lock_file_is_reported_and_the_rest_loads(cli, write, lock):
    write({".agents/skills/forms/SKILL.md": skill("forms"), "skills-lock.json": lock})
    [finding] = cli("check", "--root", ".", "--json").data["findings"]
    assert (finding["path"], finding["line"]) == ("skills-lock.json", 2)
    assert "skills-lock.json:2" in cli("list", "--root", ".").err
    assert roles(cli) == {".agents/skills/forms/SKILL.md": "shipped"}


def test_an_edit_that_makes_a_copy_its_own_part_is_seen_by_a_workspace(write):
    write({**PLUGIN, "skills/a/SKILL.md": skill("a", STEPS), ".claude/skills/a/SKILL.md": other("a", STEPS)})
    workspace = Workspace(skillgraph.load_catalog("."))
    assert [part.role for part in workspace.catalog.parts] == ["shipped"]
    write({"skills/a/SKILL.md": skill("a", "All is new.")})
    workspace.update(["skills/a/SKILL.md"])
    assert sorted(part.role for part in workspace.catalog.parts) == ["project", "shipped"]


def test_a_link_from_what_ships_makes_a_part_no_sample(cli, write):
    def link(name):
        return f"Follow [it](../../examples/{name}/SKILL.md#steps).\n"

    expected = dict.fromkeys(("direct", "bundled", "onward"), "shipped")
    expected |= dict.fromkeys(("fenced", "contributors", "stated"), "sample")
    write({f"examples/{name}/SKILL.md": skill(name) for name in expected})
    write(
        {
            "skills/tidy/SKILL.md": skill(
                "tidy", f"{link('direct')}{link('stated')}```\n{link('fenced')}```\n"
            ),
            "skills/tidy/more.md": link("bundled"),
            "examples/direct/SKILL.md": skill("direct", "Then [go on](../onward/)."),
            "CLAUDE.md": "Copy [this](examples/contributors/SKILL.md).",
            "skillgraph.toml": 'roles.sample = ["examples/stated"]',
        }
    )
    found = roles(cli)
    assert {name: found[f"examples/{name}/SKILL.md"] for name in expected} == expected


def test_list_tells_instruction_files_of_one_name_apart(cli, write):
    write({"skills/tidy/SKILL.md": skill("tidy"), "AGENTS.md": "Be brief.", "src/AGENTS.md": "Use tabs."})
    rows = [row.split()[-1] for row in cli("list").out.splitlines() if "AGENTS.md" in row]
    assert sorted(rows) == ["itself", "src/AGENTS.md"]


def test_a_role_with_no_parts_is_promised_no_edges(cli, write):
    write(
        {
            "skills/tidy/SKILL.md": skill("tidy", "Use the `dust` skill."),
            "skills/dust/SKILL.md": skill("dust"),
        }
    )
    assert "--heuristic gives" in cli("graph").err
    assert "--heuristic gives" not in cli("graph", "--role", "project").err
