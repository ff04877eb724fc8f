"""The flows at a path that a user named. Unlike in `discovery`, a file that holds none is an error.

What surrounds a flow is loaded only if the flow names something there.
"""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from skillgraph.catalog.documents import workflow_document
from skillgraph.catalog.load import catalog_for_file
from skillgraph.files.document import read_document
from skillgraph.files.text import UnreadableError
from skillgraph.flows.discovery import find_flow_files
from skillgraph.flows.formats.data_files import ENDINGS, DataFiles, unreadable_flow
from skillgraph.flows.formats.format import ParsedFile
from skillgraph.flows.formats.table import FORMATS, flows_of_file, with_traits
from skillgraph.flows.procedures import TOPICS, procedure_flows
from skillgraph.flows.resolver import FlowResolver
from skillgraph.model.document import Document, as_text
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow, FoundFlows
from skillgraph.model.part import Part
from skillgraph.model.rules import flows as rules
from skillgraph.scan.files import scan
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.phases import phases_are_off
from skillgraph.scan.references.options import ScanOptions
from skillgraph.workspace import index_of

_NO_PHASES = "it has no headings such as 'Step 1', and no numbered list that is its main procedure"


class FlowFiles:
    """Reads any number of paths, and each of their roots once."""

    def __init__(self, root: str | os.PathLike[str] | None, *, include_values: bool = False) -> None:
        self._root = root
        self._include_values = include_values
        self._resolvers: dict[Path, FlowResolver] = {}
        self._found: dict[Path, FoundFlows] = {}
        self._resolver_for = cache(self._load)

    def flows_at(self, path: Path) -> list[Flow]:
        """Raises UnreadableError if there are none."""
        if path.is_dir():
            try:
                return _flows_in_data(path, include_values=self._include_values)
            except NoFlowError:
                skill = next(
                    (path / name for name in ("SKILL.md", "skill.md") if (path / name).is_file()), None
                )
                if skill is None:
                    raise
                path = skill
        if path.suffix.lower() in (".md", ".markdown", ".js"):
            return self._phases(path)
        return [
            self._resolved(flow, path) for flow in _flows_in_data(path, include_values=self._include_values)
        ]

    def _resolved(self, flow: Flow, file: Path) -> Flow:
        if not flow.requires and not any(step.reference for step in flow.steps):
            return flow
        resolver, place = self._surroundings(file)
        if any(step.reference for step in flow.steps):
            root = resolver.catalog.root
            self._found[root] = self._found.get(root) or find_flow_files(resolver.catalog)
            flow = resolver.with_sub_pipelines(flow, place, self._found[root])
        return resolver.with_skills(flow, place)

    def _phases(self, file: Path) -> list[Flow]:
        path, is_script = file.as_posix(), file.suffix.lower() == ".js"
        try:
            document, findings = (workflow_document if is_script else read_document)(path, path)
        except UnreadableError as error:
            raise UnreadableError(unreadable_flow(error)) from None

        if not scan(Markdown(document), ScanOptions(frozenset({"phases"}))).procedures:
            reason = "its frontmatter turns phases off" if phases_are_off(document) else _NO_PHASES
            raise NoFlowError(path, "the script names no phase" if is_script else reason, "markdown")
        resolver, place = self._surroundings(file)
        part = _part_for(resolver, replace(document, path=place), file)
        index = index_of(resolver.catalog, TOPICS, parts=[part], prose=True)
        flows = procedure_flows(index, index.files[place])
        return [replace(flow, path=path, findings=tuple(findings)) for flow in flows]

    def _surroundings(self, file: Path) -> "tuple[FlowResolver, str]":
        """The root that a file's names refer to, and the file's path from it; its name, if it is outside."""
        resolver = self._resolver_for(Path(self._root) if self._root else Path(os.path.abspath(file)).parent)
        real = file.parent.resolve() / file.name
        root = resolver.catalog.root.resolve()
        return resolver, real.relative_to(root).as_posix() if real.is_relative_to(root) else f"../{file.name}"

    def _load(self, folder: Path) -> "FlowResolver":
        catalog = catalog_for_file(folder, self._root)
        return self._resolvers.setdefault(catalog.root, FlowResolver(catalog))


def _part_for(resolver: FlowResolver, document: Document, file: Path) -> Part:
    """The part that a file defines. Any other file is read as a skill of the nearest kit."""
    own = [
        each for each in resolver.catalog.parts if each.source_path == document.path and each.document.utf8
    ]
    if own:
        return min(own, key=lambda each: each.inherited_from is not None)
    named_after = Path(os.path.abspath(file)).parent.name if file.name.lower() == "skill.md" else file.stem
    name = as_text(document.fields.get("name")) or named_after
    return Part(
        type="skill",
        id=document.path,
        name=name,
        kit_id=resolver.kit_at(document.path) or "",
        document=document,
        folder_name=named_after,
        slug=name,
        description=as_text(document.fields.get("description")),
    )


class NoFlowError(UnreadableError):
    """A path holds no flow. `kind` is what it was recognised as instead, if anything."""

    def __init__(self, path: str, reason: str | None, kind: str | None = None) -> None:
        message = f"This is not a flow: {reason}." if reason else "This is not a flow."
        *others, last = (format.summary for format in FORMATS)
        advice = f"The formats that are read: {'; '.join(others)}; and {last}."
        super().__init__(rules.UNKNOWN_FORMAT.at(path, None, message, advice))
        self.kind = kind


def _flows_in_data(file: Path, *, include_values: bool = False) -> list[Flow]:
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
    if flows := flows_of_file(parsed):
        return flows
    raise _not_a_flow(path, parsed)


def _not_a_flow(path: str, file: ParsedFile) -> NoFlowError:
    if file.format and file.kind:
        return NoFlowError(path, file.format.other_kinds.get(file.kind), file.kind)
    reasons = (format.near_miss(file.value) for format in reversed(FORMATS))
    return NoFlowError(path, next(filter(None, reasons), None))
