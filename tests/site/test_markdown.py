import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillgraph import build_site, load_catalog
from skillgraph.wording import one_line
from tests.site.reading import Page, contents, link_faults
from tests.support import skill

SITE = Path("build/site")


@pytest.fixture
def render(write):
    """The page of a skill with this body. Whatever it holds, the site has no dead link."""

    def render_body(body, files=None):
        write(
            {
                "skills/a/SKILL.md": skill("a", body),
                "skills/b/SKILL.md": skill("b", "## Part"),
                **(files or {}),
            }
        )
        build_site(load_catalog())
        assert link_faults(SITE) == []
        page = Page(SITE / "skills/project/a/index.html")
        page.article = page.html.partition("<article")[2].partition("</article>")[0]
        return page

    return render_body


@pytest.mark.parametrize(
    "written",
    [
        "<script>alert(1)</script>",
        "Give each <img> an alt, and each <td> a <name>.",
        "<HARD-GATE> Put it in <output-dir>. </HARD-GATE>",
        "<style>p { color: red }</style>",
        "<table> or <div>",
        "git <sub> --help",
        "</details>",
        "<summary>alone</summary>",
        "<!-- # note <b> -->",
        "[x](javascript:alert(1))",
        "{{ site.title }}",
    ],
)
def test_other_html_is_shown_as_text(render, written):
    assert written in render(written).text


@pytest.mark.parametrize(
    ("written", "html"),
    [
        (
            "a<br>b <kbd>K</kbd> H<sub>2</sub> x<sup>2</sup>",
            "a<br>b <kbd>K</kbd> H<sub>2</sub> x<sup>2</sup>",
        ),
        (
            "<details>\n<summary>**More**</summary>\n\ntext\n</details>",
            "<summary><strong>More</strong></summary>",
        ),
        ("<details><summary>S</summary>one line</details>", "<summary>S</summary>one line</details>"),
        ("- <details>\n  never closed\n\nafter", "</details></li>"),
        ("- [x] done", '<input type="checkbox" disabled checked'),
        ("> [!WARNING]\n> Hot", "markdown-alert-warning"),
        ("| a |\n|---|\n| ~~b~~ |", "<td><s>b</s></td>"),
        ("```python\ndef f(): return '<'\n```", '<span class="k">def</span>'),
        ("```no-such-language\n<a>\n```", "<code>&lt;a&gt;\n</code>"),
        ("## Use\n## Use\n[again](#use-1)", '<a href="#use-1">again</a>'),
        ('<a id="spot"></a>\n\n[there](#spot)', '<a href="#spot">there</a>'),
        ("**One:** a\n**Two:** b\nwrapped", "a<br>\n<strong>Two:</strong> b\nwrapped"),
        ("See https://example.org/a.", '<a href="https://example.org/a" rel="noopener">'),
        ("Note[^1] twice[^1]\n\n[^1]: Here", 'id="fnref1:1">[1]</a>'),
        (
            "Use project:b now, or b.",
            'Use <a href="../../../skills/project/b/index.html">project:b</a> now, or b.',
        ),
        ("[B](../b#part)", 'href="../../../skills/project/b/index.html#part"'),
        (
            "![A cat](https://example.org/cat.png)",
            '<a href="https://example.org/cat.png" rel="noopener"><span',
        ),
    ],
)
def test_markdown(render, written, html):
    assert html in render(written).article


@pytest.mark.parametrize("target", ["gone.md", "#nowhere", "../b/SKILL.md#nowhere"])
def test_a_dead_link_is_marked(render, target):
    assert "thereis dead link" in render(f"[thereis ]({target})").text


def test_a_link_to_an_excluded_file_is_neither_dead_nor_published(render):
    page = render(
        "[draft](drafts/d.md)", {"skills/a/drafts/d.md": "SECRET", "skillgraph.toml": 'exclude = ["drafts"]'}
    )
    assert 'class="unpublished"' in page.article and b"SECRET" not in b"".join(contents(SITE).values())


