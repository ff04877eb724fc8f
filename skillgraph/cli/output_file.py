"""The file that `-o` names: telling a result of ours from a person's work, and refusing to replace that."""

import contextlib
import errno
import hashlib
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import repository_top
from skillgraph.files.text import UnreadableError, read_bytes
from skillgraph.files.writing import cannot_write
from skillgraph.model.part import PART_TYPES
from skillgraph.runtimes import project_pattern

_DATA_ENDINGS = (".json", ".yaml", ".yml")
_SOURCE_NAMES = ("skill.md", "skillgraph.toml", "kit.yaml", "kit.yml", "plugin.json", "marketplace.json")

# How our formats start. A result that was committed must be known in a fresh clone too, which has no record.
_FORMS = (
    r'\{\s*"schema_version": ?1,\s*"kind": ?"skills\.',
    r'\{\s*"\$schema": "[^"]+",\s*"title": "skills\.',
    r'\{\s*"\$schema": "[^"]+sarif[^[]+\[\s*\{\s*"tool": \{\s*"driver": \{\s*"name": "skillgraph"',
    r'<!doctype html>\n(?:.*\n){,9}<meta name="generator" content="skillgraph">',
    r'<svg xmlns="[^"]+" class="picture[ "]',
    r'<\?xml .*\n<graphml .*\n(?:  <key .*\n)*?  <key id="kitId" for="node" ',
    r"digraph \{\n\tgraph \[fontname=Helvetica fontsize=12 newrank=true ",
    r'(?:```mermaid\n)?(?:flowchart (?:LR|TD)\n  (?:subgraph g\d+|n\d+|caption)[^\w\s]+"'
    r"|gantt\n  title .*\n  dateFormat YYYY-MM-DD HH:mm:ss\.SSS\n).*\n(?:  .*\n)*+(?:```\n)?\Z",
    r"diff --git (?:.*\n(?!index ))*+\Z",  # git's own patches have an `index` line.
    r"The text of the removed part is not merged\. ",
    r"<!-- skillgraph-diff -->\n",
    r"\| Name \| Type \|(?: Kit \|)? Invoked \| Description \|\n(?:\|.*\n)*+\Z",
    r"# Runs compared\n",
    r"# Usage of .*\n\n\*\*.*\*\*\n\nWorking time: ",
    r"# .*\n\n\*\*.*\*\*\n\n(?:.*\n){,9}?(?:Wall time: \*\*|.*Steps: \*\*\d)",
    r"\d[\d,]* .* in \d+ kits?, [\d,]+ edges?\b",
)


def require_replaceable(output: Path, inputs: list[Path], root: Path | None) -> None:
    """Raise if `output` is a loop of links, one of the command's `inputs`, a source or a person's work."""
    if _has_a_sources_path(output, root):
        verb = "replace" if os.path.lexists(output) else "create"
        message = f"-o would {verb} {output.as_posix()}, which is a source that skillgraph reads."
        raise SkillgraphError(f"{message} Choose another file.", "output_refused")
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
    elif _is_own_output(output, size) if size else not _is_tracked(output.resolve()):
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

    here = Path.cwd().resolve()
    with contextlib.suppress(SkillgraphError):  # A command that is given a file needs no root.
        root = locate(root)[0]
    tops = filter(None, (top_of((root or here).resolve()), repository_top(here)))
    places = (Path(os.path.abspath(output)), Path(os.path.realpath(output)))
    return any(place.is_relative_to(top) for top in tops for place in places)


def _has_a_sources_path(output: Path, root: Path | None) -> bool:
    """Whether a file would be read as a config, a manifest or a part, be it there yet or not."""
    for file in {Path(os.path.abspath(output)), Path(os.path.realpath(output))}:
        path = file.as_posix()
        if file.name.lower() in _SOURCE_NAMES:
            return True
        is_in_a_kit = file.suffix == ".md" and file.parent.name in ("agents", "commands")
        is_a_part = (
            is_in_a_kit or file.name == "hooks.json" or any(project_pattern(e, path) for e in PART_TYPES)
        )
        if is_a_part and _is_in_project(file, root):
            return True
    return False


def _is_tracked(file: Path) -> bool:
    """An empty file is as `mktemp` leaves it, unless git tracks it."""
    from skillgraph.files.git import tracked_in

    return bool(repository_top(file.parent)) and tracked_in(file.parent, file.name) != []


def _is_source(file: Path, inputs: list[Path]) -> bool:
    from skillgraph import compare_runs, read_flows

    if file.suffix.lower() == ".jsonl":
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


def _is_own_output(file: Path, size: int) -> bool:
    """Whether skillgraph wrote a file, by the record of its checksum or by how it starts."""
    try:
        content = read_bytes(file.resolve(), file.as_posix(), size)
    except UnreadableError as error:
        raise SkillgraphError(str(error.finding), "io_error") from None
    with contextlib.suppress(OSError):
        if _record_of(file).read_bytes() == hashlib.sha256(content).digest():
            return True
    text = content.decode(errors="replace").replace("\r\n", "\n")  # git may have changed the line ends.
    return any(re.match(form, text) for form in _FORMS)


def record_output(file: Path, content: bytes) -> None:
    """Keep a result's checksum in the cache, as plain text has no form to know it by."""
    with contextlib.suppress(OSError):
        record = _record_of(file)
        record.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.parent.mkdir(exist_ok=True)
        record.write_bytes(hashlib.sha256(content).digest())


def _record_of(file: Path) -> Path:
    from skillgraph.files.cache import cache_folder

    return cache_folder() / "results" / hashlib.sha256(os.fsencode(os.path.realpath(file))).hexdigest()
