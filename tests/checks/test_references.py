"""Each kind of broken reference is found at its line, is quiet once it works, and look-alikes stay quiet."""

import os

import pytest

from tests.support import skill

PLUGIN = {
    ".claude-plugin/plugin.json": {"name": "kit"},
    "skills/a/references/here.md": "# Here\n\n## Set-up & use\n",
    "skills/a/scripts/here.py": "",
    "skills/a/forms.md": "# Forms\n",
    "skills/here/SKILL.md": skill("here"),
    "skills/copy-here/SKILL.md": skill("copy-here"),
    "agents/here.md": skill("here"),
    "hooks/here.sh": "",
    "skills/a/README.md": "It has forms.md, `references/` and `scripts/`.",
}


@pytest.fixture
def found(cli, write):
    """The code and line of each finding, given the body of skill `a`, which starts on line 5."""

    def check(body="", fields="", files=None):
        write({**PLUGIN, "skills/a/SKILL.md": skill("a", body, fields), **(files or {})})
        findings = cli("check", "--json").data["findings"]
        return [(each["code"], each.get("line")) for each in findings if each["code"] != "file-unnamed"]

    return check


@pytest.mark.parametrize(
    "heading",
    [
        "A.b[#](#a-b)",
        "A.b[](#a-b)",
        'A.b [\u200b](#a-b "Direct link")',
        "[¶](#a-b)A.b",
        "[B](#a-b)",
        "T\n\n- A [#](#a-b)",
    ],
)
def test_a_permalink_gives_its_heading_that_anchor_in_check_and_on_the_page(found, cli, project, heading):
    assert found(f"## {heading}\n\nSee [above](#a-b).") == []
    assert cli("site", "-o", "site").code == 0
    [page] = (each.read_text(encoding="utf-8") for each in project.glob("site/skills/*/a/index.html"))
    assert page.count('id="a-b"') == 1 and 'class="dead-link"' not in page


@pytest.mark.parametrize("heading", ["Use [↑](#gone)", "Use [this](#gone)", "[Back](#gone)"])
def test_another_link_in_a_heading_can_be_dead(found, heading):
    assert found(f"## {heading}") == [("link-anchor", 5)]


def test_a_link_in_html_code_is_an_example(found):
    assert found("<pre>\n[x](gone.md)\n</pre>\n\n<code>[x](gone.md)</code> [y](gone.md)") == [
        ("link-dead", 9)
    ]


def test_a_file_that_a_prompt_attaches_is_checked_if_it_is_the_roots_own(found):
    lines = [
        "Follow #file:./gone.md.",
        "Follow #file:./forms.md and #file:src/app.py.",
        "Read #file:./notes/v1.{{date}}.md, or type `#file:./typed.md`.",
        "Write the plan to #file:./plan.md.",
    ]
    assert found("\n\n".join(lines)) == [("link-dead", 5)]


BROKEN = [
    ("Use the `here` and `NAME` skills.", "skill-missing"),
    ("先使用 `NAME` 技能。", "skill-missing"),
    ("Read `{baseDir}/references/NAME.md`.", "path-missing"),
    ("See [the guide](references/NAME.md).", "link-dead"),
    ("See [the guide](./references/NAME.md#here 'A title').", "link-dead"),
    ("See [the guide](<references/NAME.md>).", "link-dead"),
    ("See [the next one](../NAME/SKILL.md).", "link-dead"),
    ("See [the next one](../NAME/).", "link-dead"),
    ("See [the next one](/skills/NAME/SKILL.md).", "link-dead"),
    ("[guide]: references/NAME.md", "link-dead"),
    ('<a class="x" href="references/NAME.md">Guide</a>', "link-dead"),
    ("Add [diagrams](references/NAME.md) where they help.", "link-dead"),
    ("See [`references/NAME.md`](references/NAME.md).", "link-dead"),
    ("See [the guide](references/here.md#NAME).", "link-anchor"),
    ("Read `references/NAME.md` first.", "path-missing"),
    ("Read references/NAME.md first.", "path-missing"),
    ("Run `python scripts/NAME.py --fast`.", "path-missing"),
    ("To create a form, see `references/NAME.md`.", "path-missing"),
    ("Generate plots with `scripts/NAME.py`.", "path-missing"),
    ("Output formats: `references/NAME.md`", "path-missing"),
    ("Make sure that `scripts/NAME.py` can run.", "path-missing"),
    ("详见 `references/NAME.md`。", "path-missing"),
    ("Run `${CLAUDE_SKILL_DIR}/scripts/NAME.py`.", "path-variable"),
    ("Run ${CLAUDE_PLUGIN_ROOT}/hooks/NAME.sh.", "path-variable"),
    ('Run `bash "$CLAUDE_PLUGIN_ROOT"/hooks/NAME.sh now`.', "path-variable"),
    ("运行${CLAUDE_SKILL_DIR}/scripts/NAME.py即可。", "path-variable"),
    ("Then use kit:NAME.", "skill-missing"),
    ("Then `/kit:NAME --deep`.", "skill-missing"),
    ("Ask the `NAME` skill.", "skill-missing"),
    ("Invoke the copy-NAME skill.", "skill-missing"),
    ("That is what the copy-NAME skill is for.", "skill-unknown"),
    ('Call Skill(skill="NAME").', "skill-missing"),
    ("Run `/NAME` next.", "command-missing"),
    ("Run `/here` and `/NAME`.", "command-missing"),
    ("The `/NAME` command helps.", "command-missing"),
    ("Run `/NAME` to publish the endpoint.", "command-missing"),
    ("After `/here`, use `/NAME`.", "command-missing"),
    ("Use `/NAME` next.", "command-unknown"),
    ("Works well with: `NAME`", "related-missing"),
    ('Use `subagent_type: "kit:NAME"`.', "agent-missing"),
]


