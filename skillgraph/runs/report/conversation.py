"""The figures, tables and notes of a conversation's report, where they differ from a pipeline's."""

from collections import Counter

from skillgraph.output.units import UNKNOWN, duration
from skillgraph.runs.conversation import Conversation, TokenCounts
from skillgraph.runs.outline import outline
from skillgraph.runs.report.table import Cell, Figure, Table, table_of
from skillgraph.runs.run import Run
from skillgraph.runs.words import ENDING_LOOKS, KIND_LOOKS, LOOKS, at_least

TOKEN_HEADERS = ("Input", "Output", "Cache read", "Cache write")


def token_cells(tokens: TokenCounts, is_incomplete: bool) -> list[Cell]:
    return [Cell(f"{'≥ ' * is_incomplete}{n:,}" if n else UNKNOWN, order=n) for n in tokens]


def totals(run: Run, conversation: Conversation) -> list[Figure]:
    figures = [
        Figure("Wall time", duration(conversation.seconds)),
        Figure("Working time", duration(conversation.working_seconds(conversation.start, conversation.end))),
    ]
    for header, tokens in zip(TOKEN_HEADERS, conversation.tokens, strict=True):
        figures.append(
            Figure(f"{header} tokens", at_least(f"{tokens:,}", conversation.at_least and tokens > 0))
        )
    return figures


def leaders(conversation: Conversation) -> list[Figure]:
    """The three parts that took the longest and the three with the most tokens, if there are several."""
    seconds, tokens = Counter[str](), Counter[str]()
    for each in conversation.activities:
        if each.kind in ("command", "skill", "agent", "mcp"):
            name = "/" * (each.kind == "command") + each.name
            seconds[name] += round(conversation.working_seconds(each.start, each.end))
            tokens[name] += sum(each.tokens_within)
    estimated = {each.name for each in conversation.activities if each.end_estimated}
    bound = "at least " * conversation.at_least
    ranked = {
        "Most time": [
            f"{name} ({'~' * (name.lstrip('/') in estimated)}{duration(n)})"
            for name, n in (+seconds).most_common(3)
        ],
        "Most tokens": [f"{name} ({bound}{n:,})" for name, n in (+tokens).most_common(3)],
    }
    return [Figure(label, ", ".join(names)) for label, names in ranked.items() if names[1:]]


def step_table(run: Run, conversation: Conversation) -> Table:
    rows: list[list[Cell | str]] = []
    for line in outline(run, conversation):
        first, kind = line.activities[0], KIND_LOOKS[line.activities[0].kind].word
        look = ENDING_LOOKS.get(first.ending, LOOKS["succeeded"])
        said = ["" if first.kind == "turn" else kind, "typed" * (first.typed and first.kind == "skill")]
        said += ["in the background" * first.in_background, "no file" * first.lacks_records]
        is_mixed = len({each.ending for each in line.activities}) > 1
        rows.append(
            [
                Cell(line.label, depth=line.depth, aside=", ".join(filter(None, said))),
                line.mishaps if is_mixed else Cell(look.word, look),
                line.time(conversation),
                f"{first.start:%H:%M:%S}",
                *token_cells(line.tokens, any(map(conversation.lacks_tokens, line.activities))),
            ]
        )
    headers = ("Step", "Outcome", "Time", "Start", *TOKEN_HEADERS)
    return table_of(headers, rows, headers[2:])


def model_table(conversation: Conversation) -> Table:
    ranked = sorted(conversation.by_model.items(), key=lambda item: -sum(item[1]))
    rows = [[Cell(model), *token_cells(tokens, conversation.at_least)] for model, tokens in ranked]
    return table_of(("Model", *TOKEN_HEADERS), rows, TOKEN_HEADERS)
