"""`check` reads Markdown with one parser and the site renders it with another. They must agree."""

import random
import re
from html import unescape

import pytest

import skillgraph
from tests.site.reading import link_faults
from tests.support import skill

STARTS = ["", "", "", "", "- ", "1. ", "> ", "  ", "    ", "  - ", "# ", "## ", "> ## "]
LINES = ["", "", "", "```", "````", "~~~", "  ```", "> ```", "---", "===", "<!--\n-->", "<RULES>", "</RULES>"]
WORDS = [
    "text",
    "One",
    "Two",
    "审查",
    "`",
    "``",
    "`code`",
    "**",
    "_",
    "\\",
    "<b>",
    "<!-- c -->",
    "&amp;",
    "[",
    "]",
]
HTML_LINES = ["<details>", "<summary>S</summary>", "</details>", '<div align="center">', "</div>"]
HTML_LINES += [
    "<table><tr>",
    "<td>",
    "</td></tr></table>",
    "<p>",
    "</p>",
    '<step id="text">',
    "<ul><li>",
    "</ul>",
]
ANCHORS = ["one", "two", "one-1", "text", "审查", "top", "readme", "L3C1-L4C2", ":~:text=x", "own"]


def text_of(chance, others, with_html):
    """Each link has a destination of its own, so that it can be told from the rest on the page."""
    lines = []
    # The page ends a list item at a block tag, as GitHub does, so there a code span cannot run on over one.
    # It also shows the whole line that a comment starts as that comment.
    usable = [each for each in WORDS if not (with_html and each in ("`", "``", "<!-- c -->"))]
    for number in range(chance.randint(4, 14)):
        anchor = chance.choice(ANCHORS)
        file = chance.choice(["", "gone.md", f"../{chance.choice(others)}/SKILL.md"])
        link = f"[L{number}x]({file}?{number}#{anchor})"
        if with_html and chance.random() < 0.5:
            link = chance.choice(
                ['<a href="{}">{}</a>', "<A class=x HREF={}>{}</A>", '<img src="{}" alt="{}">']
            )
            link = link.format(f"{file}?{number}#{anchor}", f"L{number}x")
        words = chance.choices([*usable, '<a id="own"></a>'], k=chance.randint(1, 3))
        if chance.random() < 0.6:
            words.insert(chance.randint(0, len(words)), link)
        lines.append(chance.choice(STARTS) + " ".join(words))
        lines += chance.choices(LINES, k=chance.choice([0, 0, 1]))
        lines += chance.choices(HTML_LINES, k=chance.choice([0, 1, 2]) if with_html else 0)
    return "\n".join(["Start", "", *lines])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("with_html", [False, True])
def test_check_and_the_page_agree_on_every_link_and_anchor(write, project, seed, with_html):
    chance, names = random.Random(seed), [f"s{number}" for number in range(120)]
    write(
        {
            f"skills/{name}/SKILL.md": (skill(name) + text_of(chance, names, with_html)).encode()
            for name in names
        }
    )
    built = skillgraph.build_site(skillgraph.load_catalog(), "site")
    # Every link that a page makes, with its anchor, leads somewhere.
    assert link_faults(project / "site") == []
    dead_links = 0
    for name in names:
        html = unescape((project / f"site/skills/project/{name}/index.html").read_text(encoding="utf-8"))
        marked = set(re.findall(r'class="dead-link"[^>]*>(?:<a [^>]*>|<span[^>]*>)*L(\d+)x', html))
        reported = {
            re.search(r"\?(\d+)", each.subject)[1]
            for each in built.findings
            if each.path == f"skills/{name}/SKILL.md" and each.code.startswith("link-")
        }
        text = (project / f"skills/{name}/SKILL.md").read_text(encoding="utf-8")
        assert marked == reported, text
        assert 'class="unpublished"' not in html, text
        dead_links += len(marked)
    assert dead_links > 100
