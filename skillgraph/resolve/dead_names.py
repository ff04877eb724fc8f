"""How sure it is that a name which leads nowhere is meant as a part's. This rests on the whole root."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import last_part, parent
from skillgraph.model.reference import Reference
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.certainty import Certainty
from skillgraph.resolve.index import UNRESOLVED, Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.names import fold
from skillgraph.resolve.wording import Sentence, Stance, is_placeholder
from skillgraph.runtimes import BUILT_IN_AGENTS, BUILT_IN_COMMANDS, BUILT_IN_SKILLS, HOSTED_SKILLS

# A certainty, and the stance if the evidence is so thin that the name may well be someone else's.
_Doubt = tuple[Certainty, Stance | None]
_SURE: _Doubt = ("sure", None)
_LIKELY: _Doubt = ("likely", None)
_THIN: _Doubt = ("likely", "optional")
_DOUBTFUL: _Doubt = ("doubtful", None)

_ANY_NAME = Cue("{nouns}|cmd|slash|type")
_STARTS_ITEM = Cue(r"(?:^|[:：,，|]|{joiners})[\s*_`]*$")
_IN_A_GLOSS = re.compile(r" [—–-] [^|]*$|\([^)]*$")
_SKILL_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_INDEFINITE, _DEFINITE = Cue(r"{indefinite}\W*$", any_case=True), Cue(r"{definite}\W*$", any_case=True)
_ADJECTIVE, _PLURAL = Cue("{adjectives}"), Cue("{plural_ending}")
_ENDS_THE_PHRASE = Cue(r"\W*{nouns.skill}(?! {skill_things})")
_INVOKES = Cue(r"(?:{calls}|{points}|{may_run})(?: {definite})?\W*$", any_case=True)

# A plugin can share its name with an image or with a project's scripts: `python:3.12`, `npm run db:seed`.
_IMAGE_TAG = re.compile(r"v?\d+(?:\.\d+)*(?:-.*)?|latest|lts|stable|alpine|slim")
_RUNS_A_TASK = re.compile(
    r"""(?:\b(?:npm|pnpm|yarn|bun|deno|composer|mise|turbo|nx)(?:\ (?:run|run-script|task))?
    |\b(?:rake|rails|artisan|gulp|grunt|mvn|gradlew?)|`(?:make|just|task))$""",
    re.VERBOSE,
)
_PREFIXED_THING = Cue("{prefixed_things}", any_case=True)
_CALLED_A_PART = Cue("{nouns.skill}|{nouns.agent}|{nouns.command}|{points}", any_case=True)

# Other commands may stand between the verb and this one: "run `/a`, `/b` or `/c`".
_UP_TO_COMMAND = r"(?: (?:{definite}|{indefinite}))?\W*+(?:[\w:-]+`\W*+(?:{joiners}\W++)*)*$"
_RUNS, _MAY_RUN = (
    Cue("{runs}" + _UP_TO_COMMAND, any_case=True),
    Cue("{may_run}" + _UP_TO_COMMAND, any_case=True),
)
_CALLS = Cue("(?:{calls}|{may_run})" + _UP_TO_COMMAND, any_case=True)
_COMMAND_BEFORE = Cue(r"/([\w-]+)`? ?{or_word} ?`?$")
_CALLED_COMMAND = Cue(r"[^`]*`[* ]*(?:{nouns.command}|{nouns.skill})", any_case=True)
_CALLED_PLACE = Cue(r"[^`]*`[* ]*{places}", any_case=True)
_NOT_THE_RUNTIME = Cue(r"\b(?:GET|POST|PUT|PATCH|DELETE|HTTPS?)\b|(?i:{other_programs})")
_ABOUT_THE_WEB = Cue(r"\bREST|(?i:{web_words})")
_SYSTEM_FOLDER = re.compile(
    r"api|app|bin|data|dev|etc|healthz?|home|mnt|opt|proc|root|srv|sys|tmp|usr|var|v?\d+"
)
_COMMAND_NAME = re.compile(r"[^\W_]+(?:[-_][^\W_]+)*")
# Only the first word of `"Code Critic"` is taken for a name.
_GOES_ON_IN_QUOTES = re.compile(r"""(?: \w+){1,3}["']""")
_INSTALLS = re.compile(r"skills (?:add|install) \S*[/@]([\w-]+)\S*(?: --skill[ =]([\w -]+))?")
_NEARBY = 200


