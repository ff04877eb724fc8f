"""`skills.check`."""

from collections import Counter
from collections.abc import Sequence

from skillgraph.model.finding import SEVERITIES, Finding
from skillgraph.output.json import FINDING, INTEGER, array, envelope, finding_data, record

SCHEMA = record({"findings": array(FINDING), "counts": record(dict.fromkeys(SEVERITIES, INTEGER))})


def check_json(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    data = {"findings": [*map(finding_data, findings)], "counts": {each: counts[each] for each in SEVERITIES}}
    return envelope("skills.check", data)
