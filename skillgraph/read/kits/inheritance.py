"""The kits that a kit inherits from, by `extends`."""

from collections.abc import Mapping

from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules
from skillgraph.read.kits.manifests.manifest import Manifest
from skillgraph.wording import did_you_mean


def ancestors_of(
    kit_id: str, kits: Mapping[str, Manifest | None], findings: list[Finding]
) -> tuple[str, ...]:
    """The kits that one inherits from, nearest first. A missing parent or a cycle ends that line."""
    child_of = {kit_id: kit_id}
    queue = [kit_id]
    for current in queue:
        manifest = kits[current]
        if manifest is None:
            continue
        for parent in manifest.extends:
            if parent not in kits:
                message = f"The kit '{current}' extends '{parent}', which is not under the root."
                advice = _advice(parent, kits)
                findings.append(
                    rules.MISSING_PARENT.at(
                        manifest.path, manifest.setting.at("extends").line, message, advice, subject=parent
                    )
                )
            elif parent == kit_id:
                circle = [current]
                while circle[-1] != kit_id:
                    circle.append(child_of[circle[-1]])
                message = f"Kits extend each other in a circle: {' -> '.join([current, *reversed(circle)])}."
                findings.append(
                    rules.CYCLE.at(
                        manifest.path, manifest.setting.at("extends").line, message, subject=parent
                    )
                )
            elif parent not in child_of:
                child_of[parent] = current
                queue.append(parent)
    return tuple(queue[1:])


def _advice(parent: str, kits: Mapping[str, Manifest | None]) -> str:
    for kit_id, manifest in kits.items():
        if manifest and manifest.setting.text("name") == parent:
            return f"A kit is known by its folder's name: write '{kit_id}'."
    return did_you_mean(parent, kits) or "Set the root to the folder that holds both kits."