@pytest.mark.parametrize(("line", "code"), BROKEN)
def test_a_broken_reference_is_found_once_at_its_line(found, line, code):
    assert found(line.replace("NAME", "gone")) == [(code, 5)]
    assert found(line.replace("NAME", "here")) == []


@pytest.mark.parametrize(("line", "code"), BROKEN)
def test_it_is_found_in_a_reference_file_but_not_in_a_fence_or_comment(found, line, code):
    line = line.replace("NAME", "gone")
    assert found(files={"skills/a/guide.md": f"# Guide\n\n{line}\n"}) == [(code, 3)]
    hidden = f"````markdown\n```\n{line}\n```\n````\n\n<!--\n{line}\n-->\n\nAn example:\n\n    {line}\n"
    assert found(hidden, files={"skills/a/guide.md": ""}) == []


@pytest.mark.parametrize(
    "line",
    [
        "[a](https://example.com/gone.md) [b](mailto:a@example.com) [c](//example.com/a.md) [d](#) [e](#top)",
        "[text](url) ![preview](image_url) [docs](/docs/start) [issues](../../../../issues)",
        "[a](references/<topic>.md) [b]({{base}}/a.md) [c](path/to/file.md) [d](references/filename.md)",
        "Write `[text](references/gone.md)`, or ``[`x`](gone.md)``, or \\[x\\](gone.md).",
        "handlers[0](event.data) is called.",
        "[^1]: gone.md",
        "[a](references/here.md?plain=1#L3) [b](scripts/here.py#L1-L4) [c](references/here.md#set-up--use)",
        "[a](references/) [b](references/h%65re.md) [c](references\\here.md)",
        "Read `references/*.md`, `references/{topic}.md`, `scripts/<name>.py` and `references/...`.",
        "Edit `src/app/main.py`, `package.json`, `np.array` and `~/.claude/settings.json`.",
        "Keep helpers in `scripts/` and weigh `assets/liabilities`.",
        "Create `references/notes.md`. Later, read `references/notes.md`.",
        "Save the result to `references/out.md`.",
        "Save the result to [the report](report.md).",
        "It writes these files:\n\n- `references/a.md`\n- `references/b.md`",
        "`references/index.md` is generated on the first run.",
        "将结果保存到 `references/out.md`。",
        "Split it up (e.g. `references/finance.md`).",
        "Run `echo 1 > ${CLAUDE_SKILL_DIR}/state.txt` and list `${CLAUDE_SKILL_DIR}/scripts/*.py`.",
        "Update the README.md and CLAUDE.md of the project.",
        "Use `other:plan`, `npm run test:unit` and https://example.com/kit:gone.",
        "Write `kit:skill-name`, `/kit:<name>`, the `my-skill` skill or `/kit:here:fast`.",
        "Run `/compact`, then `/clear`.",
        "Use the `simplify` skill.",
        'Use `subagent_type: "general-purpose"` or `subagent_type: Explore`.',
        "`subagent_type`: the role to use.",
        "GET `/users` lists them. Call the `/login` endpoint. Files go to `/tmp`.",
        "In a REST API, use `/users`, not `/getUsers`.",
        "In Slack, run `/deploy`.",
        "Use the `pdf` skill from the documents plugin.",
        "A well-written skill is short. Use the domain-specific skill, or use a long-running skill.",
        "## Related skills\n\n- `here`, unless the verdict is `REJECT`",
    ],
)
def test_what_only_looks_like_a_reference_is_quiet(found, line):
    assert found(line) == []


