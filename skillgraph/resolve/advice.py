"""What to tell an author whose reference to a part leads nowhere, or to several."""

from collections import Counter
from dataclasses import replace

from skillgraph.model.finding import Finding, Rule
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference, Resolution
from skillgraph.model.rules import references as rules
from skillgraph.resolve.names import NameResolver, fold
from skillgraph.wording import listing, nearest

# Finding a near name costs time for every known name, so a root full of faults gets only so many.
_MOST_SUGGESTIONS = 200


class NameAdvice:
    def __init__(self, resolver: NameResolver) -> None:
        self.resolver = resolver
        self._suggestions: dict[tuple[str, str], str | None] = {}

    def lost_edge(
        self, path: str, part: Part, reference: Reference, resolution: Resolution
    ) -> Finding | None:
        """Why a workflow statement, or a reference that fits several skills, gives no edge."""
        line, written = reference.line, reference.written
        if resolution.status == "ambiguous":
            if any(match.source_path == part.source_path for match in resolution.matches):
                return None
            ids = [match.id for match in resolution.matches]
            kits = Counter(match.kit_id for match in resolution.matches)
            if alone := next((kit_id for kit_id, matches in kits.items() if matches == 1), None):
                advice = f"Name the kit, as in '{alone}:{reference.name}', or link to the file."
            else:
                advice = (
                    "Link to the file. If the others are copies, add them to `exclude` in skillgraph.toml."
                )
            return rules.AMBIGUOUS.at(
                path, line, f"'{written}' could mean {listing(ids)}.", advice, subject=written
            )
        if reference.relation not in WORKFLOW_KINDS or resolution.status == "found":
            return None
        if resolution.status == "outside":
            message = f"'{written}' is outside the root: no kit here uses '{reference.qualifier}'."
            advice = f'add "{reference.qualifier}" to `external` in skillgraph.toml.'
            if self.resolver.without_prefix(reference, part.kit_id):
                advice = f"Did you mean '{self.with_own_prefix(reference, part.kit_id)}'? If not, {advice}"
            else:
                advice = f"If that is meant, {advice}"
            finding = rules.OUTSIDE_WORKFLOW.at(path, line, message, advice, subject=written)
            return replace(finding, external=reference.qualifier)
        # An inherited file can be right in one kit and wrong in another.
        where = f" in the kit '{part.kit_id}'" if part.inherited_from else ""
        message = f"The workflow statement names '{written}', but there is no such skill{where}."
        near = self.suggestion(reference, part.kit_id)
        return rules.UNRESOLVED_WORKFLOW.at(path, line, message, near, subject=written)

    def with_own_prefix(self, reference: Reference, kit_id: str) -> str:
        """A prefixed reference as it would be written with this kit's prefix."""
        return reference.written.replace(reference.qualifier or "", self.resolver.prefix_of(kit_id), 1)

    def missing(self, rule: Rule, path: str, part: Part, reference: Reference, message: str) -> Finding:
        """A finding for a name that leads nowhere: with the nearest name, or else as one from elsewhere."""
        near = self.suggestion(reference, part.kit_id)
        elsewhere = "If it is installed from elsewhere, add it to `external` in skillgraph.toml."
        finding = rule.at(path, reference.line, message, near or elsewhere, subject=reference.written)
        # A name under one of the root's own prefixes cannot come from anywhere else.
        return finding if near or reference.form == "prefixed" else replace(finding, external=reference.name)

    def suggestion(self, reference: Reference, kit_id: str) -> str | None:
        """The nearest name, spelt the way the author spelt the reference."""
        key = (reference.written, kit_id)
        if key not in self._suggestions and len(self._suggestions) < _MOST_SUGGESTIONS:
            name = reference.name
            if reference.form == "link":
                name = name.removesuffix("/SKILL.md").rpartition("/")[2]
            first_word, _, rest = name.partition("-")
            if rest and self.resolver.is_prefix(first_word, kit_id):
                name = rest
            known = self.resolver.names_near(name, reference, kit_id)
            near = [each for each in known if _could_be_meant(fold(name), each)]
            before, found, after = reference.written.rpartition(name)
            spelt = near and (before + near[0] + after if found else near[0])
            self._suggestions[key] = f"Did you mean '{spelt}'?" if spelt else None
        return self._suggestions.get(key)


def _could_be_meant(written: str, known: str) -> bool:
    """A shared word alone, as in `perl-patterns` and `python-patterns`, is no reason to suggest a name."""
    one, other = written.split("-"), known.split("-")
    own, others = ("-".join(word for word in a if word not in b) for a, b in ((one, other), (other, one)))
    return written != known and (not own or not others or bool(nearest(own, [others])))
