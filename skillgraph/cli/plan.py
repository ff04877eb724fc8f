from pathlib import Path

from skillgraph.cli.flow_input import part_option, path_argument, read_one_flow
from skillgraph.cli.invocation import Invocation, command


@command("text", "json")
@path_argument
@part_option
def plan(invocation: Invocation, path: Path, part: int | None) -> None:
    """List the steps that can run together, and the critical path.

    PATH is any flow that `skills diagram` reads. A pipeline's critical path goes by its timeouts.

    \b
    Example:
      skills plan pipelines/release.json
    """
    from skillgraph.api.flows import plan_flow
    from skillgraph.render.flow_text import plan_text
    from skillgraph.render.json.plan import plan_json

    planned = plan_flow(read_one_flow(invocation, path, part))
    invocation.emit(
        plan_json(planned) if invocation.format == "json" else plan_text(planned, colour=invocation.colour)
    )
