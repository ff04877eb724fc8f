"""Skills and commands written as phases. The scan of a Markdown file finds them."""

from skillgraph.flows.formats.format import Format
from skillgraph.model.flow import FormatTraits

FORMAT = Format(
    name="phases",
    traits=FormatTraits("Skill in phases", is_inferred=True, usual_type="phase"),
    summary="a SKILL.md or a command written in phases",
)
