"""The use of parts that a site shows. It comes from `site.usage`, and never from a transcript."""

from typing import NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import project_of, refusal
from skillgraph.model.catalog import Catalog
from skillgraph.model.graph import Graph
from skillgraph.usage.model import PartUsage, Usage
from skillgraph.usage.overlay import Overlay
from skillgraph.usage.sources import Sources
from skillgraph.wording import count

_KEY = "site.usage"


class SiteUsage(NamedTuple):
    """`by_part` has None for a part that was not seen, and also serves the copies that kits inherit."""

    summary: Usage
    by_part: dict[str, PartUsage | None]
    # The agents that ran with a skill preloaded.
    preloaded_by: dict[str, list[str]]
    warnings: list[str]

    def brief(self, part_id: str) -> str:
        """`12 uses`, `preloaded`, or nothing: most parts are not seen, and to say so would crowd the map."""
        if use := self.by_part.get(part_id):
            return count(use.uses, "use")
        return "preloaded" * (part_id in self.preloaded_by)


def site_usage(catalog: Catalog, graph: Graph) -> SiteUsage | None:
    """The summaries, over the parts that are published. Raises SkillgraphError if one cannot be read."""
    if not catalog.config.site.usage:
        return None
    sources = Sources(overlay := Overlay(catalog, graph))
    project = project_of(catalog.config.file.parent if catalog.config.file else catalog.root)
    for file in catalog.config.site.usage:
        if reason := refusal(file, project):
            raise SkillgraphError(f"{_KEY}: {file} is not read: it {reason}.", "bad_config")
        try:
            sources.add_saved(file, file.resolve().relative_to(project).as_posix())
        except SkillgraphError as error:
            raise SkillgraphError(f"{_KEY}: {error}", "bad_config") from None
    usage = sources.usage()
    agents: dict[str, list[str]] = {}
    for agent, skill in usage.preloaded:
        agents.setdefault(skill, []).append(agent)
    known = dict.fromkeys([*usage.unseen, *agents]) | {each.id: each for each in usage.parts}
    by_part = {part: known[original] for part, original in overlay.counted_as.items() if original in known}
    preloaded_by = {
        part: agents[original] for part, original in overlay.counted_as.items() if original in agents
    }
    return SiteUsage(
        usage.summary(), by_part, preloaded_by, [f"warning: {_KEY}: {note}" for note in usage.notes]
    )
