"""References to files: links, attachments, paths from a variable or in backticks, and bare file names."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from skillgraph.model.paths import has_file_ending
from skillgraph.model.reference import Reference
from skillgraph.runtimes import BARE_SKILL_VARIABLE, PLUGIN_VARIABLES, SKILL_VARIABLES
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions

_HTML_LINK = re.compile(
    r"""<(?:a|img)\s[^<>]{0,300}?(?<![\w-])(?:href|src)\s*=\s*["']?
    ((?<=["'])[^"'\n]{1,500}(?=["'])|(?<!["'])[^\s"'<>{}`=]{1,500}(?=[\s>]))""",
    re.IGNORECASE | re.VERBOSE,
)
_INDEX = re.compile(r"""[A-Za-z0-9]\[[A-Za-z0-9_"']+\]""")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[^/@]+@\w")

# Braces and stars are part of the path, so that a pattern is never taken for the file it starts with.
_PATH_CHARACTERS = r"\w./\\@+~%{}<>\[\]*$…-"
_VARIABLES = sorted(SKILL_VARIABLES | PLUGIN_VARIABLES)
_VARIABLE_NAME = "|".join(re.escape(name) for name in _VARIABLES if name != BARE_SKILL_VARIABLE)
_VARIABLE = re.compile(
    rf"""(?:\$\{{({_VARIABLE_NAME})\}}|\$({_VARIABLE_NAME})|\{{({BARE_SKILL_VARIABLE})\}})
    "?/([{_PATH_CHARACTERS}]{{1,300}})""",
    re.VERBOSE,
)
# Chinese runs on after a file's ending with no space, and bold text ends in stars.
_UP_TO_PROSE = re.compile(r"(?<=\w)\*\*\W*$|(?<=[a-z0-9])[^\x00-\x7f][^./]*$")
# Authors make up their own word for a skill's folder: `{skill-root}/`, `<skill_dir>/`, `$SKILL_PATH/`.
_OWN_FOLDER = r"(?i:[$<{]{1,2}(?:this[-_])?skill[-_]?(?:root|dir|directory|path|folder|base|home)[>}]{0,2}/)"
_IN_OWN_FOLDER = re.compile(rf"{_OWN_FOLDER}([\w./-]++)\Z")
_CODE_PATH = re.compile(
    rf"""(?:(?:python[\d.]*|bash|sh|node|uv\ run|npx\ tsx|ruby|source|cat|Rscript|pwsh)\ )?
    (?:@|{_OWN_FOLDER})?
    ((?:\.{{1,2}}/)*+\.?\w[\w-]{{0,200}}+[./][{_PATH_CHARACTERS}]{{0,300}}+)
    (?:\#([\w-]++)|:[\w:-]++(?:\(\))?)?(?:\s|$)""",
    re.VERBOSE,
)
_MARKDOWN_ENDING = re.compile(r"\.(?:md|MD)(?![A-Za-z0-9_/-]|\.\w)")
_BEFORE_ENDING = re.compile(r"(?<![A-Za-z0-9_./\\:{}<>$~%+-])[A-Za-z0-9_./-]++\Z")
_IN_STANDARD_FOLDER = re.compile(r"s/(?:(?<=scripts/)|(?<=references/)|(?<=assets/))[\w./-]{1,300}\.\w+")
_ATTACHMENT = re.compile(r"#file:((?>[\w./-]{0,300}\w))(?![\w./-]*[{<\[$]|[./-]\*[.\w])")
_LOOK_BACK = 200


def links(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Links, images and link definitions that have no scheme, and the same in HTML."""
    text = markdown.text
    found = [
        (link.destination, link.written, link.written_at, link.start) for link in markdown.structure.links
    ]
    for match in _HTML_LINK.finditer(text, markdown.body_start):
        if markdown.zone_at(match.start()) == "prose":
            found.append((match[1].replace("&amp;", "&"), match[1], match.start(1), match.start()))
    for destination, written, start, opening in found:
        if destination and not _SCHEME.match(destination):
            path, anchor = split_destination(destination)
            # Markdown takes `handlers[0](event.data)` for a link, but its author does not.
            is_code = _INDEX.match(text, max(0, opening - 1)) or _in_html_code(text, start)
            yield markdown.placed(Reference("link", path, None, written, not is_code, anchor=anchor), start)


def split_destination(destination: str) -> tuple[str, str | None]:
    """The path and the anchor that a link leads to."""
    path, mark, anchor = destination.partition("#")
    return unquote(path.partition("?")[0]), unquote(anchor) if mark else None


def variable_paths(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Paths from a variable that the runtime sets, anywhere but in comments."""
    has_one = any(map(markdown.text.__contains__, _VARIABLES))
    for match in _VARIABLE.finditer(markdown.text) if has_one else ():
        if markdown.zone_at(start := match.start()) != "comment":
            path = _UP_TO_PROSE.sub("", match[4]).rstrip("\\")
            path = path if path.endswith("...") else path.rstrip(".]")
            written = markdown.text[start : match.start(4)] + path
            yield markdown.placed(
                Reference("variable", path, match[1] or match[2] or match[3], written), start
            )


def attachments(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Copilot's `#file:path`. Unless it starts with `./` or `../`, it may be a file of the user's project."""
    for match in _ATTACHMENT.finditer(markdown.text, markdown.body_start):
        path, start = match[1], match.start(1)
        is_ours = path.startswith(("./", "../")) and has_file_ending(path)
        is_certain = is_ours and markdown.zone_at(start) == "prose"
        if not markdown.link_at(start):
            reference = Reference(
                "link" if is_ours else "code", path, None, path, is_certain, mark="attachment"
            )
            yield markdown.placed(reference, start)


def paths_in_code(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """A code span that is a path, or a command that runs one."""
    text = markdown.text
    for span in markdown.structure.code_spans:
        if "." not in (written := text[span[0] : span[1]]) and "/" not in written:
            continue
        start, code = markdown.code_in(span)
        match = _CODE_PATH.match(code)
        if match and ("/" in match[1] or has_file_ending(match[1])) and not markdown.link_at(start):
            reference = Reference("code", match[1], None, match[1], anchor=match[2])
            yield markdown.placed(reference, start + match.start(1))


def bare_paths(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Markdown files' names in prose, and paths into a skill's own folders in fences.

    The latter are never faults in themselves, but `diff` can tell that one has stopped working.
    """
    text = markdown.text
    for pattern, zone in ((_MARKDOWN_ENDING, "prose"), (_IN_STANDARD_FOLDER, "fence")):
        for match in pattern.finditer(text, markdown.body_start):
            start = _path_before(text, match.start()) if markdown.zone_at(match.start()) == zone else None
            if start is not None and not markdown.link_at(start):
                path = text[start : match.end()]
                if not text.endswith(('="', "='", "@"), 0, start):
                    yield markdown.placed(Reference("bare", path, None, path), start)


def _path_before(text: str, end: int) -> int | None:
    """Where the path starts that runs up to an offset."""
    earliest = max(0, end - _LOOK_BACK)
    word = max(text.rfind(" ", earliest, end), earliest)
    if (match := _BEFORE_ENDING.search(text, word, end)) and match[0][0] != "/":
        return match.start()
    return match.start(1) if (match := _IN_OWN_FOLDER.search(text, word, end)) else None


def _in_html_code(text: str, offset: int) -> bool:
    before, after = text[max(0, offset - 2000) : offset], text[offset : offset + 2000]
    return "<" in after and any(
        f"</{tag}>" in after and before.rfind(f"<{tag}>") > before.rfind(f"</{tag}>")
        for tag in ("pre", "code")
    )
