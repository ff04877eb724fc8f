"""`skills.usage`: writing it, and reading it back. Users commit it, so every later release must read it."""

import json
import math
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any, get_args

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.output.json import BOOLEAN, INTEGER, NUMBER, TEXT, array, envelope, one_of, record
from skillgraph.runs.conversation import TokenCounts
from skillgraph.runs.json import TOKEN_COUNTS, token_data
from skillgraph.usage.model import ConversationUsage, Counted, EdgeKind, Pair, PartUsage, Tally, Totals, Usage

KIND = "skills.usage"
# Raise it when a field changes its meaning, and go on reading the earlier ones.
FORMAT = 1

_NAMED = ("skills", "commands", "agents", "servers")
_SPENT = {"seconds": NUMBER, "tokens": TOKEN_COUNTS, "atLeast": BOOLEAN}
_ENDS = {"source": TEXT, "target": TEXT}
_CONVERSATION = record(
    {"path": TEXT, "runtime": TEXT, **_SPENT, "failedAgents": INTEGER}
    | {key: {"type": "object", "additionalProperties": INTEGER} for key in _NAMED}
)
_PART = record(
    {"id": TEXT, **dict.fromkeys(("count", "typed", "failed", "conversations"), INTEGER), "lastSeen": TEXT}
    | {**_SPENT, "estimated": BOOLEAN}
)
_TOTALS = {"conversations": INTEGER, "first": TEXT, "last": TEXT, **_SPENT}
_EDGE = {**_ENDS, "kind": one_of(*get_args(EdgeKind)), "count": INTEGER}
_PRIVATE = {
    "conversations": array(_CONVERSATION),
    "others": array(record({"type": TEXT, "name": TEXT, "count": INTEGER})),
}
_TALLY = record(
    {
        "totals": record(_TOTALS),
        "parts": array(_PART),
        "edges": array(record(_EDGE)),
        "untaken": array(record(_ENDS)),
    },
    {"key": INTEGER, **_PRIVATE},
)
SCHEMA = record(
    {
        "format": INTEGER,
        "totals": record({**_TOTALS, "unseenListing": INTEGER}),
        "parts": array(_PART),
        "unseen": array(TEXT),
        "edges": array(record({**_EDGE, "inGraph": BOOLEAN})),
        "untaken": array(record(_ENDS)),
    },
    {"preloaded": array(record(_ENDS)), "tallies": array(_TALLY), **_PRIVATE, "notes": array(TEXT)},
)


def usage_json(usage: Usage, *, summary: bool) -> str:
    """The whole result, or the summary that may be committed."""
    unseen_listing = sum(usage.labels[each].listing for each in usage.unseen)
    data = {
        "format": FORMAT,
        "totals": {**_totals(usage.totals), "unseenListing": unseen_listing},
        "parts": _parts(usage.parts),
        "unseen": usage.unseen,
        "edges": [
            {"source": source, "target": target, "kind": kind, "count": times, "inGraph": in_graph}
            for source, target, kind, times, in_graph in usage.edges
        ],
        "untaken": _pairs(usage.untaken),
        "preloaded": _pairs(usage.preloaded),
        "tallies": [_tally(each, summary=summary) for each in usage.counted],
    }
    if not summary:
        data |= {**_private(usage.conversations, usage.others), "notes": usage.notes}
    return envelope(KIND, data)


def _tally(counted: Counted, *, summary: bool) -> dict[str, Any]:
    tally = counted.tally
    return {
        **({} if counted.key is None else {"key": counted.key}),
        "totals": _totals(tally.totals),
        "parts": _parts(sorted(tally.parts.values())),
        "edges": [
            {"source": source, "target": target, "kind": kind, "count": times}
            for (source, target, kind), times in sorted(tally.edges.items())
        ],
        "untaken": _pairs(sorted(tally.untaken)),
        **({} if summary else _private(counted.conversations, counted.others)),
    }


def _totals(totals: Totals) -> dict[str, Any]:
    days = {"first": totals.first.isoformat(), "last": totals.last.isoformat()}
    return {"conversations": totals.conversations, **days, **_spent(totals)}


