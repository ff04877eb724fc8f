"""References by name that lead to no skill, agent or command."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillgraph.checks.commands import SlashUse, is_run
from skillgraph.model.finding import SEVERITIES, Finding, Rule
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference, ResolvedName
from skillgraph.model.rules import references as rules
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.index import Index, IndexedFile
from skillgraph.resolve.intent import (
    is_about_another_plugin,
    is_example,
    is_history,
    is_optional,
    is_placeholder,
    is_template,
)
from skillgraph.resolve.names import fold
from skillgraph.resolve.sentence import Sentence, sentence_of
from skillgraph.runtimes import BUILT_IN_AGENTS, BUILT_IN_COMMANDS, BUILT_IN_SKILLS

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
# `kit:name` is also how scopes, labels, events and settings are written.
_NO_SKILL = re.compile(
    r"\b(?:scopes?|permissions?|labels?|events?|tags?|keys?|roles?|topics?|channels?)\b", re.I
)
_CALLED_A_PART = re.compile(r"\b(?:skills?|(?:sub-?)?agents?|commands?|see)\b|技能", re.I)
_INDEFINITE = re.compile(r"\b(?:an?|any|your|own|new)\W*$", re.I)
_SKILL_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


def broken_names(index: Index) -> Iterator[Finding]:
    judge = _Judge(index)
    for file in index.with_documents():
        if is_history(file):
            continue
        # A file in several kits is resolved in each, and has each fault once.
        failures: dict[Reference, list[tuple[Part, ResolvedName]]] = {}
        for owner in file.owners:
            for reference, resolution in file.names[owner.id]:
                if resolution.status != "found" and _counts(file, reference):
                    failures.setdefault(reference, []).append((owner, (reference, resolution)))
        # The scanner can meet one reference in two ways. The surer finding stands.
        found: dict[tuple[int, str], Finding] = {}
        for reference, views in failures.items():
            owner, resolved = views[0]
            if owner.inherited_from and len({part.kit_id for part, _ in views}) == len(file.owners):
                owner = replace(owner, inherited_from=None)
            if finding := judge.finding(file, owner, resolved):
                key = (reference.line, reference.name)
                found[key] = min(found.get(key, finding), finding, key=_doubt)
        yield from found.values()


def _doubt(finding: Finding) -> int:
    return SEVERITIES.index(finding.severity)


def _counts(file: IndexedFile, reference: Reference) -> bool:
    """Code blocks are examples, but those of a README show its readers what to type."""
    if not file.is_document:
        return not reference.is_example
    return reference.form in ("prefixed", "slash") and (
        reference.written[0] == "/" or not reference.is_example
    )


class _Judge:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._advice = NameAdvice(index.resolver)
        self._slashes = SlashUse(index.with_documents())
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
        # A plugin with no skill or command of its own is put together when it is published.
        filled = {
            fold(part.kit_id) for part in (*catalog.parts, *left_out) if part.type in ("skill", "command")
        }
        self._assembled_later = self._kit_ids - filled
        # The prefixes with which the root's own texts name parts that do exist.
        self._prefixes_in_use = {
            fold(reference.qualifier or "")
            for file in index.files.values()
            for reference, resolution in file.names[file.owner.id]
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
        what = "agent" if reference.wants == "agent" else "skill"
        what += " or command" if reference.form == "slash" else ""
        where = f" in the kit '{owner.kit_id}'" if owner.inherited_from else ""
        message = f"'{reference.written}' names no {what}{where}."
        if left_out:
            advice = f"It is at {left_out.source_path}, but its kit's manifest leaves it out."
            return rule.at(file.path, reference.line, message, advice, subject=reference.written)
        return self._advice.missing(rule, file.path, owner, reference, message)

    def _rule(self, file: IndexedFile, owner: Part, reference: Reference) -> Rule | None:
        name = fold(reference.name)
        if not reference.qualifier and name in (
            BUILT_IN_AGENTS if reference.wants == "agent" else BUILT_IN_SKILLS
        ):
            return None
        if reference.confidence == "explicit" and not reference.is_mention:
            return rules.MISSING_AGENT if reference.relation == "delegates_to" else rules.MISSING_SKILL
        if is_placeholder(reference.name) or is_placeholder(name) or name in _ANY_NAME:
            return None
        if reference.confidence == "explicit" and reference.kind != "related":
            return rules.MISSING_AGENT if reference.wants == "agent" else rules.MISSING_SKILL
        sentence = sentence_of(file.document, reference)
        rule = self._rule_of_form(file, owner, reference, sentence)
        if rule and (
            is_optional(sentence, reference) or is_example(sentence, reference) or is_template(file)
        ):
            return rules.UNSURE
        return rule

    def _rule_of_form(
        self, file: IndexedFile, owner: Part, reference: Reference, sentence: Sentence
    ) -> Rule | None:
        name = fold(reference.name)
        if reference.relation == "delegates_to":
            # Without a prefix, it may be an agent of the user's own.
            return (
                rules.MISSING_AGENT if reference.qualifier and reference.certain else rules.MISSING_DELEGATE
            )
        if reference.form == "prefixed":
            return self._prefixed_rule(owner, reference, sentence)
        if is_about_another_plugin(sentence, self._kit_ids):
            return None
        if reference.form == "slash":
            return self._slashes.rule_for(file, reference, sentence)
        if reference.form == "call":
            return rules.MISSING_SKILL
        if reference.form == "prose":
            # "A `lint` skill" is any skill of that sort.
            return rules.UNSURE if _INDEFINITE.search(sentence.before) else rules.MISSING_SKILL.as_warning
        # Under Related Skills, a code span amid prose can be anything, such as a verdict or a plugin.
        is_item = _STARTS_ITEM.search(sentence.before) or reference.context.zone == "frontmatter"
        is_name = (
            _SKILL_NAME.fullmatch(reference.name) and reference.name == name and name not in self._kit_ids
        )
        return rules.MISSING_RELATED if is_item and (is_name or reference.form == "path") else None

    def _prefixed_rule(self, owner: Part, reference: Reference, sentence: Sentence) -> Rule | None:
        """The root's own prefix is certain only on something that is used as a skill."""
        name, prefix = fold(reference.name), fold(reference.qualifier or "")
        # In `kit:plan:fast`, the last word can be an argument.
        if self._index.resolver.resolve(reference._replace(name=name.partition(":")[0]), owner).matches:
            return None
        bare = reference._replace(qualifier=None, form="call")
        if prefix in self._assembled_later and self._index.resolver.resolve(bare, owner).matches:
            return None
        if reference.written[0] in "/$" or reference.kind:
            return rules.MISSING_SKILL.as_warning if reference.is_example else rules.MISSING_SKILL
        beside = f"{sentence.before[-40:]} {sentence.after[:20]}"
        if _IMAGE_TAG.fullmatch(name) or _RUNS_A_TASK.search(sentence.before) or ":" in name:
            return None
        if _NO_SKILL.search(f"{beside} {reference.context.column}") and not _CALLED_A_PART.search(beside):
            return None
        if is_run(sentence) or _CALLED_A_PART.search(beside):
            return rules.MISSING_SKILL
        if prefix in self._prefixes_in_use:
            return rules.MISSING_SKILL.as_warning
        return None if prefix in self._mere_folders else rules.UNSURE


def _is_built_in_command(resolved: ResolvedName) -> bool:
    """`Typically precedes: /compact` is sound. It names no skill, and needs none."""
    reference, resolution = resolved
    is_command = reference.form == "slash" and fold(reference.name) in _CHORES
    return is_command and resolution.status == "missing"
