"""All that touches one skill. Unlike the graph, this counts what reference files and commands say too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from skillgraph.analysis.index import Index, IndexedFile
from skillgraph.analysis.select import match_nodes, near_names
from skillgraph.analysis.tokens import estimate_tokens, tokens_of
from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import WORKFLOW_KINDS, Location
from skillgraph.model.part import Part
from skillgraph.model.profile import BundledFile, Connection, FlowUse, Profile
from skillgraph.model.reference import CONFIDENCES, Reference

_Evidence = tuple[Part, IndexedFile, Reference]


def skills_named(catalog: Catalog, name: str) -> list[Part]:
    """The skills that fit a name as `graph --skill` takes it, or a path. Raises if none does."""
    path = name.replace("\\", "/").removeprefix("./").rstrip("/")
    matches = match_nodes(catalog.skills, name) or [
        skill for skill in catalog.skills if path in (skill.folder, skill.source_path)
    ]
    if matches:
        return [each for each in matches if each.type == "skill"]
    advice = near_names(catalog.skills, name) or " `skills graph --json` lists them."
    if agents := match_nodes(catalog.agents, name):
        advice = f" It is an agent: try `skills graph --agents --skill {agents[0].id}`."
    elif hidden := match_nodes([each for each in catalog.unlisted if each.type == "skill"], name):
        advice = f" It is at {hidden[0].source_path}, but no kit exports or inherits it."
    elif not catalog.skills:
        advice = f" No SKILL.md was found under {catalog.root}; choose another folder with --root."
    raise SkillgraphError(f"No skill matches '{name}'.{advice}", "unknown_skill")


def profile_of(skill: Part, index: Index, flows: Iterable[Flow], findings: Iterable[Finding]) -> Profile:
    evidence: dict[str, list[_Evidence]] = defaultdict(list)
    for source in index.files.values():
        for owner in source.owners:
            for reference, resolution in source.names[owner.id]:
                target = resolution.target
                if target and (owner is skill) != (target is skill):
                    side = _side(owner, reference, target, outgoing=owner is skill)
                    evidence[side].append((target if owner is skill else owner, source, reference))
    # The scanner also sees each workflow statement as a mention, which would only repeat it.
    stated = {_place(each) for side in ("before", "after") for each in evidence[side]}
    for side in ("mentions", "mentioned_by"):
        evidence[side] = [each for each in evidence[side] if _place(each) not in stated]
    files = index.catalog.files_of(skill)
    own_paths = {skill.source_path, *files}
    return Profile(
        skill=skill,
        tokens=tokens_of(skill),
        before=_connections(evidence["before"]),
        after=_connections(evidence["after"]),
        mentions=_connections(evidence["mentions"]),
        mentioned_by=_connections(evidence["mentioned_by"]),
        delegates_to=_connections(evidence["delegates_to"]),
        used_by=_connections(evidence["used_by"]),
        flows=tuple(_flow_uses(skill, flows, own_paths, index.catalog)),
        files=tuple(_bundled(index, skill, files)),
        findings=tuple(finding for finding in findings if finding.path in own_paths),
    )


def _side(owner: Part, reference: Reference, target: Part, *, outgoing: bool) -> str:
    if reference.relation in WORKFLOW_KINDS and owner.type == "skill" and target.type == "skill":
        return "before" if (reference.relation == "typically_follows") == outgoing else "after"
    if outgoing:
        return "delegates_to" if reference.relation == "delegates_to" else "mentions"
    return "used_by" if owner.type == "agent" else "mentioned_by"


def _place(evidence: _Evidence) -> tuple[str, str, int]:
    other, source, reference = evidence
    return other.id, source.path, reference.line


def _connections(evidence: list[_Evidence]) -> tuple[Connection, ...]:
    def strength(each: _Evidence) -> tuple[object, ...]:
        other, source, reference = each
        rank = CONFIDENCES.index(reference.confidence)
        return other.id, rank, reference.is_example, source.is_bundled, source.path, reference.line

    ordered = sorted(evidence, key=strength)
    connections = []
    for _, group in groupby(ordered, key=lambda each: each[0].id):
        lines = list(group)
        locations: dict[tuple[str, int], Location] = {}
        for _, source, reference in lines:
            locations.setdefault((source.path, reference.line), source.location(reference))
        connections.append(Connection(lines[0][0], lines[0][2].confidence, tuple(locations.values())))
    return tuple(connections)


def _flow_uses(
    skill: Part, flows: Iterable[Flow], own_paths: set[str], catalog: Catalog
) -> Iterator[FlowUse]:
    for flow in flows:
        references = [*flow.requires, *(step.reference for step in flow.steps if step.reference)]
        naming = [each for each in references if each.kind == "skill" and each.target == skill.id]
        if flow.path in own_paths or (
            flow.fragments and catalog.skill_folder_of(f"{flow.path}/") == skill.folder
        ):
            yield FlowUse(flow, is_own=True)
        elif naming:
            yield FlowUse(flow, is_own=False, line=naming[0].line)


def _bundled(index: Index, skill: Part, files: list[str]) -> Iterator[BundledFile]:
    named_at: dict[str, Location] = {}
    own = {file.path: file for file in index.files_of(skill)}
    for file in own.values():
        for reference, (status, path, _) in file.paths:
            if status in ("found", "displaced") and path != file.path:
                named_at.setdefault(path, file.location(reference))
    for path in files:
        yield BundledFile(
            path, estimate_tokens(own[path].document.text) if path in own else None, named_at.get(path)
        )
