"""The JSON Schema of each kind of result."""

import json
from importlib import import_module

from skillgraph.errors import SkillgraphError
from skillgraph.output.json import SCHEMA_VERSION, Schema, record

# Each kind of result, and the module whose `SCHEMA` describes it.
KINDS = {
    "skills.graph": "graph.json",
    "skills.list": "graph.parts",
    "skills.needs": "graph.needs",
    "skills.show": "show.render",
    "skills.check": "checks.formats",
    "skills.diff": "diffs.json",
    "skills.patch": "edits.patch",
    "skills.embed": "edits.embed",
    "skills.flow": "flows.draw",
    "skills.plan": "flows.plan",
    "skills.impact": "flows.impact",
    "skills.run": "runs.json",
    "skills.compare": "runs.compare_json",
    "skills.usage": "usage.json",
}


def schema_text(kind: str) -> str:
    """The schema of a whole result. `graph` is short for `skills.graph`."""
    name = f"skills.{kind.removeprefix('skills.')}"
    if name not in KINDS:
        raise SkillgraphError(f"Unknown kind '{kind}'. The kinds are {', '.join(KINDS)}.", "unknown_kind")
    own: Schema = import_module(f"skillgraph.{KINDS[name]}").SCHEMA
    version = {"const": SCHEMA_VERSION}
    data = own | {
        "required": ["schemaVersion", *own["required"]],
        "properties": {"schemaVersion": version, **own["properties"]},
    }
    whole = record({"schema_version": version, "kind": {"const": name}, "data": data})
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": name}
    return json.dumps(header | whole, indent=2) + "\n"
