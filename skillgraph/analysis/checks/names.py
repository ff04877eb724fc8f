"""References by name that lead to no skill, agent or command."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.analysis.checks import built_ins
from skillgraph.analysis.checks.intent import Sentence, is_history, is_placeholder, is_template, sentence_of
from skillgraph.analysis.checks.slashes import command_rule, is_run
from skillgraph.analysis.references import Resolved
from skillgraph.analysis.resolve import fold
from skillgraph.analysis.survey import Source, Survey
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.mention import Mention
from skillgraph.model.part import Part
from skillgraph.model.rules import references as rules

_ANY_NAME = frozenset({"skill", "command", "agent", "cmd", "slash", "slash-command", "type", "subagent"})
_STARTS_ITEM = re.compile(r"(?:^|[:：,，|]|\band|\bor)[\s*_`]*$")
# A plugin can share its name with an image or with a project's scripts: `python:3.12`, `npm run db:seed`.
_IMAGE_TAG = re.compile(r"v?\d+(?:\.\d+)*(?:-.*)?|latest|lts|stable|alpine|slim")
_RUNS_A_TASK = re.compile(
    r"""(?:\b(?:npm|pnpm|yarn|bun|deno|composer|mise|turbo|nx)(?:\ (?:run|run-script|task))?
    |\b(?:rake|rails|artisan|gulp|grunt|mvn|gradlew?)|`(?:make|just|task))$""",
    re.VERBOSE,
)
_SKILL_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def broken_names(survey: Survey) -> Iterator[Finding]:
    judge = _Judge(survey)
    for source in survey.sources:
        if is_history(source):
            continue
        # A file in several kits is resolved in each, and has each fault once.
        failures: dict[Mention, list[tuple[Part, Resolved]]] = {}
        for owner, references in survey.names_in(source):
            for each in references:
                if each.resolution.status != "found" and not each.mention.example:
                    failures.setdefault(each.mention, []).append((owner, each))
        # The scanner can meet one reference in two ways, and gives the stronger first.
        reported: set[tuple[int, str]] = set()
        for mention, views in failures.items():
            owner, resolved = views[0]
            if len({member.kit_id for member, _ in views}) == len(source.owners):
                owner = replace(owner, inherited_from=None)
            key = (mention.line, mention.name)
            if key not in reported and (finding := judge.finding(source, owner, resolved)):
                reported.add(key)
                yield finding


class _Judge:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._references = survey.references
        self._slash_habits: dict[str, bool] = {}
        catalog = survey.catalog
        internal = {kit.id for kit in catalog.kits if kit.internal}
        self._kit_ids = {fold(kit.id) for kit in catalog.kits}
        left_out = [each for each in catalog.unlisted if each.kit_id not in internal]
        self._left_out_paths = {each.source_path for each in left_out}
        self._left_out = {
            fold(name): each
            for each in left_out
            for name in ((each.name, each.slug, each.folder_name) if each.type == "skill" else (each.name,))
        }
        # A kit that is only named after its folder, such as `app`, does not make `app:main` a reference.
        self._mere_folders = {fold(kit.id) for kit in catalog.kits if not kit.manifest}
        self._mere_folders -= {prefix for kit in catalog.kits for prefix in kit.prefixes}
        if self._mere_folders:
            self._mere_folders -= {
                fold(mention.qualifier or "")
                for skill in catalog.skills
                for mention, resolution in self._references.of(skill)
                if mention.form == "prefixed" and resolution.status == "found"
            }

    def finding(self, source: Source, owner: Part, resolved: Resolved) -> Finding | None:
        mention, resolution = resolved
        left_out = self._left_out.get(fold(mention.name))
        if left_out and owner.source_path in self._left_out_paths:
            return None
        if mention.relation in WORKFLOW_KINDS or resolution.status == "ambiguous":
            # A passing mention that fits several skills is no fault: any of them will do for a reader.
            if mention.confidence == "heuristic" or source.is_bundled or _is_built_in_command(resolved):
                return None
            return self._references.lost_edge(owner, mention, resolution)
        # Links have a check of their own, which knows about files.
        if resolution.status != "missing" or mention.form == "link":
            return None
        rule = self._rule(source, owner, mention)
        if rule is None:
            return None
        what = "agent" if mention.relation == "delegates_to" else "skill"
        what += " or command" if mention.form == "slash" else ""
        where = f" in the kit '{owner.kit_id}'" if owner.inherited_from else ""
        if left_out:
            advice = f"It is at {left_out.source_path}, but its kit's manifest leaves it out."
        else:
            advice = self._references.advice(mention, owner.kit_id)
        return rule.at(source.path, mention.line, f"'{mention.written}' names no {what}{where}.", advice)

    def _rule(self, source: Source, owner: Part, mention: Mention) -> Rule | None:
        name = fold(mention.name)
        if not mention.qualifier and mention.relation == "delegates_to" and name in built_ins.AGENTS:
            return None
        if mention.confidence == "explicit":
            return rules.MISSING_AGENT if mention.relation == "delegates_to" else rules.MISSING_SKILL
        if is_placeholder(mention.name) or is_placeholder(name) or name in _ANY_NAME:
            return None
        sentence = sentence_of(self._survey, source.path, mention)
        if sentence.is_indented_code:
            return None
        rule = self._rule_of_form(source, owner, mention, sentence)
        if rule and (sentence.is_optional or sentence.is_example or is_template(source)):
            return rules.UNSURE
        return rule

    def _rule_of_form(self, source: Source, owner: Part, mention: Mention, sentence: Sentence) -> Rule | None:
        name = fold(mention.name)
        if mention.relation == "delegates_to":
            return rules.MISSING_DELEGATE
        if mention.form == "prefixed":
            # In `kit:plan:fast`, the last word can be an argument.
            head = mention._replace(name=mention.name.partition(":")[0])
            if self._references.resolver.resolve(head, owner.kit_id).matches:
                return None
            has_sigil = mention.written[0] in "/$"
            if not has_sigil and (_IMAGE_TAG.fullmatch(name) or _RUNS_A_TASK.search(sentence.before)):
                return None
            is_marked = has_sigil or is_run(sentence)
            return (
                rules.MISSING_SKILL
                if is_marked or fold(mention.qualifier or "") not in self._mere_folders
                else None
            )
        if sentence.is_about_another_plugin(self._kit_ids):
            return None
        if mention.form == "slash":
            return command_rule(name, sentence, is_habit=self._writes_slashes(source.path, owner))
        if mention.form in ("call", "prose"):
            return None if name in built_ins.SKILLS else rules.MISSING_SKILL
        # Under Related Skills, a code span amid prose can be anything, such as a verdict or a plugin.
        is_item = _STARTS_ITEM.search(sentence.before) or sentence.in_frontmatter
        is_name = _SKILL_NAME.fullmatch(mention.name) and mention.name == name and name not in self._kit_ids
        return rules.MISSING_RELATED if is_item and (is_name or mention.form == "path") else None

    def _writes_slashes(self, path: str, owner: Part) -> bool:
        """Whether a file writes `/name` for skills or commands that do exist."""
        if path not in self._slash_habits:
            references = self._references.of_file(path, owner)
            self._slash_habits[path] = any(
                each.mention.form == "slash" and each.resolution.target for each in references
            )
        return self._slash_habits[path]


def _is_built_in_command(resolved: Resolved) -> bool:
    """`Typically precedes: /compact` is sound. It names no skill, and needs none."""
    mention = resolved.mention
    is_command = mention.form == "slash" and fold(mention.name) in built_ins.CHORES
    return is_command and resolved.resolution.status == "missing"
