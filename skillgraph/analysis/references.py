"""Each mention with what it names. Edges, findings and the site's links all start here."""

import copy
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from skillgraph.analysis.resolve import Resolver, fold
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.mention import Mention, Resolution
from skillgraph.model.part import Part
from skillgraph.model.rules import references as rules
from skillgraph.read.mentions import scan, scan_bundled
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
        self._root = catalog.root
        # An inherited document is scanned once, and resolved in each kit.
        self._scanned: dict[str, list[Mention]] = {}
        self._resolved: dict[tuple[str, str], list[Resolved]] = {}

    def of(self, member: Part) -> list[Resolved]:
        """The references in a member's own file, without what turned out to be ordinary words."""
        return self.of_file(member.source_path, member)

    def of_file(self, path: str, owner: Part) -> list[Resolved]:
        """The same for any file of `owner`: its own, or a Markdown file that is bundled with it."""
        key = (owner.kit_id, path)
        if key not in self._resolved:
            if path not in self._scanned:
                self._scanned[path] = list(self._scan(path, owner))
            resolve = self.resolver.resolve
            self._resolved[key] = [
                Resolved(mention, resolution)
                for mention in self._scanned[path]
                if (resolution := resolve(mention, owner.kit_id)).status != "prose"
            ]
        return self._resolved[key]

    def apart(self) -> "References":
        """The same references with an allowance of suggestions of their own, so that two results made
        from one scan are each what they would be alone."""
        twin = copy.copy(self)
        twin._suggestions = {}
        return twin

    def scanned(self, path: str) -> list[Mention] | None:
        """All that looks like a reference in a file, ordinary words included, if it has been scanned."""
        return self._scanned.get(path)

    def add_scan(self, path: str, mentions: list[Mention]) -> None:
        """Take a file's mentions from a scan that was made elsewhere."""
        self._scanned[path] = mentions

    def _scan(self, path: str, owner: Part) -> Iterable[Mention]:
        if path == owner.source_path:
            return scan(owner.document, self._workflow, markdown=None, **self._passes)
        from skillgraph.read.texts import read_bundled

        markdown, _ = read_bundled(self._root, path)
        return scan_bundled(markdown, path) if markdown else ()

    def lost_edge(
        self, member: Part, mention: Mention, resolution: Resolution, path: str | None = None
    ) -> Finding | None:
        """Why a workflow statement, or a mention that fits several skills, gives no edge.

        `path` is the file that holds the mention, if that is not the member's own.
        """
        path, line, written = path or member.source_path, mention.line, mention.written
        if resolution.status == "ambiguous":
            if any(match.source_path == member.source_path for match in resolution.matches):
                return None
            ids = [match.id for match in resolution.matches]
            kits = Counter(match.kit_id for match in resolution.matches)
            if alone := next((kit_id for kit_id, matches in kits.items() if matches == 1), None):
                advice = f"Name the kit, as in '{alone}:{mention.name}', or link to the file."
            else:
                advice = (
                    "Link to the file. If the others are copies, add them to `exclude` in skillgraph.toml."
                )
            return rules.AMBIGUOUS.at(path, line, f"'{written}' could mean {listing(ids)}.", advice)
        if mention.relation not in WORKFLOW_KINDS or resolution.status == "found":
            return None
        if resolution.status == "outside":
            message = f"'{written}' is outside the root: no kit here uses '{mention.qualifier}'."
            advice = f'add "{mention.qualifier}" to `external` in skillgraph.toml.'
            if self.resolver.without_prefix(mention, member.kit_id):
                advice = f"Did you mean '{self.with_own_prefix(mention, member.kit_id)}'? If not, {advice}"
            else:
                advice = f"If that is meant, {advice}"
            return rules.OUTSIDE_WORKFLOW.at(path, line, message, advice)
        # An inherited file can be right in one kit and wrong in another.
        where = f" in the kit '{member.kit_id}'" if member.inherited_from else ""
        message = f"The workflow statement names '{written}', but there is no such skill{where}."
        return rules.UNRESOLVED_WORKFLOW.at(path, line, message, self.suggestion(mention, member.kit_id))

    def with_own_prefix(self, mention: Mention, kit_id: str) -> str:
        """A prefixed reference as it would be written with this kit's prefix."""
        return mention.written.replace(mention.qualifier or "", self.resolver.prefix_of(kit_id), 1)

    def advice(self, mention: Mention, kit_id: str) -> str:
        """What to do about a name that leads nowhere."""
        elsewhere = "If it is installed from elsewhere, add it to `external` in skillgraph.toml."
        return self.suggestion(mention, kit_id) or elsewhere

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
