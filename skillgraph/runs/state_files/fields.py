"""Reads the fields of a run's JSON as text, numbers and flags. Any field may have the wrong type."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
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
