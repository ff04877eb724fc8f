"""Codex's transcripts, which it calls rollouts: `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl`."""

import contextlib
import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from skillgraph.runs.conversation import Activity, Ending, as_name
from skillgraph.runs.transcripts.recorder import (
    Head,
    Record,
    Recorder,
    Thread,
    TranscriptFormat,
    record_before,
)
from skillgraph.runtimes import server_of_tool
from skillgraph.runtimes.codex import RUNTIME

_BOOKKEEPING = ("session_meta", "compacted", "world_state", "token_usage_record")
_SHELLS = ("exec_command", "shell", "shell_command", "exec")
# Codex has no tool for skills: the model prints the file. Searches and patches name it too, and are no use.
_PRINTS = re.compile(r"""(?:^|[\n;&|("'`]|\\n)\s*(?:cat|sed(?! +-i)|head|nl|Get-Content) ([^\n;&|<>]*)""")
# Only a folder under `skills` counts, as any other could be the user's private working folder.
_SKILL_FILE = re.compile(r"""\bskills/(?:[^\s"'/]+/){0,3}?([^\s"'/*$]+)/SKILL\.md""")
_PLUGIN = re.compile(r"/plugins/cache/[^/]+/([^/]+)/[^/]+/$")
_INJECTED = re.compile(r"<skill>\s*<name>([^<\n]+)</name>")
_STATUS: dict[str, Ending] = {"completed": "succeeded", "errored": "failed"}
_DAY_FOLDER = re.compile(r"\d{4}/\d\d/\d\d")


def _head(record: Record, file: Path) -> Head | None:
    meta = record.get("payload")
    if not isinstance(meta, dict) or record.get("type") not in ("session_meta", "event_msg", "response_item"):
        return None
    if record["type"] != "session_meta":
        return Head(file.stem)
    with contextlib.suppress(LookupError, TypeError):
        return Head(str(meta["id"]), str(meta["source"]["subagent"]["thread_spawn"]["parent_thread_id"]))
    return Head(str(meta.get("id", file.stem)))


def _agent_places(file: Path, end: datetime) -> Iterator[tuple[Path, str]]:
    """An agent's file is in the folder of the local day on which it started."""
    yield file.parent, "rollout-*.jsonl"
    folder = file.absolute().parent
    if _DAY_FOLDER.fullmatch(first := "/".join(folder.parts[-3:])):
        last = (end + timedelta(days=1)).strftime("%Y/%m/%d")
        for day in sorted(folder.parents[2].glob("*/*/*")):
            if first < "/".join(day.parts[-3:]) <= last:
                yield day, "rollout-*.jsonl"


