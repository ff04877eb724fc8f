"""What a guide lays out: an order as a list, headings, a table, commands or a diagram, and where to start.

The layout gives the order. Words only tell an order of work from a list of contents.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from skillgraph.languages import Cue
from skillgraph.model.part import Part
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.sequences import (
    ARROW,
    HAS_ARROW,
    HIERARCHY_TITLE,
    ORDER_TITLE,
    RUNS,
    WAY_BACK,
    Names,
    Sequence,
    Step,
    is_under,
    sequence_of,
    titles_over,
)
from skillgraph.scan.markdown import Markdown, Span

_ROW_OF_BOXES = re.compile(f"{ARROW}.*{ARROW}")
_NUMBER = r"[\s*_\[]*(?P<word>{=step_words} ?)?(?P<number>\d+(?:\.\d+)*)"
_NUMBERED_LINE = Cue(
    r"(?m)^(?P<lead>[ \t>│#/]*+(?:- )?)(?!\n)" + _NUMBER + r"(?(word)\b|[.):、](?!\d))", any_case=True
)
_NUMBERED_TITLE = Cue(r"\W*?" + _NUMBER + r"(?![\w-])", any_case=True)
_NUMBERED_ROW = Cue(r"\|?" + _NUMBER + r"[.*):\s|]", any_case=True)
_START, _CONTENTS = Cue("{start_titles}", any_case=True), Cue("{contents_titles}", any_case=True)
_MAIN_ORDER = Cue(r"(?:[\W\d_]|{main_order}|{order_titles})*+", any_case=True)
_STEP_COLUMN = Cue(r"\|?[\s*]*(?:{step_words}|{order_columns})[\s*#]*\|", any_case=True)
_STARTS_BEFORE = Cue(r"{starts_before}[^.,;|]{0,20}\Z", any_case=True)
_STARTS_AFTER = Cue(r"[\W_]*{starts_after}", any_case=True)
_START_NAME = Cue("{start_names}")
_NODE = re.compile(
    r"""\s*("[^"\n]*"|[\w/:]+(?:-\w+)*)\s*((?:[\[({]+(?:"[^"\n]*"|[^\])}\n])*[\])}]+)?)(?::::\w+)?"""
)
_LINK = re.compile(r"\s*(?:&|(?:(?:--|==|-\.) [^>\n]*?)?[-=.]+>(?:\s*\|[^|\n]*\|)?)")
_MOST_ROWS = 16


def layouts_in(names: Names) -> Iterator[Sequence]:
    """The orders that a guide lays out as lists, headings, tables, blocks of commands and diagrams."""
    markdown = Markdown(names.document)
    yield from _numbered_lines(names, markdown)
    yield from _numbered_headings(names, markdown)
    blocks = markdown.structure.blocks
    for number, block in enumerate(blocks):
        inside = names.within(block.start, block.end)
        if not inside[1:] or block.kind not in ("Table", "List", "Fenced"):
            continue
        if block.info.startswith(("mermaid", "dot")):
            yield from () if is_under(HIERARCHY_TITLE, inside[0]) else _diagram(names, block[:2])
        elif block.kind == "Fenced":
            yield from _commands(names, inside)
            yield from _under_boxes(names, inside)
        else:
            rows, end = [], block.start
            for each in blocks[number + 1 : bisect_left(blocks, (block.end,))]:
                if each.kind in ("TableRow", "Item") and each.start >= end:
                    rows.append(each[:2])
                    end = each.end
            yield from _rows(names, block.start, rows, is_table=block.kind == "Table")


def is_named_as_a_start(part: Part) -> bool:
    return part.type in ("skill", "command") and _START_NAME.fullmatch(part.name) is not None


def starts_in(names: Names) -> Iterator[Verdict]:
    """The places where a guide tells a newcomer to begin: in so many words, or first under such a title."""
    sections = set()
    for each in names.all:
        wording, headings = each.wording, each.reference.context.headings
        title = next(filter(_START.search, headings[:2]), None)
        is_said = _STARTS_BEFORE.search(wording.before) or _STARTS_AFTER.match(wording.after)
        is_typed = each.reference.written[0] in "/$" or RUNS.search(wording.sentence.before[-25:])
        if is_said or (title and is_typed and title not in sections):
            sections.add(title)
            yield each


def _is_contents(steps: list[Step]) -> bool:
    names = [step[0].matches[0].name for step in steps]
    return (len({*names}) > 3 and names == sorted(names)) or is_under(_CONTENTS, steps[0][0])


def _numbered(names: Names, form: str, items: list[tuple[re.Match[str], Span]]) -> Iterator[Sequence]:
    steps = [step for _, span in items for step in names.steps_in(*span)]
    if not steps[1:]:
        return
    if items[0][0]["word"]:
        yield from sequence_of(form, steps)
    elif not _is_contents(steps) and not _answers_questions(steps):
        # Numbers alone may only count, so a title or the verbs must say that these are done in turn.
        titles = titles_over(steps[0][0])
        # A title far above, such as "Acme Workflow", is over the document's catalogues too.
        near = titles[: 2 if form == "numbered steps" else 3]
        is_titled = any(ORDER_TITLE.search(each) or _START.search(each) for each in near)
        verbs = sum(bool(RUNS.search(step[0].wording.before[-30:])) for step in steps)
        is_run = verbs >= max(2, len(steps) / 2)
        is_typed = form == "numbered steps" and all(step[0].reference.written[0] == "/" for step in steps)
        is_sure = is_run or _is_the_main_order(near)
        for each in sequence_of(form, steps, is_plain=is_titled or is_run):
            is_too_long = len(each.steps) > _MOST_ROWS and not is_sure
            yield each._replace(
                needs_backing=is_too_long or not (each.is_plain or is_typed), may_be_a_catalogue=not is_sure
            )


def _answers_questions(steps: list[Step]) -> bool:
    """As in "**Stuck?** Use X": the reader picks one item, however they are numbered."""
    return sum(bool(re.search("[?？]", step[0].wording.before)) for step in steps) * 2 > len(steps)


def _is_the_main_order(titles: list[str]) -> bool:
    """Whether one says no more than "The workflow"."""
    return any(ORDER_TITLE.search(each) and _MAIN_ORDER.fullmatch(each) for each in titles)


def _numbered_lines(names: Names, markdown: Markdown) -> Iterator[Sequence]:
    """Lists are read by their lines, as authors also write them in fences, in comments and in bold."""
    text, lists = names.text, list[list[re.Match[str]]]()
    headings = [each.start for each in markdown.headings]
    open_lists: dict[tuple[object, ...], list[re.Match[str]]] = {}
    for match in _NUMBERED_LINE.pattern.finditer(text, markdown.body_start):
        section, zone = bisect_left(headings, match.start()), markdown.zone_at(match.start())
        if headings[section : section + 1] != [match.start()]:
            key = section, match["lead"], zone
            if key not in open_lists or _number(match) <= _number(open_lists[key][-1]):
                lists.append([])
                open_lists[key] = lists[-1]
            open_lists[key].append(match)
    limits = sorted([*headings, *(each.end for each in markdown.fences), len(text)])
    for items in (each for each in lists if each[1:]):
        # The last item ends with its paragraph, or with what is indented or fenced under it.
        last = re.compile(r"[^\n]*(?:\n+[ \t][^\n]*|\n+```[^`]*```|\n[^\n`#]+)*").match(text, items[-1].end())
        if last and items[-1]["word"]:  # "Step 3" is a title, and has a paragraph of its own.
            last = re.compile(r"(?:\s*[^\s#].*)?").match(text, last.end())
        end = min(last.end() if last else len(text), limits[bisect_left(limits, items[-1].end())])
        ends = [*(each.start() for each in items[1:]), end]
        spans = [(each, (each.end(), end)) for each, end in zip(items, ends, strict=True)]
        yield from _numbered(names, "numbered steps", spans)


def _number(match: re.Match[str]) -> list[tuple[int, str]]:
    return [(len(each), each) for each in match["number"].split(".")]


def _numbered_headings(names: Names, markdown: Markdown) -> Iterator[Sequence]:
    lists: list[list[tuple[re.Match[str], Span]]] = []
    at_level: dict[int, list[tuple[re.Match[str], Span]]] = {}
    for index, heading in enumerate(markdown.headings):
        at_level = {level: items for level, items in at_level.items() if level <= heading.level}
        if match := _NUMBERED_TITLE.match(heading.title):
            items = at_level.get(heading.level)
            if not items or _number(match) <= _number(items[-1][0]):
                items = at_level[heading.level] = []
                lists.append(items)
            items.append((match, (heading.start, markdown.section(index)[1])))
    for items in lists:
        yield from _numbered(names, "numbered headings", items)


def _rows(names: Names, start: int, rows: list[Span], *, is_table: bool) -> Iterator[Sequence]:
    """A table or a list with bullets is an order only if its first column or its title says so."""
    steps = [step for row in rows for step in names.steps_in(row[0], min(row[1], names.line_end(row[0])))]
    if not steps[1:] or len(steps) > len(rows) + 2 or _NUMBERED_LINE.match(names.text, start):
        return
    header = names.text[start : names.line_end(start)] if is_table else ""
    is_numbered = is_table and all(_NUMBERED_ROW.match(names.text, row[0]) for row in rows[:3])
    titles = titles_over(steps[0][0])[:2]
    is_titled = (
        any(map(ORDER_TITLE.search, titles)) and not _is_contents(steps) and not _CONTENTS.search(header)
    )
    if _STEP_COLUMN.match(header) or (is_numbered and is_titled):
        is_plain = is_numbered or len(rows) <= _MOST_ROWS
        for each in sequence_of("a table", steps, is_plain=is_plain):
            is_sure = _STEP_COLUMN.match(header) or _is_the_main_order(titles)
            yield each._replace(may_be_a_catalogue=not is_sure, needs_backing=_groups_by_phase(names, rows))
    elif len(rows) <= _MOST_ROWS and len(steps) * 2 > len(rows) and steps[2:] and (is_table or is_titled):
        if _is_contents(steps):
            return
        is_routing = any(HAS_ARROW.search(step[0].wording.before) for step in steps)
        # Within a section such as "Commands", "The workflow" only names a group of them.
        is_main = is_titled and _is_the_main_order(titles) and not any(map(_CONTENTS.search, titles))
        for each in (
            () if is_routing else sequence_of("a table" if is_table else "a list", steps, is_plain=False)
        ):
            yield each._replace(needs_backing=not is_main)


def _groups_by_phase(names: Names, rows: list[Span]) -> bool:
    """Whether rows repeat the first cell of the row above, or leave it empty. Those are in no order."""
    phases = [names.text[start:end].removeprefix("|").partition("|")[0].strip() for start, end in rows]
    return sum(other in ("", one) for one, other in pairwise(phases)) * 4 > len(rows)


def _commands(names: Names, inside: list[Verdict]) -> Iterator[Sequence]:
    """Commands that are typed one under another."""
    typed = [each for each in inside if names.is_typed(each)]
    steps: list[Step] = [(next(same),) for _, same in groupby(typed, lambda each: each.matches[0].id)]
    if not steps[1:] or len(steps) > _MOST_ROWS or (len(typed) < len(inside) and len(steps) < 3):
        return
    rests = [names.text[each.reference.end : names.line_end(each.reference.end)].strip() for each in typed]
    # Under "Quick start", commands that each have a request of their own are as often separate examples.
    is_bare = sum(rest[:1] in ("", "#") for rest in rests) * 2 >= len(typed)
    titles = titles_over(typed[0])
    is_titled = any(map(ORDER_TITLE.search, titles[:2])) or (is_bare and any(map(_START.search, titles)))
    # A list of contents explains each command. One that explains none, or a dialogue, shows a session.
    is_explained = len({*rests}) > 1 or all("#" in names.between(*two) for two in pairwise(typed))
    is_a_dialogue = not any(map(names.opens_its_line, typed))
    is_a_session = len(steps) > 2 and (is_a_dialogue or not is_explained)
    for each in sequence_of("commands in a block", steps, is_plain=False):
        yield each._replace(
            needs_backing=not (is_titled or is_a_session) or _is_contents(steps),
            may_be_a_catalogue=not (is_a_dialogue or _is_the_main_order(titles[:2])),
        )


def _under_boxes(names: Names, inside: list[Verdict]) -> Iterator[Sequence]:
    """A line of nothing but names, as the captions of a row of boxes that arrows join."""
    for _, same in groupby(inside, lambda each: each.reference.line):
        row = [*same]
        is_bare = all(re.fullmatch(r"[\s│|]{2,}", names.between(*two)) for two in pairwise(row))
        if row[2:] and is_bare and _ROW_OF_BOXES.search(row[0].wording.above):
            yield from sequence_of("a diagram", [(each,) for each in row], is_plain=False)


def _diagram(names: Names, fence: Span) -> Iterator[Sequence]:
    """The solid arrows of a Mermaid or DOT graph. A way may lead through boxes that name no part."""
    named: dict[str, Step] = {}
    onward: dict[str, list[str]] = defaultdict(list)
    for line in re.compile(r".+").finditer(names.text, *fence):
        position, sources, group, link = line.start(), list[str](), list[str](), ""
        while node := _NODE.match(names.text, position, line.end()):
            if node[1] not in named and (found := names.within(*node.span())):
                named[node[1]] = next(names.runs(found))[0]
            if "." not in link and not WAY_BACK.search(link):
                for source in sources:
                    onward[source].append(node[1])
            group.append(node[1])
            if not (joint := _LINK.match(names.text, node.end(), line.end())):
                break
            position = joint.end()
            if ">" in joint[0]:
                sources, group, link = group, [], joint[0]
    for source, step in named.items():
        seen, pending = {source}, [*onward[source]]
        while pending:
            if (node_id := pending.pop(0)) not in seen:
                seen.add(node_id)
                if node_id in named:
                    yield from sequence_of("a diagram", [step, named[node_id]])
                else:
                    pending += onward[node_id]
