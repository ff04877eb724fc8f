"""References to files: links, paths from a variable, paths in backticks and bare Markdown file names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from urllib.parse import unquote

from skillgraph.model.path_mention import PathMention
from skillgraph.read.markdown import Markdown

_DESTINATION = r"<[^<>\n]{1,500}>|(?:[^\s()\\]|\\.|\([^\s()]{0,100}\)){1,500}+"
_TITLE = r"""(?:\s+(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'|\([^()\n]{0,300}\)))?"""
_LINK = re.compile(rf"\]\(\s{{0,20}}(?!https?:)({_DESTINATION}){_TITLE}\s{{0,20}}\)")
_DEFINITION = re.compile(rf"\]:[ \t]+(?!https?:)({_DESTINATION}){_TITLE}[ \t]*(?:\n|\Z)")
_DEFINITION_LABEL = re.compile(r" {0,3}\[[^\[\]^][^\[\]]*")
_HTML_LINK = re.compile(r"""<(?:a|img)\s[^<>]{0,300}?(?<![\w-])(?:href|src)=["']([^"'\n]{1,500})["']""")
_INDEX = re.compile(r"""[A-Za-z0-9]\[[A-Za-z0-9_"']+\]""")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[^/@]+@\w")
_ESCAPE = re.compile(r"\\([ ()_*\[\]#])")

# Braces and stars are part of the path, so that a pattern is never taken for the file it starts with.
_PATH_CHARACTERS = r"\w./\\@+~%{}<>\[\]*$…-"
_VARIABLE = re.compile(
    rf"""\$(?:\{{(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}}|(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT))"?/
    ([{_PATH_CHARACTERS}]{{1,300}})""",
    re.VERBOSE,
)
# Chinese runs on after a file's ending with no space, and bold text ends in stars.
_UP_TO_PROSE = re.compile(r"(?<=\w)\*\*\W*$|(?<=[a-z0-9])[^\x00-\x7f][^./]*$")
_SHELL_FENCE = re.compile(r"[^`~\n]*[`~]+\s*?(?:!|(?:bash|sh|shell|zsh|console|powershell)\b)")
_CODE_PATH = re.compile(
    rf"""`(?!`)(?:(?:python[\d.]*|bash|sh|node|uv\ run|npx\ tsx|ruby|source|cat|Rscript|pwsh)\ )?
    (?:@|\{{baseDir\}}/)?
    ((?:\.{{1,2}}/)*+\.?\w[\w-]{{0,200}}+[./][{_PATH_CHARACTERS}]{{0,300}}+)
    (?:\#([\w-]++)|:[\w:-]++(?:\(\))?)?(?:\ [^`\n]{{0,300}}+)?(?=`)""",
    re.VERBOSE,
)
_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,9}$")
_MARKDOWN_ENDING = re.compile(r"\.(?:md|MD)(?![A-Za-z0-9_/-]|\.\w)")
_BEFORE_ENDING = re.compile(r"(?<![A-Za-z0-9_./\\:{}<>$~%+-])[A-Za-z0-9_./-]++\Z")
_IN_STANDARD_FOLDER = re.compile(r"s/(?:(?<=scripts/)|(?<=references/)|(?<=assets/))[\w./-]{1,300}\.\w+")
_IN_LINK_TEXT = re.compile(r"[^\[\]\n]{0,200}\][(\[]")
_LOOK_BACK = 200


def path_mentions(markdown: Markdown) -> list[PathMention]:
    """Every reference to a file, in the order written. Comments hold none."""
    found = [each for scan in (_links, _variables, _in_code, _in_fences, _bare) for each in scan(markdown)]
    found.sort(key=lambda each: each.offset)
    return [each._replace(line=markdown.line_at(each.offset)) for each in found]


def _links(markdown: Markdown) -> Iterator[PathMention]:
    text = markdown.text
    has_html = "href=" in text or "src=" in text
    for pattern in (_LINK, _DEFINITION, _HTML_LINK) if has_html else (_LINK, _DEFINITION):
        for match in pattern.finditer(text, markdown.body_start):
            written, start = match[1], match.start(1)
            if _SCHEME.match(written.lstrip("<")) or markdown.in_fence(start) or markdown.in_comment(start):
                continue
            before = _line_before(text, match.start())
            if _opens_code(before) or before.endswith("\\") or _in_html_code(text, start):
                continue
            if pattern is _DEFINITION and not _DEFINITION_LABEL.fullmatch(before):
                continue
            if pattern is _LINK and not _closes_link_text(text, match.start()):
                continue
            target = written[1:-1] if written[0] == "<" and written[-1] == ">" else written
            path, mark, anchor = _ESCAPE.sub(r"\1", target).replace("&amp;", "&").partition("#")
            path = unquote(path.partition("?")[0])
            yield PathMention("link", written, path, start, 0, unquote(anchor) if mark else None)


def _closes_link_text(text: str, offset: int) -> bool:
    """Whether a `]` has its `[`, and not as in `handlers[0](event.data)`."""
    opening = text.rfind("[", max(0, offset - 1000), offset)
    return opening >= 0 and not (opening and _INDEX.match(text, opening - 1, offset + 1))


def _variables(markdown: Markdown) -> Iterator[PathMention]:
    for match in _VARIABLE.finditer(markdown.text) if "CLAUDE_" in markdown.text else ():
        start = match.start()
        if markdown.in_comment(start):
            continue
        path = _UP_TO_PROSE.sub("", match[3]).rstrip("\\")
        path = path if path.endswith("...") else path.rstrip(".]")
        written = markdown.text[start : match.start(3)] + path
        example = markdown.in_fence(start) and not _holds_commands(markdown, start)
        yield PathMention("variable", written, path, start, 0, None, match[1] or match[2], example)


def _holds_commands(markdown: Markdown, offset: int) -> bool:
    """Whether the fence around an offset is marked as shell commands."""
    start, _ = markdown.fences[bisect_right(markdown.fences, offset, key=lambda fence: fence[0]) - 1]
    return _SHELL_FENCE.match(markdown.text, start) is not None


def _in_code(markdown: Markdown) -> Iterator[PathMention]:
    text = markdown.text
    for match in _CODE_PATH.finditer(text, markdown.body_start):
        path, start = match[1], match.start(1)
        if "/" not in path and not _FILE_ENDING.search(path):
            continue
        if markdown.in_fence(start) or markdown.in_comment(start) or _IN_LINK_TEXT.match(text, match.end()):
            continue
        # In `a`b/c`d`, this backtick closes a span.
        if not _opens_code(_line_before(text, match.start()).rstrip("`")):
            yield PathMention("code", path, path, start, 0, match[2])


def _in_fences(markdown: Markdown) -> Iterator[PathMention]:
    """These are never faults in themselves, but `diff` can tell that one has stopped working."""
    text = markdown.text
    for match in _IN_STANDARD_FOLDER.finditer(text, markdown.body_start):
        if markdown.in_fence(match.start()) and (before := _path_before(text, match.start())):
            path = text[before.start() : match.end()]
            yield PathMention("bare", path, path, before.start(), 0, example=True)


def _bare(markdown: Markdown) -> Iterator[PathMention]:
    text = markdown.text
    for ending in _MARKDOWN_ENDING.finditer(text, markdown.body_start):
        if text.startswith("`", ending.end()) or not (before := _path_before(text, ending.start())):
            continue
        start = before.start()
        if markdown.in_fence(start) or markdown.in_comment(start) or _IN_LINK_TEXT.match(text, ending.end()):
            continue
        lead = _line_before(text, start)
        if not lead.rstrip(" <").endswith(("](", "]:", '="', "='")) and not _opens_code(lead):
            path = text[start : ending.end()]
            yield PathMention("bare", path, path, start, 0)


def _path_before(text: str, end: int) -> re.Match[str] | None:
    earliest = max(0, end - _LOOK_BACK)
    match = _BEFORE_ENDING.search(text, max(text.rfind(" ", earliest, end), earliest), end)
    return match if match and match[0][0] != "/" else None


def _line_before(text: str, offset: int) -> str:
    earliest = max(0, offset - 2000)
    return text[text.rfind("\n", earliest, offset) + 1 or earliest : offset]


def _in_html_code(text: str, offset: int) -> bool:
    earliest = max(0, offset - 2000)
    return any(
        text.rfind(f"<{tag}>", earliest, offset) > text.rfind(f"</{tag}>", earliest, offset)
        and f"</{tag}>" in text[offset : offset + 2000]
        for tag in ("pre", "code")
    )


def _opens_code(before: str) -> bool:
    """Whether the start of a line leaves a code span open."""
    if "`" not in before:
        return False
    opener = ""
    for run in re.findall("`+", before):
        opener = run if not opener else "" if run == opener else opener
    return bool(opener)
