"""What a scan of a file is to look for."""

from typing import Literal, NamedTuple

from skillgraph.model.config import RelationsConfig, WorkflowConfig

# `order` is all that the default graph needs, and `files` is what only the checks and the site do.
Topic = Literal["order", "delegations", "mentions", "files", "phases"]
ALL_NAMES: tuple[Topic, ...] = ("order", "delegations", "mentions")
ALL_REFERENCES: tuple[Topic, ...] = (*ALL_NAMES, "files")


class ScanOptions(NamedTuple):
    """With a file's path and text, these decide all that a scan gives."""

    topics: frozenset[Topic]
    workflow: WorkflowConfig = WorkflowConfig()
    relations: RelationsConfig = ()
