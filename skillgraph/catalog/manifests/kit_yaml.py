"""AgentKit's kit.yaml."""

import re
import unicodedata

from skillgraph import limits
from skillgraph.catalog.manifests.manifest import Listed, Manifest, listed_path
from skillgraph.catalog.settings import Setting
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model import paths
from skillgraph.model.document import as_list, as_text
from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules
from skillgraph.wording import nearest, shorten

# The keys that decide what a kit holds. Others are free.
_KEYS = ("extends", "exports", "overrides", "internal")
_EXPORTED_TYPES = {"skills": "skill", "agents": "agent", "commands": "command"}
# A line that looks like a key and one word, whatever YAML makes of it.
_SETTING = re.compile(r"""([\s-]*)["']?(\w+)["']?\s*[:=\s]\s*["'\[]?([\w-]*)["'\],;.]*\s*(?:#.*)?""")
_YES, _NO = ("true", "yes", "on"), ("false", "no", "off", "0", "none", "null")


def read_kit(setting: Setting, folder: str, name: str, file: str) -> Manifest:
    kit = Manifest("kit", name, folder, setting)
    _report_slips(setting, _KEYS)
    extends = setting.at("extends")
    kit.extends = as_list(extends.value)
    if extends.value and not kit.extends:
        extends.report(rules.MANIFEST, "'extends' must be the name of a kit.")
    kit.internal = str(setting.at("internal").value).lower() in _YES
    kit.doubt = _doubt(kit, file)
    for key in ("exports", "overrides"):
        section = setting.at(key)
        if not isinstance(section.value or {}, dict):
            section.report(rules.MANIFEST, f"'{key}' must hold groups, such as 'skills:'.")
        _report_slips(section, tuple(_EXPORTED_TYPES))
        for plural, type in _EXPORTED_TYPES.items():
            group = section.at(plural)
            if group.value is None:
                continue
            if key == "exports":
                kit.only.add(type)
            names = as_list(group.value) if isinstance(group.value, str) else ()
            for entry in [group._replace(value=name) for name in names] or group.items():
                kit.listed.setdefault(type, []).extend(_export(entry, folder, key, plural))
    return kit


def _doubt(kit: Manifest, file: str) -> Finding | None:
    """Why the file may mean a kit to be internal that is not read so: itself, or the `core` it extends."""
    setting = kit.setting
    try:
        text = read_text(file, kit.path, limits.MANIFEST_BYTES)[0]
    except UnreadableError as error:
        return error.finding
    if not isinstance(setting.value, dict):
        fault = next((each for each in setting.findings if each.path == kit.path), None)
        return fault if re.search(r"(?m)^\s*[^#\s]", text) else None
    written = setting.at("internal")
    slips = [(written.line, "internal: true")] * (str(written.value).lower() not in (*_YES, *_NO))
    # Deeper than a group's own keys, a line is about one of its entries.
    deepest = min(map(len, re.findall(r"(?m)^ +(?=[^#\s])", text)), default=0)
    for line, found in enumerate(map(_SETTING.fullmatch, unicodedata.normalize("NFKC", text).split("\n")), 1):
        if not found or len(found[1]) > deepest:
            continue
        key, value = found[2].lower(), found[3].lower()
        if value in _YES and not kit.internal and key != "external" and nearest(key, ["internal"]):
            slips.append((line, "internal: true"))
        elif (
            value == "core"
            and key not in ("id", "name")
            and "core" not in kit.extends
            and nearest(key, ["extends"])
        ):
            slips.append((line, "extends: core"))
    for line, meant in slips:
        message = f"This line is not read as '{meant}'."
        doubt = rules.MANIFEST.at(
            kit.path, line, message, "Write just that, once and unindented, or remove it."
        )
        if all((each.path, each.line) != (kit.path, line) for each in setting.findings):
            setting.findings.append(doubt)
        return doubt
    return None


def _report_slips(setting: Setting, keys: tuple[str, ...]) -> None:
    """A misspelt key would change a kit in silence."""
    for written in setting.value if isinstance(setting.value, dict) else ():
        word = unicodedata.normalize("NFKC", str(written)).strip().lower()
        if written in keys or not any(word[:3] == key[:3] for key in keys):
            continue
        for key in nearest(word, [key for key in keys if key not in setting.value]):
            # `external` and `imports` are other words, not slips.
            if word[:3] == key[:3] and abs(len(word) - len(key)) <= 1:
                message = f"The key '{shorten(str(written), 80)}' is not read."
                setting.at(written).report(
                    rules.MANIFEST, message, f"Did you mean '{key}'?", subject=str(written)
                )


def _export(entry: Setting, folder: str, section: str, plural: str) -> list[Listed]:
    path = entry.text("path")
    written = path or entry.text("name") or as_text(entry.value)
    if written is None:
        entry.report(rules.MANIFEST, f"An entry of {section}.{plural} has neither a name nor a path.")
        return []
    # A bare name stands for the usual place.
    return listed_path(folder if path or "/" in written else paths.normalised(folder, plural), written, entry)
