"""`skills rename --merge` and `skills rename --kit`."""

import json
import os
import shutil
from pathlib import Path

import pytest

import skillgraph
from tests.support import commit, files_under, git, market, skill
from tests.transcripts import Claude

OLD, NEW, COOK = (f"plugins/shop/skills/{name}" for name in ("outline", "plan", "cook"))
MANIFEST, MARKET = "plugins/shop/.claude-plugin/plugin.json", ".claude-plugin/marketplace.json"
BAR, POUR = "plugins/bar/.claude-plugin/plugin.json", "plugins/bar/skills/pour/SKILL.md"
SHOP = {
    MARKET: market(*({"name": name, "source": f"./plugins/{name}"} for name in ("shop", "bar"))),
    MANIFEST: {"name": "shop", "skills": ["./skills/plan", "./skills/cook", "./skills/outline"]},
    f"{OLD}/SKILL.md": skill("outline", "Sketch the meal. This is `/shop:outline`."),
    f"{OLD}/notes.md": "Only here.\n",
    f"{NEW}/SKILL.md": skill("plan", "Think it through."),
    f"{COOK}/SKILL.md": skill("cook", "Heat the pan."),
    BAR: {"name": "bar", "dependencies": ["shop"]},
    POUR: skill("pour", "Fill the glass."),
}


def read(path):
    return Path(path).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("into", "before", "after", "doubt"),
    [
        ("plan", "Run `/shop:outline`.", "Run `/shop:plan`.", None),
        ("plan", "[it](../outline/SKILL.md)", "[it](../plan/SKILL.md)", None),
        ("plan", "[it](../outline/notes.md)", None, "no counterpart"),
        ("plan", "[it](../outline/SKILL.md#a)", "[it](../plan/SKILL.md#a)", "heading"),
        ("plan", "Run `/outline` or `/plan`.", "Run `/plan` or `/plan`.", "beside it"),
        ("pour", "Run `/shop:outline`.", "Run `/bar:pour`.", "needs the kit bar"),
        ("pour", "[it](../outline/SKILL.md)", "[it](../../../bar/skills/pour/SKILL.md)", "needs the kit"),
        ("pour", "`plugins/shop/skills/outline/`", "`plugins/bar/skills/pour/`", "needs the kit"),
        ("serve", "[it](../outline/SKILL.md)", "[it](../../commands/serve.md)", None),
    ],
)
def test_a_reference_goes_to_the_other_part_or_is_listed(write, rename, into, before, after, doubt):
    write(SHOP | {f"{COOK}/SKILL.md": skill("cook", before), "plugins/shop/commands/serve.md": "Serve."})
    data = rename("outline", into, "--merge")
    assert read(f"{COOK}/SKILL.md") == skill("cook", after or before) and not os.path.exists(OLD)
    assert json.loads(read(MANIFEST))["skills"] == ["./skills/plan", "./skills/cook"]
    reasons = [each["reason"] for each in data["unsure"] if each["path"] == f"{COOK}/SKILL.md"]
    assert [doubt in each for each in reasons] == [True] * bool(doubt)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("related: [outline, plan]", "related: [plan]"),
        ("related: [plan, outline]", "related: [plan]"),
        ("related: [outline]", "related: [plan]"),
        ("related:\n  - plan\n  - outline\nmodel: opus", "related:\n  - plan\nmodel: opus"),
    ],
)
def test_a_list_does_not_get_the_name_twice(write, rename, cli, before, after):
    config = 'workflow.chains = [["outline", "plan"], ["outline", "cook"]]'
    write(SHOP | {f"{COOK}/SKILL.md": skill("cook", "", before), "skillgraph.toml": config})
    rename("outline", "plan", "--merge")
    assert read(f"{COOK}/SKILL.md") == skill("cook", "", after)
    assert "outline" not in read("skillgraph.toml") and cli("check").code == 0


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('["skills/outline", "skills/plan"]', '["skills/plan"]'),
        ('{"allow": ["Skill(plan)", "Skill(outline)"]}', '{"allow": ["Skill(plan)"]}'),
        ('[\n  {"skill": "outline"},\n  { "skill": "plan" }\n]', '[\n  { "skill": "plan" }\n]'),
        (
            '[{"skill": "plan", "at": "skills/plan"}, {"skill": "outline", "at": "skills/outline"}]',
            '[{"skill": "plan", "at": "skills/plan"}]',
        ),
        (
            '[{"skill": "outline", "n": 1}, {"skill": "plan"}]',
            '[{"skill": "plan", "n": 1}, {"skill": "plan"}]',
        ),
        ('{"shop:outline": true, "shop:plan": true}', '{"shop:plan": true}'),
        ('{"skills/outline": 1, "skills/plan": 2}', None),
    ],
)
def test_json_gets_no_entry_or_key_twice(write, rename, before, after):
    fence = "Settings [as below]:\n\n```json\n{}\n```\n".format
    write(SHOP | {f"{COOK}/SKILL.md": skill("cook", fence(before)), "menu.json": before})
    unsure = rename("outline", "plan", "--merge")["unsure"]
    assert read(f"{COOK}/SKILL.md") == skill("cook", fence(after or before))
    assert read("menu.json") == (after or before)
    assert sum("has this key already" in each["reason"] for each in unsure) == (0 if after else 2)


