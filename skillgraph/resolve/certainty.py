"""How sure it is that a word is a part's name. The more ordinary it is, the more must speak for it."""

import re
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from typing import AnyStr, Literal

from skillgraph.languages import Cue
from skillgraph.model.document import Document
from skillgraph.model.lazy import lazy
from skillgraph.model.part import Part
from skillgraph.model.paths import last_part
from skillgraph.resolve.kinds import A_STEP, Reading
from skillgraph.resolve.wording import JOINER, MARKED, ORDER_BEFORE, Wording
from skillgraph.runtimes import BUILT_IN_AGENTS, BUILT_IN_COMMANDS

Certainty = Literal["sure", "likely", "doubtful", "word"]
CERTAINTIES: tuple[Certainty, ...] = ("sure", "likely", "doubtful", "word")

_PART_NOUN = Cue("{nouns.skill}|{nouns.agent}")
_OTHER_NOUN = Cue(r"""[`*"']* ?{other_nouns}""")
_OTHER_NOUN_BEFORE = Cue(r"{other_nouns}\W{1,5}\Z")
_PLACE_BEFORE = Cue(r"(?:\b(?:get|post|put|patch|delete)|{places})\W*\Z|\]\(\Z")
_PLACE_AFTER = Cue(r"""[`*"']* ?{places}""")
_VERB = Cue(r"(?:{calls}|{uses}|{points})(?: {fillers})* ?" + rf"""(?:{MARKED}{JOINER})*[`*"'/$@]*\Z""")
_DOER = Cue(r"{doers}[:*]* [`*]*\Z")
_DETERMINER = Cue(r"(?:{definite}|{indefinite}|{determiners}) \Z")
_ROLE = Cue(r"\w{3,}{=role_endings}")
_OPENS_A_PHRASE = Cue(r"(?:^|[^\w\s-]|{not_nouns}|{may_be_verbs}|\d)\s*\Z")
_INDEFINITE = Cue(r"{indefinite} \Z")
_NOUN_FOLLOWS = Cue(r"\s(?!{not_nouns}|{may_be_verbs})[a-z]")
_NOUN_MAY_FOLLOW = Cue(r"\s(?!{not_nouns})[a-z]")
_VERB_FOLLOWS = Cue(r"` {predicates}")
_UNDER_A_TAG_KEY = Cue(
    r"""{tag_keys}["']? ?[:=](?: *\[(?:[^\[\],]++,)*\s*|(?:[\w -]++,)* *|\n(?: *- .*\n)* *- )["']?\Z"""
)
_IN_A_MARKER = re.compile(r"<!--\s*skillgraph:\s*needs [^>]*\Z")
_ITEM_OPENS = r"""(?:^[\s>]*(?:[-*+]|\d+[.)]|#+)?|[|,(\[→>├└─]|{joiners})[ `*"'\[/]*"""
_ITEM_START, _ITEM = Cue(_ITEM_OPENS + r"\Z"), Cue("(?m)" + _ITEM_OPENS + r"([\w:-]*\w)")
_ITEM_END = Cue(r"""[`*"'/]* *(?:$|[\n|,:;)\]→(#—–]|-[ >]|[-=]+>|{joiners})""")
_TYPED = re.compile(r"(?<![\w/.])/(?:[\w-]+:)?([\w-]+)(?![\w/-])")
_IN_A_ROW = re.compile(r"→|->|\d\. ")
_STEPS = (
    re.compile(r"(?<![\w-])([a-z][\w-]*+)(?=[`*]* (?:→|-+>))|(?:→|->) [`*]*([a-z][\w-]*+)(?! \w)"),
    re.compile(r"(?m)^\d+\. [`*]+([a-z][\w-]*)[`*]"),
)
_IN_A_SENTENCE = Cue(r"""(?:[,(]|{joiners}) ?["']?\Z""")
_CODE_WORDS_BEFORE, _CODE_WORDS_AFTER = re.compile(r"(?:`[^`\s]+`, )+`\Z"), re.compile(r"`(?:, `[^`\s]+`)+")
_INSTALLER = rb"(?:pipx?|conda|mamba|brew|npm|cargo|apt(?:-get)?|tool) install\b"
_INSTALLS = re.compile(rb"""(?:%b[^\n]{0,60}?[ "']|import |\nfrom )\Z""" % _INSTALLER)
_JOINS, _NAME_GOES_ON = re.compile(r"[\w/-]"), re.compile(rb"[\w-]| skill")
_AS_A_COMMON_NOUN = Cue(r"{indefinite} ([\w-]+)(?![\w-]| {nouns})", any_case=True)


