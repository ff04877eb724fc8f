"""The file that `-o` names: refusing one that a person wrote."""

import contextlib
import errno
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from skillgraph.cli.own_output import is_own_output
from skillgraph.errors import SkillgraphError
from skillgraph.files.writing import cannot_write

_DATA_ENDINGS = (".json", ".yaml", ".yml")
_SOURCE_NAMES = ("skill.md", "skillgraph.toml", "kit.yaml", "kit.yml", "plugin.json", "marketplace.json")


def require_replaceable(output: Path, inputs: list[Path], root: Path | None) -> None:
    """Raise if `output` is a loop of links, one of the command's `inputs`, or a person's work."""
    try:
        size = output.stat().st_size
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise cannot_write(output, error) from error
        return
    if not output.is_file():
        return
    if _is_among(output, inputs):
        what = "this command's input"
    elif not size or is_own_output(output):
        return
    elif _is_in_project(output, root):
        message = (
            f"-o would replace {output.as_posix()}, which is not known as a result of skillgraph. "
            "Choose another file, or delete this one first."
        )
        raise SkillgraphError(message, "output_refused")
    elif _is_source(output.resolve(), inputs):
        what = "a source that skillgraph reads"
    else:
        return
    message = f"-o would replace {output.as_posix()}, which is {what}. Choose another file."
    raise SkillgraphError(message, "output_refused")


def _is_in_project(output: Path, root: Path | None) -> bool:
    """Whether the root, the project around it or the current repository holds a file, or a link to it."""
    from skillgraph.catalog.roots import locate
    from skillgraph.edits.api import top_of
    from skillgraph.files.gate import repository_top

    here = Path.cwd().resolve()
    with contextlib.suppress(SkillgraphError):  # A command that is given a file needs no root.
        root = locate(root)[0]
    tops = filter(None, (top_of((root or here).resolve()), repository_top(here)))
    places = (Path(os.path.abspath(output)), output.resolve())
    return any(place.is_relative_to(top) for top in tops for place in places)


def _is_source(file: Path, inputs: list[Path]) -> bool:
    from skillgraph import compare_runs, read_flows

    if file.name.lower() in _SOURCE_NAMES:
        return True
    if file.suffix.lower() in _DATA_ENDINGS:
        readings: list[Callable[[], object]] = [lambda: read_flows(file), lambda: compare_runs(file)]
        if _is_among(file.parent, inputs) and not (file.parent / "SKILL.md").exists():
            readings.append(lambda: read_flows(file.parent))  # One flow can be a folder of fragments.
        for read in readings:
            with contextlib.suppress(SkillgraphError):
                return bool(read())
    return False


def _is_among(file: Path, others: Iterable[Path]) -> bool:
    return any(os.path.exists(other) and file.samefile(other) for other in others)
