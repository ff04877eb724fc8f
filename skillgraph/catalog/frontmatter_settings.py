"""Hooks and servers in frontmatter. They may hold secrets, so they are taken out of the document at once."""

import re

from skillgraph.catalog.settings_file import Setting
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding

_TYPE_OF_KEY = {"hooks": "hook", "mcpservers": "mcp", "mcp-servers": "mcp", "mcp_servers": "mcp"}
_KEY = rf"""(?im)((?:^|[{{,])[ \t]*)["']?({"|".join(_TYPE_OF_KEY)})["']?[ \t]*[:：]"""


def has_settings(document: Document) -> bool:
    return not _TYPE_OF_KEY.keys().isdisjoint(map(str.lower, document.fields))


def without_settings(document: Document, findings: list[Finding]) -> tuple[Document, dict[str, Setting]]:
    """A document with those values blanked and dropped from its fields, and the values by type of part.

    The text is searched rather than the fields, because frontmatter that does not parse must not leak either.
    """
    text, fields, settings = document.text, dict(document.fields), {}
    for found in re.compile(_KEY).finditer(document.text, 0, document.body_start):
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
    return Document(document.path, text.encode(), document.body_start, fields, lines), settings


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