class Mention:
    """A word that would name `target`.

    It `is_at_home` unless its file belongs to another kit than the target, and `is_loaded` if a runtime reads
    that file. `names` are those of all parts, as one name vouches for the next.
    """

    def __init__(
        self,
        wording: Wording,
        target: Part,
        names: Container[str],
        read_kind: Callable[[], Reading],
        *,
        is_at_home: bool,
        is_loaded: bool,
    ) -> None:
        self._wording, self._target, self._names, self._read_kind = wording, target, names, read_kind
        self._is_at_home, self._is_loaded = is_at_home, is_loaded
        self._reference, self._context = wording.reference, wording.reference.context
        self._name, self._mark = self._reference.name, self._reference.mark
        self._is_one_word = self._name.isalnum()
        self._before, self._after = wording.before, wording.after

    def certainty(self) -> Certainty:
        reference = self._reference
        if reference.form == "slash" or self._mark == "sigil":
            return self._as_typed()
        if reference.form != "known":
            # `Requires: pandas` is about the library, though a skill has its name.
            is_bare = reference.form == "name" and not reference.certain and not reference.wants
            return "doubtful" if is_bare and _is_also_a_program(self._target.document, self._name) else "sure"
        if self._mark in ("prefix", "tool") or _IN_A_MARKER.search(self._before):
            return "sure"
        if self._target.type == "agent" and self._name in BUILT_IN_AGENTS and not self._is_at_home:
            return self._at_most_doubtful
        if reference.wants and (certainty := self._beside_a_noun()):
            return certainty
        is_something_else = _OTHER_NOUN.match(self._after) or self._is_a_tag
        # `git-save` for `git:save` is a name only where it is typed, and `save(x)` is a function.
        is_respelt = self._name in self._target.flat_names and self._name != self._target.name
        if is_something_else or is_respelt or self._after.startswith("(") or self._target.type == "mcp":
            return self._at_most_doubtful
        if _is_also_a_program(self._target.document, self._name):
            is_the_part = self._speaks_of_parts and (self._mark == "code" or self._has_company)
            return (
                "likely"
                if is_the_part and (self._is_at_home or not self._is_one_word)
                else self._at_most_doubtful
            )
        is_meant = self._is_name_of_one_word() if self._is_one_word else self._is_name_of_several_words()
        return "likely" if is_meant else self._at_most_doubtful

    @property
    def _is_a_tag(self) -> bool:
        above = self._wording.above
        may_be_a_value = above.rstrip("\"'").rstrip().endswith((*"[,:=-",))
        return may_be_a_value and _UNDER_A_TAG_KEY.search(above) is not None

    @property
    def _at_most_doubtful(self) -> Certainty:
        """For a word that too little speaks for: a person should look, unless it is plain prose."""
        if self._mark or not self._is_one_word or self._reference.wants:
            return "doubtful"
        if not self._is_at_home:
            return "word"
        if self._target.type == "agent":
            # An agent is named for a role, so "the producer" may well be that agent, and "a producer" is not.
            return "word" if _INDEFINITE.search(self._before[-12:]) else "doubtful"
        # "After brainstorming" may be the skill as well as the activity.
        if (
            self._is_loaded
            and ORDER_BEFORE.search(self._before[-16:])
            and not _NOUN_FOLLOWS.match(self._after)
        ):
            return "doubtful"
        # As in `plan: {...}`, which must agree with the `"plan"` that looks it up.
        is_key = self._wording.is_in_a_program and self._after.startswith(": ") and self._is_item
        return "doubtful" if is_key and f'"{self._name}"' in self._wording.document.text else "word"

    def _as_typed(self) -> Certainty:
        """`/name`, `$name` and `@name` are also routes, variables and people."""
        sigil, is_in_a_program = self._reference.written[0], self._wording.is_in_a_program
        if sigil == "@":
            is_agent = self._target.type == "agent" and not (self._is_one_word and is_in_a_program)
            return "likely" if is_agent else "doubtful"
        if sigil == "$":
            is_variable = not self._is_at_home or self._context.zone not in ("prose", "code", "frontmatter")
            return (
                "doubtful" if self._is_one_word and is_variable else "sure" if self._is_scanned else "likely"
            )
        if _PLACE_BEFORE.search(self._before[-30:]) or _PLACE_AFTER.match(self._after):
            return "doubtful"
        if not self._is_one_word:
            return "sure" if self._is_scanned else "likely"
        if self._name in BUILT_IN_COMMANDS and not (
            self._is_at_home
            and self._target.type != "agent"
            and (self._is_loaded or self._has_company or self._is_among_typed_names)
        ):
            return "doubtful"
        if self._is_scanned:
            return "sure" if self._is_at_home else "likely"
        is_a_line = bool(self._context.lead_ins + self._context.headings) and not self._before.strip(" #$>")
        is_typed = not is_in_a_program or is_a_line or self._has_cue or self._speaks_of_parts
        return (
            "likely" if is_typed and self._is_at_home and not _OTHER_NOUN.match(self._after) else "doubtful"
        )

    @property
    def _is_scanned(self) -> bool:
        """Whether its spelling alone made it a reference, with no need to know the name."""
        return self._reference.form != "known"

    def _beside_a_noun(self) -> Certainty | None:
        """As in "the `plan` skill". None if the noun is that of another type of part."""
        wants, type = self._reference.wants, self._target.type
        if wants != type and {wants, type} != {"skill", "command"}:
            return "likely" if self._is_at_home and self._mark == "code" and type != "mcp" else None
        if self._is_one_word and wants == "command":  # "The `test` command" is as likely a shell's.
            return "likely" if self._is_at_home and (type == "command" or self._has_company) else "doubtful"
        if self._mark == "code" and self._context.zone in ("prose", "code", "frontmatter"):
            return "sure"
        return "likely" if self._is_at_home or self._mark or not self._is_one_word else "doubtful"

    def _is_name_of_several_words(self) -> bool:
        """Two words with a hyphen are often only an adjective, as in "multi-platform builds", or a term."""
        if self._mark == "code":
            return True
        if not self._mark and _is_also_a_term(self._target.document, self._name):
            is_vouched_for = (
                self._has_cue or self._has_company or self._read_kind().cue or self._is_in_a_description
            )
            if not is_vouched_for or _DETERMINER.search(self._before[-20:]):
                return False
        if not self._mark and " " in self._name and _INDEFINITE.search(self._before[-12:]):
            return False
        noun_follows = _NOUN_FOLLOWS if self._is_at_home else _NOUN_MAY_FOLLOW
        if self._name.count("-") == 1 and noun_follows.match(self._after):
            return self._is_at_home and (self._has_cue or bool(self._read_kind().cue))
        return (
            self._is_at_home
            or self._wording.is_in_a_program
            or self._speaks_of_parts
            or self._read_kind().kind != "related"
        )

    def _is_name_of_one_word(self) -> bool:
        """One word needs a mark and a cue such as "use", or else a place in a list of parts."""
        if not self._is_at_home or _OTHER_NOUN_BEFORE.search(self._before[-30:]):
            return False
        if self._is_a_role_with_no_article or self._is_a_step_among_names:
            return True
        if self._mark == "code" and not self._wording.is_in_a_program:
            return not self._is_among_other_words and self._is_marked_name()
        if self._mark == "quotes" and self._after[1:2] == ":":
            return False
        is_doer = self._target.type == "agent" and self._context.zone in ("prose", "frontmatter")
        if is_doer and not self._mark and _DOER.search(self._before[-40:]):
            return not _NOUN_FOLLOWS.match(self._after)
        return self._has_company and (self._speaks_of_parts or is_doer)

    @property
    def _is_among_typed_names(self) -> bool:
        """Whether the text near it types other parts' names, as a guide to the kit does."""
        text, start = self._wording.document.text, self._reference.start
        typed = _TYPED.findall(text, max(0, start - 600), start + 600)
        return any(name in self._names and name not in BUILT_IN_COMMANDS for name in typed)

    @property
    def _is_a_step_among_names(self) -> bool:
        """Whether arrows or numbers put it in a row with at least two other parts' names."""
        text, start = self._wording.document.text, self._reference.start
        if not _IN_A_ROW.search(text, max(0, start - 8), self._reference.end + 8):
            return False
        first, last = max(0, start - 1000), start + 1000
        line = max(first, text.rfind("\n", first, start)), text.find("\n", start, last) + 1 or last
        for step in _STEPS:
            # Its own line most often rules it out.
            if any(each.start(each.lastindex or 0) == start for each in step.finditer(text, *line)):
                words = {each[each.lastindex or 0] for each in step.finditer(text, first, last)}
                if sum(word in self._names for word in words) > 2:
                    return True
        return False

    @property
    def _is_a_role_with_no_article(self) -> bool:
        """As in "if producer agrees": a role with no article is a proper name. So is one in backticks."""
        if self._target.type != "agent" or self._wording.is_in_a_program or not _ROLE.fullmatch(self._name):
            return False
        if self._mark:
            return self._mark == "code" and not self._is_among_other_words
        before = self._before[-30:]
        stands_alone = _OPENS_A_PHRASE.search(before) and not _DETERMINER.search(before)
        is_in_prose = self._is_loaded or self._speaks_of_parts
        return bool(stands_alone and is_in_prose and not _NOUN_FOLLOWS.match(self._after))

    def _is_marked_name(self) -> bool:
        reading = self._read_kind()
        if (reading.kind != "related" and reading != A_STEP) or self._has_company:
            return True
        if self._context.zone == "code" and (self._has_cue or (reading.cue and reading != A_STEP)):
            return True
        opens_its_cell = not re.search(r"\w\w", self._before.rpartition("|")[2])
        document = self._wording.document
        is_the_topic = (
            last_part(document.path).startswith(f"{self._name}.") or f"`/{self._name}`" in document.text
        )
        stands_alone = opens_its_cell or self._is_item or _VERB_FOLLOWS.match(self._after)
        return bool(stands_alone) and (self._speaks_of_parts or is_the_topic)

    @property
    def _is_among_other_words(self) -> bool:
        """As in "Required: `id`, `status`, `owner`": no other word of its list is a part's name."""
        sides = (_CODE_WORDS_BEFORE.search(self._before[-120:]), _CODE_WORDS_AFTER.match(self._after[:120]))
        others = re.findall(r"[^`,\s]+", "".join(side[0] for side in sides if side))
        is_alone = not any(each.lstrip("/") in self._names for each in others)
        return len(others) > 1 and is_alone and not self._speaks_of_parts

    @property
    def _is_in_a_description(self) -> bool:
        """Whether it stands alone in what a part of the same kit says of itself, where few words are idle."""
        return (
            self._context.zone == "frontmatter" and self._is_at_home and not _NOUN_FOLLOWS.match(self._after)
        )

    @property
    def _has_cue(self) -> bool:
        return bool(_VERB.search(self._before[-100:]) or _DOER.search(self._before[-40:]))

    @lazy
    def _is_item(self) -> bool:
        """Whether the name is all of an item in a list, a cell or a chain, or the label of one."""
        return bool(_ITEM_END.match(self._after) and _ITEM_START.search(self._before[-12:]))

    @lazy
    def _has_company(self) -> bool:
        """Whether it is an item among others that are names of parts, and are marked as it is."""
        if not self._is_item:
            return False
        text, start = self._wording.document.text, self._reference.end - len(self._name)
        above, below = (
            text[max(0, start - 800) : start].split("\n")[-4:],
            text[start : start + 800].split("\n")[:4],
        )
        around, opener = "\n".join(above) + "\n".join(below), text[start - 1 : start]
        others = {
            match[1]
            for match in _ITEM.pattern.finditer(around)
            if match[1] in self._names
            and around[match.start(1) - 1 : match.start(1)] == opener
            and _ITEM_END.match(around, match.end())
        } - {self._name}
        has_phrase = any(not name.isalnum() for name in others)
        # "Plan, test or ship" is as likely three verbs.
        if self._mark in ("", "quotes") and _IN_A_SENTENCE.search(self._before[-6:]):
            return has_phrase and len(others) > 1
        is_chained = re.search("→|->", self._before[-8:] + self._after[:8]) and self._mark == "code"
        return has_phrase or len(others) > 1 or (bool(others) and bool(is_chained or self._speaks_of_parts))

    @lazy
    def _speaks_of_parts(self) -> bool:
        """Whether the text around it has a word such as "skill"."""
        context = self._context
        near = self._wording.above if context.block in ("code", "field") else self._before
        around = (near, self._after, context.column, *context.lead_ins[:1], *context.headings[:2])
        return _PART_NOUN.search(" ".join(around).lower().replace("_", " ")) is not None


