"""`skills diff` against a folder: skills, edges, findings, flows and the pull-request comment."""

import copy
import re
import shutil

import pytest

from tests.support import mermaid_text, skill

TEXT = "\n".join(f"Step {n} of editing: read the draft again, and mend fault number {n}." for n in range(8))
AFTER_EDIT = "## Workflow Position\nTypically follows: `/kit:copy-edit`\n"
KIT = {
    ".claude-plugin/plugin.json": {"name": "kit"},
    "skills/copy-edit/SKILL.md": skill("copy-edit", TEXT),
    "skills/copy-edit/references/style.md": "# Style\nShort words.\n",
    "skills/copy-edit/scripts/count.py": "print(1)\n",
    "skills/ship/SKILL.md": skill("ship", AFTER_EDIT),
    "skills/other/SKILL.md": skill("other", "Unrelated."),
}


@pytest.fixture
def change(write, project, tmp_path):
    """Write a base, keep a copy of it as `../base`, then make a change. None deletes a file."""

    def make(before=None, after=None, rename=None):
        write({**KIT, **(before or {})})
        shutil.copytree(project, tmp_path / "base")
        if rename:
            (project / "skills/copy-edit").rename(project / "skills" / rename)
            write({f"skills/{rename}/SKILL.md": skill(rename, TEXT)})
        for path, content in (after or {}).items():
            if content is not None:
                write({path: content})
            elif (project / path).is_dir():
                shutil.rmtree(project / path)
            else:
                (project / path).unlink()

    return make


def lists(data):
    return {status: ids for status, ids in data["skills"].items() if ids and status != "details"}


def new(data):
    return [(each["code"], each["path"], each["line"]) for each in data["findings"]["new"]]


def test_no_change_and_old_faults_pass(cli, change):
    change({"skills/other/SKILL.md": skill("other", "[x](gone.md)")})
    result = cli("diff", "../base")
    assert (result.code, result.out) == (0, "No changes against ../base.\n")
    assert cli("diff", "../base", "--format", "markdown").out.endswith("No changes.\n")


def test_skills_edges_neighbours_and_tokens(cli, change):
    after = {
        "skills/other": None,
        "skills/draft/SKILL.md": skill("draft", "## Workflow Position\nTypically precedes: copy-edit\n"),
        "skills/copy-edit/SKILL.md": skill("copy-edit", TEXT + "x" * 400),
        "skills/copy-edit/scripts/count.py": "print(2)\n",
        "skills/copy-edit/references/style.md": b"# Style\r\nShort words.\r\n",
    }
    change(after=after)
    data = cli("diff", "../base", "--json").data
    assert lists(data) == {"added": ["kit/draft"], "removed": ["kit/other"], "changed": ["kit/copy-edit"]}
    assert [each["id"] for each in data["edges"]["added"]] == ["kit/draft|typically_precedes|kit/copy-edit"]
    assert (data["edges"]["removed"], data["neighbours"]) == ([], ["kit/ship"])
    edited = data["skills"]["details"][0]
    assert (edited["aspects"], edited["estimatedTokens"]) == (
        ["body", "scripts/count.py"],
        {"listing": 0, "body": 100},
    )
    assert data["estimatedTokens"]["change"] == {"listing": 0, "body": 110}
    assert (
        "  changed  kit/copy-edit  body, scripts/count.py; tokens: body +100\n" in cli("diff", "../base").out
    )


def test_mentions_and_agents_are_edges_only_when_asked_for(cli, change):
    change(
        after={
            "skills/other/SKILL.md": skill("other", "Use kit:ship.", "agent: a"),
            "agents/a.md": skill("a"),
        }
    )

    def kinds(*flags):
        return [each["kind"] for each in cli("diff", "../base", "--json", *flags).data["edges"]["added"]]

    assert (kinds(), kinds("--heuristic"), kinds("--agents")) == ([], ["related"], ["delegates_to"])
    assert cli("diff", "../base", "--json").data["agents"]["added"] == ["kit/agents/a"]


