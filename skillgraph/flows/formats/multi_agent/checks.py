"""What is wrong with a MULTI_AGENT graph. Of a prompt, messages show only the name in a tool chip."""

import html
import re

from skillgraph.flows.findings import quoted
from skillgraph.flows.formats.faults import Faults
from skillgraph.flows.formats.graph_checks import check_ids, check_list, check_reach, unreached
from skillgraph.flows.formats.multi_agent.reader import (
    LEAVING,
    REPLY,
    Agent,
    MultiAgent,
    action_groups,
    agent_id,
    kind_of,
    plugins,
)
from skillgraph.flows.formats.value import Value
from skillgraph.flows.order import digraph, distances, order_of
from skillgraph.model.flow import Flow
from skillgraph.model.rules import flows as rules

_BUILT_IN_CHIPS = ("Template_Reply", "Transfer_To_Agent", "Finish_Agent", "KB_Reply")
_TAG = re.compile(r"<[^<>]*>")
_CHIP = re.compile(r"\{\{([^{}\n]{1,80})\}\}")
# A lead byte of UTF-8 and its continuations, as Latin-1 or Windows-1252 shows them.
_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(
    f"\ufffd|[ÂÃ]{_CONTINUATION}|[à-ï](?!\xa0[»–—]|…[»”’\xa0]){_CONTINUATION}{{2}}|ð{_CONTINUATION}{{3}}"
)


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


def _note_inferred_entry(graph: MultiAgent, inferred: Agent, faults: Faults) -> None:
    if declared := graph.declared_entry:
        advice = faults.nearest(declared.text, graph.agents, "Name an agent of this graph.")
        faults.add(
            rules.UNKNOWN_STEP, declared, f"The entry is the missing agent {quoted(declared.text)}.", advice
        )
    faults.of(inferred, rules.INFERRED_ENTRY, None, "is inferred to be the entry", "Set 'entryAgentId'.")


def _check_actions(agent: Agent, name: str, plugin: Value, faults: Faults) -> None:
    groups = list(action_groups(plugin))
    for action in (action for _, actions in groups for action in actions):
        if (kind := kind_of(action)) not in (*LEAVING, REPLY):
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


def _check_knowledge(agent: Agent, faults: Faults) -> None:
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


def _check_prompts(agent: Agent, faults: Faults) -> None:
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
