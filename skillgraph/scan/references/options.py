"""What a scan of a file is to look for."""

from typing import Literal, NamedTuple

from skillgraph.model.config import RelationsConfig, WorkflowConfig

# `order` is all that the default graph needs, and `files` is what only the checks and the site do.
Topic = Literal["order", "delegations", "mentions", "files", "phases"]


class ScanOptions(NamedTuple):
    """With a file's path and text, these decide all that a scan gives."""

    topics: frozenset[Topic]
    workflow: WorkflowConfig = WorkflowConfig()
    relations: RelationsConfig = ()
    # Names to look for in any spelling.
    names: frozenset[str] = frozenset()
    # A graph needs only the mentions that can name a part. Given all parts' names in lower case, others are
    # left out, so that a file with none is never parsed.
    only_names: frozenset[str] | None = None
