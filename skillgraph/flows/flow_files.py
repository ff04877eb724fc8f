"""Flows at paths that a user named. What surrounds one is loaded only if it names something there."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from skillgraph.files.text import UnreadableError
from skillgraph.flows.at_path import NoFlowError, flows_at
from skillgraph.flows.discovery import discover
from skillgraph.flows.formats.parse import unreadable_flow
from skillgraph.model.flow import Flow, FoundFlows
from skillgraph.model.reference import Reference, Resolution

if TYPE_CHECKING:
    from skillgraph.flows.collect import FlowResolver

_NO_PHASES = "it has no run of three or more headings such as 'Phase 1' or 'Step 1', outside examples"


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
                return flows_at(path, include_values=self._include_values)
            except NoFlowError:
                skill = next(
                    (path / name for name in ("SKILL.md", "skill.md") if (path / name).is_file()), None
                )
                if skill is None:
                    raise
                path = skill
        if path.suffix.lower() in (".md", ".markdown"):
            return self._phases(path)
        return [self._resolved(flow, path) for flow in flows_at(path, include_values=self._include_values)]

    def _resolved(self, flow: Flow, file: Path) -> Flow:
        if not flow.requires and not any(step.reference for step in flow.steps):
            return flow
        resolver, place = self._surroundings(file)
        if any(step.reference for step in flow.steps):
            root = resolver.catalog.root
            self._found[root] = self._found.get(root) or discover(resolver.catalog)
            flow = resolver.with_sub_pipelines(flow, place, self._found[root])
        return resolver.with_skills(flow, place)

    def _phases(self, file: Path) -> list[Flow]:
        from skillgraph.files.document import read_document
        from skillgraph.flows.procedures import procedure_flows
        from skillgraph.model.document import as_text
        from skillgraph.scan.files import scan
        from skillgraph.scan.markdown import Markdown
        from skillgraph.scan.phases.procedures import phases_are_off
        from skillgraph.scan.references.options import ScanOptions

        path = file.as_posix()
        try:
            document, findings = read_document(file, path)
        except UnreadableError as error:
            raise UnreadableError(unreadable_flow(error)) from None

        def resolve(reference: Reference) -> Resolution:
            resolver, place = surroundings()
            return resolver.resolve_at(reference, place)

        surroundings = cache(lambda: self._surroundings(file))
        named_after = (
            Path(os.path.abspath(file)).parent.name if file.name.lower() == "skill.md" else file.stem
        )
        name = as_text(document.fields.get("name")) or named_after
        procedures = scan(Markdown(document), ScanOptions(frozenset({"delegations", "phases"}))).procedures
        flows = [*procedure_flows(procedures, name, as_text(document.fields.get("description")), resolve)]
        if not flows:
            reason = "its frontmatter turns phases off" if phases_are_off(document) else _NO_PHASES
            raise NoFlowError(path, reason, "markdown")
        return [replace(flow, findings=tuple(findings)) for flow in flows]

    def _surroundings(self, file: Path) -> "tuple[FlowResolver, str]":
        """The root that a file's names refer to, and the file's path from it; its name, if it is outside."""
        resolver = self._resolver_for(Path(self._root) if self._root else Path(os.path.abspath(file)).parent)
        real = file.parent.resolve() / file.name
        root = resolver.catalog.root.resolve()
        return resolver, real.relative_to(root).as_posix() if real.is_relative_to(root) else f"../{file.name}"

    def _load(self, folder: Path) -> "FlowResolver":
        from skillgraph.catalog.load import catalog_for_file
        from skillgraph.flows.collect import FlowResolver

        catalog = catalog_for_file(folder, self._root)
        return self._resolvers.setdefault(catalog.root, FlowResolver(catalog))
