"""References by name that lead to no skill, agent or command, or to several."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import SEVERITIES, Finding, Rule
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.dead_names import RootHabits, dead_names, root_habits
from skillgraph.resolve.index import UNRESOLVED, Index
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.names import fold, names_of
from skillgraph.resolve.reach import Reach
from skillgraph.runtimes import BUILT_IN_CHORES

# By the form of a dead name: the rule if it is sure, and if it is only likely.
_RULES: dict[str, tuple[Rule, Rule]] = {
    "delegation": (rules.MISSING_AGENT, rules.MISSING_DELEGATE),
    "prefixed": (rules.MISSING_SKILL.as_warning, rules.MISSING_SKILL.as_warning),
    "call": (rules.MISSING_SKILL, rules.MISSING_SKILL.as_warning),
    "prose": (rules.MISSING_SKILL.as_warning, rules.UNKNOWN_SKILL),
    "slash": (rules.MISSING_COMMAND, rules.UNKNOWN_COMMAND),
}


def broken_names(index: Index) -> Iterator[Finding]:
    habits = root_habits(index)
    for file in dict.fromkeys(file for file, _ in index.ask(UNRESOLVED)):
        yield from index.of_file(file, _broken_in, habits)


def _unexported(catalog: Catalog) -> tuple[dict[str, Part], set[str]]:
    """The parts that their kits' manifests leave out, by name, and their files."""
    parts = [
        it for it in catalog.unlisted if it.role != "copy" and not catalog.kits_by_id[it.kit_id].internal
    ]
    return {fold(name): part for part in parts for name in names_of(part)}, {it.source_path for it in parts}


def _broken_in(index: Index, file: IndexedFile, habits: RootHabits) -> Iterator[Finding]:
    advice, reach = NameAdvice(index.resolver), Reach(index)
    left_out, unexported_files = index.of_catalog(_unexported)
    dead = (each for each in dead_names(index, file, habits) if each.reference.relation not in WORKFLOW_KINDS)
    # A line may name one thing twice. The surer finding stands.
    found: dict[tuple[int, str], Finding] = {}
    for owner, verdict in _once_each(file, [*_lost_edges(index, file), *dead]):
        reference, hidden = verdict.reference, left_out.get(fold(verdict.reference.name))
        if hidden and owner.source_path in unexported_files:
            continue
        if reference.relation in WORKFLOW_KINDS or verdict.status == "ambiguous":
            finding = advice.lost_edge(file.path, owner, reference, verdict.resolution)
            # A runtime chooses among namesakes by itself, so only a statement for the graph is at fault.
            finding = replace(finding, severity="info") if finding and not verdict.is_declared else finding
        else:
            rule = _rule(verdict)
            rule = reach.capped(rule, file, is_prose=rule.severity != "error" and not reference.qualifier)
            finding = _dead_name(advice, rule, file.path, owner, verdict, hidden)
        if finding:
            key = reference.line, reference.name
            found[key] = min(
                found.get(key, finding), finding, key=lambda each: SEVERITIES.index(each.severity)
            )
    yield from found.values()


def _lost_edges(index: Index, file: IndexedFile) -> Iterator[Verdict]:
    """A passing mention that fits several skills is no fault: any of them will do for a reader."""
    for verdict in index.of_file(file, UNRESOLVED.work) if file.is_definition else ():
        reference = verdict.reference
        is_lost = reference.relation in WORKFLOW_KINDS or (verdict.matches and not reference.is_mention)
        # `Typically precedes: /compact` is sound. It names no skill, and needs none.
        is_built_in = reference.form == "slash" and fold(reference.name) in BUILT_IN_CHORES
        if is_lost and not reference.is_in_code_block and not (is_built_in and not verdict.matches):
            yield verdict


def _once_each(file: IndexedFile, faults: Iterable[Verdict]) -> Iterator[tuple[Part, Verdict]]:
    """A file in several kits is judged in each. A fault that all of them share is the file's own."""
    views: dict[Reference, list[Verdict]] = defaultdict(list)
    for verdict in faults:
        views[verdict.reference].append(verdict)
    for verdict, *others in views.values():
        is_shared = verdict.owner.inherited_from and 1 + len(others) == len(file.owners)
        yield replace(verdict.owner, inherited_from=None) if is_shared else verdict.owner, verdict


def _dead_name(
    advice: NameAdvice, rule: Rule, path: str, owner: Part, verdict: Verdict, left_out: Part | None
) -> Finding:
    reference = verdict.reference
    what = "agent" if reference.wants == "agent" else "skill"
    what += " or command" if reference.form == "slash" else ""
    where = f" in the kit '{owner.kit_id}'" if owner.inherited_from else ""
    message = f"'{reference.written}' names no {what}{where}."
    if left_out:
        mend = f"It is at {left_out.source_path}, but its kit's manifest leaves it out."
        finding = rule.at(path, reference.line, message, mend, subject=reference.written)
    else:
        finding = advice.missing(rule, path, owner, reference, message)
    return replace(finding, cause=f"Nothing{where} is called '{fold(reference.written).lstrip('/$')}'.")


def _rule(verdict: Verdict) -> Rule:
    reference = verdict.reference
    if verdict.stance != "meant":
        return rules.UNSURE
    if verdict.is_declared and reference.kind != "related":
        return rules.MISSING_AGENT if reference.wants == "agent" else rules.MISSING_SKILL
    form = "delegation" if reference.relation == "delegates_to" else reference.form
    form = "call" if form == "prefixed" and reference.cue == "Skill()" else form
    return _RULES[form][verdict.certainty != "sure"] if form in _RULES else rules.MISSING_RELATED
