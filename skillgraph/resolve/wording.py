"""The words around one reference, and what they say of whether it is meant."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import Literal, NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.document import Document
from skillgraph.model.lazy import lazy
from skillgraph.model.paths import last_part
from skillgraph.model.reference import Reference
from skillgraph.runtimes.installers import SKILL_ARGUMENT

# `optional` may be absent, and `example` only illustrates. What is `shown` stands in a template, a comment
# or a program: it is the name, but says nothing of the file's own part. `past` tells how things once were.
Stance = Literal["meant", "optional", "example", "shown", "past"]

# Fences in these languages hold prompts and notes. In a program, a word is one of its own.
_NOT_PROGRAMS = frozenset(
    {"", "text", "txt", "plaintext", "markdown", "md", "prompt", "xml", "mermaid", "dot"}
)
# It starts with one set of characters, to which the regex engine can skip.
SENTENCE_END = re.compile(r"[.!?。！？](?:(?<=[。！？])|(?<!e\.g\.|i\.e\.|etc\.)(?<!vs\.)(?<!\d\.)\s)")
_BLOCK_MARKER = re.compile(r"[\s>]*+(?:(?:[-*+]|\d+[.)]|#+)\s|\|)?")
_IN_PATH = re.compile(r"[/.](?<=\w.)\w\w")
_REACH, _SENTENCE_REACH = 200, 400

# A cue without `any_case` is asked of words in lower case, which is quicker.
MARKED = r"""[`*"']+[\w:/-]+[`*"']+"""
JOINER = r"(?:,? ?{joiners} ?|, ?|、)"
_NOUN_AFTER = Cue(rf"""[`*"'”」]*(?:{JOINER}{MARKED})*\s?""" + "(?:{in_the_role_of} )?{*nouns}")
_NOUN_BEFORE = Cue("{*nouns}" + rf"""\**:?\** ?(?:{MARKED}{JOINER})*[`*"'“]*\Z""")
_DEFINITE = Cue(r"{definite} \Z")
# `skill: plan`, `--skill plan`, `subagent_type="tester"`, and the items of `"skills": ["plan", "cook"]`.
_KEY = r"(?<![a-z])(?:(?P<skill>skill)|(?P<agent>(?:sub-?)?agent))s?(?:[_-]?(?:name|type|id|ref)s?)?"
_KEY_BEFORE = Cue(
    r"(?=--|s[ku]|ag)"  # This is only for speed.
    rf"""(?:--(?=\w+[ =]\S*\Z)|(?=\S+?["']? ?[:=(])){_KEY}["']?[\s:=(\[]+(?:["']?[\w:-]+["']?,\s*)*["']?\Z"""
)
_KEY_ABOVE = Cue(rf"{_KEY}:\n(?: *- (?:name: )?\S+\n)* *- (?:name: )?[\"']?\Z")
AN_INSTALLERS_SKILL = re.compile(SKILL_ARGUMENT + r"\Z")
ORDER_BEFORE = Cue(r"(?:{before.typically_follows}|{before.typically_precedes}) \Z")
_VALUE_ENDS = re.compile(r"""["']?(?: *(?:$|[\n,)\]};#])| -)|["']""")

_PAST_BEFORE = Cue(r"{past_before}\W*\Z")
_PAST_AFTER = Cue(r"[`*\"' ]*(?:{nouns} ?)?{past_after}")
_PAST_TITLE = Cue(r"\W*{past_titles}", any_case=True)
_OPTIONAL, _OUTDATED = Cue("{optional}"), Cue("{outdated}")
_IF_ABSENT = Cue("{if_absent}", any_case=True)
_ELSEWHERE = Cue("{elsewhere}")
_DENIED, _REPLACED = Cue(r"{denials}\W*$"), Cue(r"{exclusions}(?: {definite})?\W*$")
_EXAMPLE = Cue(r"{for_example}(?:(?![)）]|{points}).){0,100}$|^\W*{example_labels}|{hypothetical}|[❌✗]")
# A quoted example may run over several sentences.
_QUOTED_EXAMPLE = Cue(r"""{for_example}[,:]? ["“][^"”]*\Z""")
_EXAMPLE_TITLE = Cue(r"\W*{=example_titles}", any_case=True)
_EXAMPLES_FOLLOW = Cue(r"\W*{example_labels}\W*$", any_case=True)
_PLUGIN_AFTER = Cue(r"\W*(?:{nouns}\W+)?{from_plugin} (?:{definite} )?\W*([\w-]+)\W* {plugin}")
_PLUGIN_BEFORE = Cue(r"(?<![\w-])([\w-]+)\W* {plugin}['’]s\W*$")
_NO_NAME = Cue("{definite}|{determiners}", any_case=True)
_PLACEHOLDER = Cue(
    r"[{}<>\[\]*$%|…]|\.\.\.|X{3}|N{3}|YYYY|[-_a-z]N(?![A-Za-z])|(?<![a-z])xxx"
    r"|(?:^|/)(?:{=placeholder_starts}[-_]|(?:{=placeholders}|(?:[A-Z]+[-_]?)?NAME|X)(?:$|[./]))"
)

_CREATES, _READS = Cue("{creates}", any_case=True), Cue("{reads}", any_case=True)
# What may stand between the verb and its file. In "Output formats: X", the word is no verb.
_UP_TO_OBJECT = Cue(r"(?:\W|_|{definite}|{indefinite}|{joiners})*+$|.*{destinations}[\W_]*$", any_case=True)
_BEFORE_OBJECT = Cue(r"{destinations}\W*$", any_case=True)
_MADE_LATER = Cue("{made_later}", any_case=True)
_USERS_PROJECT, _BUNDLED = Cue("{users_project}", any_case=True), Cue("{bundled}", any_case=True)


class Sentence(NamedTuple):
    """The words on each side of a reference, with white space folded and other paths reduced to `_`."""

    before: str = ""
    after: str = ""


@lru_cache(maxsize=256)
def is_placeholder(written: str) -> bool:
    """Whether a name or path stands for any, as `references/<topic>.md` and `kit:skill-name` do."""
    return _PLACEHOLDER.search(written) is not None


class Wording:
    """The text around a reference. `before`, `after` and `above` are in lower case, with their markup."""

    def __init__(self, document: Document, reference: Reference) -> None:
        self.document, self.reference = document, reference

    @property
    def before(self) -> str:
        """What leads up to it in its block."""
        start = self.reference.start
        return self.document.text[max(self.reference.context.start, start - _REACH) : start].lower()

    @property
    def after(self) -> str:
        end = self.reference.end
        return self.document.text[end : min(self.reference.context.end, end + _REACH)].lower()

    @property
    def above(self) -> str:
        """What leads up to it, on earlier lines too."""
        return self.document.text[max(0, self.reference.start - _REACH * 2) : self.reference.start].lower()

    @lazy
    def sentence(self) -> Sentence:
        text, context = self.document.text, self.reference.context
        start, end = self.reference.start, self.reference.end
        marker = _BLOCK_MARKER.match(text, context.start, start)
        first = max(marker.end() if marker else context.start, start - _SENTENCE_REACH)
        before = SENTENCE_END.split(text[first:start])[-1]
        after = SENTENCE_END.split(text[end : min(context.end, end + _SENTENCE_REACH)], 1)[0]
        return Sentence(_without_paths(before), _without_paths(after))

    @property
    def is_in_a_program(self) -> bool:
        context = self.reference.context
        return context.zone == "fence" and context.language not in _NOT_PROGRAMS

    def type_asked_for(self) -> str | None:
        """The type of part that a noun or a key beside the name asks for."""
        before, after = self.before, self.after
        if "skill" in before and AN_INSTALLERS_SKILL.search(before):
            return "skill"
        if _VALUE_ENDS.match(after) and ("skill" in (above := self.above) or "agent" in above):
            line = (
                above.rpartition("\n")[2] if self.reference.context.block not in ("code", "field") else above
            )
            is_an_item = above.rstrip("\"'").endswith(("- ", "- name: "))
            if key := _KEY_BEFORE.search(line) or (_KEY_ABOVE.search(above) if is_an_item else None):
                return key.lastgroup
        is_set_apart = bool(self.reference.mark) or not self.reference.name.isalnum()
        if noun := _NOUN_AFTER.match(after):
            # In "review skills" and "a research agent", the word says what kind, and is no name.
            is_definite = _DEFINITE.search(before[-12:]) and not noun[0].endswith("s")
            return noun.lastgroup if is_set_apart or is_definite or not noun[0].isascii() else None
        noun = _NOUN_BEFORE.search(before[-100:]) if is_set_apart else None
        return noun.lastgroup if noun else None

    @property
    def is_of_the_past(self) -> bool:
        """As in "the retired `tester` agent", or anywhere under a heading such as Changelog."""
        return bool(
            _PAST_BEFORE.search(self.before[-40:])
            or _PAST_AFTER.match(self.after)
            or _is_under_the_past(self.reference.context.headings)
        )

    @property
    def is_example(self) -> bool:
        """Whether its sentence, its list or its section says that it only shows how something looks."""
        context = self.reference.context
        titles = (*context.lead_ins[:1], context.column, *context.headings[:1])
        is_titled = any(map(_EXAMPLE_TITLE.match, titles)) or _EXAMPLE_TITLE.search(context.column)
        return bool(
            is_titled or _EXAMPLE.search(self.sentence.before.lower()) or _QUOTED_EXAMPLE.search(self.before)
        )

    @property
    def is_among_examples(self) -> bool:
        """Whether "Examples:" leads into its list or table. Those may be real, or made up."""
        return any(map(_EXAMPLES_FOLLOW.match, self.reference.context.lead_ins))

    @property
    def is_replaced(self) -> bool:
        """As in "use `/mend` instead of `/fix`", where the second may well be gone."""
        return _REPLACED.search(self.before[-40:]) is not None

    @property
    def is_optional(self) -> bool:
        """Whether the author says that it may not be there."""
        before, after = self.sentence.before.lower(), self.sentence.after.lower()
        # The other cells of a row tell what a skill does, which may well be to find what was removed.
        cell = f"{before.rpartition('|')[2]} {after.partition('|')[0]}"
        return bool(
            _DENIED.search(before[-40:])
            or _OPTIONAL.search(f"{before} {after}")
            or _OUTDATED.search(cell)
            or any(map(_leads_into_options, self.reference.context.lead_ins))
        )

    @property
    def has_a_fallback_below(self) -> bool:
        """As in "If neither is installed, guess", a little further on in its section."""
        below = self.document.text[self.reference.end : self.reference.end + _SENTENCE_REACH]
        return _IF_ABSENT.search(below.partition("\n#")[0]) is not None

    @property
    def speaks_of_elsewhere(self) -> bool:
        """Whether its paragraph tells of something that is installed, or is someone else's."""
        return _ELSEWHERE.search(f"{self.before} {self.after}") is not None

    def is_about_another_plugin(self, kit_ids: Container[str]) -> bool:
        """As in "the `pdf` skill from the documents plugin"."""
        plugin = _PLUGIN_AFTER.match(self.sentence.after) or _PLUGIN_BEFORE.search(self.sentence.before)
        return plugin is not None and plugin[1].lower() not in kit_ids and not _NO_NAME.fullmatch(plugin[1])

    @property
    def creates_file(self) -> bool:
        """Whether the text says that the file at a path is to be made."""
        reference, text = self.reference, self.document.text
        if reference.mark == "attachment":
            return _creates(self.sentence.before.removesuffix("#file:"))
        if reference.form == "link":
            # "Add [a diagram](guide.md)" links to a guide, and "write [plan.md](plan.md)" to what is written.
            opening = text.rfind("[", reference.context.start, reference.start)
            lead = Wording(
                self.document, reference._replace(start=max(opening, 0), written="")
            ).sentence.before
            shows_name = last_part(reference.name) in text[opening + 1 : reference.start]
            return bool(shows_name or _BEFORE_OBJECT.search(lead)) and _creates(lead)
        before, after = self.sentence
        if reference.form == "variable" and before.rstrip('" ').endswith(" >"):
            return True
        words = before if re.search(r"\w\w", before) else "".join(reference.context.lead_ins[-1:])
        return _creates(words) or bool(_MADE_LATER.search(after))

    @property
    def uses_file(self) -> bool:
        """Whether its sentence has a word for reading or running a file."""
        return _READS.search(" ".join(self.sentence)) is not None

    @property
    def sends_to_file(self) -> bool:
        """Whether such a word leads up to it."""
        return _READS.search(self.sentence.before[-40:]) is not None

    @property
    def is_about_the_users_project(self) -> bool:
        return _USERS_PROJECT.search(" ".join(self.sentence)) is not None

    @property
    def points_at_a_bundled_file(self) -> bool:
        return (
            _BUNDLED.search(" ".join([*self.reference.context.lead_ins[-1:], self.sentence.before]))
            is not None
        )


@lru_cache(maxsize=256)
def _is_under_the_past(headings: tuple[str, ...]) -> bool:
    return any(map(_PAST_TITLE.match, headings))


@lru_cache(maxsize=256)
def _leads_into_options(lead_in: str) -> bool:
    return bool(_OPTIONAL.search(lead_in.lower()) or _OUTDATED.search(lead_in.lower()))


def _without_paths(text: str) -> str:
    """Other paths in a sentence are no words of it: `scripts/generate.py` creates nothing."""
    words = text.split()
    if _IN_PATH.search(text):
        words = ["_" if not word.isalnum() and _IN_PATH.search(word) else word for word in words]
    return " ".join(words)


def _creates(words: str) -> bool:
    """The last verb decides: "to create one, see X" reads X."""
    verbs = list(_CREATES.pattern.finditer(words))
    rest = words[verbs[-1].end() :] if verbs else ""
    return bool(verbs and _UP_TO_OBJECT.match(rest) and not _READS.search(rest))
