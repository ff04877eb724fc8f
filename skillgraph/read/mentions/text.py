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
_SKILL_WORD = re.compile(r"skill(?<=\sskill)(?![\w/-])")
_BEFORE_SKILL_WORD = re.compile(
    rf"""(?<![\w./:`-])(?:(?P<the>[Tt]he)\s+(?:(?P<kit>{NAME})\s+)?)?
    (?:\*{{0,2}}`(?P<code>[^`\s]+)`\*{{0,2}}|\*{{0,2}}(?P<bare>{NAME})\*{{0,2}})\s+\Z""",
    re.VERBOSE,
)
_CALL = re.compile(
    r"""Skill\(\s*(?:\{\s*)?(?:["']?(?:skill|name|command)["']?\s*[=:]\s*)?["'`]([^"'`\n]{1,200})["'`]"""
)
_LINK = re.compile(r"\](?:\(\s*|:[ \t]+(?=[./]))(<[^>\n]*>|[^\s()]+)")
_LOOK_BACK = 100


def text_mentions(markdown: Markdown, path: str) -> Iterator[Mention]:
    """The heuristic mentions in a file, frontmatter and fences included."""
    text = markdown.text
    found = [*_prefixed(text), *_slashed(text), *_linked(text, path)]
    if "kill" in text:  # As in "skill" and "Skill(".
        found += [*_in_prose(text), *_called(text)]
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
        match = _BEFORE_SKILL_WORD.search(text, max(0, word.start() - _LOOK_BACK), word.start())
        if match is None:
            continue
        if match["code"]:
            reference = code_reference(match["code"])
            if reference and reference.form in ("name", "path"):
                qualifier = reference.qualifier or match["kit"]
                yield match.start("code"), reference._replace(form="prose", qualifier=qualifier)
        elif "-" in match["bare"]:
            # "A well-written skill" has the same shape, so this is a reference only if it names one.
            yield (
                match.start("bare"),
                Reference("prose", match["bare"], match["kit"], match["bare"], certain=False),
            )


def _called(text: str) -> Iterator[tuple[int, Reference]]:
    for match in _CALL.finditer(text):
        reference = code_reference(match[1])
        if reference and reference.form != "prefixed":
            yield match.start(1), reference._replace(form="call", certain=True)


def _linked(text: str, path: str) -> Iterator[tuple[int, Reference]]:
    for match in _LINK.finditer(text):
        if reference := link_reference(match[1], path):
            yield match.start(1), reference
