"""What a build of the site did."""

from dataclasses import dataclass
from pathlib import Path

from skillgraph.model.finding import Finding


@dataclass(frozen=True, kw_only=True)
class BuiltSite:
    """`rebuilt` counts the pages that had changed. `findings` are those of `check`."""

    output: Path
    pages: int
    rebuilt: int
    skills: int
    findings: tuple[Finding, ...]
