from xml.etree import ElementTree

import pytest

from skillgraph.runs.gantt.layout import ticks
from tests.run_states import RUNS, chain, node, state
from tests.support import mermaid_text, svg_text

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = [
    "title x",
    "section: a, b",
    "click a href",
    "%%{init: {}}%%",
    "a #35; b; c",
    "2026-01-01 done, after x",
    '<b>"q"</b> & `t`',
    "style a:#fff;",
    "todayMarker off",
    "accTitle: 审查 $$x$$",
]


def marks(svg):
    """For each step that has a mark, its shapes by class."""
    found = {}
    for group in ElementTree.fromstring(svg).iter(f"{SVG}g"):
        shapes = {
            each.get("class"): each for each in group.iter() if each.get("class") in ("bar", "open", "tip")
        }
        if shapes and (title := group.find(f"{SVG}title")) is not None:
            found[title.text.partition(":")[0]] = shapes
    return found


def in_seconds(svg, unit_step, unit_seconds):
    """Each bar's start after the unit step's, and its length."""
    bars = {name: shapes["bar"] for name, shapes in marks(svg).items() if "bar" in shapes}
    second, origin = float(bars[unit_step].get("width")) / unit_seconds, float(bars[unit_step].get("x"))
    return {
        name: (round((float(bar.get("x")) - origin) / second, 1), round(float(bar.get("width")) / second, 1))
        for name, bar in bars.items()
        if bar.get("width")
    }


def test_bars_are_to_scale(cli):
    bars = in_seconds(cli("gantt", RUNS / "success-parallel-cost/state.json").out, "Fetch", 2)
    assert (bars["Prices"], bars["News"], bars["Write"]) == ((3, 3), (4, 8), (17, 2))


def test_a_step_with_no_end_is_open_and_one_that_never_ran_has_no_bar(cli):
    failed = marks(cli("gantt", RUNS / "fail-abort-resume/state.json").out)
    assert {name: list(shapes) for name, shapes in failed.items()} == {
        "Extract": ["bar"],
        "Transform": ["open"],
        "Audit": ["bar"],
    }
    assert list(marks(cli("gantt", RUNS / "half-done/state.json").out)["News"]) == ["open", "tip"]


def test_a_control_step_is_a_mark_and_an_untaken_branch_is_only_named(cli):
    svg = cli("gantt", RUNS / "condition-switch/state.json").out
    assert marks(svg)["Route"]["bar"].tag == f"{SVG}path"
    assert "Answer" not in marks(svg) and "– Answer" in svg_text(svg)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("for-each", "✓ Each ✓ Each #0 » Each #1 ✓ Each #2 ✓ Merge"),
        ("sub-pipeline", "✓ Invoice ✓ Read ✓ Parse ✓ Sign off ✓ Verify ✓ Pay"),
        ("while-loop", "↻ 3 passes"),
        ("retry-skip-default", "↻ 3 attempts"),
        ("approval-rejected", "⊘ Review ■ Publish"),
        ("not-started", "○ Fetch"),
        ("special-characters", 'A <i>it</i> & "B" | C'),
    ],
)
def test_what_a_chart_says(cli, name, shown):
    assert shown in svg_text(cli("gantt", RUNS / name / "state.json").out)


@pytest.mark.parametrize(
    ("length", "labels"),
    [
        (0.4, "0, 0.05s, 0.1s"),
        (2, "0, 1s, 2s"),
        (200, "0, 30s, 1m, 1m 30s"),
        (7500, "0, 30m, 1h, 1h 30m"),
        (3 * 86_400, "0, 12h, 1d, 1d 12h"),
        (10**11, "0, 1,000,000d"),
    ],
)
def test_ticks_are_round(length, labels):
    assert ", ".join(label for _, label in ticks(length)).startswith(labels)
    assert len(ticks(length)) <= 9


def test_a_thousand_bars_stay_wide_enough_to_compare(cli, write):
    write({"state.json": state(chain(1000), 5000)})
    svg = cli("gantt", "state.json").out
    assert float(marks(svg)["s0"]["bar"].get("width")) > 4
    assert [length for _, length in in_seconds(svg, "s0", 1).values()] == [1, 2, 3, 4, 5] * 200


def test_a_pipeline_is_drawn_as_planned_from_its_timeouts(cli, write):
    agents = [
        {"id": "last", "depends_on": ["slow", "quick"]},
        {"id": "slow", "timeout": 120, "depends_on": []},
        {"id": "quick", "timeout": 30, "depends_on": []},
    ]
    write({"pipeline.json": {"pipeline_name": "Job", "agents": agents}})
    svg = cli("gantt", "pipeline.json").out
    assert in_seconds(svg, "slow", 120) == {"slow": (0, 120), "quick": (0, 30), "last": (120, 60)}
    assert "Planned, not a run: 3 min" in svg_text(svg)
    assert "planned schedule" in cli("gantt", "pipeline.json", "--format", "mermaid").out


def test_mermaid_draws_any_name(cli, write):
    nodes = {f"s{n}": node(n, n + 1, name=name) for n, name in enumerate(AWKWARD)}
    nodes |= {"failed": node(3, status="failed"), "instant": node(4, 4), "never": node()}
    write({"state.json": state(nodes, name="a: #1; %% <i>")})
    shown = mermaid_text(cli("gantt", "state.json", "--format", "mermaid").out)
    expected = [
        *AWKWARD,
        "a: #1; %% <i> (1 step without a bar)",
        "✗ failed (failed, end not recorded)",
        "00:04",
    ]
    assert [each for each in expected if each not in shown] == []


def test_mermaid_draws_a_run_with_no_times(cli):
    source = cli("gantt", RUNS / "not-started/state.json", "--format", "mermaid").out
    assert "6 steps without a bar" in mermaid_text(source)


def test_mermaid_keeps_within_its_limit_and_says_so(cli, write):
    write({"state.json": state(chain(1000), 5000)})
    result = cli("gantt", "state.json", "--format", "mermaid")
    assert len(result.out) < 50_000
    assert "of 1,000 bars" in result.out and "of 1,000 bars" in result.err


@pytest.mark.parametrize("name", ['Ünïcödé [é] {à} = «ç» + "ø" * @ñ | ~ê ^ î_ô', "a:b;c#d<e>f&g%h" * 4])
def test_a_mermaid_label_with_many_escapes_stays_on_the_chart(cli, write, name):
    import mermaidx

    write({"state.json": state({"a": node(0, 40, name=name), "b": node(40, 100, "a")}, 100)})
    svg = mermaidx.render(cli("gantt", "state.json", "--format", "mermaid").out).svg()
    (label,) = (
        text for text in ElementTree.fromstring(svg).iter(f"{SVG}text") if name[:9] in (text.text or "")
    )
    # There is no room before a bar that starts the run.
    assert "taskTextOutsideLeft" not in label.get("class")
