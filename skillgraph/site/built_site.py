"""What a build of the site did."""

from dataclasses import dataclass
from pathlib import Path

from skillgraph.model.finding import Finding


@dataclass(frozen=True, kw_only=True)
class BuiltSite:
    """`rebuilt` counts the pages that had changed. `findings` are those of `check`.

    `notes` say what the site lacks, such as the address of its repository, and how to mend that.
    """

    output: Path
    pages: int
    rebuilt: int
    skills: int
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()
