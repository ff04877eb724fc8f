"""What a flow format provides. Its package's `__init__` is imported by every `check`, so keep that light."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from skillgraph.flows.formats.value import Value
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.flow import Flow, FormatTraits


class ParsedFile(NamedTuple):
    """A JSON or YAML file, with its format and kind if it has one, and any finding about its encoding."""

    value: Value
    format: "Format | None" = None
    kind: str | None = None
    findings: Sequence[Finding] = ()


class Files(Protocol):
    """What a format may ask of `DataFiles`, to read a flow that is kept in several files."""

    base: Path

    def json_in(self, folder: str) -> list[str]: ...
    def read(self, path: str) -> ParsedFile | Finding: ...
    def read_if_relevant(self, path: str) -> ParsedFile | Finding | None: ...


# A flow, and the paths of all the files that went into it.
FolderFlow = tuple[Flow, set[str]]


@dataclass(frozen=True, kw_only=True)
class Format:
    """One flow format. A kind is the format's own word for one sort of its files, such as `template`.

    In any format, the kinds `state` and `history` are handed to the reader of runs.
    """

    # The `format` of its flows.
    name: str
    traits: FormatTraits
    # How a message lists it among the formats that are read.
    summary: str
    # Whether a file's bytes are worth parsing. It must be quick, and errs towards yes.
    sniff: Callable[[bytes], bool] = lambda data: False
    # Whether bytes that do not parse were meant as such a flow, which is an error. It errs towards no.
    is_damaged_flow: Callable[[bytes], bool] = lambda data: False
    # The kind of a parsed file, if it is this format's. Look at a list's `sample()`, never at all of it.
    recognise: Callable[[Value], str | None] = lambda file: None
    # The checked flows in a file of a kind. Raises UnreadableError past a limit.
    read: Callable[[Value, str], Iterable[Flow]] = lambda file, kind: ()
    reads_yaml: bool = False
    # Replaces the usual warning about a file's encoding.
    encoding_rule: Rule | None = None
    # Why a file that no format recognised is not one of these, if it comes close.
    near_miss: Callable[[Value], str | None] = lambda file: None

    # The kinds that hold no flow, each with what to tell a user who names one.
    other_kinds: Mapping[str, str] = field(default_factory=dict)
    # `state` or `history` if bytes are plainly a saved run, even if they are only the start of one.
    sniff_run: Callable[[bytes], str | None] = lambda data: None
    # What a file of one of `other_kinds` adds to `FoundFlows.registered`.
    registered: Callable[[Value], Iterable[tuple[str, tuple[str, ...]]]] = lambda file: ()

    # The one flow that the files of a folder make, if they do.
    read_folder: Callable[[Files, str], FolderFlow | None] = lambda files, folder: None
    # Where to look for such a flow when a user names a file, or a folder, which comes with None.
    folders_for: Callable[[str, ParsedFile | None], Iterable[str]] = lambda path, file: ()
    # Given its flows and their files' kinds by path: those that are no copies, and the copies' findings.
    without_copies: Callable[[list[Flow], Mapping[str, str]], tuple[list[Flow], list[Finding]]] = (
        lambda flows, kinds: (flows, [])
    )


def has_key(data: bytes, *keys: str) -> bool:
    """Whether any of these words stands in double quotes in a file's bytes."""
    return any(f'"{key}"'.encode() in data for key in keys)
