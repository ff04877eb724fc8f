"""A MULTI_AGENT graph's steps and links."""

from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.flows.formats.chatflow.nodes import TERMINALS
from skillgraph.flows.formats.value import UniqueIds, Value
from skillgraph.model.flow import FINISH, TRANSFER, Flow, Link, Step
from skillgraph.wording import listing, one_line

REPLY = "TEMPLATE_REPLY"
# What each action that leaves an agent is called in a label.
LEAVING = {
    "SWITCH_AGENT": "jump",
    "SWITCH_TO_AGENT": "jump",
    "TRANSFER_TO_HUMAN": "transfer",
    "FINISH_AGENT": "finish",
}
_ENDS = {"TRANSFER_TO_HUMAN": TRANSFER, "FINISH_AGENT": FINISH}
_MOST_TOOLS_NOTED = 4


class Agent(NamedTuple):
    """A step, and where it was read from."""

    step: Step
    source: Value


class WrittenLink(NamedTuple):
    """A link as written, whose ends may not exist."""

    link: Link
    source: Value


class MultiAgent:
    """The agents of one graph, and the links between them."""

    def __init__(self, graph: Value) -> None:
        self.graph = graph
        ids = UniqueIds()
        self.agents = {
            (step_id := ids.claim(agent_id(source) or f"#{number}")): Agent(_step(source, step_id), source)
            for number, source in enumerate(graph["agents"], 1)
            if source.is_object
        }
        self.written_links = [written for agent in self.agents.values() for written in _actions(agent)]
        self.written_links += map(_optional, graph["agentEdges"].objects())
        self.declared_entry = graph.first("entry_agent_id", "entry")

    def flow(self, name: str) -> Flow:
        """Its steps and links, with no findings yet."""
        links = [written.link for written in self.written_links if not self.missing_ends(written.link)]
        targets = {link.target for link in links} - self.agents.keys()
        entry = self.declared_entry.text
        is_inferred = bool(self.agents) and entry not in self.agents
        if is_inferred:
            jumped_to = {link.target for link in links if link.kind == "branch"}
            entry = next((each for each in self.agents if each not in jumped_to), next(iter(self.agents)))
        terminals = [step for step in TERMINALS.values() if step.id in targets]
        return Flow(
            name=name,
            format="multi_agent",
            path=self.graph.path,
            entry=(entry,) if self.agents else (),
            entry_inferred=is_inferred,
            steps=(*(agent.step for agent in self.agents.values()), *terminals),
            links=tuple(dict.fromkeys(links)),
            broken_links=tuple(
                link
                for link, _ in self.written_links
                if link.source in self.agents and link.target and self.missing_ends(link)
            ),
        )

    def missing_ends(self, link: Link) -> list[str]:
        """The ends of a link that are neither an agent nor a terminal."""
        ends = [link.source] if link.target in _ENDS.values() else [link.source, link.target]
        return [end for end in ends if end not in self.agents]


def agent_id(agent: Value) -> str:
    """Ids can be numbers, so they are compared as text."""
    return agent.first("id", "agent_id").text


def plugins(agent: Value) -> Iterator[tuple[str, Value]]:
    """The name of each plugin whose result can lead somewhere, with the plugin."""
    for plugin in agent["usedPlugins"].objects():
        yield plugin["name"].label or f"tool {plugin['id'].label}".strip(), plugin
    for plugin in agent["meta"]["classifierPlugin"].objects():
        yield plugin["name"].label or "classifier", plugin


def action_groups(plugin: Value) -> Iterator[tuple[str, list[Value]]]:
    """Each status with its actions. The fallback's status is empty."""
    for group in (plugin["meta"]["toolAfterExecuteActions"] or plugin["toolAfterExecuteActions"]).objects():
        yield group["matchStatus"].text, group.first("actions", "action").objects()


def kind_of(action: Value) -> str:
    """An action's type, in capitals."""
    return action.first("type", "action_type").label.upper()


def _step(agent: Value, step_id: str) -> Step:
    tools = [plugin["name"].label for plugin in agent["usedPlugins"] if plugin["name"].label]
    return Step(
        id=step_id,
        label=agent["name"].label or one_line(step_id),
        type=agent["type"].label or "AGENT",
        role="model",
        notes=(f"tools: {listing(tools, _MOST_TOOLS_NOTED)}",) if tools else (),
        line=agent.first("id", "agent_id").line,
        digest=agent.digest(),
    )


def _actions(agent: Agent) -> Iterator[WrittenLink]:
    for name, plugin in plugins(agent.source):
        for status, actions in action_groups(plugin):
            replies = False
            for action in actions:
                kind = kind_of(action)
                template = action.first("template_id", "user_input_template_id").label
                replies = replies or kind == REPLY or template not in ("", "0", "-1")
                if kind not in LEAVING:
                    continue
                target = _ENDS.get(kind) or action.first("value", "target_agent_id", "agent_id").text
                label = f"{name}: {one_line(status) or 'otherwise'}"
                label += f" (reply, then {LEAVING[kind]})" if replies else ""
                yield WrittenLink(
                    Link(source=agent.step.id, target=target, kind="branch", label=label), action
                )


def _optional(edge: Value) -> WrittenLink:
    source, target = edge.first("from_agent_id", "source", "from"), edge.first("to_agent_id", "target", "to")
    return WrittenLink(Link(source=source.text, target=target.text, kind="optional"), edge)
