"""All that touches one skill. Unlike the graph, this counts what reference files and commands say too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from skillgraph.analysis.select import match_nodes, near_names
from skillgraph.analysis.survey import Source, Survey
from skillgraph.analysis.tokens import estimate_tokens, tokens_of
from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.graph import WORKFLOW_KINDS, Location
from skillgraph.model.mention import CONFIDENCES, Mention
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown
from skillgraph.model.profile import BundledFile, Connection, FlowUse, Profile

_Evidence = tuple[Part, Source, Mention]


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


def profile_of(skill: Part, survey: Survey, flows: Iterable[Flow], findings: Iterable[Finding]) -> Profile:
    evidence: dict[str, list[_Evidence]] = defaultdict(list)
    for source in survey.sources:
        for owner, references in survey.names_in(source):
            for mention, resolution in references:
                target = resolution.target
                if target and (owner is skill) != (target is skill):
                    side = _side(owner, mention, target, outgoing=owner is skill)
                    evidence[side].append((target if owner is skill else owner, source, mention))
    # The scanner also sees each workflow statement as a mention, which would only repeat it.
    stated = {_place(each) for side in ("before", "after") for each in evidence[side]}
    for side in ("mentions", "mentioned_by"):
        evidence[side] = [each for each in evidence[side] if _place(each) not in stated]
    files = survey.catalog.files_of(skill)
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
        flows=tuple(_flow_uses(skill, flows, own_paths, survey.catalog)),
        files=tuple(_bundled(survey, skill, files)),
        findings=tuple(finding for finding in findings if finding.path in own_paths),
    )


def _side(owner: Part, mention: Mention, target: Part, *, outgoing: bool) -> str:
    if mention.relation in WORKFLOW_KINDS and owner.type == "skill" and target.type == "skill":
        return "before" if (mention.relation == "typically_follows") == outgoing else "after"
    if outgoing:
        return "delegates_to" if mention.relation == "delegates_to" else "mentions"
    return "used_by" if owner.type == "agent" else "mentioned_by"


def _place(evidence: _Evidence) -> tuple[str, str, int]:
    other, source, mention = evidence
    return other.id, source.path, mention.line


def _connections(evidence: list[_Evidence]) -> tuple[Connection, ...]:
    def strength(each: _Evidence) -> tuple[object, ...]:
        other, source, mention = each
        rank = CONFIDENCES.index(mention.confidence)
        return other.id, rank, mention.example, source.is_bundled, source.path, mention.line

    ordered = sorted(evidence, key=strength)
    connections = []
    for _, group in groupby(ordered, key=lambda each: each[0].id):
        lines = list(group)
        locations: dict[tuple[str, int], Location] = {}
        for _, source, mention in lines:
            locations.setdefault(
                (source.path, mention.line), Location(source.path, mention.line, mention.quote)
            )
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


def _bundled(survey: Survey, skill: Part, files: list[str]) -> Iterator[BundledFile]:
    named_at: dict[str, Location] = {}
    own = [source for source in survey.sources if any(owner is skill for owner in source.owners)]
    for source in sorted(own, key=lambda source: source.is_bundled):
        markdown = survey.texts.markdown(source.path)
        for mention, (status, path) in survey.paths_in(source):
            if markdown and status in ("found", "displaced") and path != source.path:
                quote = markdown.quote(mention.offset, mention.offset + len(mention.written))
                named_at.setdefault(path, Location(source.path, mention.line, quote))
    for path in files:
        markdown = survey.texts.markdown(path) if is_markdown(path) else None
        yield BundledFile(path, estimate_tokens(markdown.text) if markdown else None, named_at.get(path))