def test_only_used_images_and_markdown_are_published(render, write, project):
    write({"../secret.md": "SECRET", "../secret.png": "SECRET", ".env": "SECRET", "skills/a/x": ""})
    (project / "skills/a/out.md").symlink_to("../../../secret.md")
    (project / "skills/a/env.md").symlink_to("../../.env")
    files = {
        f"skills/a/{name}": "SECRET" for name in (".hidden.md", ".private/a.png", "unused.png", "run.py")
    }
    files |= {"skills/a/my (1).png": b"USED", "skills/a/logo.svg": "<svg><script>1</script></svg>"}
    body = "![one](<my (1).png>) ![two](logo.svg) ![](.private/a.png) ![](../../../secret.png) [run](run.py)"
    page = render(body, files)
    published = contents(SITE).values()
    assert b"USED" in published and not [content for content in published if b"SECRET" in content]
    assert page.values("img", "src")[-1].startswith("data:image/svg+xml")
    assert "unused.png" in page.text and ".hidden.md" not in page.text


@pytest.mark.parametrize("fence", ["dot\ndigraph { Ask -> Answer }", "mermaid\nflowchart LR\nAsk --> Answer"])
def test_a_diagram_fence_is_drawn(render, fence):
    address = render(f"```{fence}\n```").values("img", "src")[-1]
    assert "Answer" in (SITE / "skills/project/a" / address).read_text()


@pytest.mark.parametrize(
    ("fence", "reason"),
    [
        ("dot\ndigraph { a -> }", "could not be drawn"),
        ("mermaid\nnonsense a b", "could not be drawn"),
        ('dot\ndigraph { a ["ima" + "ge"="logo.png"] }', "names a file"),
    ],
)
def test_a_diagram_that_fails_shows_its_source(render, fence, reason):
    page = render(f"```{fence}\n```")
    assert "<img" not in page.article and reason in page.text and fence.partition("\n")[2] in page.text


@settings(
    max_examples=10, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.lists(st.sampled_from([*"<>&\"'`\\{}%#审é \x07", "</script>", "<b>", "&lt;"]), min_size=4).map("".join)
)
def test_any_name_and_description_stay_text(write, label):
    label = f"x{label}x"
    fields = "".join(f"{key}: {json.dumps(label)}\n" for key in ("name", "description", "category"))
    write(
        {
            "skills/a/SKILL.md": f"---\n{fields}---\n## Workflow Position\nTypically follows: b",
            "skills/b/SKILL.md": skill("b"),
        }
    )
    build_site(load_catalog())
    for name in (
        "index.html",
        "kits/project/index.html",
        "skills/project/a/index.html",
        "skills/project/b/index.html",
    ):
        assert one_line(label) in Page(SITE / name).text


PIECES = [
    "\n",
    "\n\n",
    "  ",
    "- ",
    "> ",
    "# ",
    "|",
    "---",
    "*",
    "`",
    "```",
    "[",
    "](",
    ")",
    "![",
    "#a",
    "../b",
    "a",
    "[^1]",
    ": ",
]
PIECES += [
    "<details>",
    "</details>",
    "<summary>",
    "</summary>",
    "<kbd>",
    "</kbd>",
    *("<table>", "<tr>", "<td>", "</td>", "</table>", "<div align=center>", "</div>", "<p>", "</p>", "<pre>"),
    *('<a href="#a">', '<a id="a">', "</a>", "<b>", "</b>", "<ul>", "<li>", "</ul>"),
    "<!--",
    "-->",
    "project:b",
    "www.a.org",
]


@settings(
    max_examples=4, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES), min_size=8, max_size=20).map("".join), min_size=25, max_size=25
    )
)
def test_any_markdown_gives_well_formed_pages(render, bodies):
    page = render("", {f"skills/a/{number}.md": body for number, body in enumerate(bodies)})
    assert "24.md" in page.text


def test_a_tag_on_its_own_line_does_not_run_into_the_text(render):
    article = render("<rules>\nPut it in <folder> now.\n</rules>").article
    assert article.count('class="lone-tag"') == 2 and "in &lt;folder&gt; now" in article


def test_a_link_to_another_program_is_neither_followed_nor_called_dead(render):
    article = render("[open](vscode://file/a.py)").article
    assert "dead" not in article and "vscode://file/a.py" in article and "<a " not in article


@pytest.mark.parametrize("target", ["/etc/passwd", "../../../x", "references/<topic>.md"])
def test_a_link_that_check_passes_is_neither_followed_nor_called_dead(render, target):
    html = render(f"[there]({target})").html
    assert 'class="unpublished"' in html and "dead-link" not in html
