"""JSON Schemas: the words they are written in, and the table of kinds.

Objects stay open to unknown fields, so that a saved schema still accepts a later release's output.
"""

import json
from importlib import import_module
from typing import Any

from skillgraph.errors import SkillgraphError
from skillgraph.model.finding import SEVERITIES
from skillgraph.render.json.envelope import SCHEMA_VERSION

Schema = dict[str, Any]

# `skills.<word>` is described by `SCHEMA` in the module `<word>` beside this one.
KINDS = tuple(
    f"skills.{word}"
    for word in (
        "graph",
        "list",
        "needs",
        "show",
        "check",
        "diff",
        "patch",
        "embed",
        "flow",
        "plan",
        "impact",
        "run",
        "compare",
    )
)

TEXT: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
NUMBER: Schema = {"type": "number"}
BOOLEAN: Schema = {"type": "boolean"}
LINE: Schema = {"type": "integer", "minimum": 1}


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def one_of(*words: str) -> Schema:
    return {"enum": list(words)}


def nullable(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def record(required: dict[str, Schema], optional: dict[str, Schema] | None = None) -> Schema:
    return {"type": "object", "required": list(required), "properties": required | (optional or {})}


FINDING = record(
    {"code": TEXT, "severity": one_of(*SEVERITIES), "message": TEXT, "path": TEXT},
    {"line": LINE, "suggestion": TEXT, "step": TEXT, "subject": TEXT},
)


def schema_text(kind: str) -> str:
    """The schema of a whole result. `graph` is short for `skills.graph`."""
    word = kind.removeprefix("skills.")
    if f"skills.{word}" not in KINDS:
        raise SkillgraphError(f"Unknown kind '{kind}'. The kinds are {', '.join(KINDS)}.", "unknown_kind")
    own: Schema = import_module(f"{__package__}.{word}").SCHEMA
    version = {"const": SCHEMA_VERSION}
    data = own | {
        "required": ["schemaVersion", *own["required"]],
        "properties": {"schemaVersion": version, **own["properties"]},
    }
    whole = record({"schema_version": version, "kind": {"const": f"skills.{word}"}, "data": data})
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"skills.{word}"}
    return json.dumps(header | whole, indent=2) + "\n"