def test_a_complete_rename_is_no_other_change(cli, change):
    change(
        {"skills/copy-edit/guide.md": "[x](gone.md)"},
        {"skills/ship/SKILL.md": skill("ship", AFTER_EDIT.replace("copy-edit", "polish"))},
        rename="polish",
    )
    result = cli("diff", "../base", "--json")
    assert lists(result.data) == {
        "renamed": [{"from": "kit/copy-edit", "to": "kit/polish"}],
        "changed": ["kit/ship"],
    }
    assert result.data["edges"] == {"added": [], "removed": []}
    assert (result.code, result.data["findings"]) == (0, {"new": [], "fixed": []})


def test_a_rename_with_edits_is_still_one(cli, change):
    change(
        after={"skills/polish/SKILL.md": skill("polish", TEXT.replace("number 3", "three") + "\nMore.")},
        rename="polish",
    )
    assert lists(cli("diff", "../base", "--json").data) == {
        "renamed": [{"from": "kit/copy-edit", "to": "kit/polish"}]
    }


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("Use `/kit:copy-edit`.", "write '/kit:polish'"),
        ("Afterwards `/copy-edit` helps.", "write '/polish'"),
        ("A copy-edit skill helps.", "write 'polish'"),
        ("That is what the copy-edit skill is for.", "write 'polish'"),
        ("~~~ text\nkit:copy-edit\n~~~", "write 'kit:polish'"),
        ('~~~\nSkill(skill="copy-edit")\n~~~', "write 'polish'"),
        ("Related: copy-edit", "write 'polish'"),
        ("See [it](../copy-edit/SKILL.md).", "is now skills/polish/SKILL.md"),
        ("See `skills/copy-edit/references/style.md`.", "is now skills/polish/references/style.md"),
    ],
)
def test_a_mention_of_any_form_that_a_rename_breaks_is_a_new_error_with_the_new_name(
    cli, change, body, advice
):
    change({"skills/ship/SKILL.md": skill("ship"), "skills/other/notes.md": f"\n{body}"}, rename="polish")
    result = cli("diff", "../base", "--json")
    [finding] = result.data["findings"]["new"]
    assert (result.code, finding["severity"], finding["path"]) == (1, "error", "skills/other/notes.md")
    assert finding["line"] == 2 + body.startswith("~")
    assert advice in finding["suggestion"]


def test_the_bare_old_name_is_a_warning(cli, change):
    notes = "Then `copy-edit` it.\nSee https://example.com/copy-edit and copy-editing."
    change({"skills/ship/SKILL.md": skill("ship"), "skills/other/notes.md": notes}, rename="polish")
    result = cli("diff", "../base", "--json")
    assert (result.code, new(result.data)) == (0, [("name-stale", "skills/other/notes.md", 1)])


def test_a_deleted_skill_that_is_still_named(cli, change):
    change({"skills/other/notes.md": "~~~\n/kit:copy-edit\n~~~"}, {"skills/copy-edit": None})
    data = cli("diff", "../base", "--json").data
    assert new(data) == [
        ("reference-broken", "skills/other/notes.md", 2),
        ("workflow-unresolved", "skills/ship/SKILL.md", 6),
    ]
    assert [each["id"] for each in data["edges"]["removed"]] == ["kit/ship|typically_follows|kit/copy-edit"]


@pytest.mark.parametrize(
    "config",
    [
        'external = ["copy-edit"]',
        '[check.severity]\nworkflow-unresolved = "warning"',
        '[check.ignore]\n"skills/ship" = "workflow-unresolved"',
    ],
)
def test_the_config_holds_for_what_a_change_breaks(cli, change, config):
    change(after={"skills/copy-edit": None, "skillgraph.toml": config})
    assert cli("diff", "../base").code == 0


def test_a_renamed_plugin_gives_the_new_prefix(cli, change):
    change(after={".claude-plugin/plugin.json": {"name": "press"}})
    data = cli("diff", "../base", "--json").data
    assert len(data["skills"]["renamed"]) == 3
    [finding] = data["findings"]["new"]
    assert (finding["severity"], "write '/press:copy-edit'" in finding["suggestion"]) == ("error", True)


def test_a_rename_that_the_manifest_has_missed(cli, change):
    change(
        {
            "kit.yaml": "exports:\n  skills: [skills/copy-edit, skills/ship, skills/other]",
            "skillgraph.toml": 'name = "kit"',
        },
        rename="polish",
    )
    assert "is at skills/polish/SKILL.md, which its kit's manifest leaves out" in cli("diff", "../base").out


