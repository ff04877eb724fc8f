"""Skills written as phases. They are found by the scan of a Markdown file, and not among JSON or YAML."""

from skillgraph.model.flow import FormatTraits
from skillgraph.read.flows.format import Format

FORMAT = Format(
    name="phases",
    traits=FormatTraits("Skill in phases", is_inferred=True, usual_type="phase"),
    summary="a SKILL.md written in phases",
)
