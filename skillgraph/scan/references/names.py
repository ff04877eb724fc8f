"""Names anywhere in a text that their spelling marks as references.

An ordinary word is never one, nor is part of a URL or a path.
Each pattern starts with a literal, which the regex engine can skip to, and then looks back.
"""

import re
from collections.abc import Iterator

from skillgraph.languages import LANGUAGES, Cue
from skillgraph.languages.language import Language
from skillgraph.model.reference import Reference
from skillgraph.runtimes import TOOL_PREFIX
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions
from skillgraph.scan.references.spellings import NAME, PREFIX, code_reference, link_reference

_AFTER_COLON = re.compile(
    rf":(?<=[A-Za-z0-9]:)(?P<name>{NAME}(?::{NAME})*+)(?![/@=\\]\w|\.[A-Za-z]|-?[*<{{$])"
)
_BEFORE_COLON = re.compile(rf"(?<![A-Za-z0-9_./\\:@=?&#%~$-])[/$]?(?P<prefix>{PREFIX})\Z")
_SLASH_AFTER_TICK = re.compile(r"` ?((?:/|\$(?=[a-z][a-z0-9-]*[ `]))[^`\n]{1,200})`")
_BEFORE_SKILL_WORD = Cue(
    r"(?<![\w./:`-])(?:(?P<the>(?i:{=definite}))\s+(?:(?P<kit>" + NAME + r")\s+)?)?"
    r"""(?:\*{0,2}`(?P<code>[^`\s]+)`\*{0,2}|(?P<mark>\*\*|["“])?(?P<bare>"""
    + NAME
    + r""")(?:\*\*|["”])?)\s+\Z"""
)
_CODE_SPAN = re.compile(r"`([^`\s]+)`")
_BEFORE_PLURAL = Cue(r"(?P<the>(?i:{definite})\s+)?(?:`[^`\s]+`(?:,?\s+{joiners}|,)\s+)++`[^`\s]+`\s+\Z")
_AFTER_SKILL_WORD = re.compile(r":? `([^`\s]+)`")
_CALL = re.compile(
    r"""Skill\(\s*(?:\{\s*)?(?:["']?(?:skill|name|command)["']?\s*[=:]\s*)?
    (?:["'`](?P<quoted>[^"'`\n]{1,200})["'`]|(?P<bare>[\w-]{1,80})\))""",
    re.VERBOSE,
)
# Most links lead to the web, or to a skill's own files, where no part is.
_LOCAL_LINK = re.compile(r"\](?:\(|:\s)(?!https?:|#|(?:\./)?(?:references?|assets|scripts|templates)/)")
_SERVER_TOOL = re.compile(TOOL_PREFIX + r"([\w-]{1,80}?)__")
_LOOK_BACK = 100


