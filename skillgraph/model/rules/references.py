"""References that lead nowhere."""

from skillgraph.model.finding import Rule

UNRESOLVED_WORKFLOW = Rule(
    "workflow-unresolved", "error", "A workflow statement names a skill that does not exist."
)
OUTSIDE_WORKFLOW = Rule(
    "workflow-outside-root", "warning", "A workflow statement uses a prefix that no kit under the root uses."
)
AMBIGUOUS = Rule("reference-ambiguous", "warning", "A reference fits several skills, so it gives no edge.")
