"""Telling a part's name from an ordinary word. The less it is marked, the more else must speak for it."""

import re
from functools import lru_cache
from typing import NamedTuple

from skillgraph.languages import phrases
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.resolve.prose.cues import NAME, Reading
from skillgraph.runtimes import BUILT_IN_COMMANDS

# Fences in these languages hold prompts and notes. In a program, a word is one of its own.
NOT_PROGRAMS = frozenset(
    {"", "text", "txt", "plaintext", "markdown", "md", "prompt", "xml", "mermaid", "dot"}
)
_PART_NOUN = re.compile(phrases(lambda language: f"{language.nouns['skill']}|{language.nouns['agent']}"))
_OTHER_NOUN = re.compile(r"\W*" + phrases(lambda language: language.other_nouns))
_HTTP_METHOD = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE)\W*$")
_NOUN_FOLLOWS = re.compile(
    r"\s(?!(?:and|or|for|to|is|are|was|will|can|has|in|on|with|when|if|that|which|as|at|by|from|of|then)\b)[a-z]"
)
_WORDS_BEFORE = re.compile(r"(?:`[^`\s]+`, )+`\Z")
_WORDS_AFTER = re.compile(r"`(?:, `[^`\s]+`)+")
ARTICLE = re.compile(r"(?i)\b(?:an?|the|this|your|own|any|each) \Z")
_INSTALLER = rb"(?:pipx?|conda|mamba|brew|npm|cargo|apt(?:-get)?|tool) install\b"
_INSTALLS = rb"""(?:%b[^\n]{0,60}?[ "']|import |\nfrom )""" % _INSTALLER


class Mention(NamedTuple):
    """A reference that names `target`, with the text of its block on each side and what that text says."""

    reference: Reference
    owner: Part
    target: Part
    before: str
    after: str
    reading: Reading

    @property
    def is_one_word(self) -> bool:
        return self.reference.name.isalnum()

    @property
    def is_in_own_kit(self) -> bool:
        return self.target.kit_id == self.owner.kit_id

    @property
    def speaks_of_parts(self) -> bool:
        """Whether the text around it has a word such as "skill"."""
        context = self.reference.context
        around = (
            self.before[-150:],
            self.after[:150],
            context.column,
            *context.lead_ins[:1],
            *context.headings[:1],
        )
        return _PART_NOUN.search(" ".join(around).lower()) is not None


def is_in_a_program(reference: Reference) -> bool:
    return reference.context.zone == "fence" and reference.context.language not in NOT_PROGRAMS


def is_meant(mention: Mention) -> bool:
    """Whether the word stands for the part here."""
    reference = mention.reference
    if reference.form == "slash" or reference.mark == "sigil":
        return _is_invoked(mention)
    if reference.form != "known":
        # `Requires: pandas` is about the library, though a skill has its name.
        is_bare = reference.form == "name" and not reference.certain and not reference.wants
        return not is_bare or not is_also_a_program(mention.target.document, reference.name)
    if reference.mark == "file":
        return mention.target.type != "skill" and mention.is_in_own_kit
    if reference.wants:
        if mention.is_one_word and (reference.context.zone == "comment" or not mention.is_in_own_kit):
            return (
                reference.context.zone != "comment"
                and reference.mark == "code"
                and reference.wants == mention.target.type
            )
        return mention.is_in_own_kit or reference.wants == mention.target.type
    if reference.context.zone == "comment" or is_in_a_program(reference) or _OTHER_NOUN.match(mention.after):
        return False
    if not reference.mark and reference.context.zone == "code":
        return False  # It is one word of a command line.
    if is_also_a_program(mention.target.document, reference.name):
        return bool(reference.mark) and mention.speaks_of_parts
    return _is_marked_word(mention) if mention.is_one_word else _is_whole_phrase(mention)


