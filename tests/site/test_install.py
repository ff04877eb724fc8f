"""The install commands that pages show, and the skills that a site serves."""

import hashlib
import html
import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from skillgraph import build_site, load_catalog
from tests.site.reading import Page, contents
from tests.site.test_browser import PHONE, serious_violations
from tests.support import skill

SITE = Path("build/site")
SERVED = SITE / ".well-known/agent-skills"
ADD = "/plugin marketplace add acme/tools"


def ways(address):
    """The commands on a page, by tab."""
    pieces = Page(SITE / address / "index.html").html.split('<div class="way">')[1:]
    return {
        re.search("<h3>(.*?)</h3>", piece)[1]: [
            line
            for each in re.findall('step"[^>]*><pre[^>]*><code>(.*?)</code>', piece, re.DOTALL)
            for line in html.unescape(each).split("\n")
        ]
        for piece in pieces
    }


def text(address):
    return Page(SITE / address / "index.html").text


def marketplace(*names):
    entries = [{"name": name, "source": f"./plugins/{name}"} for name in names]
    return {"name": "acme", "owner": {"name": "Us"}, "plugins": entries}


@pytest.fixture
def plugins(write):
    write(
        {
            "skillgraph.toml": 'site.repository = "acme/tools"',
            ".claude-plugin/marketplace.json": marketplace("ship", "lint"),
            ".agents/plugins/marketplace.json": marketplace("ship"),
            "plugins/ship/.claude-plugin/plugin.json": {"name": "ship"},
            "plugins/ship/skills/go/SKILL.md": skill("release", fields="requires: [lint:tidy]"),
            "plugins/lint/skills/tidy/SKILL.md": skill("tidy"),
        }
    )


def test_a_plugins_skill_is_installed_with_what_it_needs_and_typed_as_each_runtime_takes_it(cli, plugins):
    assert cli("site").err == ""
    assert ways("skills/ship/go") == {
        "Claude Code": [ADD, "/plugin install ship@acme", "/plugin install lint@acme"],
        "Codex": ["codex plugin marketplace add acme/tools", "codex plugin add ship@acme"],
        "Copilot": [
            "copilot plugin marketplace add acme/tools",
            *(f"copilot plugin install {name}@acme" for name in ("ship", "lint")),
        ],
        "Any agent": ["npx skills add acme/tools --skill release --skill tidy"],
    }
    assert "Then type /ship:release." in text("skills/ship/go") and "Then type $ship:release." in text(
        "skills/ship/go"
    )
    assert ways("kits/lint")["Claude Code"] == [ADD, "/plugin install lint@acme"]
    assert ways("")["Claude Code"] == [ADD, "/plugin install PLUGIN@acme"]
    assert "It calls on parts of lint." in text("kits/ship")


def test_claude_code_installs_a_declared_dependency_itself(cli, plugins, write):
    write({"plugins/ship/.claude-plugin/plugin.json": {"name": "ship", "dependencies": ["lint"]}})
    cli("site")
    assert ways("kits/ship")["Claude Code"] == [ADD, "/plugin install ship@acme"]


@pytest.mark.parametrize(
    ("files", "tab", "commands"),
    [
        ({"gemini-extension.json": {"name": "project"}}, "Gemini CLI", ["gemini extensions install URL"]),
        (
            {".claude-plugin/plugin.json": {"name": "project"}},
            "Claude Code",
            ["git clone URL", "claude --plugin-dir ./tools"],
        ),
        (
            {".cursor-plugin/plugin.json": {"name": "project"}},
            "Cursor",
            ["git clone URL", "mkdir -p .cursor/skills && cp -R tools/skills/a .cursor/skills/"],
        ),
        (
            {
                ".github/plugin/marketplace.json": {
                    "name": "m",
                    "owner": {"name": "o"},
                    "plugins": [{"name": "project", "source": "./"}],
                }
            },
            "Copilot",
            ["copilot plugin marketplace add acme/tools", "copilot plugin install project@m"],
        ),
    ],
)
def test_each_layout_has_its_runtimes_commands_and_no_others(cli, write, files, tab, commands):
    write({"skills/a/SKILL.md": skill("a"), "skillgraph.toml": 'site.repository = "acme/tools"', **files})
    cli("site")
    assert ways("skills/project/a") == {
        tab: [each.replace("URL", "https://github.com/acme/tools") for each in commands],
        "Any agent": ["npx skills add acme/tools --skill a"],
    }


