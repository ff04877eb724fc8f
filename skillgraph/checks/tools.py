"""`[agents] allowed_tools`: what a coordinator's agents may do."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from skillgraph.model.finding import Finding
from skillgraph.model.rules import definitions as rules
from skillgraph.resolve.index import Index
from skillgraph.wording import listing


def forbidden_tools(index: Index) -> Iterator[Finding]:
    allowed = index.catalog.config.allowed_tools
    if allowed is None:
        return
    offer = f"[agents] allowed_tools has {listing(allowed) or 'no tool'}."
    for file in index.files.values():
        agent = file.owner
        if agent.type != "agent":
            continue
        if agent.tools is None and "*" not in allowed:
            message = f"The agent '{agent.name}' declares no tools, so it inherits all of them."
            line = agent.document.line_of("tools")
            yield rules.TOOL_NOT_ALLOWED.at(file.path, line, message, f"Add a 'tools:' line; {offer}")
        for number, tool in enumerate(agent.tools or ()):
            if not _is_allowed(tool, allowed):
                message = f"The agent '{agent.name}' declares the tool '{tool}', which is not allowed."
                line = agent.document.line_of("tools", number)
                yield rules.TOOL_NOT_ALLOWED.at(file.path, line, message, f"Remove it; {offer}")


def _is_allowed(tool: str, allowed: Sequence[str]) -> bool:
    # Whoever may use `Bash` may use `Bash(git status)`.
    spellings = (tool, tool.partition("(")[0])
    return tool in allowed or any(fnmatchcase(each, pattern) for each in spellings for pattern in allowed)