@pytest.mark.parametrize(
    "line",
    [
        "If it is installed, run `/gone`.",
        "Use the `gone` skill if available.",
        "Read `references/gone.md` (coming soon).",
        "Pick one, such as kit:gone.",
        "See [the runbook](wiki/runbook).",
        "Then `assets/logo.png` goes on the page.",
    ],
)
def test_what_may_be_meant_is_only_a_note(found, line):
    assert found(line) == [("reference-unsure", 5)]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("See [forms](FORMS.md).", "forms.md"),
        ("See FORMS.md for more.", "forms.md"),
        ("See `FORMS.md`.", "forms.md"),
        ("See `References/Here.md`.", "references/here.md"),
        ("See [it](../Here/skill.md).", "../here/SKILL.md"),
        ("Run `${CLAUDE_PLUGIN_ROOT}/Hooks/here.sh`.", "${CLAUDE_PLUGIN_ROOT}/hooks/here.sh"),
    ],
)
def test_the_wrong_letter_case_comes_with_the_right_spelling(found, cli, line, advice):
    assert found(line) == [("path-case", 5)]
    result = cli("check")
    assert f"Did you mean '{advice}'?" in result.out
    is_certain = "](" in line or "${" in line
    assert result.code == int(is_certain)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("[x](reference/here.md)", "references/here.md"),
        ("[x](../copy-hear/SKILL.md)", "../copy-here/SKILL.md"),
        ("[x](references/here.md#set-up-use)", "#set-up--use"),
        ("`scripts/heres.py`", "scripts/here.py"),
        ("[x](references/other.md)", None),
    ],
)
def test_advice_names_a_file_or_heading_only_if_it_is_near(found, cli, line, advice):
    found(line)
    [finding] = cli("check", "--json").data["findings"]
    assert finding.get("suggestion") == (advice and f"Did you mean '{advice}'?")


def test_the_users_file_may_have_the_name_of_one_of_the_kits(found):
    assert found("Check HERE.md.") == [("path-case", 5)]
    assert (
        found("Check HERE.md against `references/here.md`.", files={"commands/plan.md": "Read PLAN.md."})
        == []
    )


def test_a_skills_agent_and_an_agents_skills(found):
    assert found(fields="agent: gone") == [("agent-missing", 4)]
    assert (
        found(fields="agent: here") == found(fields="agent: Explore") == found(fields="agent: other:x") == []
    )
    agent = skill("b", fields="skills:\n  - here\n  - gone")
    assert found(files={"agents/b.md": agent}) == [("skill-missing", 6)]


def test_commands_are_checked_and_are_targets(found):
    assert found("Run `/ship`.", files={"commands/ship.md": "Use kit:here, then kit:gone.\n"}) == [
        ("skill-missing", 1)
    ]


def test_a_variables_path_counts_in_shell_commands(found):
    assert found("```bash\npython ${CLAUDE_SKILL_DIR}/scripts/gone.py\n```") == [("path-missing", 6)]
    assert found("```bash\npython ${CLAUDE_SKILL_DIR}/scripts/here.py\npython scripts/gone.py\n```") == []


def test_a_link_that_counts_from_the_skills_folder_is_a_warning(found, cli):
    assert found(files={"skills/a/references/b.md": "[Here](references/here.md)"}) == [("link-wrong-base", 1)]
    assert "Did you mean 'here.md'?" in cli("check").out


def test_a_path_may_be_in_the_kit_or_in_another_skill_that_is_named(found):
    files = {"skills/copy-here/references/style.md": "", "scripts/shared.py": ""}
    assert found("See copy-here's `references/style.md`, and run `scripts/shared.py`.", files=files) == []
    assert found("See `references/style.md`.") == [("path-missing", 5)]


def test_templates_and_changelogs_are_not_held_to_this_folder(found):
    files = {"skills/a/templates/plan.md": "[Spec](spec.md)", "skills/a/CHANGELOG.md": "Dropped kit:gone."}
    assert found(files=files) == [("reference-unsure", 1)]


