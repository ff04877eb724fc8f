"""Faults in saved runs. A run that failed is no fault: these are about what its files hold."""

from skillgraph.model.finding import Rule

NOT_A_RUN = Rule("run-unreadable", "warning", "A file that should hold a run or a history of runs does not.")
BAD_VALUE = Rule("run-value", "warning", "A field of a run has the wrong type or an unknown value.")
BAD_TIME = Rule(
    "run-time", "warning", "A time in a run cannot be read, has no clear zone, or runs backwards."
)
BAD_COST = Rule("run-cost", "warning", "A step's tokens or cost are no number, so the totals leave them out.")
UNKNOWN_DEPENDENCY = Rule("run-dependency", "warning", "A step depends on one that the run does not have.")
NO_SUB_RUN = Rule("run-sub-pipeline", "info", "A sub-pipeline's state is missing or belongs to another run.")