def _is_invoked(mention: Mention) -> bool:
    """`/name`, `$name` and `@name` are also routes, variables and people."""
    reference, sigil = mention.reference, mention.reference.written[0]
    if sigil == "$":
        is_variable = mention.owner.type == "command" or reference.context.zone == "fence"
        return not mention.is_one_word or (mention.is_in_own_kit and not is_variable)
    if _HTTP_METHOD.search(mention.before[-12:]) or (sigil == "@" and mention.target.type != "agent"):
        return False
    if reference.form == "known" and is_in_a_program(reference):
        return not mention.is_one_word and not mention.before.strip(" #$>")
    if sigil == "/" and mention.target.type == "agent" and reference.name in BUILT_IN_COMMANDS:
        return False
    is_chance = mention.is_one_word and (reference.form == "known" or reference.name in BUILT_IN_COMMANDS)
    return mention.is_in_own_kit or not is_chance


def _is_marked_word(mention: Mention) -> bool:
    """One word in backticks or bold needs a cue, or a place in a list of parts or a chain."""
    if not mention.is_in_own_kit or mention.reference.mark != "code":
        return False
    if _is_among_other_words(mention):
        return False
    if mention.reading.kind != "related" and mention.reading.cue != "a step":
        return True
    has_company = NAME in mention.before[-12:] + mention.after[:12]
    is_item = not re.search(r"\w\w", mention.before.rpartition("|")[2])
    is_chained = has_company and re.search("→|->", mention.before[-8:] + mention.after[:8])
    is_explained = (
        mention.reading.cue.endswith((" by", " of", "also", "related"))
        and mention.reference.context.zone == "code"
    )
    return bool(is_chained or is_explained) or ((has_company or is_item) and mention.speaks_of_parts)


def _is_among_other_words(mention: Mention) -> bool:
    """As in "Required: `id`, `status`, `owner`": no other word of its list is a part's name."""
    sides = (_WORDS_BEFORE.search(mention.before[-120:]), _WORDS_AFTER.match(mention.after[:120]))
    others = "".join(side[0] for side in sides if side)
    return others.count(",") > 1 and NAME not in others and not mention.speaks_of_parts


def _is_whole_phrase(mention: Mention) -> bool:
    """Two words with a hyphen are often only an adjective, as in "multi-platform builds"."""
    reference = mention.reference
    if reference.mark == "code":
        return True
    if ARTICLE.search(mention.before[-20:]) and is_also_a_term(mention.target.document, reference.name):
        return False
    is_adjective = reference.name.count("-") == 1 and _NOUN_FOLLOWS.match(mention.after) is not None
    if mention.is_in_own_kit:
        return (
            not is_adjective
            or bool(mention.reading.cue)
            or mention.speaks_of_parts
            or mention.after.split()[0].endswith("s")
        )
    return not is_adjective and (mention.speaks_of_parts or mention.reading.kind != "related")


@lru_cache(maxsize=1024)
def is_also_a_term(document: Document, name: str) -> bool:
    """Whether a part's own text has its name as a common noun: "a pre-mortem", "Fact-checking is"."""
    if name.count("-") != 1 or not name.islower():
        return False
    after_article = rf"\b[Aa]n? {re.escape(name)}(?![\w-]| (?:skill|(?:sub-?)?agent|command))"
    inflected = "|".join(map(re.escape, (name.capitalize(), name.title(), f"{name}s")))
    forms = rf"{after_article}|(?<![\w/-])(?:{inflected})(?![\w/-])"
    return re.search(forms, document.utf8.decode()) is not None


@lru_cache(maxsize=1024)
def is_also_a_program(document: Document, name: str) -> bool:
    """A skill about a library or a tool has that tool's name, and says how to install or import it."""
    text, word = document.utf8, name.encode("utf-8", "replace")
    if b"install" not in text and b"import " not in text:
        return False
    return any(
        re.search(_INSTALLS + rb"\Z", text[max(0, match.start() - 90) : match.start()])
        for spelling in {word, word.replace(b"-", b"_")}
        for match in re.finditer(re.escape(spelling) + rb"(?![\w-]| skill)", text)
    )
