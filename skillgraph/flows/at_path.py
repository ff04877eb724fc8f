"""The flows at a path that a user named. Unlike in `discovery`, a file that holds none is an error."""

from pathlib import Path

from skillgraph.files.text import UnreadableError
from skillgraph.flows.formats.data_files import ENDINGS, DataFiles
from skillgraph.flows.formats.format import ParsedFile
from skillgraph.flows.formats.table import FORMATS, flows_in, with_traits
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.rules import flows as rules


class NoFlowError(UnreadableError):
    """A path holds no flow. `kind` is what it was recognised as instead, if anything."""

    def __init__(self, path: str, reason: str | None, kind: str | None = None) -> None:
        message = f"This is not a flow: {reason}." if reason else "This is not a flow."
        *others, last = (format.summary for format in FORMATS)
        advice = f"The formats that are read: {'; '.join(others)}; and {last}."
        super().__init__(rules.UNKNOWN_FORMAT.at(path, None, message, advice))
        self.kind = kind


def flows_at(file: Path, *, include_values: bool = False) -> list[Flow]:
    """The flows of a JSON or YAML file, or of a folder of fragments. Raises UnreadableError if none.

    Naming one file of a flow that is kept in several gives the whole flow.
    """
    files, path = DataFiles(Path(), include_values=include_values), file.as_posix()
    parsed = None if file.is_dir() else files.read(path)
    if isinstance(parsed, Finding):
        # A run can be larger than a flow may be, or half-written.
        if isinstance(relevant := files.read_if_relevant(path), ParsedFile):
            raise _not_a_flow(path, relevant)
        is_data = path.lower().endswith(ENDINGS) or relevant is not None
        raise UnreadableError(parsed) if is_data or not file.is_file() else NoFlowError(path, None)
    for format in FORMATS:
        for folder in format.folders_for("" if path == "." else path, parsed):
            if (found := format.read_folder(files, folder)) and (parsed is None or path in found[1]):
                return [with_traits(found[0])]
    if parsed is None:
        raise NoFlowError(path, "it is a folder with neither a SKILL.md nor fragments and their integration")
    if flows := flows_in(parsed):
        return flows
    raise _not_a_flow(path, parsed)


def _not_a_flow(path: str, file: ParsedFile) -> NoFlowError:
    if file.format and file.kind:
        return NoFlowError(path, file.format.other_kinds.get(file.kind), file.kind)
    reasons = (format.near_miss(file.value) for format in reversed(FORMATS))
    return NoFlowError(path, next(filter(None, reasons), None))
