"""The file that `-o` names: refusing one that is a source."""

import contextlib
import errno
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from skillgraph.atomic import cannot_write
from skillgraph.errors import SkillgraphError

_DATA_ENDINGS = (".json", ".yaml", ".yml")
_SOURCE_NAMES = ("skill.md", "skillgraph.toml", "kit.yaml", "kit.yml", "plugin.json", "marketplace.json")
_RESULT_START = b'{"schema_version":1,"kind":"skills.'


def require_replaceable(output: Path, inputs: list[Path], root: Path | None, format: str) -> None:
    """Raise if `output` is a loop of links, one of the command's `inputs`, or a file that we read."""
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
    elif size and _is_source(output.resolve(), inputs, root, format):
        what = "a source that skillgraph reads"
    else:
        return
    message = f"-o would replace {output.as_posix()}, which is {what}. Choose another file."
    raise SkillgraphError(message, "output_refused")


def _is_source(file: Path, inputs: list[Path], root: Path | None, format: str) -> bool:
    from skillgraph import compare_runs, read_flows

    if file.name.lower() in _SOURCE_NAMES:
        return True
    if file.suffix.lower() == ".md":
        # A skill's other Markdown may be a report or a diagram of ours, which is there to be made again.
        with_bundled = format != "markdown" and not _starts_with(file, b"```mermaid")
        return _is_among(file, _files_of_parts(root, with_bundled))
    if file.suffix.lower() in _DATA_ENDINGS and not _starts_with(file, _RESULT_START):
        readings: list[Callable[[], object]] = [lambda: read_flows(file), lambda: compare_runs(file)]
        if _is_among(file.parent, inputs) and not (file.parent / "SKILL.md").exists():
            readings.append(lambda: read_flows(file.parent))  # One flow can be a folder of fragments.
        for read in readings:
            with contextlib.suppress(SkillgraphError):
                return bool(read())
    return False


def _files_of_parts(root: Path | None, with_bundled: bool) -> Iterator[Path]:
    from skillgraph import load_catalog

    with contextlib.suppress(SkillgraphError):  # A command that is given a file needs no root.
        catalog = load_catalog(root)
        for part in (*catalog.parts, *catalog.unlisted):
            for path in (part.source_path, *(catalog.files_of(part) if with_bundled else ())):
                yield catalog.root / path


def _is_among(file: Path, others: Iterable[Path]) -> bool:
    return any(os.path.exists(other) and file.samefile(other) for other in others)


def _starts_with(file: Path, start: bytes) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(start)) == start
