"""AgentKit's kit.yaml."""

import unicodedata

from skillgraph.model import paths
from skillgraph.model.document import as_list, as_text
from skillgraph.model.rules import kits as rules
from skillgraph.read.kits.manifests.manifest import Listed, Manifest, listed_path
from skillgraph.read.kits.settings_file import Setting
from skillgraph.wording import nearest, shorten

# The keys that decide what a kit holds. Others are free.
_KEYS = ("extends", "exports", "overrides", "internal")
_EXPORTED_TYPES = {"skills": "skill", "agents": "agent", "commands": "command"}


def read_kit(setting: Setting, folder: str, name: str) -> Manifest:
    kit = Manifest("kit", name, folder, setting)
    _report_slips(setting, _KEYS)
    extends = setting.at("extends")
    kit.extends = as_list(extends.value)
    if extends.value and not kit.extends:
        extends.report(rules.MANIFEST, "'extends' must be the name of a kit.")
    kit.internal = str(setting.at("internal").value).lower() in ("true", "yes", "on")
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
