"""Claude Code's transcripts: `projects/FOLDER/ID.jsonl`, with a file for each agent since version 2."""

import contextlib
import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from skillgraph import limits
from skillgraph.files.text import UnreadableError, read_text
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
from skillgraph.runtimes.claude_code import RUNTIME

_BUILT_IN = frozenset(RUNTIME.built_in_commands.split())
# Records that say nothing of what ran.
_BOOKKEEPING = {
    *("agent-color", "agent-name", "agent-setting", "ai-title", "bridge-session", "custom-title", "mode"),
    *("file-history-delta", "file-history-snapshot", "last-prompt", "permission-mode", "pr-link", "summary"),
    *("tag", "worktree-state"),
}
_NEEDED = {"type", "uuid", "parentUuid", "isSidechain", "timestamp", "message"}
_COMMAND = re.compile(r"<command-name>/?([^\s/]+?)(?:\s[^<]*)?</command-name>")
_NOTIFICATION = re.compile(
    r"<task-id>([^<]*)</task-id>\s*(?:<tool-use-id>([^<]*)<)?.{0,2000}?<status>(\w+)</status>", re.DOTALL
)
_STATUS: dict[str, Ending] = {"completed": "succeeded", "failed": "failed", "killed": "interrupted"}
_INTERRUPT = "[Request interrupted by user"
_STOPPED = (_INTERRUPT, "The user doesn't want to")
# What a command that never reaches the model leaves behind.
_LOCAL = ("<local-command-", "<bash-")
# These versions record the output tokens of a reply before it has been written.
_UNDERCOUNTING = frozenset(f"2.1.{patch}" for patch in range(12, 43))


def _head(record: Record, file: Path) -> Head | None:
    if not isinstance(record.get("message"), dict) or record.get("type") not in ("user", "assistant"):
        return None
    if "uuid" not in record and "timestamp" not in record:
        return None
    session = record["sessionId"] if isinstance(record.get("sessionId"), str) else None
    if not file.name.startswith("agent-"):
        return Head(file.stem, alias=session)
    above = (folder.parent.name for folder in file.parents[:3] if folder.name == "subagents")
    return Head(file.stem.removeprefix("agent-"), session or next(above, "?"))


def _agent_places(file: Path, _: datetime) -> Iterator[tuple[Path, str]]:
    yield file.parent / file.stem / "subagents", "**/agent-*.jsonl"
    yield file.parent, "agent-*.jsonl"
    yield file.parent / "subagents", "agent-*.jsonl"