class _Reader:
    def __init__(self, recorder: Recorder, head: Head, _: Path) -> None:
        self._recorder, self._id = recorder, head.id
        self._thread = Thread(recorder, head.id, is_agent=head.parent is not None)
        self._model: object = None
        self._total: object = None
        self._loaded: set[str] = set()
        # Whether the records are a parent's past, and whether they are that or a copy of a turn already read.
        self._is_forking = self._is_replaying = False

    def skim(self, line: str) -> Record | None:
        record = record_before(line, "output", 2)
        item = record.get("payload", {}) if record and record.keys() >= {"timestamp", "type"} else {}
        is_output = item.get("type", "").endswith("_call_output") and "call_id" in item
        return record if is_output and item["call_id"] not in self._recorder.calls else None

    def read(self, record: Record) -> None:
        if timestamp := record.get("timestamp"):
            self._recorder.tick(timestamp)
        kind = record.get("type")
        if kind == "event_msg":
            self._event(record["payload"])
        elif kind == "response_item":
            if not self._is_replaying:
                self._item(record["payload"])
        elif kind == "turn_context":
            self._model = record["payload"].get("model")
        elif kind == "session_meta" and record["payload"].get("forked_from_id"):
            self._is_forking = self._is_replaying = True
        elif kind not in _BOOKKEEPING:
            self._recorder.unknown_records += 1

    def _event(self, event: Record) -> None:
        recorder, thread, kind = self._recorder, self._thread, event["type"]
        if kind == "token_count":
            self._count(event.get("info"))
        elif kind == "task_started":
            # A fork first replays its parent. Ids sort by time, so its own turns are those after its own id.
            self._is_forking = self._is_forking and event["turn_id"] <= self._id
            self._is_replaying = self._is_forking or not recorder.is_new(
                (self._id, recorder.now, event.get("turn_id"))
            )
            if not self._is_replaying:
                self._loaded.clear()
                thread.begin_turn()
        elif self._is_replaying:
            return
        elif kind in ("task_complete", "turn_aborted"):
            thread.work()
            ending: Ending = "failed" if event.get("error") else "succeeded"
            thread.stop("interrupted" if kind == "turn_aborted" else ending)
        elif kind == "mcp_tool_call_end":
            took = event.get("duration") or {}
            call = self._server(event["invocation"]["server"], event["call_id"])
            call.start = recorder.now - timedelta(seconds=took.get("secs", 0) + took.get("nanos", 0) / 1e9)
            result = (event.get("result") or {"Ok": {}}).get("Ok")
            recorder.close(call, "failed" if result is None or result.get("isError") else "succeeded")
        elif kind == "sub_agent_activity" and event["event_id"] in recorder.calls:
            recorder.callers.setdefault(event["agent_thread_id"], recorder.calls[event["event_id"]])

    def _count(self, info: Record | None) -> None:
        """The total is cumulative and can even fall, and events repeat: a change in it marks a request."""
        if not info or info["total_token_usage"] == self._total:
            return
        self._total = info["total_token_usage"]
        if not self._is_replaying:
            last = info["last_token_usage"]
            cached = last.get("cached_input_tokens", 0)
            tokens = last.get("input_tokens", 0) - cached, last.get("output_tokens", 0), cached, 0
            self._recorder.request(
                (self._id, self._recorder.now, str(self._total)), self._thread.work(), self._model, tokens
            )

    def _item(self, item: Record) -> None:
        kind = item["type"]
        if kind != "message" or item["role"] == "assistant":
            self._thread.work()
        if kind in ("function_call", "custom_tool_call"):
            self._call(item)
        elif kind == "function_call_output" and (call := self._recorder.calls.get(item["call_id"])):
            self._result(call, item["output"])
        elif kind == "message" and item["role"] == "user":
            for text in (block.get("text", "") for block in item["content"]):
                if injected := _INJECTED.match(text):
                    self._skill(injected[1], typed=True)
                elif text.startswith("<subagent_notification>"):
                    report = _object_in(text[text.find("{") : text.rfind("}") + 1])
                    self._agent_ended(report.get("agent_path") or report.get("agent_id"), report["status"])

    def _call(self, item: Record) -> None:
        tool, given = item["name"], item.get("arguments") or item.get("input") or ""
        if server := server_of_tool(item.get("namespace") or tool):
            self._server(server, item["call_id"])
        elif tool == "spawn_agent" and item["call_id"] not in self._recorder.calls:
            name = as_name(_object_in(given).get("agent_type") or "default")
            self._thread.call("agent", name, item["call_id"])
        elif tool in _SHELLS and "SKILL.md" in given:
            arguments = _object_in(given)
            command = arguments.get("cmd") or arguments.get("command") or given
            if isinstance(command, list):
                command = command[-1] if len(command) == 3 and command[1][:1] == "-" else " ".join(command)
            for printed in _PRINTS.findall(command):
                files = re.sub(r"\\+", "/", printed)
                for found in _SKILL_FILE.finditer(files):
                    plugin = _PLUGIN.search(files, 0, found.start())
                    self._skill(found[1], plugin=plugin[1] if plugin else None)

    def _skill(self, name: str, *, typed: bool = False, plugin: str | None = None) -> None:
        """A skill counts once a turn, however many times its file is printed."""
        if (bare := name.rpartition(":")[2]) not in self._loaded:
            self._loaded.add(bare)
            skill = self._thread.call("skill", as_name(name))
            skill.typed, skill.plugin = typed, plugin
            self._thread.load(skill)

    def _server(self, name: object, key: str) -> Activity:
        return self._recorder.calls.get(key) or self._thread.call("mcp", as_name(name), key)

    def _result(self, call: Activity, output: object) -> None:
        if call.kind != "agent":
            self._recorder.close(call, "succeeded")
        elif started := _object_in(output):
            call.in_background = call.lacks_records = True
            for key in filter(None, map(started.get, ("agent_id", "task_name"))):
                self._recorder.callers[key] = call
        else:  # A refusal is plain text.
            self._recorder.close(call, "failed")

    def _agent_ended(self, agent: object, status: Any) -> None:
        for word, ending in _STATUS.items():
            if word in status:
                self._recorder.close(self._recorder.callers.get(str(agent)), ending)


def _object_in(text: object) -> Record:
    """The object that a text is in JSON, or an empty one."""
    with contextlib.suppress(ValueError):
        if isinstance(text, str) and isinstance(value := json.loads(text), dict):
            return value
    return {}


FORMAT = TranscriptFormat(RUNTIME.id, _head, _Reader, _agent_places)
