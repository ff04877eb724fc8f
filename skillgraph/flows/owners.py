"""The kit and the skill that a flow belongs to."""

from dataclasses import replace

from skillgraph.model.catalog import Catalog
from skillgraph.model.flow import Dependency, Flow
from skillgraph.model.part import Part
from skillgraph.model.reference import Form, Reference
from skillgraph.resolve.names import NameResolver


class Owners:
    """Who holds each path of a catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        own = [each for each in (*catalog.skills, *catalog.unlisted) if each.type == "skill"]
        # An inherited skill shares its folder with the one in the kit that it comes from, which wins.
        self._skills: dict[str, Part] = {}
        for skill in sorted(own, key=lambda each: each.inherited_from is not None):
            self._skills.setdefault(skill.folder, skill)
        self._kits = {kit.path: kit.id for kit in reversed(catalog.kits)}

    def of(self, path: str) -> tuple[str | None, str | None]:
        """The ids of the nearest kit and skill whose folders hold a path."""
        while True:
            if skill := self._skills.get(path):
                return skill.kit_id, skill.id
            if path in self._kits or not path:
                return self._kits.get(path), None
            path = path.rpartition("/")[0]


def with_required_skills(flow: Flow, resolver: NameResolver, kit_id: str) -> Flow:
    """A template with its `dependencies` resolved. One that is not here is installed from elsewhere."""

    def resolved(skill: Dependency) -> Dependency:
        prefix, _, name = skill.name.rpartition(":" if ":" in skill.name else "/")
        form: Form = "name" if not prefix else "prefixed" if ":" in skill.name else "path"
        target = resolver.resolve_in(Reference(form, name, prefix or None, skill.name), kit_id).target
        return replace(skill, target=target.id if target and target.type == "skill" else None)

    return replace(flow, requires=tuple(map(resolved, flow.requires)))
