"""The only way to stdout and stderr. Both may be closed, and both may be the log of a GitHub Actions job."""

import os
import re
import sys
from typing import TextIO

from skillgraph.wording import printable

# How each format writes the `:` and the `[` that would start a workflow command. All but plain text
# have an escape that reads back as the same character.
_BACKSLASHED = ("\\:", "\\[")
_ESCAPES = {
    **dict.fromkeys(("json", "sarif"), (":", "\\u005b")),
    **dict.fromkeys(("html", "svg", "graphml", "dot"), ("&#58;", "&#91;")),
    "mermaid": ("#58;", "#91;"),
    "github": (":", "\\["),  # Its lines are our own commands.
}


def without_workflow_commands(text: str, format: str = "text") -> str:
    """GitHub obeys `::name::` at the start of a line, after any spaces, and `##[name]` anywhere in one."""
    colon, bracket = _ESCAPES.get(format, _BACKSLASHED)
    if "::" in text:
        text = re.sub(r"(?m)^([^\S\n]*+):(?=:)", lambda match: match[1] + colon, text)
    return text.replace("##[", f"##{bracket}")


def say(message: str, stream: TextIO | None) -> None:
    """Write a message, which may quote a stranger's files, and a line end."""
    write(without_workflow_commands(printable(message)) + "\n", stream)


def write(text: str, stream: TextIO | None) -> None:
    """Write text as it is. If nobody is reading, the command carries on and keeps its exit code."""
    if stream is None:  # It was closed before Python started.
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        discard(stream)
        if stream is sys.stdout and not isinstance(error, BrokenPipeError):
            raise


def discard(stream: TextIO) -> None:
    """Send a broken stream nowhere, or Python would fail on it again as it flushes on exit."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"
