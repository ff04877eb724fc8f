"""Whether `/name` is meant as a part. It is also a route, a folder, or a skill's own sub-command."""

import re
from collections import defaultdict
from collections.abc import Iterable

from skillgraph.model.finding import Rule
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.index import IndexedFile
from skillgraph.resolve.names import fold
from skillgraph.resolve.sentence import Sentence
from skillgraph.runtimes import BUILT_IN_COMMANDS

# Other commands may stand between the verb and this one: "run `/a`, `/b` or `/c`".
_UP_TO_COMMAND = r"(?: (?:the|a))?\W*+(?:[\w:-]+`\W*+(?:(?:and|or|then)\W++)*)*$"
_RUNS = re.compile(
    r"(?:\b(?:(?:re-?)?run(?:s|ning)?|invok(?:e|es|ing)|execut(?:e|es|ing)|typ(?:e|ing)(?!\W*:)|command|skill)\b"
    rf"|运行|执行){_UP_TO_COMMAND}",
    re.I,
)
_MAY_RUN = re.compile(
    r"(?:\b(?:us(?:e|ing)|try|call|launch|trigger|(?:start|begin|continue|finish|up) with|(?:off|over) to)\b"
    rf"|使用|调用){_UP_TO_COMMAND}",
    re.I,
)
_CALLED_COMMAND = re.compile(r"[^`]*`[* ]*(?:(?:(?:slash )?command|skill)\b|命令|技能)", re.I)
_CALLED_PLACE = re.compile(
    r"[^`]*`[* ]*(?:api|page|path|quick action|director(?:y|ies)|folder|volume|flag|switch)\b", re.I
)
_NOT_THE_RUNTIME = re.compile(
    r"""\b(?:GET|POST|PUT|PATCH|DELETE|HTTPS?
    |(?i:endpoints?|routes?|urls?|uris?|curl|webhooks?|probes?|redirects?|bot|slack|discord|telegram|gitlab|chat))\b|接口|路由""",
    re.VERBOSE,
)
_ABOUT_THE_WEB = re.compile(r"\b(?:APIs?|REST\w*|(?i:nouns|server|browser|requests?|pages?|mount\w*))\b")
_SYSTEM_FOLDER = re.compile(
    r"api|app|bin|data|dev|etc|healthz?|home|mnt|opt|proc|root|srv|sys|tmp|usr|var|v?\d+"
)
_NEARBY = 200
_COMMAND_NAME = re.compile(r"[^\W_]+(?:[-_][^\W_]+)*")


def is_run(sentence: Sentence) -> bool:
    """Whether the text runs or uses what follows."""
    return bool(_RUNS.search(sentence.before) or _MAY_RUN.search(sentence.before))


class SlashUse:
    """How each part writes `/name`, in all of its files together."""

    def __init__(self, files: Iterable[IndexedFile]) -> None:
        # Codex invokes a skill as `$name`. To all other parts, that is a variable.
        self._writes_dollars: set[str] = set()
        self._known: dict[str, set[str]] = defaultdict(set)
        self._unknown: dict[str, set[str]] = defaultdict(set)
        # The names that head a table's rows, a list's items or sections, and whether each is a part's.
        listed: dict[tuple[str, tuple[str, ...]], dict[str, bool]] = defaultdict(dict)
        for file in files:
            for reference, resolution in file.names[file.owner.id]:
                if reference.form == "slash" and reference.written[0] == "$":
                    if resolution.target and resolution.target.kit_id == file.owner.kit_id:
                        self._writes_dollars.add(file.owner.id)
                elif reference.form == "slash":
                    name, is_known = fold(reference.name), bool(resolution.matches)
                    (self._known if is_known else self._unknown)[file.owner.id].add(name)
                    if _heads_its_block(file, reference):
                        # A heading is itself the nearest of the headings around it.
                        section = reference.context.headings[reference.context.block == "heading" :][:1]
                        listed[file.path, section][name] = is_known
        self._defined: set[str] = set()
        self._missing_from_index: set[tuple[str, str]] = set()
        for (path, _), names in listed.items():
            unknown = {name for name, is_known in names.items() if not is_known}
            if len(names) - len(unknown) >= max(2, len(unknown)):
                self._missing_from_index |= {(path, name) for name in unknown}
            elif len(unknown) > 1:
                self._defined |= unknown

    def rule_for(self, file: IndexedFile, reference: Reference, sentence: Sentence) -> Rule | None:
        """The rule that a `/name` which names nothing breaks, if any."""
        name, owner = fold(reference.name), file.owner.id
        if name in BUILT_IN_COMMANDS or _SYSTEM_FOLDER.fullmatch(name) or not _COMMAND_NAME.fullmatch(name):
            return None
        if reference.written[0] == "$":
            is_a_skill = owner in self._writes_dollars and not file.is_document
            return _by_sentence(sentence, "", is_habit=True) if is_a_skill else None
        if (file.path, name) in self._missing_from_index:
            return rules.UNKNOWN_COMMAND
        if name in self._defined or file.is_document:
            return None
        nearby = file.document.text[max(0, reference.start - _NEARBY) : reference.end + _NEARBY]
        rule = _by_sentence(sentence, nearby, is_habit=bool(self._known[owner]))
        # A part that is full of commands from nowhere is about another program.
        is_foreign = len(self._unknown[owner] - BUILT_IN_COMMANDS) > 4 + 2 * len(self._known[owner])
        is_thin = rule is rules.UNKNOWN_COMMAND and "-" not in name and not _MAY_RUN.search(sentence.before)
        return rules.UNSURE if rule and (is_foreign or is_thin) else rule


def _heads_its_block(file: IndexedFile, reference: Reference) -> bool:
    context = reference.context
    lead = (
        file.document.text[context.start : reference.start] if reference.start - context.start < 12 else "x"
    )
    return context.block in ("row", "item", "heading") and not any(map(str.isalpha, lead))


def _by_sentence(sentence: Sentence, nearby: str, *, is_habit: bool) -> Rule | None:
    """`is_habit` says that the part writes other skills that way, which makes a command much likelier."""
    if _CALLED_COMMAND.match(sentence.after) or _RUNS.search(sentence.before):
        # "Run `/deploy` to publish the endpoint" is a command, and "in Slack, run `/deploy`" another's.
        return None if _NOT_THE_RUNTIME.search(sentence.before) else rules.MISSING_COMMAND
    if _CALLED_PLACE.match(sentence.after) or _NOT_THE_RUNTIME.search(" ".join(sentence)):
        return None
    is_used = _MAY_RUN.search(sentence.before)
    if is_habit and is_used:
        return rules.MISSING_COMMAND
    about_the_web = _NOT_THE_RUNTIME.search(nearby) or _ABOUT_THE_WEB.search(nearby)
    return rules.UNKNOWN_COMMAND if (is_habit or is_used) and not about_the_web else None
