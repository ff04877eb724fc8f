"""The usage report, worded once for every format, and written as text and as Markdown."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from skillgraph.output.markdown import escape
from skillgraph.output.terminal import painter
from skillgraph.output.units import UNKNOWN, duration
from skillgraph.runs.report.conversation import TOKEN_HEADERS, token_cells
from skillgraph.runs.report.markdown import markdown_table
from skillgraph.runs.report.table import Cell, Table, table_of
from skillgraph.runs.report.text import text_table
from skillgraph.runs.words import at_least
from skillgraph.runtimes import RUNTIMES
from skillgraph.usage.model import PartUsage, Totals, Usage
from skillgraph.wording import count, one_line

_MOST_CONVERSATIONS = 10
_MOST_ROWS_IN_TEXT = 40
_EDGE_WORDS = {"requires": "called", "typically_precedes": "came before"}


class Section(NamedTuple):
    """A table under a title, with the words that say how to read it."""

    anchor: str
    title: str
    lead: str
    table: Table


def basis(totals: Totals) -> str:
    """`12 conversations, 2026-03-01 to 2026-03-31`."""
    days = f"{totals.first} to {totals.last}" if totals.first != totals.last else f"on {totals.first}"
    return f"{count(totals.conversations, 'conversation')}, {days}"


def headline(usage: Usage) -> str:
    whole = sum(label.noun in ("skill", "command", "agent") for label in usage.labels.values())
    seen = whole - len(usage.unseen)
    found = f"{seen:,} of {whole:,} skills, commands and agents {'was' if seen == 1 else 'were'} seen"
    found = found if whole else "No root of skills was given, so this is all that ran"
    return f"{found} in {basis(usage.totals)}."


def figures(totals: Totals) -> list[tuple[str, str]]:
    """The totals of whole conversations, whichever parts ran in them."""
    tokens = (at_least(f"{each:,}", totals.at_least and each > 0) for each in totals.tokens)
    labels = (f"{header} tokens" for header in TOKEN_HEADERS)
    return [("Working time", duration(totals.seconds)), *zip(labels, tokens, strict=True)]


def time_text(part: PartUsage) -> str:
    return "~" * part.estimated + duration(part.seconds) if part.seconds else UNKNOWN


def sections(usage: Usage, links: Mapping[str, str] | None = None) -> Iterator[Section]:
    """The tables that have rows. `links` has the address of each part's page."""

    def name(part: str) -> Cell:
        return Cell(usage.labels[part].name, href=(links or {}).get(part))

    uses = {part.id: part.uses for part in usage.parts}
    most = max(uses.values(), default=1)
    used: list[list[Cell | str]] = [
        [
            name(part.id),
            usage.labels[part.id].noun,
            Cell(f"{part.uses:,}", share=part.uses / most, order=part.uses),
            *map(_number, (part.typed, part.failed, part.conversations)),
            str(part.last_seen),
        ]
        for part in usage.parts
    ]
    numbers = ("Uses", "Typed", "Failed", "Conversations")
    spent = [
        [name(part.id), Cell(time_text(part), order=part.seconds), *token_cells(part.tokens, part.at_least)]
        for part in sorted(usage.parts, key=lambda part: (-sum(part.tokens), -part.seconds))
        if part.seconds or any(part.tokens)
    ]
    unseen = sorted(usage.unseen, key=lambda part: -usage.labels[part].listing)
    listing = sum(usage.labels[part].listing for part in unseen)
    found = [
        Section(
            "used",
            "Used",
            "Uses that nobody typed were the model's choice.",
            table_of(("Part", "Type", *numbers, "Last seen"), used, numbers),
        ),
        Section(
            "spent",
            "Time and tokens",
            "A part's figures include all that it called, so the rows do not add up."
            + " ~ marks a time whose end is an estimate." * any(part.estimated for part in usage.parts)
            + " ≥ marks tokens that are not all recorded." * any(part.at_least for part in usage.parts),
            table_of(("Part", "Time", *TOKEN_HEADERS), spent, ("Time", *TOKEN_HEADERS)),
        ),
        Section(
            "preloaded",
            "Preloaded by an agent",
            "An agent that ran has these in its frontmatter. A transcript does not show them being loaded.",
            table_of(
                ("Part", "Agent", "Agent's uses"),
                [[name(skill), name(agent), _number(uses[agent])] for agent, skill in usage.preloaded],
                ("Agent's uses",),
            ),
        ),
        Section(
            "unseen",
            "Not seen",
            f"{count(len(unseen), 'part')} did not run in these conversations. Listing them takes "
            f"about {count(listing, 'token')} in every conversation in which they are installed.",
            table_of(
                ("Part", "Type", "Tokens in the listing"),
                [
                    [name(each), usage.labels[each].noun, _number(usage.labels[each].listing)]
                    for each in unseen
                ],
                ("Tokens in the listing",),
            ),
        ),
        Section(
            "missing",
            "Happened, but not in the graph",
            "The graph has no such call or order, even with prose read.",
            table_of(
                ("Part", "What happened", "Other part", "Times"),
                [
                    [name(edge.source), _EDGE_WORDS[edge.kind], name(edge.target), _number(edge.times)]
                    for edge in usage.edges
                    if not edge.in_graph
                ],
                ("Times",),
            ),
        ),
        Section(
            "untaken",
            "Declared, but never taken",
            "Each part ran, but what it needs never ran after it in the same conversation.",
            table_of(("Part", "Needs"), [[*map(name, pair)] for pair in usage.untaken], ()),
        ),
        *_private_sections(usage),
    ]
    return (section for section in found if section.table.rows)


