"""`skills.impact`: all that depends on a step."""

from skillgraph.flows.plan import Impact
from skillgraph.output.json import FINDING, INTEGER, TEXT, array, envelope, finding_data, record

SCHEMA = record(
    {
        "name": TEXT,
        "step": TEXT,
        "affected": array(record({"id": TEXT, "distance": INTEGER})),
        "findings": array(FINDING),
    }
)


def impact_json(impact: Impact) -> str:
    """Nearest first, then by id."""
    data = {
        "name": impact.flow.name,
        "step": impact.step,
        "affected": [each._asdict() for each in impact.affected],
        "findings": [finding_data(finding) for finding in impact.flow.findings],
    }
    return envelope("skills.impact", data)