class RootHabits(NamedTuple):
    """All that one file's dead names rest on in the files of other parts."""

    prefixes_in_use: frozenset[str]
    # The commands that some text lists as its own.
    defined: frozenset[str]


def root_habits(index: Index) -> RootHabits:
    found = RootHabits(
        frozenset(prefix for _, prefix in index.ask(_PREFIXES)),
        frozenset(name for _, use in index.ask(_SLASHES) for name in use.defined),
    )
    return index.memory.value(RootHabits, found, lambda: found)  # The same object is compared at once.


def dead_names(index: Index, file: IndexedFile, of_root: RootHabits) -> Iterator[Verdict]:
    """Each name that should lead to a part and does not, with its certainty: sure or likely."""
    habits = _Habits(index, of_root)
    for verdict in index.of_file(file, UNRESOLVED.work):
        if verdict.status == "missing" and _is_read(file, verdict.reference):
            certainty, stance = habits.doubt(file, verdict)
            if certainty != "doubtful" and verdict.stance != "past":
                if not verdict.is_declared and _has_a_fallback(index, file, verdict):
                    stance = "optional"
                yield verdict.settled(certainty, stance)


def _has_a_fallback(index: Index, file: IndexedFile, verdict: Verdict) -> bool:
    """Whether the text says what to do without it, here or where the skill's own file names it."""
    skill = index.files.get(file.owner.source_path) if file.role == "bundled" else None
    others = index.of_file(skill, UNRESOLVED.work) if skill else ()
    twins = (each for each in others if each.reference.name == verdict.reference.name)
    return any(each.wording.has_a_fallback_below for each in (verdict, *twins))


def _is_read(file: IndexedFile, reference: Reference) -> bool:
    """Code blocks are examples, but those of a README show its readers what to type. Links are paths."""
    if not file.is_document:
        return not reference.is_in_code_block and reference.form != "link"
    is_typed = reference.written[0] == "/" or not reference.is_in_code_block
    return is_typed and reference.form in ("prefixed", "slash")


