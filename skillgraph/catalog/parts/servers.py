"""MCP servers. Of each, only its name, its transport and the files that its command names are kept."""

from collections.abc import Iterable, Iterator

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.parts.handlers import record_handler
from skillgraph.catalog.parts.scripts import command_files, report_missing_script
from skillgraph.catalog.settings import Setting
from skillgraph.model import paths
from skillgraph.model.document import Document
from skillgraph.model.part import Facts
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import GENERAL_SETTINGS
from skillgraph.wording import shorten

_TABLE_KEYS = ("mcpServers", "mcp_servers", "servers", "mcp")
_URL_KEYS = ("url", "httpUrl", "serverUrl")


def find(layout: Layout, offered: Iterable[str]) -> Iterator[str]:
    yield from offered
    for folder in layout.kit_folders:
        yield from layout.matching(folder, ["mcp.json"])


def find_listed(layout: Layout, path: str) -> list[str]:
    return layout.settings_at(path, "mcp.json")


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    # A packed server is a zip, which is not opened.
    for server in () if file.path.endswith((".mcpb", ".dxt")) else _servers(layout.settings(file)):
        name, transport = str(server.keys[-1]), _transport(server)
        if transport is None:
            # An empty `url` is left for its user to fill in.
            rule = rules.PART_SHAPE.as_note if server.at("url").value == "" else rules.PART_SHAPE
            server.report(rule, f"The server '{shorten(name, 40)}' has no command and no URL.", subject=name)
        if isinstance(server.value, dict):
            report_missing_script(layout, file, server)
            record_handler(layout, file, server, server)
            yield Definition(
                file,
                Document(file.path, b""),
                name,
                name,
                name,
                model_invocable=True,
                line=server.line,
                facts=Facts(transport=transport, digest=server.digest),
                named_files=tuple(command_files(layout, file, server)),
            )


def _servers(settings: list[Setting]) -> Iterator[Setting]:
    for setting in settings:
        keyed = (table for table in map(setting.at, _TABLE_KEYS) if table.value is not None)
        table = next(keyed, None if paths.last_part(setting.path) in GENERAL_SETTINGS else setting)
        # An agent's frontmatter has a list, of names and of definitions.
        for each in (table.items() if setting.keys else [table]) if table else ():
            if isinstance(each.value, dict):
                yield from (each.at(name) for name in each.value if not name.startswith(("$", "_", "//")))
            elif each.value is not None and not setting.keys:
                each.report(rules.PART_SHAPE, "The servers must be given by name, so none was read.")


def _transport(server: Setting) -> str | None:
    if any(map(server.text, _URL_KEYS)):
        stated = server.text("type")
        return stated if stated in ("sse", "ws") else "http"
    return "stdio" if server.at("command").value else None
