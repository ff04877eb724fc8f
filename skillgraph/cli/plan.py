from pathlib import Path

from skillgraph.cli.flow_input import flow_at, part_option, path_argument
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
    from skillgraph.flows.plan import plan_flow, plan_json, plan_text

    with flow_at(invocation, path, part) as flow:
        planned = plan_flow(flow)
        is_json = invocation.format == "json"
        invocation.emit(plan_json(planned) if is_json else plan_text(planned, colour=invocation.colour))