def test_links_above_the_root_and_to_excluded_files(cli, write):
    body = "[a](../../../docs/a.md) [big](big/data.md)\n[b](../../../docs/B.md)\n[c](../../../docs/c.md)"
    write({"kits/skills/a/SKILL.md": skill("a", body), "docs/a.md": "", "docs/b.md": ""})
    write({"kits/skills/a/big/data.md": "[x](gone.md)", "skillgraph.toml": 'exclude = ["big"]'})
    findings = cli("check", "--json").data["findings"]
    assert [(each["code"], each["line"]) for each in findings] == [("path-case", 6), ("link-dead", 7)]
    assert findings[0]["suggestion"] == "Did you mean '../../../docs/b.md'?"


def test_a_fork_that_keeps_the_old_prefix_is_told_the_new_one(found, cli):
    fork = {".claude-plugin/plugin.json": {"name": "kit-zh"}}
    assert found("Use `/kit:here`, and other:here.", files=fork) == [("prefix-stale", 5)]
    assert "Did you mean '/kit-zh:here'?" in cli("check").out
    assert found("## Workflow Position\nTypically follows: `kit:here`", files=fork) == [
        ("workflow-outside-root", 6)
    ]
    assert "Did you mean 'kit-zh:here'?" in cli("check").out


def test_a_kit_that_is_only_named_after_its_folder_makes_no_prefix(cli, write):
    write({"skills/a/SKILL.md": skill("a", "## Skills\n\nStart `project:main`.")})
    assert cli("check").code == 0
    write({"skills/b/SKILL.md": skill("b", "Needs project:a.")})
    assert "skills/a/SKILL.md:7: warning: 'project:main' names no skill." in cli("check").out


def test_outside_names_are_listed_in_the_config(found):
    body = "Run `/lint`, the `pdf` skill, the copy-edit skill and kit:ext-one."
    assert len(found(body)) == 4
    assert found(body, files={"skillgraph.toml": 'external = ["/lint", "pdf", "ext-*", "copy-edit"]'}) == []


def test_workflow_statements(found, cli):
    assert found("## Workflow Position\nTypically follows: `/kit:heer`") == [("workflow-unresolved", 6)]
    assert "Did you mean '/kit:here'?" in cli("check").out
    assert found("## Workflow Position\nTypically follows: `here`\nTypically precedes: `/compact`") == []
    assert found("## Workflow Position\nTypically follows: `/plan`") == [("workflow-unresolved", 6)]


def test_an_ambiguous_statement_is_a_warning_but_a_passing_mention_is_not(found):
    twins = {f"{kit}/.claude-plugin/plugin.json": {"name": kit} for kit in "xy"}
    twins |= {f"{kit}/skills/lint/SKILL.md": skill("lint") for kit in "xy"}
    assert found("## Workflow Position\nTypically follows: `lint`", files=twins) == [
        ("reference-ambiguous", 6)
    ]
    assert found("Use the `lint` skill.") == []


def test_a_statement_outside_its_section(found, cli):
    body = "## Context\n\n- **Typically follows:** `/here`\n- Typically precedes: a good night's sleep\n"
    assert found(body) == [("workflow-misplaced", 7)]
    assert 'add "Context" to [workflow] headings' in cli("check").out
    assert found("## Workflow Position\nTypically follows: here\n## Next\nTypically follows: here") == [
        ("workflow-misplaced", 8)
    ]
    assert found(body, files={"skillgraph.toml": '[workflow]\nheadings = ["Context"]'}) == []


def test_a_cycle_is_only_a_note(found, cli):
    assert found("## Workflow Position\nTypically follows: here\nTypically precedes: here") == [
        ("workflow-cycle", 6)
    ]
    assert cli("check", "--strict").code == 0


def kits(core_body, **more):
    return {
        "kits/core/kit.yaml": "name: core",
        "kits/core/skills/ak-plan/SKILL.md": skill("ak:plan", core_body),
        "kits/one/kit.yaml": "extends: core",
        "kits/two/kit.yaml": "extends: core",
        **{f"kits/{kit}/skills/ak-{name}/SKILL.md": text for kit, (name, text) in more.items()},
    }


def test_a_fault_in_an_inherited_file_is_reported_once(cli, write):
    write(kits("[x](gone.md)\nRun /ak:gone.\n## Workflow Position\nTypically follows: `/ak:lost`"))
    findings = cli("check", "--json").data["findings"]
    assert [(each["code"], each["line"]) for each in findings] == [
        ("link-dead", 5),
        ("skill-missing", 6),
        ("workflow-unresolved", 8),
    ]
    assert not any("in the kit" in each["message"] for each in findings)