class _Habits:
    """How the root's authors write the names that do lead somewhere."""

    def __init__(self, index: Index, of_root: RootHabits) -> None:
        self._resolver, self._slashes = index.resolver, _SlashUse(index, of_root.defined)
        self._kit_ids, self._mere_folders, self._assembled_later, self._groups = index.of_catalog(_folders)
        self._prefixes_in_use, self._advice = of_root.prefixes_in_use, NameAdvice(index.resolver)

    def doubt(self, file: IndexedFile, verdict: Verdict) -> _Doubt:
        doubt, reference = self._by_its_form(file, verdict), verdict.reference
        # Capitals make a title or an abbreviation, as in "this PDF-only skill".
        is_word = reference.form == "prose" and reference.context.zone == "prose"
        if doubt[0] == "doubtful" or (is_word and reference.name != reference.name.lower()):
            return _DOUBTFUL
        if not reference.qualifier and _says_how_to_install(file, reference.name):
            return _THIN
        if verdict.is_declared or reference.form == "call":
            return doubt
        if verdict.wording.is_replaced:
            return _THIN
        # A skill's other pages are often taken from another collection, and name the skills of that one.
        is_bare = doubt == _SURE and reference.form == "prose" and not reference.qualifier
        is_borrowed = file.is_bundled and is_bare and not _CALLS.search(verdict.wording.sentence.before)
        is_guess = is_borrowed or verdict.wording.is_among_examples
        return _THIN if is_guess and not self._is_a_slip(verdict) else doubt

    def _is_a_slip(self, verdict: Verdict) -> bool:
        """Whether a part has nearly that name."""
        return self._advice.suggestion(verdict.reference, verdict.owner.kit_id) is not None

    def _by_its_form(self, file: IndexedFile, verdict: Verdict) -> _Doubt:
        reference, name = verdict.reference, fold(verdict.reference.name)
        # In "the local `pdf` skill", the word before the name is no kit.
        is_bare = not reference.qualifier or (
            reference.form == "prose" and fold(reference.qualifier) not in self._kit_ids
        )
        if is_bare and name in (BUILT_IN_AGENTS if reference.wants == "agent" else BUILT_IN_SKILLS):
            return _DOUBTFUL
        if verdict.is_declared and not reference.is_mention:
            return _SURE
        if is_placeholder(reference.name) or is_placeholder(name) or _ANY_NAME.fullmatch(name):
            return _DOUBTFUL
        if verdict.is_declared and reference.kind != "related":
            return _SURE
        if reference.relation == "delegates_to":
            is_an_ending = reference.cue == "subagent" and _PLURAL.fullmatch(name)  # "the subagent(s)"
            if is_an_ending or _GOES_ON_IN_QUOTES.match(file.document.text, reference.end):
                return _DOUBTFUL
            # Without a prefix, it may be an agent of the user's own.
            return _SURE if reference.qualifier and reference.certain else _LIKELY
        wording = verdict.wording
        if reference.form == "prefixed":
            return self._prefixed(file, verdict, wording.sentence)
        if wording.is_about_another_plugin(self._kit_ids):
            return _DOUBTFUL
        if is_bare and name in HOSTED_SKILLS and reference.form != "slash":
            return _THIN
        if reference.form == "slash":
            return self._slashes.doubt(file, reference, wording.sentence)
        if reference.form == "prose" and (name in self._groups or wording.speaks_of_elsewhere):
            return _THIN
        if reference.form == "prose":
            is_marked = reference.certain or fold(reference.qualifier or "") in self._kit_ids
            return _beside_the_noun(reference.name, wording.sentence, is_marked=is_marked)
        if reference.form == "call":
            return _SURE
        # Under Related Skills, a code span amid prose can be anything, such as a verdict or a plugin.
        is_item = _STARTS_ITEM.search(wording.sentence.before) or reference.context.zone == "frontmatter"
        is_item = is_item and not _IN_A_GLOSS.search(wording.sentence.before)
        is_name = _SKILL_NAME.fullmatch(name) and reference.name == name and name not in self._kit_ids
        return _LIKELY if is_item and (is_name or reference.form == "path") else _DOUBTFUL

    def _prefixed(self, file: IndexedFile, verdict: Verdict, sentence: Sentence) -> _Doubt:
        """The root's own prefix is sure only on something that is used as a skill."""
        reference, owner = verdict.reference, verdict.owner
        name, prefix = fold(reference.name), fold(reference.qualifier or "")
        # In `kit:plan:fast`, the last word can be an argument.
        if self._resolver.resolve(reference._replace(name=name.partition(":")[0]), owner).matches:
            return _DOUBTFUL
        bare = reference._replace(qualifier=None, form="call")
        if prefix in self._assembled_later and self._resolver.resolve(bare, owner).matches:
            return _DOUBTFUL
        if reference.written[0] in "/$" or reference.kind:
            return _LIKELY if reference.is_in_code_block else _SURE
        beside = f"{sentence.before[-40:]} {sentence.after[:20]}"
        if _IMAGE_TAG.fullmatch(name) or _RUNS_A_TASK.search(sentence.before) or ":" in name:
            return _DOUBTFUL
        # `server:get_logs` is how a tool of an MCP server is written, and a skill's name has no underscore.
        if "_" in reference.name and not self._is_a_slip(verdict):
            return _THIN
        if sentence.before.endswith("<!--"):  # A marker that a script looks for.
            return _DOUBTFUL
        if _CALLED_A_PART.search(beside):
            return _SURE
        if _PREFIXED_THING.search(f"{beside} {reference.context.column}"):
            return _DOUBTFUL
        if _RUNS.search(sentence.before) or _MAY_RUN.search(sentence.before):
            return _SURE
        if prefix not in self._prefixes_in_use:
            return _DOUBTFUL if prefix in self._mere_folders else _THIN
        # A plugin also puts its name before its markers, labels and keys.
        return _LIKELY if _is_among_parts(file, verdict) or self._is_a_slip(verdict) else _THIN


