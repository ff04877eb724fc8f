"""Made-up transcripts: no conversation here took place. All that would be private in one says CANARY."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_ids = count()


class _Transcript:
    def __init__(self, day=0):
        self.records, self.seconds = [], day * 86_400

    def add(self, record, after=1):
        self.seconds += after
        time = (START + timedelta(seconds=self.seconds)).isoformat(timespec="milliseconds")
        self.records.append({"timestamp": time.replace("+00:00", "Z"), **record})
        return self

    def save(self, path):
        file = Path(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in self.records), encoding="utf-8"
        )
        return file


class Claude(_Transcript):
    """Each reply takes 1 input, 10 output, 100 cache-read and 1,000 cache-write tokens."""

    def __init__(self, day=0, **common):
        super().__init__(day)
        self.common = {
            "parentUuid": None,
            "isSidechain": False,
            "sessionId": "main",
            "version": "2.1.200",
            "cwd": "/CANARY",
            "slug": "CANARY",
        } | common

    def record(self, type, after=1, **fields):
        return self.add({"type": type, "uuid": f"u{next(_ids)}", **self.common, **fields}, after)

    def prompt(self, text="CANARY prompt", after=1, **fields):
        return self.record("user", after, message={"role": "user", "content": text}, **fields)

    def typed(self, name, after=1):
        tags = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
        return self.prompt(f"{tags}\n<command-args>CANARY</command-args>", after)

    def reply(self, *blocks, after=1, **fields):
        """A record for each block, as Claude Code writes it. Only the last has all the output tokens."""
        blocks, message = [{"type": "text", "text": "CANARY answer"}, *blocks], f"m{next(_ids)}"
        for block in blocks:
            usage = {"input_tokens": 1, "output_tokens": 10 if block is blocks[-1] else 2}
            usage |= {"cache_read_input_tokens": 100, "cache_creation_input_tokens": 1000}
            body = {"id": message, "model": "model-a", "content": [block], "usage": usage}
            self.record("assistant", after if block is blocks[0] else 0, message=body, **fields)
        return self

    def result(self, call, after=1, error=False, **details):
        block = {"type": "tool_result", "tool_use_id": call["id"], "content": "CANARY", "is_error": error}
        return self.record("user", after, message={"content": [block]}, toolUseResult=details or "CANARY")

    def use(self, call, took=1, **result):
        return self.reply(call).result(call, took, **result)

    def skill(self, name, **result):
        return self.use(tool("Skill", skill=name), 0, **result)

    def agent(self, name, took=5, **result):
        return self.use(agent_call(name), took, **result)

    def notify(self, agent, status="completed", after=1):
        tags = f"<task-id>{agent}</task-id>\n<status>{status}</status>\n<result>CANARY</result>"
        return self.prompt(f"<task-notification>\n{tags}\n</task-notification>", after)

    def hook(self, event, command="CANARY.sh --key CANARY", type="hook_success", firing=None):
        hook = {"type": type, "hookEvent": event, "hookName": f"{event}:CANARY", "command": command}
        hook |= {"toolUseID": firing or f"h{next(_ids)}", "durationMs": 500, "stderr": "CANARY"}
        return self.record("attachment", attachment=hook)


def tool(name, **given):
    return {"type": "tool_use", "id": f"t{next(_ids)}", "name": name, "input": {"args": "CANARY", **given}}


def agent_call(name, prompt=None):
    return tool("Agent", subagent_type=name, description="CANARY", prompt=prompt or f"CANARY {next(_ids)}")


class Codex(_Transcript):
    def __init__(self, id="0500", day=0, **meta):
        super().__init__(day)
        self.total = 0
        self.add({"type": "session_meta", "payload": {"id": id, "cwd": "/CANARY", **meta}}, 0)

    def event(self, type, **fields):
        return self.add({"type": "event_msg", "payload": {"type": type, **fields}})

    def item(self, type, **fields):
        return self.add({"type": "response_item", "payload": {"type": type, **fields}})

    def turn(self, id="0900"):
        self.event("task_started", turn_id=id)
        self.add({"type": "turn_context", "payload": {"model": "model-b", "cwd": "/CANARY"}}, 0)
        return self.says("CANARY prompt")

    def says(self, text):
        return self.item("message", role="user", content=[{"type": "input_text", "text": text}])

    def call(self, name, output="CANARY", **arguments):
        call = f"c{next(_ids)}"
        self.item("function_call", name=name, call_id=call, arguments=json.dumps(arguments))
        return self.item("function_call_output", call_id=call, output=output)

    def spend(self):
        """40 input, 10 output and 60 cached tokens, in an event that Codex writes twice."""
        self.total += 100
        last = {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 10}
        info = {"total_token_usage": {"input_tokens": self.total}, "last_token_usage": last}
        return self.event("token_count", info=info).event("token_count", info=info)

    def done(self):
        return self.spend().event("task_complete", last_agent_message="CANARY")
