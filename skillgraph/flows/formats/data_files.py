"""JSON and YAML files, which are parsed only if their bytes suggest a flow, a registry or a run."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from skillgraph import limits
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.json_data import JsonLines, load_json
from skillgraph.files.peek import names_in, peek
from skillgraph.files.text import UnreadableError, decode, link_refused, read_bytes
from skillgraph.flows.formats.faults import over_limit
from skillgraph.flows.formats.format import Format, ParsedFile
from skillgraph.flows.formats.table import FORMATS, recognise
from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files
from skillgraph.model.rules import flows as rules
from skillgraph.model.rules.files import OVER_LIMIT

YAML_ENDINGS = (".yml", ".yaml")
ENDINGS = (".json", *YAML_ENDINGS)
_END_BYTES = 64 * 1024

RUN_KINDS = ("state", "history")
_ADVICE = {
    files.SYNTAX.code: "Mend the syntax at that line or just before it.",
    files.OVER_LIMIT.code: "Split it into smaller flows.",
    files.UNREADABLE.code: "Check its path and permissions.",
}


class DataFiles:
    """The files under `base`. Given a list of `files`, it reads no others; else it looks on disk."""

    def __init__(
        self, base: Path, files: Iterable[str] | None = None, *, include_values: bool = False
    ) -> None:
        self.base = base
        self._include_values = include_values
        self._looks_on_disk = files is None
        self._folders: dict[str, list[str]] = defaultdict(list)
        self._relevant: dict[str, ParsedFile | Finding | None] = {}
        self._project: Path | None = None
        self.paths = [path for path in files or () if path.lower().endswith(ENDINGS)]
        for path in self.paths:
            self._folders[posixpath.dirname(path)].append(path)

    def json_in(self, folder: str) -> list[str]:
        """The paths of the JSON files directly in a folder."""
        if self._looks_on_disk and folder not in self._folders:
            # The first folder is the one that the user named. Links in it stay in its project.
            self._project = self._project or project_of(self.base / folder)
            names = (name for name in names_in(self.base / folder) if not name.startswith("._"))
            self._folders[folder] = [posixpath.join(folder, name) for name in names]
        return [path for path in self._folders.get(folder, ()) if path.lower().endswith(".json")]

    def read(self, path: str) -> ParsedFile | Finding:
        """A file that is meant as a flow, or why it cannot be read."""
        try:
            return parse(self._bytes(path), path, FORMATS, self._include_values)
        except UnreadableError as error:
            return unreadable_flow(error)

    def read_if_relevant(self, path: str) -> ParsedFile | Finding | None:
        """Any file, read once. None if it is unrelated. Of a run, only the kind is kept."""
        if path not in self._relevant:
            self._relevant[path] = self._sniff_and_parse(path)
        return self._relevant[path]

    def _bytes(self, path: str) -> bytes:
        file = self.base / path
        is_linked = self._project and (file.is_symlink() or file.parent.is_symlink())
        if is_linked and (reason := refusal(file, self._project)):
            raise UnreadableError(link_refused(path, reason))
        return read_bytes(file, path, limits.FLOW_BYTES)

    def _sniff_and_parse(self, path: str) -> ParsedFile | Finding | None:
        try:
            data = self._bytes(path)
        except UnreadableError as error:
            return _unparsed(self._both_ends(path), error) if error.finding.code == OVER_LIMIT.code else None
        text = _as_utf8(data)
        if not (formats := [format for format in FORMATS if format.sniff(text)]):
            return None
        if len(data) > _END_BYTES and (run := _as_run(text[:_END_BYTES], path)):
            return run
        try:
            file = parse(data, path, formats, self._include_values)
        except UnreadableError as error:
            return _unparsed(text, error)
        return file._replace(value=Value(None)) if file.kind in RUN_KINDS else file if file.kind else None

    def _both_ends(self, path: str) -> bytes:
        """The start and end of a file that is too large to read. Sorting can put its keys at either."""
        file = self.base / path
        return _as_utf8(peek(file, _END_BYTES)) + peek(file, _END_BYTES, at_end=True)


def _as_utf8(data: bytes) -> bytes:
    """Bytes in which ASCII keys can be looked for."""
    if b"\0" in data[:4] or data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return decode(data, "")[0].encode()
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")


def _as_run(text: bytes, path: str) -> ParsedFile | None:
    kinds = ((format, format.sniff_run(text)) for format in FORMATS)
    return next((ParsedFile(Value(None, path), format, kind) for format, kind in kinds if kind), None)


def _unparsed(text: bytes, error: UnreadableError) -> ParsedFile | Finding | None:
    """A damaged run is left for the reader of runs to report, and a damaged flow is a finding."""
    is_json = text.lstrip().startswith((b"{", b"["))
    is_flow = any(format.is_damaged_flow(text) for format in FORMATS if is_json or format.reads_yaml)
    return _as_run(text, error.finding.path) or (unreadable_flow(error) if is_flow else None)


def parse(data: bytes, path: str, formats: Sequence[Format], include_values: bool = False) -> ParsedFile:
    """A file, recognised among `formats`. Raises UnreadableError if it does not parse or is past a limit."""
    (text, findings), name = decode(data, path), path.lower()
    try:
        value = Value(load_json(text, path, limits.FLOW_VALUES), path, JsonLines(text).line_of)
    except UnreadableError:
        formats = [format for format in formats if format.reads_yaml]
        looks_like_json = name.endswith(".json") or text.lstrip()[:1] in ("{", "[")
        if not formats or (looks_like_json and not name.endswith(YAML_ENDINGS)):
            raise
        value = _yaml(text, path)
    value.include_values = include_values
    file = recognise(value, formats)
    if file.kind not in (None, *RUN_KINDS):
        _check_size(value.raw, path)
    return file._replace(findings=findings)


def unreadable_flow(error: UnreadableError) -> Finding:
    """The finding for a flow that cannot be read. For other files this is a warning, but here an error."""
    finding = error.finding
    advice = finding.suggestion or _ADVICE.get(finding.code)
    return rules.UNREADABLE.at(finding.path, finding.line, finding.message, advice)


def _yaml(text: str, path: str) -> Value:
    from skillgraph.files.yaml_data import load_yaml

    data = load_yaml(text, path, nulls=True, most_values=limits.FLOW_VALUES)

    def line_of(*keys: str | int) -> int:
        while keys and keys not in data.lines:
            keys = keys[:-1]
        return data.lines.get(keys, 1)

    return Value(data.value, path, line_of)


def _check_size(raw: Any, path: str) -> None:
    """One bound for every format, before any reader or check has spent time on the file."""
    steps = others = 0
    level: list[tuple[object, Any]] = [(None, raw)]
    for _ in range(limits.NESTING + 1):
        lists = [(key, value) for key, value in level if isinstance(value, list)]
        steps += sum(len(value) for key, value in lists if key in ("agents", "nodes"))
        others += sum(len(value) for key, value in lists if key not in ("agents", "nodes"))
        if steps > limits.FLOW_STEPS or others > limits.FLOW_LINKS:
            break
        inner = [pair for _, value in level if isinstance(value, dict) for pair in value.items()]
        inner += [(None, item) for _, value in lists for item in value]
        level = [pair for pair in inner if isinstance(pair[1], dict | list)]
        if not level:
            return
    problem = f"nests over {limits.NESTING} levels deep"
    if steps > limits.FLOW_STEPS:
        problem = f"has {steps:,} steps, and the limit is {limits.FLOW_STEPS:,}"
    elif others > limits.FLOW_LINKS:
        problem = f"has over {limits.FLOW_LINKS:,} links and other list items"
    raise over_limit(path, problem)