def test_an_agent_outside_any_runtimes_folder_is_copied_for_the_runtime_of_its_kit(cli, write):
    write({"agents/critic.agent.md": skill("critic"), ".github/skills/a/SKILL.md": skill("a")})
    cli("site")
    copy = "mkdir -p .github/agents && cp -R REPO/agents/critic.agent.md .github/agents/"
    assert ways("agents/project/critic") == {"Copilot": ["git clone https://github.com/OWNER/REPO", copy]}


def test_a_marketplace_below_the_top_is_added_from_a_clone(cli, write):
    write(
        {
            "skillgraph.toml": 'root = "ai"\nsite.repository = "git@git.example.org:acme/tools.git"',
            "ai/.claude-plugin/marketplace.json": marketplace("lint"),
            "ai/plugins/lint/commands/tidy.md": "Tidy it.",
        }
    )
    cli("site")
    assert ways("commands/lint/tidy")["Claude Code"][:2] == [
        "git clone git@git.example.org:acme/tools.git",
        "/plugin marketplace add ./tools/ai",
    ]


def test_the_copying_commands_work_whatever_the_names(cli, write, project):
    write(
        {
            "skillgraph.toml": 'site.repository = "acme/project"',
            "skills/it's $(a); b/SKILL.md": skill("a label", fields="requires: [helper, open]"),
            "agents/helper.md": skill("helper"),
            "commands/pr/open.md": "---\ndescription: Opens it.\n---\n$ARGUMENTS",
            "skills/other/SKILL.md": skill("other"),
        }
    )
    cli("site")
    for command in ways("skills/project/it-s-a-b")["Claude Code"][1:]:
        subprocess.run(["sh", "-c", command], cwd=project.parent, check=True)
    assert set(contents(project.parent / ".claude")) == {
        "skills/it's $(a); b/SKILL.md",
        "agents/helper.md",
        "commands/pr/open.md",
    }
    assert "Then type /it's $(a); b." in text("skills/project/it-s-a-b")
    assert "This leaves out 1 agent and 1 command that it needs." in text("skills/project/it-s-a-b")


def test_copying_a_kit_never_empties_a_skill_that_holds_others_into_the_skills_folder(cli, write, project):
    names = ["outer", *(f"outer/s{n}" for n in range(9))]
    write({f"skills/{name}/SKILL.md": skill(name.rpartition("/")[2]) for name in names})
    write({"skillgraph.toml": 'site.repository = "acme/project"'})
    cli("site")
    subprocess.run(["sh", "-c", ways("kits/project")["Claude Code"][1]], cwd=project.parent, check=True)
    copied = contents(project.parent / ".claude/skills")
    assert {"outer/SKILL.md", "s8/SKILL.md"} <= set(copied) and "SKILL.md" not in copied


def test_a_way_names_the_files_elsewhere_that_it_does_not_install(cli, write):
    write(
        {
            "skills/a/SKILL.md": skill(
                "a", "[Style](../../common/style.md), [own](own.md), [b](../b/more.md)"
            ),
            "skills/a/own.md": "Own.",
            "skills/b/SKILL.md": skill("b", fields="requires: [a]"),
            "skills/b/more.md": "More.",
            "skills/c/SKILL.md": skill("c"),
            "commands/go.md": "---\ndescription: Goes.\n---\n@~/.claude/flows/go.md",
            "flows/go.md": "Go.",
            "common/style.md": "Style.",
        }
    )
    cli("site")
    assert "It also refers to flows/go.md, which this does not install." in text("commands/project/go")
    assert text("skills/project/a").count("refers to common/style.md, skills/b/more.md, which") == 1
    assert text("skills/project/b").count("refers to common/style.md, which") == 1
    assert "It also refers" not in text("skills/project/c")


def test_a_part_that_needs_much_is_installed_with_its_kit(cli, write):
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}", fields=f"requires: [s{(n + 1) % 30}]") for n in range(30)})
    cli("site")
    assert "cp -R REPO/skills/* .claude/skills/" in ways("skills/project/s0")["Claude Code"][1]
    assert "It needs 29 other parts, so this installs all of project." in text("skills/project/s0")


def test_the_client_is_told_which_of_two_namesakes_is_meant_and_not_offered_a_faulty_skill(
    cli, plugins, write
):
    write({"plugins/ship/skills/tidy/SKILL.md": skill("tidy"), "plugins/ship/skills/bare/SKILL.md": "Text."})
    cli("site")
    assert ways("skills/lint/tidy")["Any agent"] == ["npx skills add acme/tools/plugins/lint/skills/tidy"]
    assert "Any agent" not in ways("skills/ship/bare")


