"""Whatever a text holds, checks do not raise, findings are at real lines, and no change is no diff."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillgraph import diff, load_catalog, render_diff
from skillgraph.checks.api import check
from tests.support import skill

PIECES = [
    *"[]()<>`#/\\.% \n\t\"'*:|\0",
    *("](", "]: ", "../", "```", "<!--", "-->", "    ", "- ", "%00", "%ff", "审", "İ", "\u2028", "x" * 300),
    *(
        "references/",
        "x.md",
        "SKILL.md",
        "${CLAUDE_SKILL_DIR}/",
        "${CLAUDE_PLUGIN_ROOT}/",
        '<a href="',
        "[a](",
    ),
    *(
        "Run `/",
        "project:",
        "the a-b skill",
        " skill",
        "Related: ",
        "Typically follows: ",
        "skillgraph-ignore",
    ),
]


@settings(
    derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text(write, project, text):
    own = skill("a") + text
    write({"skills/a/SKILL.md": own.encode(), "skills/a/references/x.md": text.encode()})
    for finding in check(load_catalog()):
        assert 1 <= (finding.line or 1) <= (project / finding.path).read_bytes().count(b"\n") + 1
    assert render_diff(diff(project), verbose=True).startswith("No changes")
