"""Whether a word is a name where it stands. The more ordinary it is, the more else must speak for it."""

import re
from collections.abc import Container
from functools import cached_property

from skillgraph.languages import LANGUAGES, phrases
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.model.paths import last_part
from skillgraph.resolve.prose.ordinary_words import ARTICLE, NOT_PROGRAMS, is_also_a_program, is_also_a_term
from skillgraph.runtimes import BUILT_IN_AGENTS, BUILT_IN_COMMANDS
from skillgraph.scan.occurrence import Occurrence

_REACH = 200
_NOUNS = "|".join(
    f"(?P<{type}>{phrases(lambda language: language.nouns[type])})"  # noqa: B023
    for type in LANGUAGES[0].nouns
)
_MARKED = r"""[`*"']+[\w:/-]+[`*"']+"""
_JOINER = r"(?:,? and |,? or |, ?|、)"
_NOUN_AFTER = re.compile(rf"""[`*"'”」]*(?:{_JOINER}{_MARKED})*\s?(?:{_NOUNS})""")
_NOUN_BEFORE = re.compile(rf"""(?:{_NOUNS})\**:?\** ?(?:{_MARKED}{_JOINER})*[`*"'“]*\Z""")
_ANY_NOUN = re.compile(_NOUNS)
# `skill: plan`, `--skill plan`, `subagent_type="tester"`, and the items of `"skills": ["plan", "cook"]`.
_KEY = r"(?<![a-z])(?:(?P<skill>skill)|(?P<agent>(?:sub-?)?agent))s?(?:[_-]?(?:name|type|id|ref)s?)?"
_KEY_BEFORE = re.compile(
    rf"""(?:--(?=\w+[ =]\S*\Z)|(?=\S+?["']? ?[:=(])){_KEY}["']?[\s:=(\[]+(?:["']?[\w:-]+["']?,\s*)*["']?\Z"""
)
_KEY_ABOVE = re.compile(rf"{_KEY}:\n(?: *- \S+\n)* *- [\"']?\Z")
# Tags and keywords are no references, even if a part has that name.
_UNDER_A_LABEL = re.compile(
    r"""(?<![\w-])(?:keywords|tags|topics|labels?|categor(?:y|ies)|triggers|type)["']? ?[:=]"""
    r"""(?: *\[(?:[^\[\],]++,)*\s*|(?:[\w -]++,)* *|\n(?: *- .*\n)* *- )["']?\Z"""
)
_VALUE_ENDS = re.compile(r"""["']?(?: *(?:$|[,)\]};#])| -)|["']""")
_OTHER_NOUN = re.compile(r"""[`*"']* ?""" + phrases(lambda language: language.other_nouns))
_OTHER_NOUN_BEFORE = re.compile(phrases(lambda language: language.other_nouns) + r"""\W{1,5}\Z""")
_CUE = re.compile(
    phrases(lambda language: f"{language.calls}\n{language.uses}\n{language.points}")
    + rf"""(?: {phrases(lambda language: language.fillers)})* ?(?:{_MARKED}{_JOINER})*[`*"'/$@]*\Z"""
)
_ROUTE = re.compile(r"\b(?:get|post|put|patch|delete)\W*\Z|\b(?:endpoint|route|url|href|path|page|cd)s?\b")
_NOUN_FOLLOWS = re.compile(
    r" (?!(?:and|or|for|to|is|are|was|will|can|has|in|on|with|when|if|that|which|as|at|by|from|of|then"
    r"|first|next|instead|before|after|the|an?|it|here|too|now|again|should|must|phase|step|stage|\w+s|\w+ed)\b)[a-z]"
)
_VERB_FOLLOWS = re.compile(r"` (?:(?:is|was)(?:n't)? (?![`\"'])|has\b|does|can\b|will\b|\w{2,}[^s\W]s\b)")
_DOER = re.compile(r"(?:\w+ed by|from|during the)[:*]* [`*]*\Z")
_IN_A_SENTENCE = re.compile(r"""(?:[,(]|\b(?:and|or)) ?["']?\Z""")
_IN_A_MARKER = re.compile(r"<!--\s*skillgraph:\s*needs [^>]*\Z")
_OLD_NAME = re.compile(
    r"\b(?:formerly|previously|renamed from|used to be|was called|replaces)\W+(?:\w+ )?\W*\Z"
)
_ITEM_START = re.compile(r"""(?:^[\s>]*(?:[-*+]|\d+[.)]|#+)?|[|,(\[→>├└─]|\b(?:and|or))[ `*"'\[/]*\Z""")
_ITEM_END = re.compile(r"""[`*"'/]* *(?:$|[|,:;)\]→(#—–]|-[ >]|(?:and|or)\b)""")
_ITEM = re.compile(r"""(?m)(?:^[\s>]*(?:[-*+]|\d+[.)]|#+)?|[|,(\[→>─]|\b(?:and|or))[ `*"'\[/]*([\w:-]*\w)""")