def test_a_renamed_script_breaks_the_fence_that_runs_it(cli, change):
    before = {"skills/copy-edit/run.md": "```bash\npython scripts/count.py\n```"}
    change(
        before, {"skills/copy-edit/scripts/count.py": None, "skills/copy-edit/scripts/words.py": "print(1)\n"}
    )
    [finding] = cli("diff", "../base", "--json").data["findings"]["new"]
    assert (finding["line"], finding["suggestion"].endswith("is now skills/copy-edit/scripts/words.py.")) == (
        2,
        True,
    )


def test_a_finding_that_moved_is_neither_new_nor_fixed_but_a_second_copy_is_new(cli, change):
    before = "First [x](a.md).\nThen [x](b.md).\nLast [x](c.md).\n"
    after = {
        "skills/other/SKILL.md": skill("other", "Again [x](a.md).\n\n\nFirst [x](a.md).\nSee more.md."),
        "skills/other/more.md": "Then [x](b.md).",
    }
    change({"skills/other/SKILL.md": skill("other", before)}, after)
    data = cli("diff", "../base", "--json").data
    assert new(data) == [("link-dead", "skills/other/SKILL.md", 5)]
    assert [each["line"] for each in data["findings"]["fixed"]] == [7]


def test_a_root_without_a_manifest_keeps_its_ids_whatever_the_base_is_called(cli, write):
    write({"old/kits/a/SKILL.md": skill("a"), "kits/a/SKILL.md": skill("a", "New.")})
    for arguments in (["old"], ["old/kits"], ["old/kits", "kits"]):
        assert lists(cli("diff", *arguments, "--json").data) == {"changed": ["kits/a"]}


def pipeline(**needs):
    steps = [
        {"id": key, "name": f"Do {key}", "role": "r", "task": "Work.", "depends_on": list(after)}
        for key, after in needs.items()
    ]
    return {"pipeline_name": "release", "agents": steps}


CHAIN = pipeline(a="", b="a", c="b", d="c", e="d", f="e")


def pictures(markdown):
    return re.findall(r"```mermaid\n(.*?)```", markdown, re.DOTALL)


def test_a_flows_change_is_drawn_with_only_its_way_in_and_out(cli, write):
    write({"old.json": CHAIN, "new.json": pipeline(a="", b="a", c="b", x="c", d="x", e="d", f="e")})
    [flow] = cli("diff", "old.json", "new.json", "--json").data["flows"]
    assert (flow["status"], [each["id"] for each in flow["steps"]["added"]]) == ("changed", ["x"])
    ends = {
        status: [each["source"] + each["target"] for each in links] for status, links in flow["links"].items()
    }
    assert ends == {"added": ["cx", "xd"], "removed": ["cd"], "changed": []}
    [picture] = pictures(cli("diff", "old.json", "new.json", "--format", "markdown").out)
    drawn = mermaid_text(picture)
    assert sorted(re.findall(r"Do (\w)", drawn)) == [*"bcdex"]
    assert (drawn.count("added"), drawn.count("removed")) == (3, 1)


def test_a_change_inside_a_step_is_listed_without_a_picture_or_its_text(cli, write):
    edited = copy.deepcopy(CHAIN)
    edited["agents"][2]["task"] = "The secret prompt."
    edited["agents"].reverse()
    write({"old.json": CHAIN, "new.json": edited})
    outputs = [
        cli("diff", "old.json", "new.json", "--format", each).out for each in ("text", "markdown", "json")
    ]
    assert "changed  step c (Do c)  definition" in outputs[0]
    assert "step c (Do c)" in outputs[1] and not pictures(outputs[1])
    assert not any("secret" in output for output in outputs)


def test_a_branch_that_is_turned_round_is_a_changed_link(cli, write):
    def branching(yes, no):
        flow = pipeline(a="", gate="a", b=["gate"], c=["gate"])
        flow["agents"][1] |= {
            "type": "condition",
            "condition": "nodes.a.ok == true",
            "on_true": [yes],
            "on_false": [no],
        }
        return flow

    write({"old.json": branching("b", "c"), "new.json": branching("c", "b")})
    [flow] = cli("diff", "old.json", "new.json", "--json").data["flows"]
    one, other = flow["links"]["changed"]
    assert (one["label"], other["label"]) == (other["before"]["label"], one["before"]["label"])
    assert one["label"] != other["label"]


