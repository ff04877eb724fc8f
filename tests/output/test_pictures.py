import itertools
import subprocess
import sys
from xml.etree import ElementTree

import pygraphviz
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgraph.output.picture.formats import draw
from skillgraph.output.picture.layout import lay_out
from skillgraph.output.picture.model import Arrow, Box, Group, Picture
from skillgraph.wording import one_line
from tests.support import DEMO, mermaid_text, svg_text

AWKWARD = [
    *("end", "graph", "style", "class", "call", "end-to-end", "a--b", "ak:plan", "a_b_c", "_a_", "**b**"),
    *('say "hi"', "#35;", "`x`", "<b>x</b>", "%%{init}%%", "$$x$$", "fa:fa-user", "- item", "+ item"),
    *("direction TB", "1. first", "2) second", "a & b", "&amp;", "\\N", "tail\\", "[x](y)", "{x}", "a|b"),
    *("style a:#f00;", "classDef x:#1;", "http://a.example/b", "www.a.example", "a@b.example", "a:::b"),
    *(
        "审查",
        "kiểm tra mã",
        "it's (fine), ok? yes! a/b = c+d.",
        "# head",
        "> quote",
        "~~x~~",
        "===",
        "5° ¶ Maß",
    ),
]


def chain(labels, **more):
    boxes = tuple(Box(str(index), label) for index, label in enumerate(labels))
    return Picture("Test", boxes, tuple(Arrow(a.id, b.id) for a, b in itertools.pairwise(boxes)), **more)


def dot_text(source):
    """The text that Graphviz draws."""
    return svg_text(pygraphviz.AGraph(string=source).draw(format="svg", prog="dot"))


def squeezed(text):
    return "".join(text.split())


def test_awkward_labels_keep_their_text_in_the_real_mermaid():
    shown = squeezed(mermaid_text(draw(chain(AWKWARD), "mermaid").text))
    assert shown == squeezed("".join(AWKWARD))


def test_awkward_arrow_and_group_labels_keep_their_text_in_the_real_mermaid():
    labels = ['a "b" | c', "direction TB", "<i>", "1. x", "end"]
    boxes = tuple(Box(label, "x", group=label) for label in labels)
    arrows = tuple(Arrow(labels[0], label, f"{label}!") for label in labels)
    picture = Picture("T", boxes, arrows, tuple(Group(label, f"{label}?") for label in labels))
    shown = squeezed(mermaid_text(draw(picture, "mermaid").text))
    assert [label for label in labels if squeezed(label) + "!" not in shown] == []
    assert [label for label in labels if squeezed(label) + "?" not in shown] == []


def test_mermaid_source_stays_readable():
    assert (
        '["ak:code-review (v1.2), find_it"]'
        in draw(chain(["ak:code-review (v1.2), find_it"]), "mermaid").text
    )


LABELS = st.text(st.sampled_from([*map(chr, range(128)), *"é审\u00a0\u00b6\u200b"]), min_size=1, max_size=12)


@settings(max_examples=3, deadline=None, derandomize=True, database=None)
@given(st.lists(LABELS, min_size=40, max_size=40))
@pytest.mark.slow
def test_any_label_survives_mermaid(labels):
    shown = mermaid_text(draw(chain(labels), "mermaid").text)
    assert squeezed(shown) == squeezed(one_line("".join(labels)))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(LABELS | st.sampled_from(AWKWARD) | st.text(max_size=60))
def test_any_label_survives_dot_and_svg(label):
    expected = squeezed(one_line(label))
    assert squeezed(svg_text(draw(chain([label]), "svg").text)) == expected
    assert squeezed(dot_text(draw(chain([label]), "dot").text)) == expected


def test_terminal_codes_and_direction_overrides_are_dropped():
    assert svg_text(draw(chain(["\x1b[31mred\u202e"]), "svg").text) == "red"