@lru_cache(maxsize=1024)
def _is_also_a_term(document: Document, name: str) -> bool:
    """Whether a part's own text has its name as a common noun: "a pre-mortem", "Fact-checking is"."""
    if name.count("-") != 1 or not name.islower():
        return False
    text = document.utf8.decode()
    # A pattern for each name would take longer to compile than the text takes to read.
    for word in {name.capitalize(), name.title(), f"{name}s"}:
        for start in _starts(text, word):
            if not _JOINS.search(
                text[max(0, start - 1) : start] + text[start + len(word) : start + len(word) + 1]
            ):
                return True
    around = (text[max(0, start - 5) : start + len(name) + 12] for start in _starts(text, name))
    return any((noun := _AS_A_COMMON_NOUN.search(each)) and noun[1] == name for each in around)


@lru_cache(maxsize=1024)
def _is_also_a_program(document: Document, name: str) -> bool:
    """Whether a part's own text says how to install or import something of its name, such as a library."""
    text, word = document.utf8, name.encode("utf-8", "replace")
    if b"install" not in text and b"import " not in text:
        return False
    return any(
        _INSTALLS.search(text[max(0, start - 90) : start])
        for spelling in {word, word.replace(b"-", b"_")}
        for start in _starts(text, spelling)
        if not _NAME_GOES_ON.match(text, start + len(spelling))
    )


def _starts(text: AnyStr, word: AnyStr) -> Iterator[int]:
    start = -1
    while (start := text.find(word, start + 1)) >= 0:
        yield start
