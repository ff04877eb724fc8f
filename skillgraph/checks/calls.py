"""Calls that name a part which exists, but that the runtime will not carry out."""

from collections.abc import Iterator

from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import Index, IndexedFile
from skillgraph.runtimes import BUILT_IN_AGENTS, RUNTIMES


def refused_calls(index: Index, file: IndexedFile) -> Iterator[Finding]:
    for verdict in file.names[file.owner.id]:
        if verdict.reference.kind == "requires" and verdict.target and verdict.target is not file.owner:
            found = list(_faults(index, file, verdict.reference, verdict.target))
            yield from found if found and verdict.is_edge and verdict.stance == "meant" else ()


def _faults(index: Index, file: IndexedFile, reference: Reference, target: Part) -> Iterator[Finding]:
    owner, written = file.owner, reference.written
    kit = index.catalog.kits_by_id[owner.kit_id]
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
        cause = "`subagent_type` needs a plugin's agent with its prefix."
        yield rules.UNPREFIXED_AGENT.at(
            file.path, reference.line, message, f"Write '{right}'.", subject=written, cause=cause
        ).mended_by(right)
    declared = {kit.id, *kit.ancestors, *(each.kit_id for each in kit.dependencies)}
    can_declare = any(each.installs_dependencies and each.id in kit.runtimes for each in runtimes)
    if owner.plugin and can_declare and target.kit_id not in declared:
        message = (
            f"'{written}' is in the plugin '{target.plugin}', which is not installed with '{owner.plugin}'."
        )
        advice = f'Add "{target.plugin}" to `dependencies` in {kit.manifest}.'
        cause = f"'{owner.plugin}' calls into the plugin '{target.plugin}' without depending on it."
        yield rules.UNDECLARED_PLUGIN.at(
            file.path, reference.line, message, advice, subject=written, cause=cause
        )