def test_git_applies_a_merge_alike_and_takes_it_back(write, project, cli, tmp_path):
    odd = {"logo.png": bytes(range(256)) * 3, "empty": b"", "a b.txt": b"caf\xe9\r\n", "run.sh": b"true"}
    write(SHOP | {f"{OLD}/{name}": content for name, content in odd.items()})
    os.chmod(f"{OLD}/run.sh", 0o755)
    os.symlink("notes.md", f"{OLD}/link.md")
    commit()
    before, undo = files_under(project), tmp_path / "undo.patch"
    result = cli("rename", "outline", "plan", "--merge", "--apply", "-o", undo)
    assert result.code == 0 and "not merged" in result.err and "not merged" in read(undo)
    after = files_under(project)
    git("apply", "-R", undo)
    assert files_under(project) == before and os.path.islink(f"{OLD}/link.md")
    assert os.access(f"{OLD}/run.sh", os.X_OK)
    git("apply", undo)
    assert files_under(project) == after and not os.path.exists(OLD)


@pytest.mark.parametrize("name", ["SKILL.md", "draft.md", "key.secret"])
def test_a_merge_removes_nothing_that_git_lacks(write, project, cli, name):
    write(SHOP | {".gitignore": "*.secret"})
    commit()
    write({f"{OLD}/{name}": skill("outline", "hunter2")})
    before = files_under(project)
    result = cli("rename", "outline", "plan", "--merge", "--apply")
    assert result.code == 1 and f"{OLD}/{name}" in result.err and "hunter2" not in result.out + result.err
    assert files_under(project) == before


def test_outside_git_a_copy_is_kept_and_no_hidden_file_is_shown(write, project, cli):
    write(SHOP | {f"{OLD}/.env": "KEY=hunter2"})
    refused = cli("rename", "outline", "plan", "--merge")
    assert (refused.code, refused.out) == (1, "") and ".env" in refused.err
    os.remove(f"{OLD}/.env")
    before = files_under(project)
    result = cli("rename", "outline", "plan", "--merge", "--apply", "--quiet")
    assert not os.path.exists(OLD)
    shutil.rmtree(os.environ["SKILLGRAPH_CACHE_DIR"], ignore_errors=True)
    git("apply", "-R", result.err.partition("git apply -R ")[2].splitlines()[0])
    assert files_under(project) == before


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["outline", "outline", "--merge"], "cannot_merge"),
        (["outline", "chef", "--merge"], "cannot_merge"),
        (["outline", "nothing", "--merge"], "unknown_skill"),
        (["shop", "bar", "--kit"], "name_taken"),
        (["shop", "My Shop", "--kit"], "bad_name"),
        (["plan", "store", "--kit"], "unknown_kit"),
    ],
)
def test_refusals(write, cli, arguments, code):
    write(SHOP | {"plugins/shop/agents/chef.md": skill("chef")})
    assert json.loads(cli("rename", *arguments, "--json").err)["error_code"] == code


CHANGED = [
    "Run `/shop:plan`, or Skill(shop:cook).",
    "/plugin install shop@m",
    "claude plugin uninstall shop",
    "See [shop](plugins/shop/README.md) and ./plugins/shop/skills.",
    "The `shop` plugin has mcp__plugin_shop_docs__search.",
]
LISTED = [
    "Try `shop` now.",
    "/plugin install shop@elsewhere",
    "https://example.com/plugins/shop",
    "src/shop/a",
]
COUNTED = ["We shop on Mondays.", "It was formerly `shop:plan`."]