class Wording:
    """The words around one occurrence. `names` are those of all parts, as one name vouches for the next."""

    def __init__(self, document: Document, occurrence: Occurrence, names: Container[str]) -> None:
        self._occurrence, self._names, self._text = occurrence, names, document.text
        start, context = occurrence.start - len(occurrence.lead), occurrence.context
        self._above = self._text[max(0, start - _REACH * 2) : start].lower()
        self._before = self._text[max(context.start, start - _REACH) : start].lower()
        self._after = self._text[occurrence.end : min(context.end, occurrence.end + _REACH)].lower()
        self._is_the_topic = last_part(document.path).partition(".")[0] == occurrence.name
        self._is_one_word = occurrence.name.isalnum()
        self._is_in_program = context.zone == "fence" and context.language not in NOT_PROGRAMS

    @cached_property
    def wants(self) -> str | None:
        """The type of part that a noun or a key beside the name asks for."""
        mark = self._occurrence.mark
        if mark == "tool":
            return "mcp"
        if mark == "path":
            return None
        if _VALUE_ENDS.match(self._after.partition("\n")[0]) and (
            key := _KEY_BEFORE.search(self._above) or _KEY_ABOVE.search(self._above)
        ):
            return key.lastgroup
        is_set_apart = bool(mark) or not self._is_one_word
        if noun := _NOUN_AFTER.match(self._after):
            # In "review skills" and "a research agent", the word says what kind, and is no name.
            is_definite = self._before.endswith("the ") and not noun[0].endswith("s")
            return noun.lastgroup if is_set_apart or is_definite or not noun[0].isascii() else None
        noun = _NOUN_BEFORE.search(self._before[-100:]) if is_set_apart else None
        return noun.lastgroup if noun else None

    def is_name_of(self, part: Part, *, is_at_home: bool) -> bool:
        """`is_at_home` is false in a file of another kit than the part's."""
        mark = self._occurrence.mark
        if _OLD_NAME.search(self._before[-40:]):
            return False
        if mark in ("prefix", "tool") or _IN_A_MARKER.search(self._before):
            return True
        if mark == "sigil":
            return self._is_invoked(part, is_at_home)
        if part.type == "agent" and self._occurrence.name in BUILT_IN_AGENTS and not is_at_home:
            return False
        if not self.wants and _UNDER_A_LABEL.search(self._above):
            return False
        if self.wants == part.type or (self.wants, part.type) in (("command", "skill"), ("skill", "command")):
            # "The `test` command" is as likely a shell's.
            is_weak = self.wants == "command" or not (is_at_home or mark)
            return not (self._is_one_word and is_weak) or (is_at_home and self._has_company)
        if part.type == "mcp" or _OTHER_NOUN.match(self._after):
            return not self._is_one_word and part.type != "mcp" and (bool(mark) or self._speaks_of_parts)
        if is_also_a_program(part.document, self._occurrence.name):
            return self._speaks_of_parts and self._has_company
        if not mark and is_also_a_term(part.document, self._occurrence.name):
            return not ARTICLE.search(self._before[-20:]) and (self._has_cue or self._has_company)
        return self._is_marked_word() and is_at_home if self._is_one_word else self._is_whole_phrase()

    def _is_invoked(self, part: Part, is_at_home: bool) -> bool:
        """`/name`, `$name` and `@name` are also routes, variables and people."""
        sigil, context = self._occurrence.lead, self._occurrence.context
        if sigil[0] == "@":
            return part.type == "agent" and not (self._is_one_word and self._is_in_program)
        if sigil == "$":
            return not self._is_one_word or (is_at_home and context.zone in ("prose", "code"))
        if (
            _ROUTE.search(self._before[-30:])
            or _ROUTE.match(self._after.lstrip("`*'\" "))
            or self._before.endswith("](")
        ):
            return False
        if not self._is_one_word:
            return True
        if _OTHER_NOUN.match(self._after):
            return False
        if not is_at_home or (self._occurrence.name in BUILT_IN_COMMANDS and not self._has_company):
            return False
        is_typed = context.lead_ins + context.headings and not self._before.strip(" #$>")
        return not self._is_in_program or bool(is_typed) or self._has_cue or self._speaks_of_parts

    def _is_whole_phrase(self) -> bool:
        """Two words with a hyphen are often only an adjective, as in "multi-platform builds"."""
        name = self._occurrence.name
        is_adjective = name.count("-") == 1 and _NOUN_FOLLOWS.match(self._after)
        return bool(self._occurrence.mark) or not is_adjective or bool(self.wants) or self._has_cue

    def _is_marked_word(self) -> bool:
        """One word needs a mark and a verb such as "use", or else a place in a list of parts."""
        occurrence = self._occurrence
        if _OTHER_NOUN_BEFORE.search(self._before[-30:]):
            return False
        is_in_prose = occurrence.context.zone in ("prose", "code", "frontmatter")
        if occurrence.mark == "code" and is_in_prose:
            if (self._has_cue and occurrence.context.zone == "code") or self._has_company:
                return True
            is_subject = _VERB_FOLLOWS.match(self._after) is not None
            return (self._is_item or is_subject) and (self._speaks_of_parts or self._is_the_topic)
        is_key = occurrence.mark == "quotes" and self._after[1:2] == ":"
        return self._has_company and self._speaks_of_parts and not is_key

    @property
    def _has_cue(self) -> bool:
        return bool(_CUE.search(self._before[-100:]) or _DOER.search(self._before[-40:]))

    @cached_property
    def _is_item(self) -> bool:
        """Whether the name is all of an item in a list, a cell or a chain, or the label of one."""
        return bool(
            _ITEM_START.search(self._before[-12:]) and _ITEM_END.match(self._after.partition("\n")[0])
        )

    @cached_property
    def _has_company(self) -> bool:
        """Whether it is an item among others that are names of parts, and are marked as it is."""
        if not self._is_item:
            return False
        occurrence, text = self._occurrence, self._text
        start = occurrence.start - len(occurrence.lead)
        above = text[max(0, start - _REACH * 4) : start].split("\n")[-4:]
        below = text[start : start + _REACH * 4].split("\n")[:4]
        around, opener = "\n".join(above) + "\n".join(below), text[occurrence.start - 1 : occurrence.start]
        others = {
            match[1]
            for match in _ITEM.finditer(around)
            if match[1] in self._names
            and around[match.start(1) - 1 : match.start(1)] == opener
            and _ITEM_END.match(around[match.end() :].partition("\n")[0])
        } - {occurrence.name}
        has_phrase = any(not name.isalnum() for name in others)
        # "Plan, test or ship" is as likely three verbs.
        if occurrence.mark in ("", "quotes") and _IN_A_SENTENCE.search(self._before[-6:]):
            return has_phrase and len(others) > 1
        return has_phrase or len(others) > 1 or (bool(others) and self._speaks_of_parts)

    @cached_property
    def _speaks_of_parts(self) -> bool:
        context = self._occurrence.context
        near = self._above if context.block in ("code", "field") else self._before
        around = (near, self._after, context.column, *context.lead_ins[:1], *context.headings[:2])
        return _ANY_NOUN.search(" ".join(around).lower().replace("_", " ")) is not None
