"""When a hook runs and what it does, in plain words."""

# Most runtimes have these, in one letter case or another.
COMMON_EVENTS = "SessionStart SessionEnd PreToolUse PostToolUse SubagentStart SubagentStop PreCompact"
COMMON_EVENTS_IN_CAMEL_CASE = " ".join(each[0].lower() + each[1:] for each in COMMON_EVENTS.split())

# The runtimes have different names for one moment, and write them in different cases.
_EVENTS = {
    "When a session starts": "sessionstart",
    "When a session ends": "sessionend",
    "When you send a prompt": "userpromptsubmit userpromptsubmitted beforesubmitprompt beforeagent",
    "Before a tool is used": "pretooluse beforetool",
    "After a tool is used": "posttooluse aftertool",
    "After a tool fails": "posttoolusefailure",
    "When a tool needs your permission": "permissionrequest",
    "Before a shell command": "beforeshellexecution",
    "After a shell command": "aftershellexecution",
    "After a file is edited": "afterfileedit",
    "When the agent has answered": "stop agentstop afteragent",
    "When a subagent starts": "subagentstart",
    "When a subagent has finished": "subagentstop",
    "Before the conversation is compacted": "precompact precompress",
    "When you are notified": "notification",
}
_WHEN = {event: words for words, events in _EVENTS.items() for event in events.split()}
_HANDLERS = {
    "command": "runs a command on your machine",
    "http": "sends a web request",
    "mcp_tool": "calls a server's tool",
    "prompt": "asks a model",
    "agent": "starts an agent",
}


def hook_in_words(event: str, handler_types: tuple[str, ...]) -> str:
    """Such as `When a session starts, it runs a command on your machine.`"""
    actions = " and ".join(_HANDLERS.get(each, "runs a handler") for each in handler_types) or "does nothing"
    return f"{_WHEN.get(event.lower(), f'On {event}')}, it {actions}."
