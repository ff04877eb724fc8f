import os

import pytest

from skillgraph import load_catalog
from tests.support import market, skill

AGENT = "---\nname: {}\ndescription: Helps.\n---\n"


@pytest.fixture
def found(write):
    """The skill ids under the current folder. A path that is only listed holds a sound skill."""

    def find(*folders, **files):
        write({f"{folder}/SKILL.md": skill(folder.rpartition("/")[2]) for folder in folders})
        write(files.get("files", {}))
        return [each.id for each in load_catalog(".").skills]

    return find


def codes():
    return [finding.code for finding in load_catalog(".").findings]


@pytest.mark.parametrize(
    ("folder", "identity", "runtimes"),
    [
        ("skills/a", "project/a", ()),
        ("skills/ops/a", "project/a", ()),
        (".claude/skills/a", "project/a", ("claude-code",)),
        ("app/.agents/skills/a", "app/a", ("codex",)),
        (".github/skills/a", "project/a", ()),
        ("tools/skills/a", "tools/a", ()),
        ("anywhere/deep/a", "project/a", ()),
    ],
)
def test_plain_layouts(found, folder, identity, runtimes):
    assert found(folder) == [identity]
    assert load_catalog(".").skills[0].runtime_support == runtimes


def test_the_root_itself_can_be_a_skill(found):
    assert found(files={"SKILL.md": skill("solo"), "references/x/SKILL.md": skill("x")}) == [
        "project/project"
    ]


@pytest.mark.parametrize("root", [".claude", ".claude/skills"])
def test_a_kit_is_never_named_after_a_runtime_folder(found, root):
    found(".claude/skills/a")
    assert [each.id for each in load_catalog(root).skills] == ["project/a"]


def test_a_skill_md_among_a_skills_resources_is_its_file(found):
    assert found("skills/a", "skills/a/references/t", "skills/a/more/b") == ["project/a", "project/b"]
    catalog = load_catalog(".")
    assert catalog.files_of(catalog.skills[0]) == ["skills/a/references/t/SKILL.md"]


def test_tool_folders_and_excluded_paths_are_skipped(found):
    files = {"env/pyvenv.cfg": "", "skillgraph.toml": 'exclude = ["old", "skills/draft-*"]\nname = "mine"'}
    folders = ["skills/a", "node_modules/x", ".git/x", "env/lib/x", "skills/old/x", "skills/draft-1"]
    assert found(*folders, files=files) == ["mine/a"]


def test_a_worktree_is_skipped_but_a_submodule_is_read(found):
    files = {"copy/.git": "gitdir: /repo/.git/worktrees/copy\n", "sub/.git": "gitdir: ../.git/modules/sub\n"}
    assert found("copy/skills/a", "sub/skills/a", files=files) == ["sub/a"]


def test_lower_case_skill_md_counts_with_a_warning(found):
    assert found(files={"skills/a/skill.md": skill("a")}) == ["project/a"]
    assert codes() == ["skill-file-case"]


def test_two_skills_of_one_name_are_two_nodes_and_a_warning_with_both_paths(found):
    assert found("skills/js/lint", "skills/py/lint") == ["project/skills/js/lint", "project/skills/py/lint"]
    [finding] = load_catalog(".").findings
    assert "skills/js/lint/SKILL.md" in finding.message and "skills/py/lint/SKILL.md" in finding.message


def test_chinese_names(found):
    assert found("skills/审查", "skills/测试") == ["project/审查", "project/测试"]


def test_links_inside_the_root_are_found_once_and_loops_end(found, project):
    found("src/a", "skills/b")
    (project / "skills/a").symlink_to("../src/a")
    (project / "skills/loop").symlink_to(".")
    (project / "skills/b/other").symlink_to("../../src")
    (project / "src/a/back").symlink_to("../../skills")
    (project / "skills/gone").symlink_to("nowhere")
    assert found() == ["project/a", "project/b"]
    assert set(codes()) == {"symlink-dangling", "symlink-loop"}


def test_a_linked_skill_counts_once_for_each_kit(found, project):
    found("one/skills/a", "two/skills/b")
    (project / "two/skills/a").symlink_to("../../one/skills/a")
    assert found() == ["one/a", "two/a", "two/b"]


def test_a_link_leaves_the_root_only_for_a_skill(found, write, project):
    write(
        {
            "../away/a/SKILL.md": skill("a"),
            "../away/secret.md": skill("secret"),
            "skills/c/x": "",
            "skills/d/x": "",
        }
    )
    (project / "skills/a").symlink_to("../../away/a")
    (project / "skills/all").symlink_to("../../away")
    (project / "skills/c/SKILL.md").symlink_to("../../../away/secret.md")
    assert found() == ["project/a"]
    assert codes() == ["symlink-outside-root"] * 2


def test_what_cannot_be_read_is_a_warning_and_the_rest_loads(found, project):
    found("skills/a", files={"skills/huge/SKILL.md": b"x" * 3_000_000, "skills/pipe/x": ""})
    os.mkfifo(project / "skills/pipe/SKILL.md")
    assert found() == ["project/a"]
    assert codes() == ["file-over-limit", "file-unreadable"]


