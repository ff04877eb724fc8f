import shlex
from pathlib import Path

import click

from skillgraph.cli.flow_input import flow_at, part_option, path_argument
from skillgraph.cli.invocation import Invocation, command
from skillgraph.errors import SkillgraphError


@command("text", "json")
@path_argument
@click.argument("step", required=False, metavar="STEP")
@part_option
def impact(invocation: Invocation, path: Path, step: str | None, part: int | None) -> None:
    """List all that depends on one step of a flow.

    PATH is any flow that `skills diagram` reads. STEP is an id or a label. For what depends on a
    skill, agent or command, use `skills needs NAME --reverse`.

    \b
    Example:
      skills impact pipelines/release.json test
    """
    from skillgraph.flows.impact import flow_impact, impact_json, impact_text

    pointer = f"For what depends on a part, run: skills needs {shlex.quote(path.as_posix())} --reverse"
    is_like_a_part = path.suffix in ("", ".md")
    if step is None:
        raise click.UsageError(f"Missing argument 'STEP'. {pointer * is_like_a_part}".rstrip())
    try:
        with flow_at(invocation, path, part) as flow:
            found = flow_impact(flow, step)
            is_json = invocation.format == "json"
            invocation.emit(impact_json(found) if is_json else impact_text(found, colour=invocation.colour))
    except SkillgraphError as error:
        if is_like_a_part:
            raise SkillgraphError(f"{error} {pointer}", error.code) from error
        raise
