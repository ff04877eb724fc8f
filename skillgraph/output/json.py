"""The wrapper that every JSON result shares, and the words in which its schema is written.

Objects stay open to unknown fields, so that a saved schema still accepts a later release's output.
"""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from skillgraph.model.finding import SEVERITIES, Finding

SCHEMA_VERSION = 1


def envelope(kind: str, data: Mapping[str, Any], as_data: Callable[[Any], object] | None = None) -> str:
    """A result of kind `skills.<word>` as one line, with its line end.

    `as_data` turns any other object into plain data as it is written, so that little is in memory at once.
    """
    versioned = {"schemaVersion": SCHEMA_VERSION, **data}
    return _line({"schema_version": SCHEMA_VERSION, "kind": kind, "data": versioned}, as_data)


def failure(message: str, code: str, exit_code: int) -> str:
    """A failure as one line, with its line end."""
    return _line(
        {"schema_version": SCHEMA_VERSION, "error": message, "error_code": code, "exit_code": exit_code}
    )


def present(**fields: Any) -> dict[str, Any]:
    """The fields that are not None, for objects whose optional fields are left out."""
    return {name: value for name, value in fields.items() if value is not None}


def finding_data(finding: Finding) -> dict[str, Any]:
    """A finding as every kind writes it."""
    return present(
        code=finding.code,
        severity=finding.severity,
        message=finding.message,
        path=finding.path,
        line=finding.line,
        suggestion=finding.suggestion,
        step=finding.step,
        subject=finding.subject,
    )


def _line(value: Mapping[str, Any], as_data: Callable[[Any], object] | None = None) -> str:
    text = json.dumps(
        value,
        ensure_ascii=False,
        separators=(",", ":"),
        allow_nan=False,
        check_circular=False,
        default=as_data,
    )
    # One emoji makes a str take four bytes for every character, so a large result is changed as bytes.
    data = text.encode("utf-8", "backslashreplace")  # A lone surrogate has no UTF-8 form.
    del text
    for separator in "\x85\u2028\u2029":  # Some readers split lines at these.
        data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    # In the log of a GitHub Actions job, `##[` would start a workflow command.
    data = data.replace(b"##[", b"##\\u005b") + b"\n"
    return data.decode()


Schema = dict[str, Any]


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


def data_of(subject: object, schema: Schema, **given: Any) -> dict[str, Any]:
    """An object's fields as a record lists them: those `given`, and else its attribute of that name."""
    return {key: given[key] if key in given else _attribute(subject, key) for key in schema["required"]}


def _attribute(subject: object, key: str) -> Any:
    value = getattr(subject, "".join(f"_{each.lower()}" if each.isupper() else each for each in key))
    return value.isoformat() if isinstance(value, datetime) else value


FINDING = record(
    {"code": TEXT, "severity": one_of(*SEVERITIES), "message": TEXT, "path": TEXT},
    {"line": LINE, "suggestion": TEXT, "step": TEXT, "subject": TEXT},
)