def test_a_plugin_takes_its_name_and_may_move_its_agents(found):
    files = {
        "p/.claude-plugin/plugin.json": {"name": "tools", "skills": "../extra", "agents": ["./crew/b.md"]},
        "p/.codex-plugin/plugin.json": {"name": "tools", "skills": "./skills/"},
        "p/agents/a.md": AGENT.format("a"),
        "p/crew/b.md": AGENT.format("b"),
    }
    assert found("p/skills/a", "extra/b", files=files) == ["tools/a", "tools/b"]
    catalog = load_catalog(".")
    assert [agent.id for agent in catalog.agents] == ["tools/agents/b"]
    assert catalog.skills[0].runtime_support == ("claude-code", "codex")


def test_a_marketplace_names_its_plugins_and_skips_remote_ones(found):
    entries = [{"name": "first", "source": "one"}, {"name": "far", "source": {"source": "github"}}]
    entries += [{"name": "lost", "source": "./gone"}, {"name": "out", "source": "../../x"}, 7]
    files = {".claude-plugin/marketplace.json": market(*entries, metadata={"pluginRoot": "./plugins"})}
    assert found("plugins/one/skills/a", files=files) == ["first/a"]
    assert codes() == ["kit-remote", "kit-missing-export", "kit-path-outside-root", "kit-manifest"]


def test_entries_that_share_a_source_are_divided_by_their_lists(found):
    entries = [
        {"name": "docs", "source": "./", "skills": ["./skills/a", "./skills/b"]},
        {"name": "art", "source": "./", "skills": ["./skills/b"]},
    ]
    files = {".claude-plugin/marketplace.json": {"plugins": entries}}
    assert found("skills/a", "skills/b", "skills/c", files=files) == [
        "art/b",
        "docs/a",
        "docs/b",
        "project/c",
    ]


def test_two_manifests_with_one_id_are_a_warning(found):
    files = {f"{folder}/.claude-plugin/plugin.json": {"name": "same"} for folder in "ab"}
    assert found("a/skills/x", "b/skills/x", files=files) == ["same/a/skills/x", "same/b/skills/x"]
    assert "kit-duplicate" in codes()


def test_exports_decide_the_nodes(found):
    manifest = "exports:\n  skills:\n    - {name: a, path: skills/a/}\n    - b\n    - skills/gone\n"
    assert found("k/skills/a", "k/skills/b", "k/skills/c", files={"k/kit.yaml": manifest}) == ["k/a", "k/b"]
    assert [(f.code, f.severity, f.place) for f in load_catalog(".").findings] == [
        ("kit-missing-export", "warning", "k/kit.yaml:5"),
        ("kit-unexported", "info", "k/skills/c/SKILL.md"),
    ]


def test_inheritance_runs_through_levels_and_the_child_wins(found):
    files = {
        "core/kit.yaml": "name: core",
        "core/agents/helper.md": AGENT.format("helper"),
        "mid/kit.yaml": "extends: core\ninternal: true",
        "top/kit.yaml": "extends: mid\nexports: {skills: []}\noverrides: {skills: [b]}",
    }
    assert found("core/skills/a", "core/skills/b", "mid/skills/c", "top/skills/b", files=files) == [
        "top/a",
        "top/b",
        "top/c",
    ]
    catalog = load_catalog(".")
    assert [each.source_path.partition("/")[0] for each in catalog.skills] == ["core", "top", "mid"]
    assert [agent.id for agent in catalog.agents] == ["top/agents/helper"]


def test_core_is_a_kit_like_any_other_until_one_extends_it(found):
    assert found("core/skills/a", files={"core/kit.yaml": ""}) == ["core/a"]


@pytest.mark.parametrize(
    ("manifest", "code"),
    [
        ("extends: b", "kit-cycle"),
        ("extends: cor", "kit-missing-parent"),
        ("a: [", "file-syntax"),
        ("- x", "kit-manifest"),
    ],
)
def test_a_faulty_manifest_is_a_warning_and_the_kits_still_load(found, manifest, code):
    ids = found("a/skills/x", "b/skills/y", files={"a/kit.yaml": manifest, "b/kit.yaml": "extends: a"})
    assert {"a/x", "b/x", "b/y"} <= set(ids)
    assert {(finding.code, finding.line) for finding in load_catalog(".").findings} == {(code, 1)}


def test_agents_and_commands(found):
    files = {
        "agents/README.md": "About",
        "agents/notes.md": "No frontmatter",
        "agents/a.md": "---\nname: a\ntools: Read, Bash(git add, git commit)\nmodel: small\n---\n",
        "commands/git/push.md": "Push.",
    }
    found("skills/s", files=files)
    catalog = load_catalog(".")
    assert [(a.id, a.tools, a.model) for a in catalog.agents] == [
        ("project/agents/a", ("Read", "Bash(git add, git commit)"), "small")
    ]
    assert [(each.name, each.aliases) for each in catalog.commands] == [("push", ("git:push",))]
    assert codes() == ["agent-no-frontmatter"]


@pytest.mark.parametrize(
    ("folder", "name", "slug"),
    [
        ("ak-plan", "ak:plan", "plan"),
        ("plan", "ck:plan", "plan"),
        ("ak-plan", "Plan Things", "plan"),
        ("code-review", "code-review", "code-review"),
    ],
)
def test_a_slug_drops_only_a_prefix_that_the_kit_uses(found, folder, name, slug):
    found(files={f"skills/{folder}/SKILL.md": skill(name)})
    assert load_catalog(".").skills[0].slug == slug