class _Reader:
    def __init__(self, recorder: Recorder, head: Head, file: Path) -> None:
        self._recorder = recorder
        self._own = Thread(recorder, head.id, is_agent=head.parent is not None)
        # Version 1 keeps an agent's records in the main file, each naming the one before.
        self._chains: dict[str | None, Thread] = {}
        # The calls that have ended in an error since the last reply. An interrupt then is their cause.
        self._errors: list[Activity] = []
        if self._own.agent and (name := _agent_type(file)):
            self._own.agent.kind, self._own.agent.name = "agent", name
        elif self._own.agent and head.id.startswith("acompact"):
            self._own.agent.name = "compaction"

    def skim(self, line: str) -> Record | None:
        record = record_before(line, "toolUseResult", 1)
        if record and record.keys() >= _NEEDED:
            blocks = record["message"]["content"]
            return (
                record
                if len(blocks) == 1 and blocks[0].get("tool_use_id") not in self._recorder.calls
                else None
            )
        return None

    def read(self, record: Record) -> None:
        recorder, get = self._recorder, record.get
        if uuid := get("uuid"):
            # `Recorder.is_new`, written out, as this runs for every line.
            if (number := hash(uuid)) in recorder.seen:
                return
            recorder.seen.add(number)
        if timestamp := get("timestamp"):
            recorder.tick(timestamp)
        thread, kind = self._own, get("type")
        if thread.agent is None and get("isSidechain"):
            thread = self._chains.get(get("parentUuid")) or Thread(recorder, get("agentId"), is_agent=True)
            self._chains[uuid or ""] = thread
        if kind == "assistant":
            self._reply(record, thread)
        elif kind == "user":
            self._user(record, thread)
        elif kind == "attachment":
            self._attachment(record["attachment"], thread)
        elif kind == "progress":
            # `agent_progress` only copies an agent's records, and a `callback` is Claude Code's own hook.
            if (data := record["data"])["type"] == "hook_progress" and data.get("command") != "callback":
                thread.hook(as_name(data["hookEvent"]), get("toolUseID"), data.get("command", ""), None)
        elif kind == "system":
            _stop_hooks(record, thread)
        elif kind == "queue-operation":
            self._notification(get("content"))
        elif kind not in _BOOKKEEPING:
            recorder.unknown_records += 1

    def _reply(self, record: Record, thread: Thread) -> None:
        recorder, message = self._recorder, record["message"]
        if message.get("model") == "<synthetic>":  # Claude Code wrote it, and no model.
            if record.get("isApiErrorMessage"):
                thread.work()
                thread.stop("failed")
            return
        self._errors.clear()
        if thread.skill or "attributionSkill" in record:
            thread.attribute(record.get("attributionSkill"))
        owner = thread.work()
        thread.ending = "unfinished" if message.get("stop_reason") == "tool_use" else "succeeded"
        for block in () if isinstance(content := message["content"], str) else content:
            if block["type"] == "tool_use":
                thread.ending = "unfinished"
                self._call(block, thread)
        if usage := message.get("usage"):
            tokens = (
                usage.get("input_tokens") or 0,
                usage.get("output_tokens") or 0,
                usage.get("cache_read_input_tokens") or 0,
                usage.get("cache_creation_input_tokens") or 0,
            )
            recorder.request(
                message.get("id") or (record.get("uuid"), recorder.now), owner, message.get("model"), tokens
            )
            if record.get("version") in _UNDERCOUNTING:
                recorder.undercounts = True

    def _call(self, block: Record, thread: Thread) -> None:
        tool, key = block["name"], block["id"]
        server = server_of_tool(tool)
        is_step = tool in ("Skill", "SlashCommand", "Agent", "Task") or server
        if not is_step or not self._recorder.is_new(("call", key)):
            return
        given = block.get("input") or {}
        if server:
            thread.call("mcp", as_name(server), key)
        elif tool in ("Agent", "Task"):
            agent = thread.call("agent", as_name(given.get("subagent_type") or "general-purpose"), key)
            agent.lacks_records = True
            self._recorder.prompted.setdefault(hash(given.get("prompt")), []).append(agent)
        else:  # Arguments may follow the name.
            words = (given.get("skill") or given.get("command") or "").lstrip("/").split()
            thread.call("skill", as_name(words[0] if words else None), key)

    def _user(self, record: Record, thread: Thread) -> None:
        content = record["message"]["content"]
        is_result = False
        for block in () if isinstance(content, str) else content:
            if block["type"] == "tool_result":
                is_result = True
                self._result(block, record.get("toolUseResult"), thread)
        if is_result:
            return
        text = _text_of(content)
        if thread.agent and thread.prompt is None and not record.get("isMeta"):
            thread.prompt = hash(text)
            thread.begin_turn()
        elif text.startswith(_INTERRUPT):
            thread.stop("interrupted")
            for call in self._errors:
                call.ending = "interrupted"
        elif self._notification(text):
            thread.begin_turn()
        elif not (record.get("isMeta") or record.get("isCompactSummary") or text.startswith(_LOCAL)):
            command = text.startswith(("<command-name>", "<command-message>")) and _COMMAND.search(text)
            thread.begin_turn()
            # A command for the model starts with its message, and may have the name of a built-in one.
            if command and (text.startswith("<command-message>") or command[1] not in _BUILT_IN):
                thread.typed(as_name(command[1]))

    def _result(self, block: Record, details: Any, thread: Thread) -> None:
        recorder = self._recorder
        thread.work()
        if (call := recorder.calls.get(block["tool_use_id"])) is None:
            return
        details = details if isinstance(details, dict) else {}
        if agent_id := details.get("agentId"):
            # An agent that is resumed goes on in the file of its first call.
            call.lacks_records = recorder.callers.setdefault(agent_id, call) is call and call.kind == "agent"
        if block.get("is_error"):
            is_stopped = _text_of(block.get("content") or "").startswith(_STOPPED)
            recorder.close(call, "interrupted" if is_stopped else "failed")
            self._errors.append(call)
            call.lacks_records = call.lacks_records and bool(agent_id)
        elif details.get("status") in ("async_launched", "teammate_spawned"):
            call.in_background = True
        elif call.kind == "skill" and not agent_id:
            thread.load(call)
        else:
            recorder.close(call, "succeeded")

    def _attachment(self, attachment: Record, thread: Thread) -> None:
        kind = attachment["type"]
        if kind == "queued_command":
            self._notification(attachment.get("prompt"))
        elif kind.startswith("hook_") and ("command" in attachment or kind.endswith("_error")):
            thread.hook(
                as_name(attachment["hookEvent"]),
                attachment.get("toolUseID"),
                attachment.get("command", ""),
                (attachment.get("durationMs") or 0) / 1000,
                # A hook that blocks has done its job.
                failed="error" in kind and kind != "hook_blocking_error",
            )

    def _notification(self, text: object) -> bool:
        """End the agent in the background that a text reports on, if it is such a report."""
        if not isinstance(text, str) or not text.startswith("<task-notification>"):
            return False
        if (found := _NOTIFICATION.search(text)) and found[3] in _STATUS:
            call = self._recorder.calls.get(found[2]) or self._recorder.callers.get(found[1])
            self._recorder.close(call, _STATUS[found[3]])
        return True


def _stop_hooks(record: Record, thread: Thread) -> None:
    for each in record["hookInfos"] if record.get("subtype") == "stop_hook_summary" else ():
        if (command := each.get("command", "")) != "callback":
            thread.hook("Stop", record.get("toolUseID"), command, each.get("durationMs", 0) / 1000)


def _text_of(content: str | list[Record]) -> str:
    if isinstance(content, str):
        return content
    return next((block["text"] for block in content if block["type"] == "text"), "")


def _agent_type(file: Path) -> str | None:
    """The name in the note beside an agent's file. It is all there is of an agent that a script started."""
    with contextlib.suppress(UnreadableError, ValueError, LookupError, TypeError):
        text, _ = read_text(file.with_suffix(".meta.json"), "", limits.MANIFEST_BYTES)
        return as_name(json.loads(text)["agentType"])
    return None


FORMAT = TranscriptFormat(RUNTIME.id, _head, _Reader, _agent_places)
