"""The reports: findings, and figures about the graph."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from skillgraph.model.finding import SEVERITIES
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.rules import all_rules
from skillgraph.render.graph_picture import bundle_edges
from skillgraph.site import addresses as at
from skillgraph.site.content import Content, grouped
from skillgraph.site.jobs import Job
from skillgraph.site.pages.page import Menu, Page
from skillgraph.site.pages.planner import Planner

_RANKED = 15
_MOST_UNCONNECTED = 300
_MOST_A_RULE = 500


def health(content: Content) -> dict[str, int]:
    """The number of findings of each severity, and of skills with no connection."""
    severities = Counter(finding.severity for finding in content.findings)
    alone = sum(not (content.edges_from[skill.id] or content.edges_to[skill.id]) for skill in content.skills)
    return {**{severity: severities[severity] for severity in SEVERITIES}, "unconnected": alone}


def jobs(planner: Planner) -> Iterator[Job]:
    content = planner.content
    section = ("Reports", at.REPORTS)
    menus = (Menu(section, [("Findings", at.FINDINGS)]),)
    dependents = {
        skill.id: len({edge.source for edge in content.edges_to[skill.id]}) for skill in content.skills
    }
    alone = [skill for skill in content.skills if not (dependents[skill.id] or content.edges_from[skill.id])]
    workflow = bundle_edges(edge for edge in content.graph.edges if edge.kind in WORKFLOW_KINDS)
    confidences = Counter(edges[0].confidence for edges in workflow.values())
    pages = {content.nodes[node].source_path: quote(page) for node, page in planner.addresses.nodes.items()}
    pages = {flow.path: planner.flow_row(flow)["url"] for flow in reversed(content.flows)} | pages
    for skill in content.skills:
        pages |= {path: quote(address) for path, address in planner.targets.bundled_pages(skill).items()}
    rules = _by_rule(planner, pages)

    def ranking(figures: dict[str, int]) -> list[dict[str, Any]]:
        top = heapq.nlargest(_RANKED, figures, key=figures.__getitem__)
        return [
            planner.card(content.nodes[skill]) | {"figure": figures[skill]} for skill in top if figures[skill]
        ]

    yield planner.job(
        Page(at.REPORTS, "reports", "Reports", menus=menus),
        health=health(content),
        rules=[{name: value for name, value in rule.items() if name != "findings"} for rule in rules],
        depended_on=ranking(dependents),
        largest=ranking(content.tokens),
        unconnected=[planner.card(skill) for skill in alone[:_MOST_UNCONNECTED]],
        evidence={
            "explicit": confidences["explicit"],
            "derived": confidences["derived"],
            "in_workflow": len({skill for ends in workflow for skill in ends}),
            "skills": len(content.skills),
        },
    )
    by_file = grouped(content.findings, lambda finding: finding.path)
    worst_first = sorted(
        by_file.items(), key=lambda item: (min(SEVERITIES.index(f.severity) for f in item[1]), -len(item[1]))
    )
    yield planner.job(
        Page(at.FINDINGS, "findings", "Findings", trail=(section,), menus=menus),
        rules=rules,
        files=[
            {
                "path": path,
                "url": pages.get(path or ""),
                "codes": dict(Counter((f.code, f.severity) for f in findings)),
            }
            for path, findings in worst_first[:_MOST_A_RULE]
        ],
        file_count=len(by_file),
    )


def _by_rule(planner: Planner, pages: dict[str, str]) -> list[dict[str, Any]]:
    rows = [
        {
            "code": code,
            "severity": min((finding.severity for finding in findings), key=SEVERITIES.index),
            "summary": all_rules()[code or ""].summary,
            "count": len(findings),
            "findings": [
                planner.finding_row(each) | {"url": planner.step_url(each) or pages.get(each.path)}
                for each in findings[:_MOST_A_RULE]
            ],
        }
        for code, findings in grouped(planner.content.findings, lambda finding: finding.code).items()
    ]
    return sorted(rows, key=lambda row: (SEVERITIES.index(row["severity"]), row["code"]))
