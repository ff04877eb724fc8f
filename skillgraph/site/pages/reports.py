"""The reports: findings, and figures about the graph."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from skillgraph.checks.causes import by_cause
from skillgraph.checks.lookalikes import overlapping_parts
from skillgraph.checks.similar import overlapping_descriptions
from skillgraph.graph.picture import bundle_edges
from skillgraph.model.finding import SEVERITIES, Finding
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import CONFIDENCES
from skillgraph.model.rules import all_rules
from skillgraph.site import addresses as at
from skillgraph.site.content import Content, grouped
from skillgraph.site.jobs import Job
from skillgraph.site.pages.connections import rounded
from skillgraph.site.pages.page import Menu, Page
from skillgraph.site.pages.planner import Planner

_RANKED = 15
_MOST_UNCONNECTED = 300
_MOST_OVERLAPS = 50
_MOST_A_RULE = 500


def health(content: Content, undrawn: Sequence[Finding] = ()) -> dict[str, int]:
    """The number of faults of each severity, as `check` counts them, and of skills with no connection."""
    severities = Counter(cause.finding.severity for cause in by_cause((*content.findings, *undrawn)))
    alone = len(_unconnected(content))
    return {**{severity: severities[severity] for severity in SEVERITIES}, "unconnected": alone}


def _unconnected(content: Content) -> list[Part]:
    return [s for s in content.skills if not (content.relations_from[s.id] or content.relations_to[s.id])]


def jobs(planner: Planner, undrawn: Sequence[Finding]) -> Iterator[Job]:
    """These come after the other pages, as only making those shows which diagrams are `undrawn`."""
    content = planner.content
    section = ("Reports", at.REPORTS)
    menus = (Menu(section, [("Findings", at.FINDINGS)]),)
    parts = [content.nodes[part] for part in planner.addresses.nodes]
    dependents = {part.id: len({edge.source for edge in content.relations_to[part.id]}) for part in parts}
    workflow = bundle_edges(edge for edge in content.whole.edges if edge.kind in WORKFLOW_KINDS)
    confidences = Counter(edges[0].confidence for edges in workflow.values())
    pages = {content.nodes[node].source_path: quote(page) for node, page in planner.addresses.nodes.items()}
    pages = {flow.path: planner.flow_row(flow)["url"] for flow in reversed(content.flows)} | pages
    for shown in (planner.addresses.documents, *map(planner.targets.bundled_pages, content.skills)):
        pages |= {path: quote(address) for path, address in shown.items()}
    own_parts = [part for part in parts if not part.inherited_from]
    rules = _by_rule(planner, pages, undrawn)

    def ranking(figures: dict[str, int]) -> list[dict[str, Any]]:
        top = heapq.nlargest(_RANKED, figures, key=figures.__getitem__)
        return [
            planner.card(content.nodes[skill]) | {"figure": figures[skill]} for skill in top if figures[skill]
        ]

    overlapping = (
        overlapping_descriptions(content.whole.nodes)
        if content.kit
        else content.index.of_catalog(overlapping_parts)
    )
    yield planner.job(
        Page(at.REPORTS, "reports", "Reports", menus=menus),
        health=health(content, undrawn),
        rules=[{name: value for name, value in rule.items() if name != "findings"} for rule in rules],
        depended_on=ranking(dependents),
        largest=ranking({part.id: content.costs[part.id].body for part in own_parts}),
        heaviest=ranking(
            {
                part.id: rounded(content.total_costs.of(part)).body
                for part in parts
                if content.closures.count(part)
            }
        ),
        overlapping=[
            [planner.card(part) | {"description": part.description} for part in group[:_RANKED]]
            for group in overlapping[:_MOST_OVERLAPS]
        ],
        unconnected=[planner.card(skill) for skill in _unconnected(content)[:_MOST_UNCONNECTED]],
        evidence={
            **{each: confidences[each] for each in CONFIDENCES},
            "in_workflow": len({part for ends in workflow for part in ends}),
            "parts": len(parts),
        },
    )
    by_file = grouped((*content.findings, *undrawn), lambda finding: finding.path)
    worst_first = sorted(
        by_file.items(), key=lambda item: (min(SEVERITIES.index(f.severity) for f in item[1]), -len(item[1]))
    )
    yield planner.job(
        Page(at.FINDINGS, "findings", "Findings", trail=(section,), menus=menus),
        rules=rules,
        files=[
            {
                "path": path,
                "url": pages.get(path),
                "codes": dict(Counter((f.code, f.severity) for f in findings)),
            }
            for path, findings in worst_first[:_MOST_A_RULE]
        ],
        file_count=len(by_file),
    )


def _by_rule(planner: Planner, pages: dict[str, str], undrawn: Sequence[Finding]) -> list[dict[str, Any]]:
    unmarked = {each: {"anchor": None} for each in undrawn}
    rows = [
        {
            "code": code,
            "severity": min((finding.severity for finding in findings), key=SEVERITIES.index),
            "summary": all_rules()[code].summary,
            "count": len(findings),
            "findings": [
                planner.finding_row(each)
                | {"url": planner.step_url(each) or pages.get(each.path)}
                | unmarked.get(each, {})
                for each in findings[:_MOST_A_RULE]
            ],
        }
        for code, findings in grouped(
            (*planner.content.findings, *undrawn), lambda finding: finding.code
        ).items()
    ]
    return sorted(rows, key=lambda row: (SEVERITIES.index(row["severity"]), row["code"]))
