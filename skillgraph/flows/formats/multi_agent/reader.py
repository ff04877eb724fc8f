"""A MULTI_AGENT graph's steps, links and findings. Of a prompt, messages show only a tool chip's name."""

import html
import re
from collections.abc import Iterator

from skillgraph.flows.formats.chatflow.reader import TERMINALS
from skillgraph.flows.formats.faults import (
    Faults,
    Node,
    check_ids,
    check_list,
    check_reach,
    quoted,
    unreached,
)
from skillgraph.flows.formats.value import Value
from skillgraph.flows.order import digraph, distances, order_of
from skillgraph.model.flow import FINISH, TRANSFER, Flow, Link, Step, UniqueIds
from skillgraph.model.rules import flows as rules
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

_BUILT_IN_CHIPS = ("Template_Reply", "Transfer_To_Agent", "Finish_Agent", "KB_Reply")
_TAG = re.compile(r"<[^<>]*>")
_CHIP = re.compile(r"\{\{([^{}\n]{1,80})\}\}")
# A lead byte of UTF-8 and its continuations, as Latin-1 or Windows-1252 shows them.
_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(
    f"\ufffd|[ÂÃ]{_CONTINUATION}|[à-ï](?!\xa0[»–—]|…[»”’\xa0]){_CONTINUATION}{{2}}|ð{_CONTINUATION}{{3}}"
)


# A link as written, whose ends may not exist, and where it was read from.
WrittenLink = tuple[Link, Value]


class MultiAgent:
    """The agents of one graph, and the links between them."""

    def __init__(self, graph: Value) -> None:
        self.graph = graph
        ids = UniqueIds()
        self.agents = {
            (step_id := ids.claim(agent_id(source) or f"#{number}")): Node(_step(source, step_id), source)
            for number, source in enumerate(graph["agents"], 1)
            if source.is_object
        }
        self.written_links = [written for agent in self.agents.values() for written in _actions(agent)]
        self.written_links += map(_optional, graph["agentEdges"].objects())
        self.declared_entry = graph.first("entry_agent_id", "entry")

    def flow(self, name: str) -> Flow:
        """Its steps and links, with no findings yet."""
        links = [link for link, _ in self.written_links if not self.missing_ends(link)]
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


def _action_groups(plugin: Value) -> Iterator[tuple[str, list[Value]]]:
    """Each status with its actions. The fallback's status is empty."""
    for group in (plugin["meta"]["toolAfterExecuteActions"] or plugin["toolAfterExecuteActions"]).objects():
        yield group["matchStatus"].text, group.first("actions", "action").objects()


def _action_type(action: Value) -> str:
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


def _actions(agent: Node) -> Iterator[WrittenLink]:
    for name, plugin in plugins(agent.source):
        for status, actions in _action_groups(plugin):
            replies = False
            for action in actions:
                kind = _action_type(action)
                template = action.first("template_id", "user_input_template_id").label
                replies = replies or kind == REPLY or template not in ("", "0", "-1")
                if kind not in LEAVING:
                    continue
                target = _ENDS.get(kind) or action.first("value", "target_agent_id", "agent_id").text
                label = f"{name}: {one_line(status) or 'otherwise'}"
                label += f" (reply, then {LEAVING[kind]})" if replies else ""
                yield Link(source=agent.step.id, target=target, kind="branch", label=label), action


def _optional(edge: Value) -> WrittenLink:
    source, target = edge.first("from_agent_id", "source", "from"), edge.first("to_agent_id", "target", "to")
    return Link(source=source.text, target=target.text, kind="optional"), edge


def checked_flow(source: Value, name: str, faults: Faults) -> Flow:
    """The flow of a graph, with all its findings. Cycles are allowed here."""
    graph = MultiAgent(source)
    flow = graph.flow(name)
    check_list(graph.graph["agents"], "agent", faults, required=True)
    check_list(graph.graph["agentEdges"], "edge", faults)
    agents = graph.agents.values()
    check_ids(((agent, agent_id(agent.source)) for agent in agents), faults)
    for agent in agents:
        if not agent_id(agent.source):
            faults.of(
                agent, rules.MISSING_FIELD, None, "has no id", "Give it one, so that links can name it."
            )
        for plugin_name, plugin in plugins(agent.source):
            _check_actions(agent, plugin_name, plugin, faults)
        _check_knowledge(agent, faults)
        _check_prompts(agent, faults)
    _check_links(graph, faults)
    if flow.entry_inferred:
        _note_inferred_entry(graph, graph.agents[flow.entry[0]], faults)

    whole = order_of(flow)
    check_reach(whole, flow.entry, agents, faults, rules.UNREACHABLE)
    certain = digraph(whole, ((link.source, link.target) for link in flow.links if link.kind != "optional"))
    reached = distances(whole, flow.entry)
    for node in unreached(certain, flow.entry, agents):
        if node.step.id in reached:
            advice = "If it must be reached, switch to it in a tool's or the classifier's action."
            faults.of(node, rules.ONLY_OPTIONAL, None, "is reachable only through optional links", advice)
    return faults.attach(flow)


