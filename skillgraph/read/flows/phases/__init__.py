"""Skills and commands written as phases. The scan of a Markdown file finds them."""

from skillgraph.model.flow import FormatTraits
from skillgraph.read.flows.format import Format

FORMAT = Format(
    name="phases",
    traits=FormatTraits("Skill in phases", is_inferred=True, usual_type="phase"),
    summary="a SKILL.md or a command written in phases",
)