def test_an_inherited_file_may_name_what_each_heir_has(cli, write):
    ship = ("ship", skill("ak:ship"))
    write(kits("## Workflow Position\nTypically precedes: `/ak:ship`", one=ship, two=ship))
    assert cli("check", "--json").data["findings"] == []


def test_an_internal_kits_file_is_checked_though_every_heir_replaces_it(cli, write):
    own = ("plan", skill("ak:plan"))
    write(kits("Run /ak:gone.", one=own, two=own))
    assert "core/skills/ak-plan/SKILL.md:5: warning" in cli("check").out


def test_a_link_to_an_inherited_skill_works_only_once_installed(cli, write):
    write(kits("", one=("ship", skill("ak:ship", "[Plan](../ak-plan/SKILL.md)"))))
    [finding] = cli("check", "--json").data["findings"]
    assert finding["code"] == "link-wrong-base"
    assert finding["suggestion"] == "Did you mean '../../../core/skills/ak-plan/SKILL.md'?"


def test_a_skill_that_the_manifest_leaves_out_is_named_as_such(cli, write):
    write({"kits/k/kit.yaml": "exports:\n  skills: [skills/a]", "kits/k/skills/b/SKILL.md": skill("b")})
    write({"kits/k/skills/a/SKILL.md": skill("a", "Use the `b` skill.")})
    assert "It is at k/skills/b/SKILL.md, but its kit's manifest leaves it out." in cli("check").out


def test_a_skill_linked_into_two_kits_has_its_fault_once_and_its_links_count_from_its_true_place(cli, write):
    write({"kits/one/skills/a/SKILL.md": skill("a", "[b](../b/SKILL.md)\n[x](gone.md)")})
    write({"kits/one/skills/b/SKILL.md": skill("b"), "kits/an/skills/c/SKILL.md": skill("c")})
    try:
        os.symlink("../../one/skills/a", "kits/an/skills/a", target_is_directory=True)
    except OSError:
        pytest.skip("symbolic links are not allowed here")
    findings = cli("check", "--json").data["findings"]
    assert [(each["path"], each["line"]) for each in findings] == [("one/skills/a/SKILL.md", 6)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(found, save):
    guide = "---\ntitle: x\n---\n# Café\n[a](#café) [b](gone.md) <!-- skillgraph-ignore -->\n[c](gone.md)\n"
    assert found("[g](guide.md#caf%C3%A9)", files={"skills/a/guide.md": save(guide)}) == [("link-dead", 6)]


def test_a_reference_file_that_cannot_be_read_is_a_finding(found):
    assert found(files={"skills/a/huge.md": b"x" * (3 << 20)}) == [("file-over-limit", None)]


@pytest.mark.parametrize("path", ["skills/a/scripts/NAME.py", "./skills/a/references/NAME.md"])
def test_a_path_from_the_top_into_a_skill_is_checked(found, path):
    for name, expected in (("gone", [("path-missing", 5)]), ("here", [])):
        files = {"skills/b/SKILL.md": skill("b", f"Open `{path.replace('NAME', name)}`.")}
        assert found(files=files) == expected


def test_advice_for_a_path_from_the_top_starts_there_too(cli, write):
    write({**PLUGIN, "skills/a/SKILL.md": skill("a", "Run `skills/a/Scripts/here.py`.")})
    [finding] = cli("check", "--json").data["findings"]
    assert (finding["code"], finding["suggestion"]) == (
        "path-case",
        "Did you mean 'skills/a/scripts/here.py'?",
    )


@pytest.mark.parametrize(
    "line",
    [
        "Run `npm run kit:build`, then `rake kit:seed`.",
        "Use the image `kit:3.12-slim` or kit:latest.",
        "Read the user-facing skill description.",
        "Each topic is in `references/TOPIC_NAME.md`.",
        "Look in `skills/a/output/report.md` and `skills/theirs/scripts/x.py`.",
    ],
)
def test_tags_scripts_and_stand_ins_are_quiet(found, line):
    assert found(line) == []


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ("follows: [here]", 4),
        ("workflow:\n  precedes: here", 5),
        ("metadata:\n  workflow.follows: here", 5),
        ("metadata:\n  workflow:\n    preceeds: [here]", 6),
        ("metadata:\n  workflow:\n    typically_follows: [here]", 6),
    ],
)
def test_an_order_in_the_wrong_field_is_not_dropped_in_silence(found, fields, line):
    assert found(fields=fields) == [("workflow-misplaced", line)]