def test_long_chinese_labels_wrap():
    svg = ElementTree.fromstring(draw(chain(["用于代码审查和测试" * 4]), "svg").text)
    assert len(svg.findall(".//{*}text")) == 3


def test_a_picture_at_the_limit_is_whole_and_one_past_it_is_reduced():
    assert draw(chain(map(str, range(501))), "mermaid").notes == ()
    drawing = draw(chain(map(str, range(502))), "mermaid")
    assert drawing.text.count(" --> ") == 500
    assert "501 of 502 boxes" in drawing.notes[0]
    assert "Reduced" in drawing.text


def test_long_labels_reduce_a_picture_too():
    drawing = draw(chain(["<>" * 100] * 100), "mermaid")
    assert len(drawing.text) <= 50_000 and drawing.notes


def test_a_large_picture_of_groups_is_reduced_to_the_groups():
    boxes = tuple(Box(str(number), "x", group=f"kit{number % 3}") for number in range(900))
    arrows = tuple(Arrow(str(number), str(number + 1)) for number in range(899))
    groups = tuple(Group(f"kit{number}", f"kit{number}") for number in range(3))
    shown = mermaid_text(draw(Picture("T", boxes, arrows, groups), "mermaid").text)
    assert "kit2" in shown and shown.count("300 inside") == 3 and "299" in shown and "Reduced" in shown


def overlapping(layout):
    return [
        (a, b)
        for a, b in itertools.combinations(layout.boxes.values(), 2)
        if a.x < b.x + b.width and b.x < a.x + a.width and a.y < b.y + b.height and b.y < a.y + a.height
    ]


@pytest.mark.parametrize("size", [6, 30, 70])
def test_a_dense_cycle_is_laid_out_by_every_engine(size):
    boxes = tuple(Box(str(number), f"skill {number}", group=str(number % 2)) for number in range(size))
    arrows = tuple(
        Arrow(a.id, b.id) for a, b in itertools.permutations(boxes, 2) if int(a.id) < 3 or size > 30
    )
    layout = lay_out(Picture("T", boxes, arrows, (Group("0", "even"), Group("1", "odd"))))
    assert (len(layout.boxes), len(layout.routes), len(layout.groups)) == (size, len(arrows), 2)
    assert overlapping(layout) == []


@pytest.mark.parametrize("length", [5, 400, 5000])
def test_a_chain_of_any_length_runs_in_order(length):
    layout = lay_out(chain(map(str, range(length))))
    tops = [layout.boxes[str(number)].y for number in range(length)]
    assert tops == sorted(set(tops))


def test_unconnected_boxes_form_a_block_and_not_a_row():
    boxes = tuple(Box(str(number), f"skill {number}", group="kit") for number in range(100))
    layout = lay_out(Picture("T", boxes, groups=(Group("kit", "kit"),)))
    assert 1 < layout.width / layout.height < 3
    assert overlapping(layout) == []


def test_svg_is_drawn_with_no_graphviz_at_all(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    monkeypatch.setenv("PATH", "")
    assert svg_text(draw(chain(["plan", "cook"]), "svg").text) == "plan cook"


def test_threads_draw_the_same_svg_and_leave_stderr_and_warnings_alone():
    code = """
import os, sys, warnings, skillgraph
from concurrent.futures import ThreadPoolExecutor
flow = skillgraph.read_flow(sys.argv[1])
alone, filters = skillgraph.render_flow(flow, format="svg"), list(warnings.filters)
def draw(_):
    os.write(2, b".")
    return skillgraph.render_flow(flow, format="svg")
sys.setswitchinterval(1e-5)
assert set(ThreadPoolExecutor(4).map(draw, range(80))) == {alone} and warnings.filters == filters
os.write(2, b"canary")
"""
    command = [sys.executable, "-c", code, DEMO / "engineer/pipelines/release.json"]
    assert subprocess.run(command, capture_output=True, check=False).stderr == b"." * 80 + b"canary"
