"""One Markdown file, parsed at most once: what stands at any offset, and in what context."""

import re
from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING

from skillgraph import limits
from skillgraph.languages import Cue
from skillgraph.model.document import Document
from skillgraph.model.lazy import lazy
from skillgraph.model.reference import BlockKind, Context, Reference, Zone

if TYPE_CHECKING:
    from skillgraph.scan.markdown.structure import Block, Heading, Link, Structure

Span = tuple[int, int]

_END = 1 << 62
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_BLOCK_KINDS: dict[str, BlockKind] = {
    "Item": "item",
    "TableRow": "row",
    "TableHead": "row",
    "Heading": "heading",
}
_ATX_START = re.compile(r"#{1,6}\s")
_TITLE_IN_FENCE = re.compile(r"(?m)^ *(#+ .*|.*[:：]\**) *$")
_SHORT_FENCE = re.compile(r"(?m)^ *(```) *([^`\s][^`\n]*)?$")
_TEMPLATE_TAG = Cue(r"\n<(/?)([\w-]{0,60}{=template_word})>(?=\n|$)")
_FIELD_START = re.compile(r"\n(?=\S)")
_LONGEST_LEAD_IN = 400


class OverLimitError(Exception):
    """A text would cost too much to read or to render. The argument says what it has too many of."""


