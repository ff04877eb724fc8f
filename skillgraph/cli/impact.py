from pathlib import Path

import click

from skillgraph.cli.flow_input import flow_at, part_option, path_argument
from skillgraph.cli.invocation import Invocation, command


@command("text", "json")
@path_argument
@click.argument("step")
@part_option
def impact(invocation: Invocation, path: Path, step: str, part: int | None) -> None:
    """List all that depends on one step of a flow.

    PATH is any flow that `skills diagram` reads. STEP is an id or a label.

    \b
    Example:
      skills impact pipelines/release.json test
    """
    from skillgraph.flows.impact import flow_impact, impact_json, impact_text

    with flow_at(invocation, path, part) as flow:
        found = flow_impact(flow, step)
        is_json = invocation.format == "json"
        invocation.emit(impact_json(found) if is_json else impact_text(found, colour=invocation.colour))
