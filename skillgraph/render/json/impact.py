"""`skills.impact`: all that depends on a step."""

from skillgraph.model.plan import Impact
from skillgraph.render.json.envelope import envelope, finding_data
from skillgraph.render.json.schema import FINDING, INTEGER, TEXT, array, record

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
