"""Ticks for a time axis, from fractions of a second to years."""

import math

_DAY = 86_400
_INTERVALS = (
    *(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30),
    *(60 * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(3600 * hours for hours in (1, 2, 3, 6, 12)),
    *(_DAY * days for days in (1, 2, 5, 7, 10, 20, 50, 100)),
)
_MOST_INTERVALS = 8


def tick_interval(length: float) -> float:
    """The roundest time between ticks on an axis of `length` seconds."""
    # Most files record whole seconds, and finer ticks would promise more than they know.
    finest = 1 if length >= 3 or float(length).is_integer() else 0
    fitting = (each for each in _INTERVALS if each >= finest and length <= each * _MOST_INTERVALS)
    return next(fitting, 0) or _DAY * 10 ** math.ceil(math.log10(length / _DAY / _MOST_INTERVALS))


def ticks(length: float, start: float = 0) -> list[tuple[float, str]]:
    """The time and label of each tick on an axis of `length` seconds from `start`."""
    interval = tick_interval(length)
    numbers = range(math.ceil(start / interval - 1e-9), math.floor((start + length) / interval + 1e-9) + 1)
    return [(time, _label(time)) for time in (round(number * interval, 3) for number in numbers)]


def _label(seconds: float) -> str:
    parts = []
    for unit, name in ((_DAY, "d"), (3600, "h"), (60, "m")):
        whole, seconds = divmod(seconds, unit)
        if whole:
            parts.append(f"{whole:,.0f}{name}")
    if seconds:
        parts.append(f"{seconds:g}s")
    return " ".join(parts) or "0"
