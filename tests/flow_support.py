"""Small flows for tests, and short views of what was read."""

from tests.support import DEMO, FIXTURES

FLOWS = FIXTURES / "flows"
SECRET = "hunter2-KEEP-OUT"
EXAMPLES = {
    "pipeline": DEMO / "engineer/pipelines/release.json",
    "chatflow": DEMO / "marketing/chatflows/newsletter-help",
    "multi_agent": DEMO / "marketing/chatflows/webinar-desk.json",
    "dify": DEMO / "marketing/chatflows/feedback-digest.yml",
    "phases": DEMO / "engineer/skills/ak-ship-feature/SKILL.md",
}


def task(step_id, *needs, **fields):
    return {"id": step_id, "name": step_id.upper(), "role": "Work.", "depends_on": list(needs), **fields}


def pipeline(*steps, name="Sample"):
    return {"pipeline_name": name, "agents": list(steps)}


def chain(length):
    return pipeline(task("s0"), *(task(f"s{n}", f"s{n - 1}") for n in range(1, length)))


def links(flow):
    return {(link.source, link.target, link.kind, link.label) for link in flow.links}


def faults(flow):
    return sorted((finding.code, finding.step or "") for finding in flow.findings)
