from pathlib import Path

import click

from skillgraph.cli.flow_input import part_option, path_argument, subject_at
from skillgraph.cli.invocation import Invocation, command


@command("mermaid", "dot", "svg", "json")
@path_argument
@click.option("--focus", metavar="STEP", help="Draw only what is near this step, given by id or label.")
@click.option(
    "--depth", type=click.IntRange(min=0), metavar="N", help="How many links --focus goes. Default: 1."
)
@part_option
@click.option(
    "--include-values", is_flag=True, help="Show the values in a flow's conditions, which could be secrets."
)
def diagram(
    invocation: Invocation,
    path: Path,
    focus: str | None,
    depth: int | None,
    part: int | None,
    include_values: bool,
) -> None:
    """Draw a pipeline, a chatflow, a skill's procedure, or a saved run.

    PATH is a Multi-Agent Pro pipeline or run state, a CHAT_FLOW or its folder of fragments, a MULTI_AGENT or
    Dify export, a SKILL.md, a command or a transcript. A faulty flow is drawn as far as it goes, with its
    findings on stderr.

    \b
    Examples:
      skills diagram pipelines/release.json
      skills diagram support.yml -o support.svg
      skills diagram skills/ship/SKILL.md -o ship.md
      skills diagram pipelines/release.json --focus test --depth 2
    """
    if depth is not None and focus is None:
        raise click.UsageError("--depth needs --focus.")
    from skillgraph.runs.api import draw_flow_or_run

    with subject_at(invocation, path, part, include_values) as subject:
        drawing = draw_flow_or_run(subject, invocation.format, focus, 1 if depth is None else depth)
        invocation.emit(drawing.text)
    invocation.hint(*drawing.notes)