class Markdown:
    """Offsets are into the whole file. It is parsed when first asked, as the default graph seldom asks."""

    def __init__(self, document: Document, *, may_skip: bool = False) -> None:
        self.document = document
        self.text = document.text
        self.body_start = document.body_start
        self._may_skip, self._parsed_from = may_skip, document.body_start
        self._last_line = (0, 1)
        self._contexts: dict[Context, Context] = {}

    @lazy
    def structure(self) -> "Structure":
        from skillgraph.scan.markdown.structure import parse

        return parse(self.text, self._parsed_from)

    def skip_to(self, offset: int) -> None:
        """With `may_skip`, leave unparsed all above the line of an offset, if that line starts a section."""
        start = self.text.rfind("\n", 0, offset) + 1
        # A text that could pass a limit is parsed whole, so that every command treats it alike.
        if self._may_skip and start > self.body_start and len(self.text) < limits.MARKDOWN_ELEMENTS:
            from skillgraph.scan.markdown.structure import starts_a_section

            is_heading = _ATX_START.match(self.text, start) and starts_a_section(
                self.text, self.body_start, start
            )
            self._parsed_from = start if is_heading else self.body_start

    def placed(self, reference: Reference, start: int) -> Reference:
        """A reference with the line and context of the offset where it is written."""
        context = self.context_at(start)
        # The references of one block share one, which saves memory on a large root.
        place = (start, self.line_at(start), self._contexts.setdefault(context, context))
        return Reference._make(reference[:5] + place + reference[8:])

    def line_at(self, offset: int) -> int:
        """The line that holds an offset. Counting resumes from the last question, so a pass is linear."""
        known, line = self._last_line
        line += self.text.count("\n", known, offset) - self.text.count("\n", offset, known)
        self._last_line = offset, line
        return line

    def zone_at(self, offset: int) -> Zone:
        if offset < self.body_start:
            return "frontmatter"
        index = bisect_right(self._hidden, (offset, _END)) - 1
        if index >= 0 and offset < self._hidden[index][1]:
            return self._hidden[index][2]
        return "code" if self.code_span_at(offset) else "prose"

    def code_span_at(self, offset: int) -> Span | None:
        """The code span that holds an offset, with its backticks."""
        spans = self.structure.code_spans
        index = bisect_right(spans, (offset, _END)) - 1
        return spans[index] if index >= 0 and offset < spans[index][1] else None

    def code_in(self, span: Span) -> tuple[int, str]:
        """The offset and text of what a code span holds."""
        code = self.text[span[0] : span[1]].strip("`")
        return (sum(span) - len(code)) // 2 + len(code) - len(code.lstrip()), code.strip()

    def link_at(self, offset: int) -> "Link | None":
        """The link or image that holds an offset."""
        links = self.structure.links
        index = bisect_right(links, (offset, _END))
        # One link can hold another, as an image.
        for link in reversed(links[index - 2 if index > 1 else 0 : index]):
            if offset < link.end:
                return link
        return None

    def context_at(self, offset: int) -> Context:
        zone, text = self.zone_at(offset), self.text
        if zone == "frontmatter":
            index = bisect_right(self._field_starts, offset)
            return Context(zone, "field", self._field_starts[index - 1], self._field_starts[index])
        blocks, around = self.structure.blocks, self._blocks_around(offset)
        headings = self._sections[bisect_right(self.structure.headings, (offset, _END))]
        lead_ins = tuple(
            lead_in
            for index in around
            if blocks[index].kind in ("List", "Table", "Fenced") and (lead_in := self._lead_in(index))
        )
        if not around or zone not in ("prose", "code"):
            end = text.find("\n", offset)
            line = text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end
            language = blocks[around[0]].info.partition(" ")[0].lower() if zone == "fence" else ""
            if zone == "fence":  # A fence often holds a message for the user, with lists of its own.
                above = text[max(blocks[around[0]].start, line[0] - _LONGEST_LEAD_IN) : line[0]]
                lead_ins = (*_TITLE_IN_FENCE.findall(above)[-1:], *lead_ins)
            return Context(zone, "code", *line, headings, lead_ins, "", language, bool(self.link_at(offset)))
        block = blocks[around[0]]
        kind = _BLOCK_KINDS.get(block.kind, "paragraph")
        if kind == "paragraph" and len(around) > 1 and blocks[around[1]].kind == "Item":
            kind = "item"
        span = self._own_text(around[0], offset) if block.kind == "Item" else block[:2]
        column = self._column(block, blocks[around[1]], offset) if block.kind == "TableRow" else ""
        in_template = _holds(self._spills, offset) or _holds(self._tagged_templates, offset)
        in_link = bool(self.link_at(offset))
        return Context(zone, kind, *span, headings, lead_ins, column, "", in_link, False, in_template)

    @lazy
    def _tagged_templates(self) -> list[Span]:
        """What stands between tags such as `<report_template>`, each on a line of its own."""
        spans, opened = list[Span](), None
        for tag in _TEMPLATE_TAG.pattern.finditer(self.text) if "\n</" in self.text else ():
            if opened and tag[1] and tag[2] == opened[2]:
                spans.append((opened.start(), tag.end()))
                opened = None
            elif not (opened or tag[1]):
                opened = tag
        return spans

    @lazy
    def _spills(self) -> list[Span]:
        """Each fence of Markdown that holds fences as long as its own, up to where its author closes it."""
        spills, opened = list[Span](), list[int]()
        starts = {each.start for each in self.fences if each.info.partition(" ")[0] in ("markdown", "md")}
        for line in _SHORT_FENCE.finditer(self.text, min(starts)) if starts else ():
            if line[2] and (opened or line.start(1) in starts):
                opened.append(line.start())
            elif opened:
                start = opened.pop()
                spills += [(start, line.end())] * (not opened)
        return spills

    @lazy
    def headings(self) -> "list[Heading]":
        """The headings that start a section: those in no list or quote."""
        text = self.text
        return [
            heading
            for heading in self.structure.headings
            if text[heading.start - 1 : heading.start] in ("\n", "")
            or not (
                text[text.rfind("\n", 0, heading.start) + 1 : heading.start].strip()
                or self._blocks_around(heading.start)[1:]
            )
        ]

    def section(self, index: int, headings: "list[Heading] | None" = None) -> Span:
        """What stands under heading number `index`, up to the next heading of its level or higher."""
        headings = headings or self.headings
        later = (headings[each] for each in range(index + 1, len(headings)))
        ends = (heading.start for heading in later if heading.level <= headings[index].level)
        return headings[index].end, next(ends, len(self.text))

    @property
    def fences(self) -> "list[Block]":
        return [block for block in self.structure.code_blocks if block.kind == "Fenced"]

    @property
    def unclosed_fence(self) -> "Block | None":
        """A fence that runs to the end of the file, because no line closes it."""
        last = self.structure.blocks[-1:]
        if not last or last[0].kind != "Fenced" or self.text[last[0].end :].strip():
            return None
        opening, _, rest = self.text[last[0].start : last[0].end].rstrip().partition("\n")
        marker = opening[: len(opening) - len(opening.lstrip(opening[0]))]
        closing = rest.rpartition("\n")[2].lstrip(" \t>")
        return last[0] if rest and (closing.strip(marker[0]) or len(closing) < len(marker)) else None

    @lazy
    def prose(self) -> str:
        """The text with frontmatter, code blocks and comments blanked out. Offsets and lines still hold."""
        pieces, position = [], 0
        for start, end, _ in [(0, self._parsed_from, ""), *self._hidden]:
            blank = self.text[start:end].encode("ascii", "replace").translate(_BLANK).decode()
            pieces += [self.text[position:start], blank]
            position = end
        return "".join([*pieces, self.text[position:]])

    @lazy
    def lowered(self) -> bytes:
        """The text in lower-case ASCII at one byte a character, for quick searches whose offsets hold."""
        return self.text.encode("ascii", "replace").lower()

    @lazy
    def _hidden(self) -> list[tuple[int, int, Zone]]:
        zones: dict[str, Zone] = {"Fenced": "fence", "Indented": "indented"}
        found = [(start, end, zones[kind]) for start, end, kind, _ in self.structure.code_blocks]
        found += ((start, end, "comment") for start, end in self.structure.comments)
        return sorted(found)

    @lazy
    def _field_starts(self) -> list[int]:
        starts = _FIELD_START.finditer(self.text, 0, self.body_start)
        return [0, *(match.end() for match in starts), self.body_start]

    @lazy
    def _parents(self) -> list[int]:
        """For each block, the index of the one that holds it, or -1."""
        blocks, parents = self.structure.blocks, list[int]()
        for index, block in enumerate(blocks):
            parent = index - 1
            while parent >= 0 and blocks[parent].end <= block.start:
                parent = parents[parent]
            parents.append(parent)
        return parents

    def _blocks_around(self, offset: int) -> list[int]:
        """Their indexes, innermost first."""
        blocks, around = self.structure.blocks, []
        index = bisect_right(blocks, (offset, _END)) - 1
        while index >= 0:
            if offset < blocks[index].end:
                around.append(index)
            index = self._parents[index]
        return around

    @lazy
    def _sections(self) -> list[tuple[str, ...]]:
        """The titles in force before the first heading, and after each."""
        sections: list[tuple[str, ...]] = [()]
        levels: list[int] = []
        for _, _, level, title, _ in self.structure.headings:
            while levels and levels[-1] >= level:
                levels.pop()
            outer = sections[-1][len(sections[-1]) - len(levels) :]
            levels.append(level)
            # The file's own title is about the whole, and says nothing of any one reference.
            is_title = level == 1 and len(sections) == 1
            sections.append(("" if is_title else title[:_LONGEST_LEAD_IN], *outer))
        return sections

    def _own_text(self, item: int, offset: int) -> Span:
        """In a tight list, an item's text is what lies between the blocks inside it."""
        blocks = self.structure.blocks
        after = bisect_right(blocks, (offset, _END))
        end = min(blocks[after].start, blocks[item].end) if after < len(blocks) else blocks[item].end
        return blocks[item].start if after == item + 1 else blocks[after - 1].end, end

    def _lead_in(self, index: int) -> str:
        """The last line of the paragraph, heading or list item that a block follows."""
        blocks, parents = self.structure.blocks, self._parents
        before = blocks[index - 1]
        is_sibling = parents[index - 1] == parents[index] and before.kind in ("Paragraph", "Heading")
        if not index or not (is_sibling or parents[index] == index - 1):
            return ""
        end = min(before.end, blocks[index].start)
        return self.text[max(before.start, end - _LONGEST_LEAD_IN) : end].rstrip().rpartition("\n")[2]

    def _column(self, row: "Block", table: "Block", offset: int) -> str:
        cells = self.structure.cells
        number = bisect_right(cells, (offset, _END)) - 1 - bisect_left(cells, (row.start, row.start + 1))
        start, end = cells[bisect_left(cells, (table.start, 0)) + max(0, number)]
        return self.text[start:end].strip()[:_LONGEST_LEAD_IN]


def _holds(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, (offset, _END)) - 1
    return index >= 0 and offset < spans[index][1]