def _says_how_to_install(file: IndexedFile, name: str) -> bool:
    """As in `npx skills add owner/repo --skill name`, or `skills install owner/repo/name`."""
    text = file.document.text
    return "skills " in text and any(
        name in names.split() for pair in _INSTALLS.findall(text) for names in pair
    )


def _is_among_parts(file: IndexedFile, verdict: Verdict) -> bool:
    """Whether its column, list or section is said to hold parts, or names one with the same prefix."""
    reference, context = verdict.reference, verdict.reference.context
    if _CALLED_A_PART.search(" ".join((context.column, *context.lead_ins[:1], *context.headings[:1]))):
        return True
    found = (each.reference for each in file.names[verdict.owner.id] if each.target)
    return any(
        it.qualifier == reference.qualifier and it.context.headings == context.headings for it in found
    )


def _folders(catalog: Catalog) -> tuple[set[str], ...]:
    kit_ids = {fold(kit.id) for kit in catalog.kits}
    # A kit that is only named after its folder, such as `app`, does not make `app:main` a reference.
    mere_folders = {fold(kit.id) for kit in catalog.kits if not kit.manifest}
    mere_folders -= {prefix for kit in catalog.kits for prefix in kit.prefixes}
    # A plugin with no skill or command of its own is put together when it is published.
    typed = (part for part in (*catalog.parts, *catalog.unlisted) if part.type in ("skill", "command"))
    assembled_later = kit_ids - {fold(part.kit_id) for part in typed}
    # The folders that hold skills. "A `style` skill" is any of those in `style/`.
    groups = {fold(last_part(parent(skill.folder))) for skill in catalog.skills}
    return kit_ids, mere_folders, assembled_later, groups


def _prefixes_in(_: Index, file: IndexedFile) -> set[str]:
    found = (each.reference for each in file.names[file.owner.id] if each.target)
    return {fold(each.qualifier or "") for each in found if each.form == "prefixed"}


def _beside_the_noun(name: str, sentence: Sentence, *, is_marked: bool) -> _Doubt:
    """As in "the `lint` skill", or with no mark in "invoke the copy-edit skill"."""
    if is_marked:
        # "A `lint` skill" is any skill of that sort.
        return _THIN if _INDEFINITE.search(sentence.before) else _SURE
    if name != name.lower() or _ADJECTIVE.fullmatch(name) or not _ENDS_THE_PHRASE.match(sentence.after):
        return _DOUBTFUL
    return (
        _SURE
        if _INVOKES.search(sentence.before)
        else _LIKELY
        if _DEFINITE.search(sentence.before)
        else _DOUBTFUL
    )


