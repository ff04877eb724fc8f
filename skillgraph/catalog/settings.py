"""Manifests, hooks and servers as data, with the means to report a fault on its line.

Those in frontmatter may hold secrets, so they are taken out of the document as soon as it is read.
"""

import json
import re
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from skillgraph import limits
from skillgraph.files.json_data import JsonLines, load_json
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.files.yaml_data import load_yaml
from skillgraph.model.document import Document, KeyPath
from skillgraph.model.finding import Finding, Rule, Severity
from skillgraph.model.rules import files as file_rules

_TYPE_OF_KEY = {"hooks": "hook", "mcpservers": "mcp", "mcp-servers": "mcp", "mcp_servers": "mcp"}
SETTINGS_KEY = rf"""(?im)((?:^|[{{,])[ \t]*)["']?({"|".join(_TYPE_OF_KEY)})["']?[ \t]*[:：]"""


class Setting(NamedTuple):
    """A value in a file, and the keys that lead to it. Its faults are added to `findings`."""

    value: Any
    path: str
    keys: KeyPath
    line_of: Callable[..., int]
    findings: list[Finding]

    @property
    def line(self) -> int:
        return self.line_of(*self.keys)

    @property
    def digest(self) -> int:
        """The same for the same value, however it is laid out."""
        return zlib.crc32(json.dumps(self.value, sort_keys=True, default=str).encode())

    def at(self, key: str) -> "Setting":
        """What a key holds. Its value is None if there is no such key."""
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return Setting(value, self.path, (*self.keys, key), self.line_of, self.findings)

    def items(self) -> list["Setting"]:
        """Each item of a list. Any other value is a list of one, and None a list of none."""
        if not isinstance(self.value, list):
            return [] if self.value is None else [self]
        return [self._replace(value=item, keys=(*self.keys, index)) for index, item in enumerate(self.value)]

    def text(self, key: str) -> str | None:
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return value.strip() or None if isinstance(value, str) else None

    def report(
        self,
        rule: Rule,
        message: str,
        suggestion: str | None = None,
        *,
        subject: str | None = None,
        severity: Severity | None = None,
        cause: str | None = None,
    ) -> None:
        rule = rule._replace(severity=severity or rule.severity)
        self.findings.append(rule.at(self.path, self.line, message, suggestion, subject=subject, cause=cause))


def read_settings(file: str, path: str, findings: list[Finding]) -> Setting:
    """The whole of a JSON, YAML or TOML file. One that cannot be read is reported, and holds None."""
    try:
        text, faults = read_text(file, path, limits.MANIFEST_BYTES)
        findings += faults
        if path.endswith((".yaml", ".yml")):
            value, lines, _ = load_yaml(text, path, nulls=True)
            return Setting(value, path, (), lambda *keys: lines.get(keys, 1), findings)
        if path.endswith(".toml"):
            return Setting(load_toml(text, path), path, (), lambda *keys: _table_line(text, keys), findings)
        return Setting(load_json(text, path), path, (), JsonLines(text).line_of, findings)
    except UnreadableError as error:
        findings.append(error.finding)
        return Setting(None, path, (), lambda *keys: 1, findings)


def load_toml(text: str, path: str) -> dict[str, Any]:
    """Raises UnreadableError, whose message never quotes the source."""
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+), column (\d+)\)$", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        problem = f"see column {place[2]}" if place else "it ends too early, or nests too deep"
        raise UnreadableError(file_rules.SYNTAX.at(path, line, f"Not valid TOML: {problem}.")) from None


def _table_line(text: str, keys: KeyPath) -> int:
    """tomllib gives no lines, so a value is placed at the header of its table."""
    header = r"""["']?\.["']?""".join(re.escape(str(key)) for key in keys[:2])
    found = re.search(rf"""(?m)^[ \t]*\[{header}["']?[\].]""", text)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def has_settings(document: Document) -> bool:
    return not _TYPE_OF_KEY.keys().isdisjoint(map(str.lower, document.fields))


def without_settings(document: Document, findings: list[Finding]) -> tuple[Document, dict[str, Setting]]:
    """A document with those values blanked and dropped from its fields, and the values by type of part.

    The text is searched rather than the fields, because frontmatter that does not parse must not leak either.
    """
    text, fields, settings = document.text, dict(document.fields), {}
    for found in re.compile(SETTINGS_KEY).finditer(document.text, 0, document.body_start):
        indent, key = found.groups()
        line = text.count("\n", 0, found.start()) + 1
        keys = next(
            (keys for keys, at in document.field_lines.items() if at == line and keys[-1] == key), None
        )
        # Further into a line, it may be a word of some longer text, or some vendor's own field.
        if indent and keys != (key,):
            continue
        if _is_only_names(fields.get(key)):
            continue
        end = _end_of_value(document, found.end(), line, indent)
        text = text[: found.end()] + re.sub("[^\n]", " ", text[found.end() : end]) + text[end:]
        if (value := fields.pop(key, None)) is not None:
            setting = Setting(value, document.path, (key,), document.line_of, findings)
            settings[_TYPE_OF_KEY[key.lower()]] = setting
    lines = {keys: line for keys, line in document.field_lines.items() if keys[0] in fields}
    return Document(
        document.path, text.encode(), document.body_start, fields, lines, document.has_bom
    ), settings


def _is_only_names(value: object) -> bool:
    """`mcpServers: [github]` refers to servers, and defines none."""
    items = value if isinstance(value, list) else [value]
    return all(isinstance(item, str) and re.fullmatch(r"[\w.-]+(?:, *[\w.-]+)*", item) for item in items)


def _end_of_value(document: Document, start: int, line: int, indent: str) -> int:
    """The start of the next field, or of the line that closes the frontmatter."""
    text = document.text
    next_key = re.compile(rf"""(?m)^(?:{re.escape(indent)}["']?\w[\w -]*["']?:|---|\.\.\.)""")
    # Inside `{...}` a line can look like a field, so the parser's word counts where there is one.
    field_lines = {at for keys, at in document.field_lines.items() if len(keys) == 1}
    position = start
    for found in next_key.finditer(text, start, document.body_start):
        line, position = line + text.count("\n", position, found.start()), found.start()
        if line in field_lines or found[0] in ("---", "..."):
            return position
    return document.body_start