def test_an_unknown_repository_is_a_placeholder_and_a_hint(cli, write):
    write({"skills/a/SKILL.md": skill("a")})
    assert "set site.repository" in cli("site").err and cli("site", "--quiet").err == ""
    assert ways("skills/project/a")["Any agent"] == ["npx skills add OWNER/REPO --skill a"]
    assert "OWNER/REPO stands for this collection's repository." in text("skills/project/a")


@pytest.mark.parametrize(
    ("stated", "address"),
    [
        ([{"repository": "git+https://user:secret@github.com/acme/tools.git"}], "acme/tools"),
        ([{"repository": {"url": "git@github.com:acme/tools.git"}}], "acme/tools"),
        ([{"homepage": "https://github.com/acme/tools/tree/main/plugins/p0#readme"}], "acme/tools"),
        (
            [{"repository": "https://gitlab.com/acme/ai/tools/-/tree/main"}],
            "https://gitlab.com/acme/ai/tools.git",
        ),
        ([{"homepage": "https://example.org/acme/tools"}], "OWNER/REPO"),
        ([{"homepage": "https://github.com/acme"}], "OWNER/REPO"),
        ([{"repository": "acme/tools; rm -rf ~"}], "OWNER/REPO"),
        ([{"repository": "guest/own"}, {}, {}], "OWNER/REPO"),
        (
            [{"repository": "guest/own"}, {"repository": "acme/tools"}, {"repository": "acme/tools"}],
            "acme/tools",
        ),
    ],
)
def test_the_repository_comes_from_the_manifests(cli, write, stated, address):
    write({".claude-plugin/marketplace.json": marketplace(*(f"p{n}" for n in range(len(stated))))})
    for number, fields in enumerate(stated):
        write({f"plugins/p{number}/.claude-plugin/plugin.json": {"name": f"p{number}", **fields}})
        write({f"plugins/p{number}/commands/go.md": "Go."})
    cli("site")
    assert ways("kits/p0")["Claude Code"][0] == f"/plugin marketplace add {address}"
    source = "https://github.com/acme/tools/blob/HEAD/plugins/p0/commands/go.md"
    assert (source in Page(SITE / "commands/p0/go/index.html").values("a", "href")) == (
        address == "acme/tools"
    )
    assert b"secret" not in b"".join(contents(SITE).values())


def test_a_wrong_repository_stops_the_build_with_its_line(cli, write):
    write({"skills/a/SKILL.md": skill("a"), "skillgraph.toml": '[site]\nrepository = "tools"'})
    result = cli("site")
    assert result.code != 0 and "skillgraph.toml:2: 'site.repository' must be OWNER/REPO" in result.err


def test_the_tabs_copy_and_remember_the_runtime(plugins, visit):
    site = build_site(load_catalog()).output
    address = (site / "skills/ship/go/index.html").as_uri()
    page = visit(address, permissions=["clipboard-read", "clipboard-write"], **PHONE)
    page.get_by_role("tab", name="Claude Code").press("ArrowRight")
    page.get_by_role("tabpanel").get_by_role("button", name="Copy").last.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith("acme/tools\ncodex plugin add ship@acme")
    assert serious_violations(page) == []
    page.goto((site / "kits/ship/index.html").as_uri())
    expect(page.get_by_role("tab", selected=True)).to_have_text("Codex")
    plain = visit(address, java_script_enabled=False)
    assert [each.is_visible() for each in plain.locator(".way").all()] == [True] * 4


INSTALLABLE = '[site]\ninstallable = true\nbase_url = "https://example.org/ai/"'


def served():
    """Each served skill's files, once its digest is known to be right."""
    found = {}
    for entry in json.loads((SERVED / "index.json").read_bytes())["skills"]:
        file = SERVED / entry["url"]
        assert entry["digest"] == "sha256:" + hashlib.sha256(file.read_bytes()).hexdigest()
        assert 0 < len(entry["description"].encode("utf-16-le")) <= 2048
        if entry["type"] == "archive":
            with zipfile.ZipFile(file) as archive:
                found[entry["name"]] = {name: archive.read(name) for name in archive.namelist()}
        else:
            found[entry["name"]] = {"SKILL.md": file.read_bytes()}
    return found


