"""The fields of a run's JSON as text, numbers, flags, times and durations. Any may have the wrong type."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from skillgraph import limits
from skillgraph.files.json_data import JsonLines, load_json
from skillgraph.files.text import read_text
from skillgraph.model.document import KeyPath
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.rules import runs as rules
from skillgraph.wording import shorten

# Finding a line means scanning the whole text, which takes too long in a state full of outputs.
_LARGEST_LOCATED = 8 * limits.MEGABYTE
# Far above any count, price or duration, and low enough that no sum of them overflows.
_LARGEST_NUMBER = 1e15
# `1,200` could be one thousand two hundred or one and a fifth, so only a whole count may have commas.
_GROUPED_COUNT = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_T = TypeVar("_T")

# A date alone is no time.
_TIMESTAMP = re.compile(
    r"(.{6,24}?)[T _,]+(\d\d?):?(\d\d)(?::?(\d\d)([.,]\d{1,12})?)? ?([AP]M)? ?"
    r"(?:(Z|UTC|GMT)|(?:UTC|GMT)?([-+]\d\d(?::?\d\d)?))?",
    re.IGNORECASE | re.ASCII,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DURATION = re.compile(
    r"(?:(\d{1,9})(?:小?时|h))?(?:(\d{1,9})(?:分钟?|min|m))?(?:(\d{1,9}(?:\.\d+)?)(?:秒|s))?", re.ASCII
)
_QUARTER_HOUR = 900


class JsonFile:
    """A JSON file's value, and the findings about it so far. Raises UnreadableError."""

    def __init__(self, file: Path, path: str) -> None:
        text, self.findings = read_text(file, path, limits.STATE_BYTES)
        self.file = file
        self.path = path
        self.value = load_json(text, path)
        self._lines = JsonLines(text) if len(text) <= _LARGEST_LOCATED else None

    def finding(self, rule: Rule, keys: KeyPath, message: str, step: str | None = None) -> Finding:
        """A finding at the line of the value at `keys`."""
        return rule.at(self.path, self._lines.line_of(*keys) if self._lines else None, message, step=step)


@dataclass(frozen=True)
class Fields:
    """One object in a file. A field that cannot be used gives None and a finding about its `owner`."""

    source: JsonFile
    keys: KeyPath
    values: Mapping[str, Any]
    owner: str
    step: str | None = None

    def fault(self, rule: Rule, key: str, problem: str) -> None:
        """Record that a field `problem`, such as "is not a list"."""
        message = f"{self.owner}: '{key}' {problem}."
        self.source.findings.append(self.source.finding(rule, (*self.keys, key), message, self.step))

    def text(self, key: str) -> str | None:
        """A field's text. A number is taken as written."""
        return self._typed(key, as_text, "text", rules.BAD_VALUE) or None

    def number(self, key: str, rule: Rule = rules.BAD_VALUE) -> float | None:
        """A field's number, zero or more."""
        return self._typed(key, as_number, "a number of zero or more", rule)

    def count(self, key: str, rule: Rule = rules.BAD_VALUE) -> int | None:
        """A field's whole number, zero or more."""
        return self._typed(key, as_count, "a whole number of zero or more", rule)

    def _typed(self, key: str, convert: Callable[[Any], _T | None], wanted: str, rule: Rule) -> _T | None:
        value = self.values.get(key)
        typed = convert(value)
        if typed is None and value is not None:
            is_huge = type(value) in (int, float) and value > _LARGEST_NUMBER
            why = "too large to be meant" if is_huge else f"not {wanted}"
            self.fault(rule, key, f"is {describe(value)}, {why}, and was left out")
        return typed


def as_text(value: Any) -> str | None:
    """A string or a number as text."""
    return str(value) if type(value) in (str, int, float) else None


def as_number(value: Any) -> float | None:
    """A number of zero or more, also if it is written as a string."""
    if isinstance(value, str):
        try:
            value = float(value)
        except ValueError:
            return None
    if type(value) not in (int, float) or not 0 <= value <= _LARGEST_NUMBER:
        return None
    return int(value) if value == int(value) else float(value)


def as_count(value: Any) -> int | None:
    """A whole number of zero or more, also if it is written as a string."""
    if isinstance(value, str) and _GROUPED_COUNT.fullmatch(value.strip()):
        value = value.replace(",", "")
    number = as_number(value)
    return number if isinstance(number, int) else None


