"""The Gantt chart of a conversation, with its long pauses folded."""

from dataclasses import replace

from skillgraph.output.units import UNKNOWN, duration
from skillgraph.runs.assess import Assessment
from skillgraph.runs.conversation import Activity, Conversation
from skillgraph.runs.gantt.chart import Chart, Fold, Mark, Row, run_chart
from skillgraph.runs.outline import OutlineRow, look_of_activity, outline
from skillgraph.runs.run import Run
from skillgraph.runs.words import conversation_verdict
from skillgraph.wording import count

# A pause is folded if it is longer than both: seconds, and a share of the working time.
_SHORTEST_FOLD, _SHORTEST_SHARE = 10, 0.03
_MOST_ROWS_WHOLE = 60


def chart_of(assessment: Assessment) -> Chart:
    """The chart of a run of either kind."""
    run = assessment.run
    return _conversation_chart(run, run.conversation) if run.conversation else run_chart(assessment)


def _conversation_chart(run: Run, conversation: Conversation) -> Chart:
    start, end = conversation.start, conversation.end
    shortest = max(_SHORTEST_FOLD, conversation.working_seconds(start, end) * _SHORTEST_SHARE)
    pauses = tuple(span for span in conversation.idle if (span[1] - span[0]).total_seconds() > shortest)
    on_axis = replace(conversation, idle=pauses).working_seconds

    def bar(activity: Activity, label: str) -> Row:
        alone = OutlineRow(label, 0, [activity])
        look, time = look_of_activity(activity), alone.time(conversation)
        tokens = f"{'at least ' * conversation.lacks_tokens(activity)}{count(sum(alone.tokens), 'token')}"
        said = [look.word, f"at {activity.start:%H:%M:%S} UTC", time * (time != UNKNOWN)]
        return Row(
            id=label,
            label=label,
            look=look,
            mark=_mark(activity),
            start=on_axis(start, activity.start),
            end=on_axis(start, activity.end),
            tooltip=f"{label}: {', '.join(filter(None, [*said, tokens * any(alone.tokens)]))}",
        )

    lines, rows, notes = outline(run, conversation), [], []
    # A long chart shows a stretch of time in each section, and hooks fire in all of them.
    if len(lines) > _MOST_ROWS_WHOLE and conversation.counts("hook"):
        lines = [line for line in lines if line.activities[0].kind != "hook"]
        notes.append("Hooks are left out of so long a chart. The report's table has them.")
    for line in lines:
        bars = [bar(each, line.label) for each in line.activities]
        time = line.time(conversation)
        row = replace(bars[0], look=line.look, depth=line.depth, figure=time * (time != UNKNOWN))
        if len(bars) > 1:
            tooltip = f"{line.label}: {', '.join(filter(None, [line.look.word, row.figure, line.mishaps]))}"
            first, last = min(each.start for each in bars), max(each.end for each in bars)
            row = replace(row, mark="bar", start=first, end=last, pieces=tuple(bars), tooltip=tooltip)
        rows.append(row)
    folds = tuple(Fold(on_axis(start, first), (last - first).total_seconds()) for first, last in pauses)
    if folds:
        idle = duration(sum(fold.seconds for fold in folds))
        notes.insert(0, f"The axis leaves out {idle} of idle time, in {count(len(folds), 'pause')}.")
    return Chart(
        title=run.name,
        subtitle=conversation_verdict(run, conversation),
        rows=tuple(rows),
        dependencies=(),
        length=on_axis(start, end),
        notes=(f"Time counts from {start:%Y-%m-%d %H:%M:%S} UTC.", *notes),
        folds=folds,
        most_rows_whole=_MOST_ROWS_WHOLE,
    )


def _mark(activity: Activity) -> Mark:
    if activity.ending == "unfinished":
        return "active"
    return "estimate" if activity.end_estimated and activity.end > activity.start else "bar"
