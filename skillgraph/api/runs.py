"""Reading, reporting and comparing saved runs."""

import os
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.model.run import Run
from skillgraph.read.runs.fields import JsonFile
from skillgraph.read.runs.reader import RunReader
from skillgraph.read.text import UnreadableError


def read_run(path: str | os.PathLike[str], *, include_outputs: bool = False) -> Run:
    """The run in a state file."""
    try:
        return RunReader(include_outputs=include_outputs).run_in(JsonFile(Path(path), Path(path).as_posix()))
    except UnreadableError as error:
        raise SkillgraphError(str(error.finding), "not_a_run") from None
