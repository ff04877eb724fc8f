"""Which of a root's parts a name in a transcript stands for, as its runtime would resolve it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from skillgraph.model.part import NAMED_TYPES, Part
from skillgraph.model.paths import last_part
from skillgraph.runs.conversation import Activity, fingerprints
from skillgraph.runtimes import RUNTIMES
from skillgraph.runtimes.runtime import Runtime

# A skill and a command are run in the same ways.
_FAMILY = {"command": "skill"}


class PartNames:
    """The names of some parts in each runtime."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self._table = cache(self._names_in)
        self._hooks = defaultdict(list)
        for part in parts:
            if part.type == "hook":
                scripts = {n for file in part.named_files for n in fingerprints(last_part(file.target))}
                self._hooks[part.name].append((part, scripts))

    def parts_of(self, activity: Activity, runtime: str) -> list[Part]:
        """The part that ran, if it is the root's. Only the hooks of one event can be several."""
        if activity.kind == "hook":
            # Anyone's hook may fire at an event, so a part's is known by the script that it runs.
            return [part for part, scripts in self._hooks[activity.name] if scripts & activity.scripts]
        table, family = self._table(runtime), _FAMILY.get(activity.kind, activity.kind)
        name = f"{activity.plugin}:{activity.name}" if activity.plugin else activity.name
        return table.get((family, name), [])

    def _names_in(self, runtime_id: str) -> dict[tuple[str, str], list[Part]]:
        runtime, claims = RUNTIMES[runtime_id], defaultdict(list)
        for part in self._parts:
            for rank, name in _names(part, runtime):
                # A skill wins over a command, and a part over its translations.
                order = (rank, part.type == "command", part.variant)
                claims[_FAMILY.get(part.type, part.type), name].append((order, part))
        table = {}
        for key, claimants in claims.items():
            best = min(order for order, _ in claimants)
            winners = {part.id: part for order, part in claimants if order == best}
            # A name that fits two parts equally is credited to neither.
            table[key] = [*winners.values()] if len(winners) == 1 else []
        return table


def _names(part: Part, runtime: Runtime) -> Iterator[tuple[int, str]]:
    """Each name by which a runtime may know a part. The lower its rank, the surer it is."""
    if part.type == "mcp":
        # A runtime that puts the plugin before an agent's name does so for a server too.
        is_prefixed = part.plugin and runtime.agents_need_prefix
        yield 0, re.sub(r"[^\w-]", "_", f"plugin_{part.plugin}_{part.name}" if is_prefixed else part.name)
    elif part.type in NAMED_TYPES:
        loaded = [load.name for load in part.loads if load.runtime == runtime.id and load.name]
        yield from ((0, name.lstrip("/")) for name in loaded)
        if not loaded:  # A user may have copied it to where the runtime looks.
            yield 1, runtime.name_of(part.type, part.name, part.folder_name, part.plugin)
    if part.type == "skill":
        # Its folder is an alias, and a plugin's skill that was copied to a project has no prefix.
        built_in = {*runtime.built_in_skills.split(), *runtime.built_in_commands.split()}
        for name in (part.name, part.folder_name):
            if part.plugin:
                yield 1, f"{part.plugin}:{name}"
            if not (part.plugin and name in built_in):
                yield 1 + bool(part.plugin), name
