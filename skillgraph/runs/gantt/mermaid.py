"""A chart as a Mermaid `gantt`."""

import json
import re
from datetime import datetime, timedelta

from skillgraph.output.picture.mermaid import MERMAID_CHARACTERS
from skillgraph.output.picture.model import LIGHT, Drawing, Tone
from skillgraph.runs.gantt.chart import Chart, Row
from skillgraph.runs.gantt.layout import tick_interval
from skillgraph.wording import count, listing, shorten

# Mermaid knows only dates, so elapsed time is drawn as time since this one, far from any change of clocks.
_DAY_ONE = datetime(2001, 1, 1)
_LONGEST = 360 * 86_400
# It has four styles of bar. The theme below gives them the colours of the outcomes.
_TAGS: dict[Tone, str] = {"red": "crit", "blue": "active", "yellow": "done"}
_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"), (0.001, "millisecond"))
# A Gantt's text has no quotes around it. `gantt` and `title` are among the words that start a statement,
# which is why each row starts with a symbol. Mermaid marks its own escapes with ° and ¶.
_UNSAFE = re.compile(r"[#:;%<>&°¶]")
# Mermaid places a label by its width before it decodes the escapes, and one that seems too wide for the room
# after its bar goes before it, off the chart. An escape then counts as this many characters.
_ESCAPE_LENGTH = 7
_LONGEST_NAME = 60
_OPEN = {"active": "not ended", "unended": "end not recorded", "end_only": "start not recorded"}


def gantt_mermaid(chart: Chart) -> Drawing:
    """The steps that have a bar. The title counts the others, and comments name them."""
    barless = [row for row in chart.rows if not row.mark]
    tasks = [_task(row, index) for index, row in enumerate(chart.rows) if row.mark]
    room, shown = MERMAID_CHARACTERS - 9_000, 0
    # JavaScript counts UTF-16 units.
    while shown < len(tasks) and (room := room - len(tasks[shown].encode("utf-16-le")) // 2 - 1) > 0:
        shown += 1
    notes = []
    if shown < len(tasks):
        notes.append(
            f"Only the first {shown:,} of {len(tasks):,} bars fit Mermaid's limit; svg shows them all."
        )
    if chart.length > _LONGEST:
        notes.append("The Mermaid chart stops at 360 days; svg shows it all.")
    title = shorten(chart.title, 80) + (f" (first {shown:,} of {len(tasks):,} bars)" * (shown < len(tasks)))
    title += f" ({count(len(barless), 'step')} without a bar)" * bool(barless)
    lines = ["gantt", f"  title {_escape(title)}", *_axis(chart.length), "  todayMarker off", *tasks[:shown]]
    if not tasks:
        lines.append(f"  ○ No step has a recorded time :milestone, t0, {_time(0)}, {_time(1)}")
    if barless:
        named = listing([f"{shorten(row.label, 40)} ({row.look.word})" for row in barless], 12)
        lines.append(f"  %% Without a bar - {_escape(named)}")
    if any(row.critical for row in chart.rows):
        lines.append("  %% ★ marks the critical path")
    return Drawing("\n".join([*lines, f"  {_theme(chart)}"]) + "\n", tuple(notes))


def _escape(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"#{ord(match[0])};", text)


def _name(label: str) -> str:
    name = shorten(label, _LONGEST_NAME)
    while len(name) + (_ESCAPE_LENGTH - 1) * len(_UNSAFE.findall(name)) > _LONGEST_NAME:
        name = shorten(name, len(name) - 1)
    return name


def _axis(length: float) -> list[str]:
    interval = tick_interval(min(length, _LONGEST))
    size, unit = next(each for each in _UNITS if interval >= each[0])
    shown = "day %-j %H:%M" if length >= 86_400 else "%-H:%M:%S" if length >= 3600 else "%M:%S"
    shown = "day %-j" if unit == "day" else "%S.%L" if unit == "millisecond" else shown
    return [
        "  dateFormat YYYY-MM-DD HH:mm:ss.SSS",
        f"  axisFormat {shown}",
        f"  tickInterval {round(interval / size)}{unit}",
    ]


def _task(row: Row, index: int) -> str:
    facts = [
        row.look.word * (row.look.word != "succeeded"),
        _OPEN.get(row.mark or "", row.figure),
        row.repeats,
    ]
    facts.append("first to last" * bool(row.pieces))
    name = f"{'↳ ' * row.depth}{_name(row.label)} ({', '.join(filter(None, facts))})"
    tags = [_TAGS.get(row.look.tone), "milestone" * (row.start == row.end), f"t{index}"]
    fields = ", ".join([*filter(None, tags), _time(row.start), _time(row.end)])
    return f"  {row.look.symbol or '▫'} {_escape(name)}{' ★' * row.critical} :{fields}"


def _time(seconds: float) -> str:
    return (_DAY_ONE + timedelta(seconds=min(seconds, _LONGEST))).isoformat(" ", "milliseconds")


def _theme(chart: Chart) -> str:
    usual: Tone = "grey" if all(row.look.tone == "plain" for row in chart.rows) else "green"
    styles: dict[str, Tone] = {"task": usual, "crit": "red", "activeTask": "blue", "doneTask": "yellow"}
    colours = {"taskTextColor": "#1b1f29", "taskTextDarkColor": "#1b1f29"}
    for style, tone in styles.items():
        colours |= {f"{style}BkgColor": LIGHT[tone].fill, f"{style}BorderColor": LIGHT[tone].line}
    return f"%%{{init: {json.dumps({'themeVariables': colours}, separators=(',', ':'))}}}%%"