class _SlashUse:
    """How each part writes `/name`, which is also a route, a folder, or a skill's own sub-command."""

    def __init__(self, index: Index, defined: frozenset[str]) -> None:
        self._index, self._defined = index, defined

    def doubt(self, file: IndexedFile, reference: Reference, sentence: Sentence) -> _Doubt:
        name, index, owner = fold(reference.name), self._index, file.owner
        files = (each for each in (*index.files_of(owner), *index.imports_of(owner)) if each.owner is owner)
        uses = [use for each in files for use in index.of_file(each, _slashes_in)]
        if name in BUILT_IN_COMMANDS or _SYSTEM_FOLDER.fullmatch(name) or not _COMMAND_NAME.fullmatch(name):
            return _DOUBTFUL
        if reference.written[0] == "$":
            # Codex invokes a skill as `$name`. To all other parts, that is a variable.
            is_a_skill = any(use.writes_dollars for use in uses) and not file.is_document
            return _typed(sentence, "", is_habit=True) if is_a_skill else _DOUBTFUL
        if any(name in use.missing_from_index for use in index.of_file(file, _slashes_in)):
            return _SURE
        # In "use `/fix` or `/mend`", a skill gives another phrase that brings it on.
        is_alias = (earlier := _COMMAND_BEFORE.search(sentence.before)) and earlier[1] == file.owner.name
        if name in self._defined or file.is_document or is_alias:
            return _DOUBTFUL
        nearby = file.document.text[max(0, reference.start - _NEARBY) : reference.end + _NEARBY]
        known, unknown = {it for use in uses for it in use.known}, {it for use in uses for it in use.unknown}
        doubt = _typed(sentence, nearby, is_habit=bool(known))
        # A part that is full of commands from nowhere is about another program.
        is_foreign = len(unknown - BUILT_IN_COMMANDS) > 4 + 2 * len(known)
        is_thin = doubt == _LIKELY and "-" not in name and not _MAY_RUN.search(sentence.before)
        return _THIN if doubt != _DOUBTFUL and (is_foreign or is_thin) else doubt


@dataclass
class _Slashes:
    """What one file adds to `_SlashUse`."""

    writes_dollars: bool = False
    known: set[str] = field(default_factory=set)
    unknown: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)
    missing_from_index: set[str] = field(default_factory=set)


def _slashes_in(_: Index, file: IndexedFile) -> Iterator[_Slashes]:
    verdicts = [each for each in file.names[file.owner.id] if each.reference.form == "slash"]
    if not verdicts:
        return
    use = _Slashes()
    # By section: the names that head rows, items or sections, and whether each is a part's.
    listed: dict[tuple[str, ...], dict[str, bool]] = defaultdict(dict)
    for verdict in verdicts:
        reference = verdict.reference
        if reference.written[0] == "$":
            use.writes_dollars |= bool(verdict.target and verdict.target.kit_id == file.owner.kit_id)
            continue
        name, is_known = fold(reference.name), bool(verdict.matches)
        (use.known if is_known else use.unknown).add(name)
        if _heads_its_block(file, reference):
            # A heading is itself the nearest of the headings around it.
            listed[reference.context.headings[reference.context.block == "heading" :][:1]][name] = is_known
    for names in listed.values():
        unknown = {name for name, is_known in names.items() if not is_known}
        if len(names) - len(unknown) >= max(2, len(unknown)):
            use.missing_from_index |= unknown
        elif len(unknown) > 1:
            use.defined |= unknown
    yield use


def _heads_its_block(file: IndexedFile, reference: Reference) -> bool:
    context = reference.context
    lead = (
        file.document.text[context.start : reference.start] if reference.start - context.start < 12 else "x"
    )
    return context.block in ("row", "item", "heading") and not any(map(str.isalpha, lead))


def _typed(sentence: Sentence, nearby: str, *, is_habit: bool) -> _Doubt:
    """`is_habit` says that the part writes other skills that way, which makes a command much likelier."""
    if _CALLED_COMMAND.match(sentence.after) or _RUNS.search(sentence.before):
        # "Run `/deploy` to publish the endpoint" is a command, and "in Slack, run `/deploy`" another's.
        return _DOUBTFUL if _NOT_THE_RUNTIME.search(sentence.before) else _SURE
    if _CALLED_PLACE.match(sentence.after) or _NOT_THE_RUNTIME.search(" ".join(sentence)):
        return _DOUBTFUL
    is_used = _MAY_RUN.search(sentence.before)
    if is_habit and is_used:
        return _SURE
    about_the_web = _NOT_THE_RUNTIME.search(nearby) or _ABOUT_THE_WEB.search(nearby)
    return _LIKELY if (is_habit or is_used) and not about_the_web else _DOUBTFUL


_PREFIXES, _SLASHES = Question(_prefixes_in), Question(_slashes_in, Index.with_documents)
QUESTIONS = (UNRESOLVED, _PREFIXES, _SLASHES)
