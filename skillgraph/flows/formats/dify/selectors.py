"""The variables that a Dify node reads. Dify keeps settings that are switched off, and those read nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.flows.formats.value import Value

IN_TEXT = re.compile(r"\{\{#([\w-]{1,50})\.([A-Za-z_]\w{0,99}(?:\.\w{1,99}){0,9})#\}\}", re.ASCII)

# The scopes that Dify fills in itself.
_BUILT_IN = ("sys", "rag")
_SELECTOR_KEYS = (
    *("variable_selector", "value_selector", "query_variable_selector", "query_attachment_selector"),
    *("iterator_selector", "output_selector", "input_variable_selector", "index_chunk_variable_selector"),
    "assigned_variable_selector",
)
# The types whose selector has a plainer name.
_OWN_KEYS = {"list-operator": "variable", "parameter-extractor": "query"}
_AGGREGATORS = ("variable-aggregator", "variable-assigner")
# Text in which Dify puts no variables, and a tool's description of its own parameters.
_NOT_EVALUATED = ("title", "desc", "code", "template", "jinja2_text", "paramSchemas", "schemas")


class Selector(NamedTuple):
    """A field that reads a variable. `node` is a node's id, or the scope `env` or `conversation`."""

    field: Value
    node: str
    variable: str


def selectors_of(data: Value) -> Iterator[Selector]:
    """Each read of a variable in a node's `data`, as a list or as `{{#node.variable#}}`."""
    if data["type"].text != "start":
        yield from (each for each in _written(data) if each.node and each.node not in _BUILT_IN)


def _written(data: Value) -> Iterator[Selector]:
    pending = [data]
    lists = [data[key]] if (key := _OWN_KEYS.get(data["type"].text)) else []
    if data["type"].raw in _AGGREGATORS:
        settings = data["advanced_settings"]
        for group in settings["groups"] if settings["group_enabled"].is_true else [data]:
            lists += group["variables"]
    while pending:
        value = pending.pop()
        if isinstance(value.raw, str):
            yield from (Selector(value, *match.groups()) for match in IN_TEXT.finditer(value.raw))
        elif value.is_list and value.key in _SELECTOR_KEYS:
            lists.append(value)
        elif value.is_object:
            if "variable" in (value[key].raw for key in ("type", "input_type", "value_type")):
                lists.append(value["value"])
            pending += (each for key, each in value.entries() if _is_used(value, key))
        else:
            pending += value
    for field in lists:
        node, variable, *_ = [*(part.text for part in field), "", ""]
        yield Selector(field, node, variable)


def _is_used(holder: Value, key: str) -> bool:
    field = holder[key]
    match key:
        case "conditions":
            return not holder["cases"]  # An old if-else keeps its first conditions beside its cases.
        case "text":
            return holder["edition_type"].text != "jinja2"
        case "prompt_config":
            return any(each["edition_type"].text == "jinja2" for each in holder["prompt_template"].objects())
        case "variables":
            return holder["type"].text != "llm"  # Left from before prompts named their variables.
        case "body":
            return field["type"].text != "none"
        case "metadata_filtering_conditions":
            return holder["metadata_filtering_mode"].text == "manual"
    return key not in _NOT_EVALUATED and ("enabled" not in field or field["enabled"].is_true)