def _check_links(graph: MultiAgent, faults: Faults) -> None:
    for link, source in graph.written_links:
        for missing in graph.missing_ends(link):
            advice = faults.nearest(missing, graph.agents, "Name an agent of this graph, or remove the link.")
            if agent := graph.agents.get(link.source):
                predicate = f"leads to the missing agent {quoted(missing)}"
                faults.of(agent, rules.MISSING_AGENT, source, predicate, advice)
            else:
                faults.add(
                    rules.MISSING_AGENT, source, f"An edge names the missing agent {quoted(missing)}.", advice
                )


def _note_inferred_entry(graph: MultiAgent, inferred: Node, faults: Faults) -> None:
    if declared := graph.declared_entry:
        advice = faults.nearest(declared.text, graph.agents, "Name an agent of this graph.")
        faults.add(
            rules.UNKNOWN_STEP, declared, f"The entry is the missing agent {quoted(declared.text)}.", advice
        )
    faults.of(inferred, rules.INFERRED_ENTRY, None, "is inferred to be the entry", "Set 'entryAgentId'.")


def _check_actions(agent: Node, name: str, plugin: Value, faults: Faults) -> None:
    groups = list(_action_groups(plugin))
    for action in (action for _, actions in groups for action in actions):
        if (kind := _action_type(action)) not in (*LEAVING, REPLY):
            advice = faults.nearest(kind, (*LEAVING, REPLY), "Check that it leads to no other agent.")
            predicate = f"has an action of the unknown type {quoted(kind)}, which is not drawn"
            faults.of(agent, rules.UNKNOWN_TYPE, action, predicate, advice)
    handled = {status for status, actions in groups if actions}
    if "" in handled:
        return
    statuses = {status: plugin for status, _ in groups}
    for field in plugin.walk():
        if field.key == "actionStatuses":
            statuses.update((each.text or each["name"].text, each) for each in field)
    for status, at in statuses.items():
        if status and status not in handled:
            predicate = f"has no action for the status {quoted(status)} of {quoted(name)}"
            advice = "Add one, or a fallback whose matchStatus is null."
            faults.of(agent, rules.UNHANDLED_STATUS, at, predicate, advice)


def _check_knowledge(agent: Node, faults: Faults) -> None:
    plugin = agent.source["meta"]["knowledgeAiReplyPlugin"]
    holders = [
        plugin["meta"]["knowledgeAiReplyConfig"],
        plugin["knowledgeAiReplyConfig"],
        plugin["meta"],
        plugin,
    ]
    is_off = any(
        each["disabled"].is_true
        or each.first("enabled", "enable", "is_enabled").text.lower() in ("false", "0")
        or each["status"].text.upper() in ("DISABLED", "DISABLE", "OFF")
        for each in holders
    )
    if plugin.is_object and plugin and not is_off and not any(each["directoryIds"] for each in holders):
        predicate = "has a knowledge plugin with no 'directoryIds'"
        faults.of(agent, rules.NO_KNOWLEDGE, plugin, predicate, "Choose its directories, or disable it.")


def _check_prompts(agent: Node, faults: Faults) -> None:
    source = agent.source
    held = [source["usedPlugins"], *(field for _, field in source["meta"].entries())]
    bound = {plugin["name"].label for each in held for plugin in each.objects()} | set(_BUILT_IN_CHIPS)
    display = source["displayPrompt"]
    for chip in dict.fromkeys(_CHIP.findall(html.unescape(_TAG.sub("", display.text)))):
        if (name := " ".join(chip.split())) not in bound:
            advice = faults.nearest(name, bound, "Add the tool to the agent, or take it out of the prompt.")
            predicate = f"names the tool {quoted(name)} in its prompt, but has no such tool"
            faults.of(agent, rules.UNBOUND_TOOL, display, predicate, advice)
    for prompt in (source["prompt"], display):
        if _GARBLED.search(prompt.text):
            predicate = f"has garbled characters in its '{prompt.key}'"
            faults.of(
                agent, rules.GARBLED_PROMPT, prompt, predicate, "Restore the text, and save it as UTF-8."
            )
