"""References anywhere in a text. An ordinary word is never one, nor is part of a URL or a path.

Each pattern starts with a literal, which the regex engine can skip to, and then looks back.
"""

import re
from collections.abc import Iterator

from skillgraph.model.mention import Mention
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.syntax import NAME, PREFIX, Reference, code_reference, link_reference

_AFTER_COLON = re.compile(
    rf":(?<=[A-Za-z0-9]:)(?P<name>{NAME}(?::{NAME})*+)(?![/@=\\]\w|\.[A-Za-z]|-?[*<{{$])"
)
_BEFORE_COLON = re.compile(rf"(?<![A-Za-z0-9_./\\:@=?&#%~$-])[/$]?(?P<prefix>{PREFIX})\Z")
_SLASH_IN_CODE = re.compile(r"`/[^`\n]{1,200}`")
_SKILL_WORD = re.compile(r"kill(?<=\s[Ss]kill)(?P<plural>s)?(?![\w/-])")
_BEFORE_SKILL_WORD = re.compile(
    rf"""(?<![\w./:`-])(?:(?P<the>[Tt]he)\s+(?:(?P<kit>{NAME})\s+)?)?
    (?:\*{{0,2}}`(?P<code>[^`\s]+)`\*{{0,2}}|(?P<mark>\*\*|["“])?(?P<bare>{NAME})(?:\*\*|["”])?)\s+\Z""",
    re.VERBOSE,
)
_CODE_SPAN = re.compile(r"`([^`\s]+)`")
_BEFORE_PLURAL = re.compile(r"(?P<the>\b[Tt]he\s+)?(?:`[^`\s]+`(?:,?\s+(?:and|or)|,)\s+)++`[^`\s]+`\s+\Z")
_AFTER_SKILL_WORD = re.compile(r":? `([^`\s]+)`")
_CHINESE_SKILL_WORD = re.compile(r"`([^`\s]{1,80})` ?技能")
_CALL = re.compile(
    r"""Skill\(\s*(?:\{\s*)?(?:["']?(?:skill|name|command)["']?\s*[=:]\s*)?
    (?:["'`](?P<quoted>[^"'`\n]{1,200})["'`]|(?P<bare>[\w-]{1,80})\))""",
    re.VERBOSE,
)
_LINK = re.compile(r"\](?:\(\s*|:[ \t]+(?=[./]))(<[^>\n]*>|[^\s()]+)")
_LOOK_BACK = 100


def text_mentions(markdown: Markdown, path: str) -> Iterator[Mention]:
    """The heuristic mentions in a file, frontmatter and fences included."""
    text = markdown.text
    found = [*_prefixed(text), *_slashed(text), *_linked(text, path)]
    if "kill" in text:  # As in "skill" and "Skill(".
        found += [*_in_prose(text), *_called(text)]
    if "技能" in text:
        found += [each for match in _CHINESE_SKILL_WORD.finditer(text) for each in _in_code(match, 1)]
    for start, reference in sorted(found, key=lambda each: each[0]):
        in_comment = markdown.in_comment(start)
        example = in_comment or markdown.in_fence(start)
        if (in_comment and reference.form != "prefixed") or (example and reference.form == "link"):
            continue
        quote = markdown.quote(start, start + len(reference.written))
        yield Mention(
            *reference[:4], markdown.line_at(start), quote, certain=reference.certain, example=example
        )


def _prefixed(text: str) -> Iterator[tuple[int, Reference]]:
    for after in _AFTER_COLON.finditer(text):
        colon = after.start()
        word_start = max(text.rfind(" ", max(0, colon - _LOOK_BACK), colon), colon - _LOOK_BACK, 0)
        if not after["name"].isdecimal() and (before := _BEFORE_COLON.search(text, word_start, colon)):
            written = text[before.start() : after.end()]
            yield before.start(), Reference("prefixed", after["name"], before["prefix"], written)


def _slashed(text: str) -> Iterator[tuple[int, Reference]]:
    for match in _SLASH_IN_CODE.finditer(text):
        start = match.start()
        # In `a`/`b`, this backtick closes a span.
        earliest = max(0, start - 2000)
        if text.count("`", text.rfind("\n", earliest, start) + 1 or earliest, start) % 2:
            continue
        reference = code_reference(match[0][1:-1])
        if reference and reference.form == "slash":
            yield start + 1, reference


def _in_prose(text: str) -> Iterator[tuple[int, Reference]]:
    for word in _SKILL_WORD.finditer(text):
        end = word.start() - 1
        if word["plural"]:
            if several := _BEFORE_PLURAL.search(text, max(0, end - 3 * _LOOK_BACK), end):
                for span in _CODE_SPAN.finditer(text, *several.span()):
                    yield from _in_code(span, 1, certain=bool(several["the"]))
            continue
        match = _BEFORE_SKILL_WORD.search(text, max(0, end - _LOOK_BACK), end)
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
            yield match.start(group), reference._replace(form="call", certain=group == "quoted")


def _linked(text: str, path: str) -> Iterator[tuple[int, Reference]]:
    for match in _LINK.finditer(text):
        if reference := link_reference(match[1], path):
            yield match.start(1), reference
