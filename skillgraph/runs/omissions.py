"""What a total or a ranking leaves out, because a state keeps only each step's last attempt."""

from collections.abc import Sequence
from typing import get_args

from skillgraph.runs.run import CONTROL_TYPES, Run, RunStep, Total
from skillgraph.runs.units import step_names


def left_out(steps: Sequence[RunStep], total: Total) -> list[str]:
    """What a total over these steps lacks, such as `earlier passes of 'Draft'`."""
    if total == "retries":
        # A new pass and a resume both set the count back to zero.
        looped = [step for step in steps if step.passes > 1 and step.type not in CONTROL_TYPES]
        resumed = [step for step in steps if step.resumed]
        return _named({"earlier passes of {}": looped, "the failures of {} before the resume": resumed})
    recorded = [step for step in steps if getattr(step, total) is not None]
    unrecorded = [step for step in steps if step.is_task and step.attempts and getattr(step, total) is None]
    inner = [step for step in steps if step.sub_run and getattr(step.sub_run, total)]
    return [
        *_named({"{} (nothing recorded)": unrecorded}),
        *_repeats(recorded),
        *_named({"the sub-pipeline of {}": inner}),
    ]


def times_left_out(run: Run) -> list[str]:
    """What a ranking of the steps by time lacks."""
    ran = [step for step in run.steps if step.attempts and step.type not in CONTROL_TYPES]
    untimed = [step for step in ran if run.timing(step) is None]
    return _named({"{} (no time recorded)": untimed}) + _repeats([s for s in ran if run.timing(s)])


def incomplete_totals(steps: Sequence[RunStep]) -> tuple[Total, ...]:
    """The totals over these steps that are only lower bounds."""
    return tuple(total for total in get_args(Total) if left_out(steps, total))


def _repeats(steps: Sequence[RunStep]) -> list[str]:
    return _named(
        {
            "earlier passes of {}": [step for step in steps if step.passes > 1],
            "earlier attempts of {}": [step for step in steps if step.retried],
        }
    )


def _named(phrases: dict[str, list[RunStep]]) -> list[str]:
    return [phrase.format(step_names(steps)) for phrase, steps in phrases.items() if steps]
