"""`skills.list`."""

from skillgraph.graph.json import NODE, node_data
from skillgraph.model.graph import Graph
from skillgraph.output.json import BOOLEAN, TEXT, array, envelope, present, record

_INVOKED = {"userInvocable": BOOLEAN, "modelInvocable": BOOLEAN, "invocation": TEXT}
SCHEMA = record({"parts": array(NODE | {"properties": NODE["properties"] | _INVOKED})})


def list_json(graph: Graph) -> str:
    parts = [
        node_data(part, (graph.costs or {}).get(part.id))
        | present(
            invocation=part.invocation, userInvocable=part.user_invocable, modelInvocable=part.model_invocable
        )
        for part in graph.nodes
    ]
    return envelope("skills.list", {"parts": parts})
