"""A diff as a pull-request comment: one screen, with the rest folded for as long as there is room."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from skillgraph.diffs.changes import Breaking, Diff, PartChange, Status
from skillgraph.diffs.pictures import flow_change_picture, graph_change_picture
from skillgraph.diffs.text import (
    BROKEN,
    direct_users,
    earlier_id,
    edge_changes,
    flow_facts,
    flow_rows,
    listing_lines,
    other_neighbours,
    requirements,
    stated_at,
    summary,
    token_change,
    token_totals,
    version_lines,
    worst_first,
)
from skillgraph.model.finding import Finding
from skillgraph.model.graph import Edge
from skillgraph.model.part import PART_TYPES
from skillgraph.output.markdown import code, escape, fence, table
from skillgraph.output.picture.mermaid import draw_mermaid
from skillgraph.output.picture.model import Picture
from skillgraph.wording import count, listing, shorten

Item = TypeVar("Item")

# GitHub's limit, and what a reviewer will read. Both count characters; counting bytes is safe by any measure.
COMMENT_BYTES = 65_536
SHORT_BYTES = 7_900
# Lets a job find its earlier comment, and replace it.
MARKER = "<!-- skillgraph-diff -->"

_ROW_LIMITS = (1000, 200, 100, 50, 25, 10, 7, 5, 3, 2, 1, 0)
_SHORT_ROWS = 10
_MOST_OF_A_RULE = 3
_PICTURE_CHARACTERS = 12_000
_LONGEST_CELL = 300
_STATUS_ORDER = ("removed", "renamed", "changed", "added")


def diff_markdown(diff: Diff, *, verbose: bool = False) -> str:
    """New findings, what users will notice, versions, the listing and the parts; then the details that fit.

    Nothing is folded where no part has changed. With `verbose`, only GitHub's limit cuts a list.
    """
    is_whole = verbose or not diff.parts
    room = COMMENT_BYTES if verbose else SHORT_BYTES
    for most in (each for each in _ROW_LIMITS if is_whole or each <= _SHORT_ROWS):
        comment = _Comment(diff, most, verbose)
        blocks, details = [*comment.lead()], {title: own for title, own in comment.details() if own}
        if is_whole:
            blocks += (each for title, own in details.items() for each in (f"### {title}", *own))
            details = {}
        if _size([*blocks, _not_shown([*details])]) <= room:
            break
    left = [*details]
    for title, own in details.items():
        folded = [f"<details><summary>{title}</summary>", *own, "</details>"]
        if _size([*blocks, *folded, _not_shown(left)]) <= room:
            blocks += folded
            left.remove(title)
    return "\n\n".join(filter(None, [*blocks, _not_shown(left)])) + "\n"


def _size(blocks: list[str]) -> int:
    return sum(len(block.encode("utf-8", "replace")) + 2 for block in blocks)


def _not_shown(titles: list[str]) -> str:
    return f"Left out: {', '.join(titles).lower()}. `skills diff -V` prints all." if titles else ""


class _Comment:
    def __init__(self, diff: Diff, most_rows: int, verbose: bool) -> None:
        self._diff, self._most, self._verbose = diff, most_rows, verbose
        self._users = direct_users(diff)
        # How many of a row's files or users are named.
        self._few = most_rows if verbose else min(3, most_rows)

    def lead(self) -> Iterator[str]:
        diff = self._diff
        yield f"{MARKER}\n## Skill changes against {_code(diff.base)}"
        phrases = summary(diff, verbose=self._verbose)
        if phrases and diff.has_new_errors:
            phrases[0] = f"**{phrases[0]}**"
        yield f"{'. '.join(phrases) or 'No changes'}."
        yield from (f"> {_text(note)}" for note in diff.notes[: self._most])
        sections = {
            "New findings": self._findings(diff.new_findings, is_new=True),
            "What users will notice": self._breaking(diff.breaking),
            "Versions": self._list([*map(_text, version_lines(diff))], self._most),
            "Listing": [*listing_lines(diff), *filter(None, [token_totals(diff)] * self._verbose)],
            "What changed": self._parts(),
        }
        for title, blocks in sections.items():
            yield from (f"### {title}", *blocks) if blocks else ()

    def details(self) -> Iterator[tuple[str, list[str]]]:
        diff = self._diff
        yield "Fixed findings", self._findings(diff.fixed_findings, is_new=False)
        yield "Flows", [*self._flows()]
        headers = ["Change", "From", "Kind", "To", "Stated at"]
        yield "Edges", self._table(headers, [*edge_changes(diff)], _edge_row)
        yield "Picture", self._picture(graph_change_picture(diff))
        if self._verbose:
            headers = ["Part", "Requires", "Which is", "Stated at"]
            yield "What requires a change", self._table(headers, [*requirements(diff)], _requirement_row)
        if (neighbours := other_neighbours(diff, self._verbose)) and self._most:
            yield "Next to a change", [listing([_code(part.id) for part in neighbours], self._most)]

    def _findings(self, findings: Sequence[Finding], *, is_new: bool) -> list[str]:
        """One item for each cause, or for a rule that has many."""
        causes = defaultdict(list)
        for each in worst_first(findings, self._verbose):
            causes[each.severity, each.code, each.cause or each.message].append(each)
        # Thirty dead links in a new file must not hide another kind of fault.
        numbers = Counter(key[:2] for key in causes)
        items: dict[object, list[Finding]] = defaultdict(list)
        for key, same in causes.items():
            is_alike = numbers[key[:2]] > _MOST_OF_A_RULE and not self._verbose and key[1] not in BROKEN
            items[key[:2] if is_alike else key] += same
        return self._list([self._cause(same, is_new) for same in items.values()], 2 * self._most)

    def _cause(self, findings: list[Finding], with_advice: bool) -> str:
        first, lines = findings[0], defaultdict[str, list[str]](list)
        for each in findings:
            lines[each.path] += [str(each.line)] if each.line else []
        places = [
            _code(f"{path}:{_lines(numbers, max(5, self._few))}" if numbers else path)
            for path, numbers in lines.items()
        ]
        words = _text(first.message) + f" {_text(first.suggestion or '')}".rstrip() * with_advice
        where = listing(places, max(1, 2 * self._few))
        is_one_cause = len({each.cause or each.message for each in findings}) == 1
        number = f"{count(len(findings), 'place')}{'' if is_one_cause else ' like this'}: "
        number *= len(findings) > 1
        return f"**{first.severity}** {words} {code(first.code)}<br>{number}{where}"

    def _breaking(self, breaking: Sequence[Breaking]) -> list[str]:
        """Each kind gets its share, so that thirty renames cannot hide one new hook."""
        kinds = defaultdict(list)
        for each in breaking:
            kinds[each.kind].append(_text(each.message))
        share = max(1, self._most // len(kinds)) if len(breaking) > self._most else self._most
        items = []
        for kind, messages in kinds.items():
            items += messages[:share]
            items[-1] += f" And {len(messages) - share:,} more: {code(kind)}." * (len(messages) > share)
        return self._list(items, len(items))

    def _parts(self) -> list[str]:
        """A table, with the most used first. What is new or has only moved takes one line."""
        rows, lines = [], defaultdict(list)
        for each in sorted(self._diff.parts, key=self._rank):
            if not self._verbose and (each.status == "added" or each.aspects == ("location",)):
                lines["Added" if each.status == "added" else "Only moved"].append(_code(each.id))
            else:
                rows.append(each)
        headers = ["Change", "Part", "What differs", *["Used by"] * any(e.id in self._users for e in rows)]
        headers += ["Estimated tokens"] * self._verbose
        blocks = self._table(headers, rows, lambda each: self._part_row(each, headers))
        return blocks + [f"{title}: {listing(ids, max(1, 2 * self._few))}." for title, ids in lines.items()]

    def _rank(self, change: PartChange) -> tuple[int, int]:
        return _STATUS_ORDER.index(change.status), -len(self._users.get(change.id, ()))

    def _part_row(self, change: PartChange, headers: list[str]) -> list[str]:
        cells = {
            "Change": f"{PART_TYPES[change.type].noun} {change.status}",
            "Part": " → ".join(map(_code, filter(None, [earlier_id(change), change.id]))),
            "What differs": _text(listing(change.aspects, max(1, self._few))),
            "Used by": listing([*map(_code, self._users.get(change.id, ()))], max(1, self._few)),
            "Estimated tokens": token_change(change.tokens),
        }
        return [cells[each] for each in headers]

    def _flows(self) -> Iterator[str]:
        flows = self._diff.flows
        for change in flows[: self._most]:
            yield f"#### Flow {_code(change.flow.id)}: {change.status}"
            yield _text(f"{change.flow.name} ({flow_facts(change)})")
            yield from self._picture(flow_change_picture(change))
            headers = ["Change", "Step or link", "Detail"]
            yield from self._table(headers, [*flow_rows(change)], lambda row: [*map(_text, row)])
        yield from _more(len(flows) - self._most, "more flow")

    def _picture(self, picture: Picture | None) -> list[str]:
        if picture and self._most > 1:
            return [fence(draw_mermaid(picture, _PICTURE_CHARACTERS).text, "mermaid")]
        return []

    def _list(self, items: list[str], most: int) -> list[str]:
        shown = "\n".join(f"- {item}" for item in items[:most])
        return [*filter(None, [shown]), *_more(len(items) - most, "more item")]

    def _table(
        self, headers: list[str], items: Sequence[Item], row: Callable[[Item], list[str]]
    ) -> list[str]:
        rows = [row(item) for item in items[: self._most]]
        return [table(headers, rows)] * bool(rows) + _more(len(items) - len(rows), "more row")


def _lines(numbers: list[str], most: int) -> str:
    numbers = [*dict.fromkeys(numbers)]
    return ",".join(numbers[:most]) + ",…" * (len(numbers) > most)


def _edge_row(change: tuple[Status, Edge]) -> list[str]:
    status, edge = change
    return [status, _code(edge.source), edge.kind, _code(edge.target), _code(stated_at(edge))]


def _requirement_row(requirement: tuple[Edge, str]) -> list[str]:
    edge, fate = requirement
    place = _code(stated_at(edge)) + " (read from prose)" * (edge.confidence == "heuristic")
    return [_code(edge.source), _code(edge.target), fate, place]


def _more(number: int, noun: str) -> list[str]:
    return [f"{count(number, noun)} did not fit. `skills diff -V` prints all."] * (number > 0)


def _text(text: str) -> str:
    return escape(shorten(text, _LONGEST_CELL))


def _code(text: str) -> str:
    return code(shorten(text, _LONGEST_CELL))
