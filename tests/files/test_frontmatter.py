import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgraph import build_graph, load_catalog, render_graph
from tests.support import skill

CLEAN = """\
---
name: cook
description: Nấu ăn, 烹饪.
tags: [a, b]
metadata:
  workflow:
    follows:
      - plan
---

## Workflow Position

**Typically precedes:** `/plan`
"""


@pytest.fixture
def load(write):
    """The skill `cook` with this content, beside a skill `plan`, and the catalog's findings."""

    def load_skill(content):
        content = content.encode() if isinstance(content, str) else content
        catalog = load_catalog(
            write({"skills/cook/SKILL.md": content, "skills/plan/SKILL.md": skill("plan")})
        )
        return catalog.skills[0], [(finding.code, finding.line) for finding in catalog.findings]

    return load_skill


@pytest.mark.parametrize(
    ("content", "shift"),
    [
        (CLEAN.encode("utf-8-sig"), 0),
        (CLEAN.replace("\n", "\r\n").encode(), 0),
        (CLEAN.replace("\n", "\r").encode(), 0),
        (CLEAN.replace("\n", "\r\n").encode("utf-16"), 0),
        (CLEAN.encode("utf-16-le"), 0),
        (CLEAN.encode("utf-16-be"), 0),
        (("\n \n" + CLEAN).encode(), 2),
        (CLEAN.replace("---\n", "---  \t\n").encode(), 0),
        (CLEAN.replace("  ", "\t").encode(), 0),
        (CLEAN.replace(": ", ":\t").encode(), 0),
        (CLEAN.replace(": ", ":\u00a0").encode(), 0),
        (CLEAN.replace("name: ", "name:").encode(), 0),
        (CLEAN.replace("name: ", "Name: ").replace("description", "Description").encode(), 0),
        (CLEAN.rstrip().encode(), 0),
    ],
)
def test_however_it_is_saved_the_fields_edges_and_lines_are_the_same(load, content, shift):
    cook, _ = load(content)
    assert (cook.name, cook.description, cook.tags) == ("cook", "Nấu ăn, 烹饪.", ("a", "b"))
    edges = build_graph(load_catalog(".")).edges
    assert [(edge.kind, edge.locations[0].line - shift) for edge in edges] == [
        ("typically_follows", 8),
        ("typically_precedes", 13),
    ]


@pytest.mark.parametrize(
    ("written", "description", "code"),
    [
        ("Tidy logs. Use when: noisy", "Tidy logs. Use when: noisy", "frontmatter-recovered"),
        ("Tidy logs.\n  Use when: it's noisy", "Tidy logs. Use when: it's noisy", "frontmatter-recovered"),
        ("Tidy logs that\nare noisy", "Tidy logs that are noisy", "frontmatter-recovered"),
        ('"Say "hi" twice"', 'Say "hi" twice', "frontmatter-recovered"),
        ("`tidy` the logs", "`tidy` the logs", "frontmatter-recovered"),
        ("[beta] Tidy logs", "[beta] Tidy logs", "frontmatter-recovered"),
        ("Fixes issue #12 tickets", "Fixes issue #12 tickets", "frontmatter-cut"),
        (">-\n  One sentence\n  over two lines.", "One sentence over two lines.", None),
        ("|\n  Use when: noisy # really", "Use when: noisy # really", None),
        ('"Before --- after"', "Before --- after", None),
        ('"Before\n---\nafter"', "Before --- after", None),
        ("For C# code", "For C# code", None),
        ("12:30", "12:30", None),
        ("2024-13-45", "2024-13-45", None),
    ],
)
def test_a_description_is_kept_whole(load, written, description, code):
    cook, findings = load(f"---\nname: cook\ndescription: {written}\ncategory: food\n---\nBody\n")
    assert (cook.description, cook.category, cook.document.body) == (description, "food", "Body\n")
    assert findings == ([(code, 3)] if code else [])


@pytest.mark.parametrize("hint", ["[env]", "[env] [tag]"])
def test_an_argument_hint_is_literal_text(load, hint):
    cook, findings = load(skill("cook", fields=f"argument-hint: {hint}"))
    assert (cook.document.fields["argument-hint"], findings) == (hint, [])


def test_values_stay_as_written_and_a_repeated_key_is_a_warning(load):
    cook, findings = load("---\nname: no\nversion: 1.10\ncategory: a\ncategory: b\ncontent: x\non: y\n---\n")
    assert (cook.name, cook.document.fields["version"], cook.category) == ("no", "1.10", "b")
    assert findings == [("frontmatter-repeated-key", 5)]