def test_an_installable_site_serves_each_skill_and_a_rebuild_equals_a_cold_build(cli, write):
    long = "---\nname: ak:Plan\ndescription: " + "🙂" * 600 + "\n---\n"
    write({"skills/a/SKILL.md": skill("a"), "skills/a/bin/run.sh": "one", "skillgraph.toml": INSTALLABLE})
    write({"skills/plan/SKILL.md": long.encode("utf-8-sig")})
    Path("skills/a/bin/run.sh").chmod(0o755)
    cli("site")
    write({"skills/a/bin/run.sh": "two!"})
    assert cli("site").code == cli("site", "-o", "cold").code == 0
    assert served() == {
        "a": {"SKILL.md": skill("a").encode(), "bin/run.sh": b"two!"},
        "ak-plan": {"SKILL.md": long.encode()},
    }
    assert contents(SITE) == contents("cold") and (SITE / ".nojekyll").exists()
    with zipfile.ZipFile(SERVED / "a.zip") as archive:
        assert archive.getinfo("bin/run.sh").external_attr >> 16 & 0o111
    assert ways("skills/project/plan")["Any agent"] == [
        "npx skills add https://example.org/ai/ --skill ak-plan"
    ]
    write({"skillgraph.toml": ""})
    assert cli("site").code == 0 and not (SITE / ".well-known").exists()


def test_nothing_private_is_served(cli, write):
    secrets = [
        "skills/a/.env",
        "skills/a/.keys/key.txt",
        "skills/a/.claude/settings.local.json",
        "skills/a/drafts/x.txt",
    ]
    write(dict.fromkeys([*secrets, "../away/b/key.txt", "../key.txt"], "SECRET"))
    write({"skills/a/SKILL.md": skill("a"), "skills/a/ok.txt": "ok", "../away/b/SKILL.md": skill("b")})
    write({"skillgraph.toml": f'exclude = ["drafts"]\n{INSTALLABLE}'})
    Path("skills/b").symlink_to("../../away/b")
    Path("skills/a/out.txt").symlink_to("../../../key.txt")
    Path("skills/a/env.txt").symlink_to(".env")
    Path("skills/a/local.json").symlink_to(".claude/settings.local.json")
    result = cli("site")
    assert {name: set(files) for name, files in served().items()} == {"a": {"SKILL.md", "ok.txt"}}
    assert "linked from outside" in result.err


def test_the_build_says_which_skills_the_client_would_drop(cli, plugins, write):
    write(
        {
            "skillgraph.toml": INSTALLABLE,
            "plugins/ship/skills/tidy/SKILL.md": skill("tidy"),
            "plugins/ship/skills/colon/SKILL.md": "---\nname: colon\ndescription: Use when: ever\n---\n",
            "plugins/ship/skills/mute/SKILL.md": "---\nname: mute\n---\n",
            "plugins/ship/skills/审查/SKILL.md": skill("审查"),
        }
    )
    notes = cli("site").err
    assert set(served()) == {"release", "ship-tidy", "lint-tidy"}
    for folder, reason in (
        ("colon", "its frontmatter is not valid YAML"),
        ("mute", "its frontmatter has no description"),
        ("审查", "neither"),
    ):
        assert f"{folder}/SKILL.md: site.installable leaves this skill out: {reason}" in notes


def test_a_wildcard_is_only_for_a_folder_that_the_parts_fill(cli, write):
    write({f"skills/s{n}/SKILL.md": skill(f"s{n}") for n in range(9)})
    write({f"{name}/SKILL.md": skill(name) for name in ("one", "two")})
    write({"src/a.js": "", "README.md": "", "LICENSE": ""})
    cli("site")
    copied = ways("")["Claude Code"][1].partition("cp -R ")[2].split()[:-1]
    assert sorted(copied) == ["REPO/one", "REPO/skills/*", "REPO/two"]


def test_a_marketplaces_only_plugin_is_named(cli, plugins):
    cli("site")
    assert ways("")["Codex"][1] == "codex plugin add ship@acme"


@pytest.mark.parametrize(
    ("package", "clone", "folder"),
    [
        ({"repository": "acme/tools"}, "acme/tools", "tools"),
        ({"repository": {"url": "git+https://github.com/a/b.git", "directory": "./c/"}}, "a/b", "b/c"),
        ({"repository": 3}, "OWNER/REPO", "REPO"),
        ("{broken", "OWNER/REPO", "REPO"),
    ],
)
def test_package_json_names_the_repository(cli, write, package, clone, folder):
    write({"package.json": package, "skills/go/SKILL.md": skill("go")})
    assert cli("site").code == 0
    first, second = ways("skills/project/go")["Claude Code"]
    assert first == f"git clone https://github.com/{clone}" and f" {folder}/skills/go " in second


def test_a_plugin_is_loaded_from_the_folder_of_its_own_manifest(cli, write):
    write({".codex-plugin/plugin.json": {"name": "kit", "skills": "./plugin/skills/"}})
    write({"plugin/.claude-plugin/plugin.json": {"name": "kit"}, "plugin/skills/go/SKILL.md": skill("go")})
    cli("site")
    assert ways("skills/kit/go")["Claude Code"][1] == "claude --plugin-dir ./REPO/plugin"
