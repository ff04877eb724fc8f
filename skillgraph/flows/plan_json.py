"""`skills.plan`: the stages of a flow, and its critical path."""

from skillgraph.flows.plan import Plan
from skillgraph.output.json import FINDING, NUMBER, TEXT, array, envelope, finding_data, nullable, record

SCHEMA = record(
    {
        "name": TEXT,
        "stages": array(array(TEXT)),
        "criticalPath": array(TEXT),
        "seconds": nullable(NUMBER),
        "schedule": array(record({"id": TEXT, "start": NUMBER, "end": NUMBER, "slack": NUMBER})),
        "caveats": array(TEXT),
        "findings": array(FINDING),
    }
)


def plan_json(plan: Plan) -> str:
    """`seconds` is null and `schedule` is empty for a format that has no timeouts."""
    data = {
        "name": plan.flow.name,
        "stages": plan.stages,
        "criticalPath": plan.critical_path,
        "seconds": plan.seconds,
        "schedule": [{"id": step_id, **slot._asdict()} for step_id, slot in plan.slots.items()],
        "caveats": plan.caveats,
        "findings": [finding_data(finding) for finding in plan.flow.findings],
    }
    return envelope("skills.plan", data)
