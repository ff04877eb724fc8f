"""A Markdown body's structure, from pyromark. No other module knows how code, links or headings are written.

The site renders with markdown-it, which gives no positions within a line and is many times slower. A
property test holds the two parsers to the same links, code and anchors.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, count, islice
from operator import add
from typing import Any, NamedTuple

import pyromark

from skillgraph import limits
from skillgraph.scan.markdown import OverLimitError, Span

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES)
# Authors write `<HARD-GATE>` as text, and as HTML it would swallow the lines under it. So the parser sees a
# comma for each `<`, unless it opens a comment, an autolink or a link's destination.
_TAG_START = re.compile(r"<(?<!\]\(<)(?<!\]: <)(?=[A-Za-z/?]|!(?!--))(?![A-Za-z][\w+.-]+:[^\s<>]*>)")
_TAG = re.compile(r"</?[A-Za-z][A-Za-z0-9-]*(?:\s[^<>]*)?/?>")
_DESTINATION = re.compile(r"[\s>]*(<[^\n>]*>|\S*)")
_DELIMITER_ROW = re.compile(r"(?m)^[ \t>:-]*+\|[ \t|:-]*+$")
_MARKS_CONTINUATION = bytes(0x80 <= byte < 0xC0 for byte in range(256))
# A large root has millions of blocks, and this takes half the time of calling the class.
_new = tuple.__new__
_PROBE = "skillgraph probe"
_BLOCKS = frozenset({"TableRow", "TableHead", "List", "Table"})


class Block(NamedTuple):
    """`kind` is the parser's word, such as `Item` or `Fenced`. A fence's `info` follows its marker."""

    start: int
    end: int
    kind: str
    info: str = ""


class Heading(NamedTuple):
    """`shown` is what a reader sees. `title` also has its tags, in backticks if they are code."""

    start: int
    end: int
    level: int
    title: str
    shown: str


class Link(NamedTuple):
    """A link, an image or a `[label]: target` line. `destination` is empty where only a label is used."""

    start: int
    end: int
    destination: str
    # The destination as it is written, and its offset.
    written: str = ""
    written_at: int = 0


class Structure(NamedTuple):
    """Each list is in the order of the file, and a block comes before those inside it."""

    blocks: list[Block]
    headings: list[Heading]
    links: list[Link]
    code_spans: list[Span]
    code_blocks: list[Block]
    comments: list[Span]
    cells: list[Span]


def parse(text: str, body_start: int) -> Structure:
    """The structure of `text` after its frontmatter, by offsets in the whole. Raises OverLimitError."""
    body = text[body_start:]
    _require_small_tables(body)
    masked = _without_html(body)
    at = _offsets(masked, body_start)
    found = Structure([], [], [], [], [], [], [])
    blocks, most = found.blocks, limits.MARKDOWN_ELEMENTS
    events: Iterator[tuple[Any, Any]] = _PARSER.events_with_range(masked)
    for event, place in islice(events, most + 1):
        # Most events are of these two kinds, and the start of an element already gives its whole range.
        if "Text" in event or "End" in event or type(event) is str:
            continue
        tag = event.get("Start")
        if tag == "Strong" or tag == "Emphasis":
            continue
        start, end = at(place["start"]), at(place["end"])
        if tag == "Item" or tag == "Paragraph":
            blocks.append(_new(Block, (start, end, tag, "")))
        elif type(tag) is dict and "Heading" in tag:
            blocks.append(_new(Block, (start, end, "Heading", "")))
            level = int(tag["Heading"]["level"][1])
            found.headings.append(_new(Heading, (start, end, level, *_title(events, text, at, found))))
        else:
            _note(event, start, end, text, found)
    if next(events, None):
        raise OverLimitError(f"{most:,} elements")
    if "]:" in body:
        for definition in _PARSER.reference_definitions(masked).values():
            start, end = at(definition["span"]["start"]), at(definition["span"]["end"])
            found.links.append(_link(start, end, definition["dest"], text, text.find("]:", start), end))
        found.links.sort()
    return found


def starts_a_section(text: str, body_start: int, line_start: int) -> bool:
    """Whether a `#` line is a heading that no fence or comment hides. This takes a tenth of a whole parse."""
    before = _without_html(text[body_start:])[: line_start - body_start]
    _require_small_tables(before)
    # The parser's quick pass over blocks reports only link definitions, so one is put under the heading.
    return _PROBE in _PARSER.reference_definitions(f"{before}#\n[{_PROBE}]: x")


def _note(event: dict[str, Any], start: int, end: int, text: str, found: Structure) -> None:
    tag = event.get("Start")
    if tag is None:
        if "Code" in event:
            found.code_spans.append((start, end))
        elif "InlineHtml" in event and text.startswith("<!--", start):
            found.comments.append((start, end))
    elif tag == "TableCell":
        found.cells.append((start, end))
    elif tag == "HtmlBlock":
        found.comments.append((start, text.find("-->", start, end) + 3 if "-->" in text[start:end] else end))
    elif (kind := tag if type(tag) is str else next(iter(tag))) in _BLOCKS:
        found.blocks.append(_new(Block, (start, end, kind, "")))
    elif kind == "CodeBlock":
        fence = tag[kind]
        block = (
            Block(start, end, fence) if fence == "Indented" else Block(start, end, "Fenced", fence["Fenced"])
        )
        found.blocks.append(block)
        found.code_blocks.append(block)
    elif kind in ("Link", "Image"):
        if tag[kind]["link_type"] == "Inline":
            opening = text.rfind("](", start, end)
            found.links.append(_link(start, end, tag[kind]["dest_url"], text, opening, end - 1))
        else:
            found.links.append(Link(start, end, ""))


def _link(start: int, end: int, destination: str, text: str, opening: int, last: int) -> Link:
    """The parser gives the range of a whole link. Its destination is the first thing after `](` or `]:`."""
    match = _DESTINATION.match(text, opening + 2, last)
    assert match is not None
    written = match[1]
    if "<" in written[1:]:  # The parser has seen a comma there.
        destination = written
    return Link(start, end, destination, written, match.start(1))


def _title(
    events: Iterator[tuple[Any, Any]], text: str, at: Callable[[int], int], found: Structure
) -> tuple[str, str]:
    """Takes the events of a heading, up to its end."""
    title, runs, images = "", [""], 0
    for event, place in events:
        if type(event) is str:
            title, runs[-1] = title + " ", runs[-1] + " "
        elif "End" in event:
            if type(event["End"]) is dict:
                break
            images -= event["End"] == "Image"
        elif "Text" in event:
            words = event["Text"]
            # As written, which brings back any `<`, unless it is an entity.
            if "," in words and len(written := text[at(place["start"]) : at(place["end"])]) == len(words):
                words = written
            title, runs[-1] = title + words * (not images), runs[-1] + words * (not images)
        else:
            start, end = at(place["start"]), at(place["end"])
            _note(event, start, end, text, found)
            images += "Image" in event.get("Start", "")
            if "Code" in event and not images:
                code = text[start:end].strip("`").strip() if "<" in text[start:end] else event["Code"]
                title += f"`{code}`" if "<" in code else code
                runs += [code, ""]
    if "<" not in title:
        return title.strip(), title.strip()
    # The runs of text and of code take turns, and a tag in code is no tag.
    return title.strip(), "".join(run if i % 2 else _TAG.sub("", run) for i, run in enumerate(runs)).strip()


def _without_html(body: str) -> str:
    if "<" not in body:
        return body
    # A comment that is never closed is text too, and so hides nothing.
    closed, mark, rest = _TAG_START.sub(",", body).rpartition("-->")
    return closed + mark + rest.replace("<!--", ",!--")


def _offsets(body: str, body_start: int) -> Callable[[int], int]:
    """From the parser's offsets, which count the body's bytes, to characters of the whole text."""
    if body.isascii():
        return body_start.__add__
    # Where each byte stands that is not the first of its character.
    pieces = body.encode().translate(_MARKS_CONTINUATION).split(b"\1")
    further = [*map(add, accumulate(map(len, pieces[:-1])), count())]
    return lambda offset: body_start + offset - bisect_left(further, offset)


def _require_small_tables(body: str) -> None:
    """A parser fills short rows up, so a few kilobytes can be millions of cells. They are counted first."""
    if "|" not in body or body.count("|") * body.count("\n") <= limits.TABLE_CELLS:
        return
    cells = 0
    for piece in re.split(r"\n[ \t>]*+\n", body):
        if "-" in piece and (rules := _DELIMITER_ROW.findall(piece)):
            cells += max(rule.strip(" \t>|").count("|") + 1 for rule in rules) * (piece.count("\n") + 1)
    if cells > limits.TABLE_CELLS:
        raise OverLimitError(f"{limits.TABLE_CELLS:,} table cells")