def _private_sections(usage: Usage) -> Iterator[Section]:
    others: list[list[Cell | str]] = [
        [name, type, _number(times)] for (type, name), times in usage.others.items()
    ]
    yield Section(
        "others",
        "Not this root's" if usage.labels else "What ran",
        "These ran too, but are built in, installed from elsewhere, or have a name that two parts share."
        if usage.labels
        else "Names are as the transcripts write them.",
        table_of(("Name", "Type", "Uses"), others, ("Uses",)),
    )
    largest = sorted(usage.conversations, key=lambda each: -sum(each.tokens))[:_MOST_CONVERSATIONS]
    rows: list[list[Cell | str]] = [
        [
            PurePosixPath(each.path).name,
            RUNTIMES[each.runtime].title if each.runtime in RUNTIMES else each.runtime,
            *token_cells(each.tokens, each.at_least),
        ]
        for each in largest
    ]
    yield Section(
        "conversations",
        "Conversations with the most tokens",
        "To see where one's time and tokens went, give skills report ~/.claude/projects/*/FILE "
        "or ~/.codex/sessions/*/*/*/FILE.",
        table_of(("File", "Runtime", *TOKEN_HEADERS), rows, TOKEN_HEADERS),
    )


def _number(number: int) -> Cell:
    return Cell(f"{number:,}", order=number)


def usage_text(usage: Usage, *, colour: bool) -> str:
    paint = painter(colour)
    lines = [
        paint(f"{usage.name}: {headline(usage)}", "bold"),
        f"  {' · '.join(f'{label}: {value}' for label, value in figures(usage.totals))}",
    ]
    for _, title, lead, table in sections(usage):
        rows = text_table(paint, table._replace(rows=table.rows[:_MOST_ROWS_IN_TEXT]))
        if (more := len(table.rows) - _MOST_ROWS_IN_TEXT) > 0:
            rows.append(f"… and {more:,} more, which the other formats give")
        lines += ["", paint(title, "bold"), *(f"  {line}" for line in (paint(lead, "dim"), *rows))]
    if usage.notes:
        lines += ["", paint("Notes", "bold"), *(f"  - {one_line(note)}" for note in usage.notes)]
    return "\n".join(lines) + "\n"


def usage_markdown(usage: Usage) -> str:
    blocks = [
        f"# Usage of {escape(usage.name)}",
        f"**{headline(usage)}**",
        " · ".join(f"{label}: **{value}**" for label, value in figures(usage.totals)),
    ]
    for _, title, lead, table in sections(usage):
        blocks += [f"## {title}", escape(lead), *markdown_table(table)]
    if usage.notes:
        blocks += ["## Notes", "\n".join(f"- {escape(note)}" for note in usage.notes)]
    return "\n\n".join(blocks) + "\n"
