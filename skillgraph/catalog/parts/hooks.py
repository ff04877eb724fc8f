"""Hooks: one part for each event of a kit. Of a handler, only its type and its files are kept."""

from collections.abc import Iterable, Iterator

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.parts.handlers import record_handler
from skillgraph.catalog.parts.scripts import command_files, report_missing_script
from skillgraph.catalog.settings import Setting
from skillgraph.model import paths
from skillgraph.model.document import Document
from skillgraph.model.part import Facts, NamedFile
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import shorten

_HANDLER_TYPES = ("command", "http", "mcp_tool", "prompt", "agent")
# Gemini keeps these switches among the events.
_NOT_EVENTS = ("enabled", "disabled", "notifications", "description", "version")


def find(layout: Layout, offered: Iterable[str]) -> Iterator[str]:
    yield from offered
    for folder in layout.kit_folders:
        yield from layout.matching(folder, ["hooks/*hooks.json"])


def find_listed(layout: Layout, path: str) -> list[str]:
    return layout.settings_at(path, "hooks.json")


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    for setting in layout.settings(file):
        events = _events(file, setting)
        for event in map(events.at, events.value if isinstance(events.value, dict) else ()):
            name = str(event.keys[-1])
            if name in _NOT_EVENTS or event.value == []:
                continue
            if isinstance(event.value, list):
                yield _hook(layout, file, name, event)
            else:
                event.report(
                    rules.PART_SHAPE, f"The event '{shorten(name, 40)}' must hold a list.", subject=name
                )


def _events(file: PartFile, setting: Setting) -> Setting:
    """The events stand under `hooks`. In a manifest or in frontmatter, that key need not be repeated."""
    events = setting.at("hooks")
    if events.value is None and setting.keys:
        events = setting
    is_optional = paths.last_part(setting.path) == "settings.json" and isinstance(setting.value, dict)
    if not isinstance(events.value, dict) and (events.value or (setting.value and not is_optional)):
        message = "'hooks' must map each event to a list, so no hook was read."
        strict = (RUNTIMES[load.runtime] for load in file.loads if load.is_meant and load.package)
        title = next((each.title for each in strict if each.loader.reports_missing), None)
        advice = title and f"{title} shows its user an error. Put the events under the key 'hooks'."
        events.report(rules.PART_SHAPE, message, advice, severity="error" if title else None)
    return events


def _hook(layout: Layout, file: PartFile, name: str, event: Setting) -> Definition:
    matchers, types = [], []
    named: list[NamedFile] = []
    for group in event.items():
        if matcher := group.text("matcher"):
            matchers.append(matcher)
        # Cursor's and Copilot's handlers stand directly in the event's list.
        for handler in [group] if group.at("hooks").value is None else group.at("hooks").items():
            has_command = any(map(handler.text, ("command", "bash", "powershell")))
            type = handler.text("type") or "command"
            if type == "command" and not has_command:
                handler.report(
                    rules.PART_SHAPE, f"A hook for '{shorten(name, 40)}' has no command.", subject=name
                )
                continue
            types.append(type if type in _HANDLER_TYPES else "other")
            named += command_files(layout, file, handler)
            report_missing_script(layout, file, handler)
            record_handler(layout, file, event, handler, group)
    facts = Facts(name, tuple(matchers), tuple(types), digest=event.digest, handlers=len(types))
    document = Document(file.path, b"")
    return Definition(
        file, document, name, name, name, line=event.line, facts=facts, named_files=tuple(named)
    )
