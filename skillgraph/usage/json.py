"""`skills.usage`: writing it, and reading it back. Users commit it, so every later release must read it."""

import json
import math
from collections import Counter
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, get_args

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.output.json import BOOLEAN, INTEGER, NUMBER, TEXT, array, envelope, one_of, record
from skillgraph.runs.conversation import TokenCounts
from skillgraph.runs.json import TOKEN_COUNTS, token_data
from skillgraph.usage.model import ConversationUsage, EdgeKind, Pair, PartUsage, Tally, Totals, Usage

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
SCHEMA = record(
    {
        "format": INTEGER,
        "totals": record(
            {"conversations": INTEGER, "first": TEXT, "last": TEXT, **_SPENT, "unseenListing": INTEGER}
        ),
        "parts": array(_PART),
        "unseen": array(TEXT),
        "edges": array(
            record({**_ENDS, "kind": one_of(*get_args(EdgeKind)), "count": INTEGER, "inGraph": BOOLEAN})
        ),
        "untaken": array(record(_ENDS)),
    },
    {
        "preloaded": array(record(_ENDS)),
        "conversations": array(_CONVERSATION),
        "others": array(record({"type": TEXT, "name": TEXT, "count": INTEGER})),
        "notes": array(TEXT),
    },
)


class Saved(NamedTuple):
    """A result that was read back. A summary has only the `tally`."""

    tally: Tally
    conversations: list[ConversationUsage]
    others: Counter[Pair]


def usage_json(usage: Usage, *, summary: bool) -> str:
    """The whole result, or the summary that may be committed."""
    totals = usage.totals
    data = {
        "format": FORMAT,
        "totals": {
            "conversations": totals.conversations,
            "first": totals.first.isoformat(),
            "last": totals.last.isoformat(),
            **_spent(totals),
            "unseenListing": sum(usage.labels[each].listing for each in usage.unseen),
        },
        "parts": [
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
            for part in usage.parts
        ],
        "unseen": usage.unseen,
        "edges": [
            {"source": source, "target": target, "kind": kind, "count": times, "inGraph": in_graph}
            for source, target, kind, times, in_graph in usage.edges
        ],
        "untaken": [{"source": source, "target": target} for source, target in usage.untaken],
        "preloaded": [{"source": source, "target": target} for source, target in usage.preloaded],
    }
    if not summary:
        data["conversations"] = [
            {"path": each.path, "runtime": each.runtime, **_spent(each), "failedAgents": each.failed_agents}
            | {name: getattr(each, name) for name in _NAMED}
            for each in usage.conversations
        ]
        data["others"] = [
            {"type": type, "name": name, "count": n} for (type, name), n in usage.others.items()
        ]
        data["notes"] = usage.notes
    return envelope(KIND, data)


def _spent(item: Totals | PartUsage | ConversationUsage) -> dict[str, Any]:
    return {"seconds": item.seconds, "tokens": token_data(item.tokens), "atLeast": item.at_least}


def read_saved(file: Path, path: str) -> Saved:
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
        return _saved(value["data"])
    except KeyError as error:  # The key is one of ours.
        raise refused(f"The summary is damaged: it lacks {error}. Make it again.") from None
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise refused("The summary is damaged: a count, date or id is not one. Make it again.") from None


def _saved(data: dict[str, Any]) -> Saved:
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
    return Saved(tally, conversations, Counter(others))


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