def test_nested_fields_are_recovered(load):
    fields = "metadata:\n  note: Use when: late\n  tags:\n    - a\n    - b\n  category: food"
    cook, findings = load(skill("cook", fields=fields))
    assert (cook.tags, cook.category) == (("a", "b"), "food")
    assert cook.document.fields["metadata"]["note"] == "Use when: late"
    assert findings == [("frontmatter-recovered", 5)]


def test_tags_come_from_every_place_that_authors_use(load):
    cook, _ = load(skill("cook", fields="tags: a, b\nkeywords: [b, c]\nmetadata: {keywords: d}"))
    assert cook.tags == ("a", "b", "c", "d")


@pytest.mark.parametrize(("text", "encoding"), [("Café “crème”", "cp1252"), ("用于代码审查和测试", "gbk")])
def test_a_legacy_encoding_is_kept_with_a_warning(load, text, encoding):
    cook, findings = load(f"---\nname: cook\ndescription: {text}\n---\n".encode(encoding))
    assert "\ufffd" in cook.description and findings == [("file-encoding", 3)]


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_only_bytes_that_were_replaced_are_a_warning(load, end):
    content = skill("cook", "A real \ufffd.\n").encode().replace(b"\n", end)
    assert load(content)[1] == []
    assert load(content + b"\xe9")[1] == [("file-encoding", 6)]


@pytest.mark.parametrize("space", ["\u00a0", "\u3000"])
@pytest.mark.parametrize(
    ("field", "line"),
    [
        ("  follows:_[plan]", 5),
        ("  follows: _[plan]", 5),
        ("__follows: [plan]", 5),
        ("  follows:\n  -_plan", 6),
    ],
)
def test_an_odd_space_in_the_structure_is_mended_with_a_warning(load, space, field, line):
    cook, findings = load(f"---\nname: cook\ndescription: Cooks.\nflow:\n{field}\n---\n".replace("_", space))
    assert cook.document.fields["flow"] == {"follows": ["plan"]}
    assert findings == [("frontmatter-recovered", line)]


@pytest.mark.parametrize("lead", ["", "|\n  ", "\n  "])
def test_a_no_break_space_in_a_value_stays(load, lead):
    cook, findings = load(f"---\nname: cook\ndescription: {lead}Note:\u00a0ceci\n---\n")
    assert (cook.description, findings) == ("Note:\u00a0ceci", [])


def test_anchors_and_merges_work(load):
    cook, findings = load(skill("cook", fields="base: &base {category: food}\nmetadata:\n  <<: *base"))
    assert (cook.category, findings) == ("food", [])


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 10))


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (f"---\n{BOMB}---\n", "file-over-limit"),
        ("---\na: " + "[" * 200 + "]" * 200 + "\n---\n", "file-over-limit"),
        ("---\n- a\n- list\n---\n", "frontmatter-missing"),
        ('{"name": "json"}\n', "frontmatter-missing"),
        ("", "frontmatter-missing"),
        ("---\nname: cook\n\n# Never closed\n", "frontmatter-recovered"),
        ("---\nname:\n  - a\n---\n", "frontmatter-type"),
        ("---\nmetadata:\n  workflow:\n    follows: {a: b}\n---\n", "frontmatter-type"),
    ],
    ids=range(8),
)
def test_unusable_frontmatter_keeps_the_skill_and_says_why(load, content, code):
    cook, findings = load(content)
    assert cook.name == "cook"
    assert [found for found, _ in findings] == [code]


PIECES = [
    "---\n",
    "name: ",
    "description: ",
    "metadata:\n",
    "  workflow:\n",
    "    follows: ",
    "- ",
    "\n",
    "\t",
]
PIECES += [
    *"[]{}\"'#:&*|>`\\(),",
    "plan",
    "<<: ",
    "## Workflow Position\n",
    "Typically follows: ",
    "```",
    "<!--",
    "\0",
]


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.binary(max_size=60) | st.lists(st.sampled_from(PIECES)).map(lambda p: ("---\n" + "".join(p)).encode())
)
def test_any_bytes_give_a_skill(tmp_path_factory, content):
    root = tmp_path_factory.mktemp("any")
    (root / "SKILL.md").write_bytes(content)
    graph = build_graph(load_catalog(root), heuristic=True, agents=True)
    assert len(graph.nodes) == 1
    assert render_graph(graph).encode().count(b"\n") == 1