def test_only_a_new_fault_of_a_flow_fails(cli, write):
    write(
        {"sound.json": CHAIN, "old.json": pipeline(a="z", b="a"), "new.json": pipeline(c="", a="z", b="ac")}
    )
    assert (cli("diff", "old.json", "new.json").code, cli("diff", "sound.json", "new.json").code) == (0, 1)


def test_flows_under_the_root(cli, change):
    other = {**pipeline(p="", q="p"), "pipeline_name": "other"}
    change(
        {"flows/release.json": CHAIN, "flows/other.json": other},
        {"flows/release.json": None, "ci/release.json": CHAIN, "flows/other.json": None},
    )
    flows = cli("diff", "../base", "--json").data["flows"]
    assert [(each["path"], each["status"], each.get("from")) for each in flows] == [
        ("ci/release.json", "renamed", "flows/release.json"),
        ("flows/other.json", "removed", None),
    ]


def test_the_comment_draws_only_what_changed_and_keeps_names_as_text(cli, change):
    name = "<b>end</b> @team | x"
    change(
        after={
            "skills/ship": None,
            "skills/new/SKILL.md": skill(f"'{name}'", f"Another job.\n{TEXT.upper()[::-1]}\n{AFTER_EDIT}"),
        }
    )
    comment = cli("diff", "../base", "--format", "markdown").out
    [picture] = pictures(comment)
    drawn = mermaid_text(picture)
    assert f"{name} added" in drawn and "ship removed" in drawn and "other" not in drawn
    assert "<b>" not in comment and "@team" not in comment.replace(picture, "")


def test_a_huge_change_fits_in_a_comment_and_says_what_is_left_out(cli, change):
    names = [f"{'审查' * 25}-{n}" for n in range(300)]
    body = f"[x]({'查' * 80}.md)\n{AFTER_EDIT}"
    change(after={f"skills/{name}/SKILL.md": skill(name, body) for name in names})
    comment = cli("diff", "../base", "--format", "markdown").out
    assert len(comment) < 8_000 and "New: 300 errors" in comment and "300 places" in comment
    assert comment.count("<details>") == comment.count("</details>") and "Left out: " in comment
    whole = cli("diff", "../base", "--format", "markdown", "-V").out
    assert 20_000 < len(whole.encode()) <= 65_536
    assert "more rows did not fit" in whole and len(pictures(whole)) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["./gone"], "The folder ./gone does not exist."),
        (["flow.json"], "give both: skills diff OLD NEW"),
        (["main", "flow.json"], "main does not exist"),
        (["flow.json", ".claude-plugin/plugin.json"], "This is not a flow"),
    ],
)
def test_wrong_arguments_say_what_to_do(cli, write, arguments, message):
    write({**KIT, "flow.json": CHAIN})
    result = cli("diff", *arguments)
    assert (result.code, result.out, message in result.err) == (1, "", True)


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("That is for the other skill.", True),
        ("Then /other it.", True),
        ("Some other skill may set `other_id`.", False),
        ("Set the kind to `other`, in a/other or </other>.", False),
    ],
)
def test_a_lost_name_of_one_word_needs_a_sign(cli, change, text, is_stale):
    change({"skills/ship/notes.md": text}, {"skills/other": None})
    expected = [("name-stale", "skills/ship/notes.md", 1)] * is_stale
    assert [
        each for each in new(cli("diff", "../base", "--json").data) if each[0] != "name-unsure"
    ] == expected


@pytest.mark.parametrize(
    "text", ["Use the `other` and `ship` skills.", "Load skill `other`.", "Ask the **other** skill."]
)
def test_a_marked_name_that_is_lost_is_broken(cli, change, text):
    change({"skills/ship/notes.md": text}, {"skills/other": None})
    result = cli("diff", "../base", "--json")
    assert result.code == 1 and [place for _, *place in new(result.data)] == [["skills/ship/notes.md", 1]]


def test_a_renamed_heading_breaks_the_links_to_it(cli, change):
    style = "../copy-edit/references/style.md"
    links = {"skills/ship/notes.md": f"[a]({style}#style)\n[b]({style}#never-there)"}
    change(links, {"skills/copy-edit/references/style.md": "# Manner\n"})
    result = cli("diff", "../base", "--json")
    assert (result.code, new(result.data)) == (1, [("reference-broken", "skills/ship/notes.md", 1)])
