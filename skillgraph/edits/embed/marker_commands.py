"""The command in a marker. It is data from a repository, so it may only choose what to show."""

import argparse
import shlex
from functools import cache
from typing import Any, NoReturn

from skillgraph.errors import SkillgraphError
from skillgraph.model.graph import EDGE_KINDS
from skillgraph.model.part import PART_TYPES
from skillgraph.wording import shorten


def whole_number(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError(text)
    return number


_FLAG: dict[str, Any] = {"action": "store_true"}
_TYPES: dict[str, Any] = {"action": "append", "default": [], "choices": PART_TYPES}
# Each is a flag of the command of that name. None names a file to write, or shows a value that may be secret.
MARKER_COMMANDS: dict[str, dict[str, dict[str, Any]]] = {
    "graph": {
        **dict.fromkeys(("--all", "--heuristic", "--agents", "--upstream", "--downstream"), _FLAG),
        "--kit": {},
        "--type": _TYPES,
        "--edge-kind": {"action": "append", "default": [], "choices": EDGE_KINDS},
        "--skill": {},
        "--depth": {"type": whole_number},
        "--format": {"choices": ["mermaid"]},
    },
    "list": {
        "--kit": {},
        "--type": _TYPES,
        "--tag": {"action": "append", "default": []},
        "--format": {"choices": ["markdown"]},
    },
    "needs": {
        "PART": {"nargs": "+"},
        "--reverse": _FLAG,
        "--declared": _FLAG,
        "--format": {"choices": ["markdown", "mermaid"]},
    },
    "diagram": {
        "PATH": {},
        "--focus": {},
        "--depth": {"type": whole_number},
        "--part": {"type": whole_number},
        "--format": {"choices": ["mermaid"]},
    },
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        flags = ", ".join(MARKER_COMMANDS[self.prog])
        raise SkillgraphError(
            f"In a marker, {self.prog} takes {flags}: {shorten(message, 200)}.", "bad_marker"
        )


def parse_command(command: str) -> argparse.Namespace:
    """The arguments by their names, and the command's own name as `name`. Raises SkillgraphError."""
    try:
        name, *arguments = shlex.split(command.replace("\\", "/")) or [""]
    except ValueError:
        raise SkillgraphError("A quote in the marker is never closed.", "bad_marker") from None
    if name not in MARKER_COMMANDS:
        message = f"A marker can name {', '.join(MARKER_COMMANDS)}, but not '{shorten(name, 40)}'."
        raise SkillgraphError(message, "bad_marker")
    return _parser(name).parse_args(arguments, argparse.Namespace(name=name))


@cache
def _parser(name: str) -> _Parser:
    parser = _Parser(name, add_help=False, allow_abbrev=False)
    for argument, settings in MARKER_COMMANDS[name].items():
        parser.add_argument(argument, **settings)
    return parser
