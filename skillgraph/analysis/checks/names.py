"""References by name that lead to no skill, agent or command."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.analysis.checks.intent import (
    is_about_another_plugin,
    is_example,
    is_history,
    is_optional,
    is_placeholder,
    is_template,
)
from skillgraph.analysis.checks.slashes import command_rule, is_run
from skillgraph.analysis.index import Index, IndexedFile
from skillgraph.analysis.name_advice import NameAdvice
from skillgraph.analysis.resolve_names import fold
from skillgraph.analysis.sentence import Sentence, sentence_of
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference, ResolvedName
from skillgraph.model.rules import references as rules
from skillgraph.model.runtimes import BUILT_IN_AGENTS, BUILT_IN_COMMANDS, BUILT_IN_SKILLS

_ANY_NAME = frozenset({"skill", "command", "agent", "cmd", "slash", "slash-command", "type", "subagent"})
_STARTS_ITEM = re.compile(r"(?:^|[:：,，|]|\band|\bor)[\s*_`]*$")
# A plugin can share its name with an image or with a project's scripts: `python:3.12`, `npm run db:seed`.
_IMAGE_TAG = re.compile(r"v?\d+(?:\.\d+)*(?:-.*)?|latest|lts|stable|alpine|slim")
_RUNS_A_TASK = re.compile(
    r"""(?:\b(?:npm|pnpm|yarn|bun|deno|composer|mise|turbo|nx)(?:\ (?:run|run-script|task))?
    |\b(?:rake|rails|artisan|gulp|grunt|mvn|gradlew?)|`(?:make|just|task))$""",
    re.VERBOSE,
)
# In a workflow statement, these are more likely a skill of the kit's own that has gone.
_WORK = {
    "code-review",
    "debug",
    "plan",
    "release-notes",
    "review",
    "security-review",
    "summarize",
    "deep-research",
    "verify",
}
_CHORES = BUILT_IN_COMMANDS - _WORK
_NEARBY = 200
_SKILL_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def broken_names(index: Index) -> Iterator[Finding]:
    judge = _Judge(index)
    for file in index.files.values():
        if is_history(file):
            continue
        # A file in several kits is resolved in each, and has each fault once.
        failures: dict[Reference, list[tuple[Part, ResolvedName]]] = {}
        for owner in file.owners:
            for reference, resolution in file.names[owner.id]:
                if resolution.status != "found" and not reference.is_example:
                    failures.setdefault(reference, []).append((owner, (reference, resolution)))
        # The scanner can meet one reference in two ways, and gives the stronger first.
        reported: set[tuple[int, str]] = set()
        for reference, views in failures.items():
            owner, resolved = views[0]
            if len({part.kit_id for part, _ in views}) == len(file.owners):
                owner = replace(owner, inherited_from=None)
            key = (reference.line, reference.name)
            if key not in reported and (finding := judge.finding(file, owner, resolved)):
                reported.add(key)
                yield finding


class _Judge:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._advice = NameAdvice(index.resolver)
        self._slash_habits: dict[str, bool] = {}
        catalog = index.catalog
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
                fold(reference.qualifier or "")
                for skill in catalog.skills
                for reference, resolution in index.names_of(skill)
                if reference.form == "prefixed" and resolution.status == "found"
            }

    def finding(self, file: IndexedFile, owner: Part, resolved: ResolvedName) -> Finding | None:
        reference, resolution = resolved
        left_out = self._left_out.get(fold(reference.name))
        if left_out and owner.source_path in self._left_out_paths:
            return None
        if reference.relation in WORKFLOW_KINDS or resolution.status == "ambiguous":
            # A passing mention that fits several skills is no fault: any of them will do for a reader.
            if reference.is_mention or file.is_bundled or _is_built_in_command(resolved):
                return None
            return self._advice.lost_edge(file.path, owner, reference, resolution)
        # Links have a check of their own, which knows about files.
        if resolution.status != "missing" or reference.form == "link":
            return None
        rule = self._rule(file, owner, reference)
        if rule is None:
            return None
        what = "agent" if reference.relation == "delegates_to" else "skill"
        what += " or command" if reference.form == "slash" else ""
        where = f" in the kit '{owner.kit_id}'" if owner.inherited_from else ""
        if left_out:
            advice = f"It is at {left_out.source_path}, but its kit's manifest leaves it out."
        else:
            advice = self._advice.advice(reference, owner.kit_id)
        message = f"'{reference.written}' names no {what}{where}."
        return rule.at(file.path, reference.line, message, advice, subject=reference.written)

    def _rule(self, file: IndexedFile, owner: Part, reference: Reference) -> Rule | None:
        name = fold(reference.name)
        if not reference.qualifier and reference.relation == "delegates_to" and name in BUILT_IN_AGENTS:
            return None
        if reference.confidence == "explicit" and not reference.is_mention:
            return rules.MISSING_AGENT if reference.relation == "delegates_to" else rules.MISSING_SKILL
        if is_placeholder(reference.name) or is_placeholder(name) or name in _ANY_NAME:
            return None
        sentence = sentence_of(file.document, reference)
        rule = self._rule_of_form(file, owner, reference, sentence)
        if rule and (is_optional(sentence, reference) or is_example(sentence) or is_template(file)):
            return rules.UNSURE
        return rule

    def _rule_of_form(
        self, file: IndexedFile, owner: Part, reference: Reference, sentence: Sentence
    ) -> Rule | None:
        name = fold(reference.name)
        if reference.relation == "delegates_to":
            return rules.MISSING_DELEGATE
        if reference.form == "prefixed":
            # In `kit:plan:fast`, the last word can be an argument.
            head = reference._replace(name=reference.name.partition(":")[0])
            if self._index.resolver.resolve(head, owner).matches:
                return None
            has_sigil = reference.written[0] in "/$"
            if not has_sigil and (_IMAGE_TAG.fullmatch(name) or _RUNS_A_TASK.search(sentence.before)):
                return None
            is_marked = has_sigil or is_run(sentence)
            return (
                rules.MISSING_SKILL
                if is_marked or fold(reference.qualifier or "") not in self._mere_folders
                else None
            )
        if is_about_another_plugin(sentence, self._kit_ids):
            return None
        if reference.form == "slash":
            nearby = file.document.text[max(0, reference.start - _NEARBY) : reference.end + _NEARBY]
            return command_rule(name, sentence, nearby, is_habit=self._writes_slashes(file, owner))
        if reference.form in ("call", "prose"):
            return None if name in BUILT_IN_SKILLS else rules.MISSING_SKILL
        # Under Related Skills, a code span amid prose can be anything, such as a verdict or a plugin.
        is_item = _STARTS_ITEM.search(sentence.before) or reference.context.zone == "frontmatter"
        is_name = (
            _SKILL_NAME.fullmatch(reference.name) and reference.name == name and name not in self._kit_ids
        )
        return rules.MISSING_RELATED if is_item and (is_name or reference.form == "path") else None

    def _writes_slashes(self, file: IndexedFile, owner: Part) -> bool:
        """Whether a file writes `/name` for skills or commands that do exist."""
        if file.path not in self._slash_habits:
            self._slash_habits[file.path] = any(
                reference.form == "slash" and resolution.target
                for reference, resolution in file.names[owner.id]
            )
        return self._slash_habits[file.path]


def _is_built_in_command(resolved: ResolvedName) -> bool:
    """`Typically precedes: /compact` is sound. It names no skill, and needs none."""
    reference, resolution = resolved
    is_command = reference.form == "slash" and fold(reference.name) in _CHORES
    return is_command and resolution.status == "missing"