def marked_names(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """The heuristic mentions in a file, frontmatter and code included."""
    text = markdown.text
    found = [*_prefixed(text), *_slashed(markdown), *_linked(markdown), *_server_tools(text)]
    if "Skill(" in text:
        found += _called(text)
    for language in LANGUAGES:
        if language.skill_word and language.skill_word[1:] in text:
            found += (_beside_skill_word if language.has_spaces else _before_skill_word)(text, language)
    for start, reference in sorted(found, key=lambda each: each[0]):
        if reference.form == "prefixed" or markdown.zone_at(start) != "comment":
            yield markdown.placed(reference, start)


def _prefixed(text: str) -> Iterator[tuple[int, Reference]]:
    for after in _AFTER_COLON.finditer(text):
        colon = after.start()
        word_start = max(text.rfind(" ", max(0, colon - _LOOK_BACK), colon), colon - _LOOK_BACK, 0)
        if not after["name"].isdecimal() and (before := _BEFORE_COLON.search(text, word_start, colon)):
            written = text[before.start() : after.end()]
            yield before.start(), Reference("prefixed", after["name"], before["prefix"], written)


def _slashed(markdown: Markdown) -> Iterator[tuple[int, Reference]]:
    text = markdown.text
    for match in _SLASH_AFTER_TICK.finditer(text):
        start, reference = match.start(1), code_reference(match[1].rstrip())
        if not reference or reference.form != "slash":
            continue
        if markdown.zone_at(start) in ("prose", "code"):
            span = markdown.code_span_at(start)
            opens_code = span is not None and markdown.code_in(span)[0] == start
        else:
            # Frontmatter and fences are not Markdown, but authors mark names there in the same way.
            opens_code = text[start - 1] == "`" and not text[start - 2].isalnum()
        if opens_code:
            yield start, reference


def _before_skill_word(text: str, language: Language) -> Iterator[tuple[int, Reference]]:
    """With no spaces between words, only backticks show where a name starts."""
    for match in re.finditer(rf"`([^`\s]{{1,80}})` ?{language.skill_word}", text):
        yield from _in_code(match, 1)


def _beside_skill_word(text: str, language: Language) -> Iterator[tuple[int, Reference]]:
    first, rest = language.skill_word[0], language.skill_word[1:]
    plural = language.plural_ending or "(?!)"
    for word in re.finditer(
        rf"{rest}(?<=\s[{first}{first.upper()}]{rest})(?P<plural>{plural})?(?![\w/-])", text
    ):
        end = word.start() - 1
        if word["plural"]:
            start = max(0, end - 3 * _LOOK_BACK)
            if text[start:end].rstrip().endswith("`") and (
                several := _BEFORE_PLURAL.search(text, start, end)
            ):
                for span in _CODE_SPAN.finditer(text, *several.span()):
                    yield from _in_code(span, 1, certain=bool(several["the"]))
            continue
        # It is three words at most, as in "the engineer plan skill".
        start = max(0, end - _LOOK_BACK)
        words = text[start:end].rsplit(None, 3)
        match = _BEFORE_SKILL_WORD.search(text, start + len(words[0]) if words[3:] else start, end)
        if match and match["code"]:
            yield from _in_code(match, "code", kit=match["kit"])
        elif match and ("-" in match["bare"] or (match["mark"] and match["the"])):
            # "A well-written skill" has the same shape, so this is a reference only if it names one.
            name = match["bare"]
            yield match.start("bare"), Reference("prose", name, match["kit"], name, certain=False)
        elif after := _AFTER_SKILL_WORD.match(text, word.end()):
            # "The skill `plan`", but also "a skill `description`".
            yield from _in_code(after, 1, certain=False)


def _in_code(
    match: re.Match[str], group: int | str, *, kit: str | None = None, certain: bool = True
) -> Iterator[tuple[int, Reference]]:
    """The name in a code span that the words around it call a skill."""
    found = code_reference(match[group])
    if found and found.form in ("name", "path"):
        prose = Reference(
            "prose", found.name, found.qualifier or kit, found.written, found.certain and certain
        )
        yield match.start(group), prose


def _called(text: str) -> Iterator[tuple[int, Reference]]:
    for match in _CALL.finditer(text):
        group = "quoted" if match["quoted"] else "bare"
        reference = code_reference(match[group])
        if reference and reference.form != "prefixed":
            # With no quotes it can be a variable, as well as a permission rule.
            reference = reference._replace(form="call", certain=group == "quoted")
        if reference:
            yield match.start(group), reference._replace(kind="requires", confidence="derived", cue="Skill()")


def _server_tools(text: str) -> Iterator[tuple[int, Reference]]:
    for match in _SERVER_TOOL.finditer(text):
        yield (
            match.start(1),
            Reference("name", match[1], None, match[1], certain=False, wants="mcp", mark="tool"),
        )


def _linked(markdown: Markdown) -> Iterator[tuple[int, Reference]]:
    for link in markdown.structure.links if _LOCAL_LINK.search(markdown.text) else ():
        if _LOCAL_LINK.match(f"]({link.written}") and (
            reference := link_reference(link.destination, link.written, markdown.document.path)
        ):
            yield link.written_at, reference