def as_flag(value: Any) -> bool | None:
    """True or false, also if it is written as a word or a digit."""
    word = str(value).strip().lower() if type(value) in (bool, int, str) else ""
    return {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}.get(word)


def describe(value: Any) -> str:
    """A value for a message. Lists and objects may hold anything, so they are never quoted."""
    if isinstance(value, str):
        return f"'{shorten(value, 40)}'"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return "null" if value is None else shorten(str(value).lower(), 40)


def parse_time(value: Any) -> datetime | None:
    """The time that a value spells, if it does."""
    match = _TIMESTAMP.fullmatch(value.strip()) if isinstance(value, str) and len(value) < 80 else None
    if match is None or (date := _iso_date(match[1])) is None:
        return None
    _, hour, minute, second, fraction, half, utc, offset = match.groups("")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    clock = f"{hours:02}:{minute}:{second or '00'}{fraction}{'Z' if utc else offset}"
    try:
        time = datetime.fromisoformat(f"{date}T{clock}")
    except ValueError:
        return None
    # Years near the ends of the calendar stand for "never", and overflow when they change zone.
    return time if 1970 < time.year < 9000 else None


@lru_cache(maxsize=256)
def _iso_date(text: str) -> str | None:
    """A date in any order that can be read in only one way, which `02/03/2026` cannot."""
    if re.fullmatch("[0-9]{8}", text):
        return text
    parts = re.findall("[0-9]+|[a-z]+", text.lower())
    if len(parts) != 3:
        return None
    year, month, day = parts if len(parts[0]) == 4 and parts[0].isdigit() else (parts[2], parts[1], parts[0])
    if parts[0] != year:
        if day.isalpha() or (month.isdigit() and int(month) > 12):
            day, month = month, day
        elif month.isdigit() and "." not in text and int(month) != int(day) <= 12:
            return None
    if month[:3] in _MONTHS:
        month = str(_MONTHS.index(month[:3]) + 1)
    return f"{year}-{month:0>2}-{day:0>2}"


def read_time(fields: Fields, key: str) -> datetime | None:
    """A field's time as written, with a finding if it is none."""
    value = fields.values.get(key)
    time = parse_time(value)
    if time is None and value not in (None, ""):
        problem = f"is {describe(value)}, not a clear time such as 2026-03-01T09:30:00, so it is unknown"
        fields.fault(rules.BAD_TIME, key, problem)
    return time


def parse_duration(value: Any) -> float | None:
    """The seconds in `7秒`, `3分05秒`, `1时14分` or a plain number."""
    match = _DURATION.fullmatch("".join(value.split())) if isinstance(value, str) else None
    if match is None or not match[0]:
        return as_number(value)
    hours, minutes, seconds = map(float, match.groups("0"))
    return as_number(hours * 3600 + minutes * 60 + seconds)


def zone_from_id(run_id: str, created: datetime | None) -> tzinfo | None:
    """The zone of the machine that wrote a run, whose id ends in the Unix time of its creation."""
    match = re.search(r"_([0-9]{9,11})$", run_id[-12:])
    if match is None or created is None or created.tzinfo:
        return None
    ahead = (created - datetime(1970, 1, 1)).total_seconds() - int(match[1])
    offset = round(ahead / _QUARTER_HOUR) * _QUARTER_HOUR
    if abs(ahead - offset) > 5 or abs(offset) > 14 * 3600:
        return None
    return timezone(timedelta(seconds=offset))


def in_zone(time: datetime | None, zone: tzinfo | None) -> datetime | None:
    """A time in the run's zone. One written without a zone is taken to be in it already."""
    if time is None or zone is None:
        return time
    return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)


def common_zone(run: Fields, run_id: str, written: Iterable[Any]) -> tzinfo | None:
    """The zone that makes all of a run's times comparable, or None if none of them has one."""
    times = [time for value in written if (time := parse_time(value))]
    zone = next((time.tzinfo for time in times if time.tzinfo), None)
    if zone is None or all(time.tzinfo for time in times):
        return zone
    if local := zone_from_id(run_id, parse_time(run.values.get("created_at"))):
        return local
    message = f"Only some of the run's times have a zone. The others were read as {zone} too."
    run.source.findings.append(run.source.finding(rules.BAD_TIME, ("created_at",), message))
    return zone
