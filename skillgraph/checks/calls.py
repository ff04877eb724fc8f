"""Calls that name a part which exists, but that the runtime will not carry out."""

from collections.abc import Iterator
from dataclasses import replace

from skillgraph.checks.installed.shared import meant_loads, packages_of
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.runtimes import BUILT_IN_AGENTS, RUNTIMES


def refused_calls(index: Index, file: IndexedFile) -> Iterator[Finding]:
    for verdict in file.names[file.owner.id]:
        if verdict.reference.kind == "requires" and verdict.target and verdict.target is not file.owner:
            found = list(_faults(index, file, verdict.reference, verdict.target))
            yield from found if found and verdict.is_edge and verdict.stance == "meant" else ()


def _faults(index: Index, file: IndexedFile, reference: Reference, target: Part) -> Iterator[Finding]:
    written = reference.written
    is_user_only = not target.model_invocable and "disable-model-invocation" in target.document.fields
    if is_user_only and reference.cue in ("Skill()", "skills"):
        message = f"'{written}' has disable-model-invocation, so a model cannot call it."
        advice = "Ask the user to run it, or remove that field."
        yield rules.USER_ONLY.at(file.path, reference.line, message, advice, subject=written)
    if not target.plugin:
        return
    runtimes = [RUNTIMES[each] for each in index.catalog.kits_by_id[target.kit_id].runtimes]
    if (
        (strict := next((each.title for each in runtimes if each.agents_need_prefix), None))
        and reference.cue == "subagent_type"
        and not reference.qualifier
        and written.lower() not in BUILT_IN_AGENTS
    ):
        right = f"{target.plugin}:{written}"
        message = f"{strict} knows a plugin's agent only with its prefix, so it will not find '{written}'."
        cause = f"`subagent_type` needs the agents of '{target.plugin}' with their prefix."
        yield rules.UNPREFIXED_AGENT.at(
            file.path, reference.line, message, f"Write '{right}'.", subject=written, cause=cause
        ).mended_by(right)
    if finding := _undeclared_plugin(index, file, reference, target):
        yield finding


def _undeclared_plugin(index: Index, file: IndexedFile, reference: Reference, target: Part) -> Finding | None:
    kit = index.catalog.kits_by_id[file.owner.kit_id]
    if target.kit_id in {kit.id, *kit.ancestors, *(each.kit_id for each in kit.dependencies)}:
        return None
    for package in packages_of(meant_loads(file)):
        # A plugin's folder may hold skills that its marketplace also offers singly.
        is_held = (package.runtime, package.name, target.source_path) in index.of_catalog(_packaged)
        if RUNTIMES[package.runtime].installs_dependencies and not is_held:
            written, entry = reference.written, f'"{target.plugin}"'
            manifest = package.manifest or package.marketplace_path or kit.manifest
            message = (
                f"'{written}' is in the plugin '{target.plugin}', "
                f"which is not installed with '{package.name}'."
            )
            advice = f"Add {entry} to `dependencies` in {manifest}."
            cause = f"'{package.name}' calls into plugins that are not installed with it."
            finding = rules.UNDECLARED_PLUGIN.at(
                file.path, reference.line, message, advice, subject=written, cause=cause
            )
            return replace(finding, lacks=(manifest, entry) if manifest else None)
    return None


def _packaged(catalog: Catalog) -> set[tuple[str, str, str]]:
    return {(each.runtime, each.package.name, each.path) for each in catalog.loads if each.package}