def _parts(parts: Iterable[PartUsage]) -> list[dict[str, Any]]:
    return [
        {
            "id": part.id,
            "count": part.uses,
            "typed": part.typed,
            "failed": part.failed,
            "conversations": part.conversations,
            "lastSeen": part.last_seen.isoformat(),
            **_spent(part),
            "estimated": part.estimated,
        }
        for part in parts
    ]


def _pairs(pairs: Iterable[Pair]) -> list[dict[str, str]]:
    return [{"source": source, "target": target} for source, target in pairs]


def _private(conversations: Iterable[ConversationUsage], others: Mapping[Pair, int]) -> dict[str, Any]:
    return {
        "conversations": [
            {"path": each.path, "runtime": each.runtime, **_spent(each), "failedAgents": each.failed_agents}
            | {name: getattr(each, name) for name in _NAMED}
            for each in conversations
        ],
        "others": [{"type": type, "name": name, "count": n} for (type, name), n in others.items()],
    }


def _spent(item: Totals | PartUsage | ConversationUsage) -> dict[str, Any]:
    return {"seconds": item.seconds, "tokens": token_data(item.tokens), "atLeast": item.at_least}


def read_saved(file: Path, path: str) -> list[Counted]:
    """A saved result or summary. Raises SkillgraphError, whose message quotes nothing from the file."""

    def refused(reason: str) -> SkillgraphError:
        return SkillgraphError(f"{path}: {reason}", "not_a_summary")

    try:
        value = json.loads(read_text(file, path, limits.STATE_BYTES)[0])
    except UnreadableError as error:
        raise SkillgraphError(str(error.finding), "unreadable") from None
    except (ValueError, RecursionError) as error:
        path += f":{getattr(error, 'lineno', 1)}"
        raise refused("Not a summary from `skills usage --summary --json`: it is not valid JSON.") from None
    if not isinstance(value, dict) or value.get("kind") != KIND:
        raise refused(f"Not a summary from `skills usage --summary --json`, whose kind is {KIND}.")
    try:
        if _whole(value["data"]["format"]) > FORMAT:
            raise refused("A later release of skillgraph wrote this summary. Upgrade to read it.")
        whole = _counted(value["data"])
        return [*map(_counted, value["data"].get("tallies", ()))] or [whole]
    except KeyError as error:  # The key is one of ours.
        raise refused(f"The summary is damaged: it lacks {error}. Make it again.") from None
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise refused("The summary is damaged: a count, date or id is not one. Make it again.") from None


def _counted(data: dict[str, Any]) -> Counted:
    totals = data["totals"]
    first, last = date.fromisoformat(totals["first"]), date.fromisoformat(totals["last"])
    tally = Tally(Totals(_whole(totals["conversations"]), first, last, *_read_spent(totals)))
    for part in data["parts"]:
        tally.add_part(
            PartUsage(
                _text(part["id"]),
                _whole(part["count"]),
                _whole(part["typed"]),
                _whole(part["failed"]),
                _whole(part["conversations"]),
                date.fromisoformat(part["lastSeen"]),
                *_read_spent(part),
                bool(part["estimated"]),
            )
        )
    for edge in data["edges"]:
        if edge["kind"] in get_args(EdgeKind):
            tally.edges[_text(edge["source"]), _text(edge["target"]), edge["kind"]] += _whole(edge["count"])
    tally.untaken = {(_text(each["source"]), _text(each["target"])) for each in data["untaken"]}
    conversations = [
        ConversationUsage(
            _text(each["path"]),
            _text(each["runtime"]),
            *_read_spent(each),
            _whole(each["failedAgents"]),
            *({name: _whole(times) for name, times in each[named].items()} for named in _NAMED),
        )
        for each in data.get("conversations", ())
    ]
    others = {
        (_text(each["type"]), _text(each["name"])): _whole(each["count"]) for each in data.get("others", ())
    }
    return Counted(_whole(data["key"]) if "key" in data else None, tally, tuple(conversations), others)


def _read_spent(item: dict[str, Any]) -> tuple[float, TokenCounts, bool]:
    _whole(math.floor(item["seconds"]))
    tokens = TokenCounts(*(_whole(item["tokens"][name]) for name in TOKEN_COUNTS["required"]))
    return item["seconds"], tokens, bool(item["atLeast"])


def _whole(value: object) -> int:
    if type(value) is not int or not 0 <= value < 2**63:
        raise ValueError
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
