"""What is wrong with a file, and the rule that says so."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


@dataclass(frozen=True)
class Finding:
    """One fault. `line` counts from 1 in the file as saved.

    `step` is the id of the flow step at fault, and `subject` the name or path at fault, as it is written.
    """

    code: str
    severity: Severity
    message: str
    path: str
    line: int | None = None
    suggestion: str | None = None
    step: str | None = None
    subject: str | None = None
    # A sentence that findings with one cause share, though their messages may differ.
    cause: str | None = field(default=None, compare=False, repr=False)
    # The one right text to put in place of the subject; with none, of as many whole lines as it has.
    replacement: str | None = field(default=None, compare=False, repr=False)
    # The same for a mend in several places: an offset in the file's text, what stands there, and what should.
    edits: tuple[tuple[int, str, str], ...] = field(default=(), compare=False, repr=False)
    # What the config's `external` would list, if the subject may well be installed from elsewhere.
    external: str | None = field(default=None, compare=False, repr=False)
    # The file in which one entry would mend it, and that entry as the suggestion has it.
    lacks: tuple[str, str] | None = field(default=None, compare=False, repr=False)

    def mended_by(self, replacement: str) -> "Finding":
        return replace(self, replacement=replacement)

    @property
    def place(self) -> str:
        """`path:line`, or the path alone."""
        return f"{self.path}:{self.line}" if self.line else self.path

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" + (f" {self.suggestion}" if self.suggestion else "")


class Rule(NamedTuple):
    """A kind of fault. The code is stable: configs and silencing comments name it."""

    code: str
    severity: Severity
    summary: str

    @property
    def as_warning(self) -> "Rule":
        """The same rule for a case that rests on reading prose, and so is not certain."""
        return self._replace(severity="warning") if self.severity == "error" else self

    @property
    def as_note(self) -> "Rule":
        """The same rule for a case that is a guess, or harms no one."""
        return self._replace(severity="info")

    def at(
        self,
        path: str,
        line: int | None,
        message: str,
        suggestion: str | None = None,
        *,
        step: str | None = None,
        subject: str | None = None,
        cause: str | None = None,
    ) -> Finding:
        """A finding of this rule. The message and the suggestion are whole sentences."""
        return Finding(self.code, self.severity, message, path, line, suggestion, step, subject, cause)


def by_path(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    files = defaultdict(list)
    for each in findings:
        files[each.path].append(each)
    return files


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, by file and line."""
    return tuple(sorted(dict.fromkeys(findings), key=lambda f: (f.path, f.line or 0, f.code, f.message)))
