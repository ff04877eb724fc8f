"""Each mention with what it names. Edges, findings and the site's links all start here."""

from collections.abc import Iterator
from typing import NamedTuple

from skillgraph.analysis.resolve import Resolver, fold
from skillgraph.model.catalog import Catalog, Member
from skillgraph.model.finding import Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.mention import Mention, Resolution
from skillgraph.model.rules import references as rules
from skillgraph.read.mentions import scan
from skillgraph.wording import listing, nearest

# Finding a near name costs time for every known name, so a root full of faults gets only so many.
_MOST_SUGGESTIONS = 200


class Resolved(NamedTuple):
    """A mention, and what it names."""

    mention: Mention
    resolution: Resolution


class References:
    """Scans and resolves the documents of one catalog."""

    def __init__(self, catalog: Catalog, *, heuristic: bool = True, delegations: bool = True) -> None:
        self.resolver = Resolver(catalog)
        self._workflow = catalog.config.workflow
        self._passes = {"heuristic": heuristic, "delegations": delegations}
        self._suggestions: dict[tuple[str, str], str | None] = {}
        # An inherited document is scanned once, and resolved in each kit.
        self._shared = {
            each.source_path for each in (*catalog.skills, *catalog.agents) if each.inherited_from
        }
        self._scanned: dict[str, list[Mention]] = {}
        self._resolved: dict[tuple[str, str], list[Resolved]] = {}

    def of(self, member: Member) -> list[Resolved]:
        """The references in a member's own file, without what turned out to be ordinary words."""
        key = (member.kit_id, member.source_path)
        if key not in self._resolved:
            self._resolved[key] = list(self._resolve(member))
        return self._resolved[key]

    def _resolve(self, member: Member) -> Iterator[Resolved]:
        mentions = self._scanned.get(member.source_path)
        if mentions is None:
            mentions = list(scan(member.document, self._workflow, markdown=None, **self._passes))
            if member.source_path in self._shared:
                self._scanned[member.source_path] = mentions
        for mention in mentions:
            resolution = self.resolver.resolve(mention, member.kit_id)
            if resolution.status != "prose":
                yield Resolved(mention, resolution)

    def lost_edge(self, member: Member, mention: Mention, resolution: Resolution) -> Finding | None:
        """Why a workflow statement, or a mention that fits several skills, gives no edge."""
        path, line, written = member.source_path, mention.line, mention.written
        if resolution.status == "ambiguous":
            if any(match.source_path == path for match in resolution.matches):
                return None
            ids = [match.id for match in resolution.matches]
            advice = (
                f"Name the kit, as in '{resolution.matches[0].kit_id}:{mention.name}', or link to the file."
            )
            return rules.AMBIGUOUS.at(path, line, f"'{written}' could mean {listing(ids)}.", advice)
        if mention.relation not in WORKFLOW_KINDS or resolution.status == "found":
            return None
        if resolution.status == "outside":
            message = f"'{written}' is outside the root: no kit here uses '{mention.qualifier}'."
            advice = f'If that is meant, add "{mention.qualifier}" to `external` in skillgraph.toml.'
            return rules.OUTSIDE_WORKFLOW.at(path, line, message, advice)
        # An inherited file can be right in one kit and wrong in another.
        where = f" in the kit '{member.kit_id}'" if member.inherited_from else ""
        message = f"The workflow statement names '{written}', but there is no such skill{where}."
        return rules.UNRESOLVED_WORKFLOW.at(path, line, message, self.suggestion(mention, member.kit_id))

    def suggestion(self, mention: Mention, kit_id: str) -> str | None:
        """The nearest name, spelt the way the author spelt the reference."""
        key = (mention.written, kit_id)
        if key not in self._suggestions and len(self._suggestions) < _MOST_SUGGESTIONS:
            name = mention.name
            if mention.form == "link":
                name = name.removesuffix("/SKILL.md").rpartition("/")[2]
            known = self.resolver.names_near(mention, kit_id)
            first_word, _, rest = name.partition("-")
            if rest and self.resolver.is_prefix(first_word, kit_id):
                name = rest
            near = [each for each in nearest(name, known, 2) if each != fold(name)]
            before, found, after = mention.written.rpartition(name)
            spelt = near and (before + near[0] + after if found else near[0])
            self._suggestions[key] = f"Did you mean '{spelt}'?" if spelt else None
        return self._suggestions.get(key)
