"""What is kept of one handler of a hook, or of one server: never its command line, only paths of files."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from skillgraph.model.loading import Load
from skillgraph.model.paths import join

# One person's home folder, on macOS, Linux and Windows.
HOME_FOLDER = re.compile(r"(?:/Users|/home|[A-Z]:[/\\]+Users)[/\\]+(\w[\w.-]*)[/\\]")


class Program(NamedTuple):
    """A file that a command runs. `target` is the one that its author means, or empty if that is not known.

    Its path `starts` from a runtime's `variable`, from that variable's name with no `$` (a `placeholder`),
    from the `current` folder, from its `user`'s home, or from its `author`'s.
    """

    target: str
    line: int
    starts: Literal["variable", "placeholder", "current", "user", "author"]
    variable: str = ""
    # What reads it: the `system`, by its first line; a `shell`; or some `other` program.
    reader: Literal["system", "shell", "other"] = "other"
    # Whether a shell would split its path at a space in the variable's value.
    is_split: bool = False


class Handler(NamedTuple):
    """`name` is a hook's event or a server's name, and `line` is where that stands."""

    type: str
    name: str
    path: str
    line: int
    # Only those that its author means.
    loads: tuple[Load, ...]
    programs: tuple[Program, ...]
    matcher: str = ""
    matcher_line: int = 1


def file_at_end(written: str, folders: Sequence[str], is_file: Callable[[str], bool]) -> str:
    """The file that the longest end of a path names from one of some folders. A name alone proves nothing."""
    steps = re.split(r"[/\\]+", written)
    ends = ("/".join(steps[start:]) for start in range(1, len(steps) - 1))
    places = (join(folder, end) for end in ends for folder in folders)
    return next((place for place in places if place and is_file(place)), "")