def test_a_plugin_is_renamed_everywhere_and_each_line_is_accounted_for(write, rename, cli):
    settings = {"enabledPlugins": {"shop@m": True}}
    lines = [*CHANGED, *LISTED, *COUNTED]
    write(SHOP | {"README.md": "\n\n".join(lines), ".claude/settings.json": settings})
    write({"CHANGELOG.md": "Added `shop:plan`.", POUR: skill("pour", "Run `/shop:cook`.")})
    commit()
    data = rename("shop", "store", "--kit")
    expected = [each.replace("shop", "store") for each in CHANGED] + LISTED + COUNTED
    assert read("README.md").split("\n\n") == expected
    assert [each["quote"] for each in data["unsure"]] == LISTED
    assert [each["quote"] for each in data["kept"]] == ["Added `shop:plan`.", *COUNTED]
    for path in (MARKET, BAR, POUR, ".claude/settings.json", MANIFEST.replace("shop", "store")):
        assert "shop" not in read(path) and "store" in read(path)
    diff = cli("diff", "HEAD", "--json").data
    assert [each["kind"] for each in diff["breaking"]] == ["kit-renamed"]
    assert not [each for each in diff["findings"]["new"] if each["severity"] == "error"]


def test_a_skill_and_a_marketplace_of_the_plugins_name_keep_theirs(write, project):
    entry = {"name": "shop", "source": "./"}
    write(
        {
            MARKET: json.dumps(market(entry, name="shop")),
            ".claude-plugin/plugin.json": '{"author": {"url": "x"}, "name": "shop"}',
            "skills/shop/SKILL.md": skill("shop", "Type `/shop:shop`, after `/plugin install shop@shop`."),
        }
    )
    skillgraph.apply_patch(skillgraph.rename(skillgraph.load_catalog(project), "shop", "store", kit=True))
    assert json.loads(read(MARKET)) == market(entry | {"name": "store"}, name="shop")
    body = "Type `/store:shop`, after `/plugin install store@shop`."
    assert read("skills/shop/SKILL.md") == skill("shop", body)
    assert [kit.id for kit in skillgraph.load_catalog(project).kits] == ["store"]


def test_a_kit_that_others_extend(write, rename, cli):
    write(
        {
            "core/kit.yaml": "name: core\n",
            "core/skills/plan/SKILL.md": skill("plan"),
            "extra/kit.yaml": "name: extra\nextends: core\n",
            "extra/skills/cook/SKILL.md": skill("cook"),
        }
    )
    rename("core", "base", "--kit")
    assert read("base/kit.yaml") == "name: base\n" and read("extra/kit.yaml").endswith("extends: base\n")
    assert cli("check").code == 0


@pytest.mark.parametrize("arguments", [("outline", "plan", "--merge"), ("shop", "store", "--kit")])
def test_files_as_windows_saves_them_change_alike(write, project, rename, tmp_path, monkeypatch, arguments):
    write(SHOP | {f"{COOK}/SKILL.md": skill("cook", "`/shop:outline`", "related:\n  - outline\n  - plan")})
    saved = {
        path: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for path, data in files_under(project).items()
    }
    rename(*arguments)
    write({f"../windows/{path}": data for path, data in saved.items()})
    monkeypatch.chdir(tmp_path / "windows")
    rename(*arguments)
    assert files_under(tmp_path / "windows") == {
        path: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for path, data in files_under(project).items()
    }


def test_a_merge_removes_the_links_to_a_part_but_no_part_nested_in_it(write, rename, cli):
    write(SHOP | {f"{OLD}/inner/SKILL.md": skill("inner")})
    assert "inner would be removed" in cli("rename", "outline", "plan", "--merge").err
    os.remove(f"{OLD}/inner/SKILL.md")
    os.makedirs(".claude/skills")
    os.symlink(f"../../{OLD}", ".claude/skills/outline")
    rename("shop/outline", "plan", "--merge")
    assert not os.path.lexists(".claude/skills/outline") and not os.path.exists(f"{OLD}/SKILL.md")


@pytest.mark.parametrize(
    ("arguments", "uses"),
    [
        (["outline", "sketch"], {"shop/sketch": 1, "shop/plan": 1}),
        (["outline", "plan", "--merge"], {"shop/plan": 2}),
        (["shop", "store", "--kit"], {"store/outline": 1, "store/plan": 1}),
    ],
)
def test_a_summary_of_usage_keeps_its_counts(write, cli, tmp_path, arguments, uses):
    write(SHOP)
    file = Claude().typed("shop:outline").reply().typed("shop:plan").reply().save(tmp_path / "a.jsonl")
    cli("usage", file, "--summary", "-o", "usage.json")
    commit()
    assert "usage.json" not in cli("rename", *arguments, "--apply").err
    assert {each["id"]: each["count"] for each in cli("usage", "usage.json", "--json").data["parts"]} == uses
