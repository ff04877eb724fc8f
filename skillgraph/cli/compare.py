from pathlib import Path

import click

from skillgraph.cli.invocation import PATH, Invocation, command


@command("text", "markdown", "html", "json")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option(
    "--last",
    type=click.IntRange(min=2),
    default=20,
    metavar="N",
    help="How many recent runs of each pipeline to take. Default: 20.",
)
def compare(invocation: Invocation, paths: tuple[Path, ...], last: int) -> None:
    """Compare the recent runs of each pipeline.

    Each PATH is a state file, a history file, or a folder of them. The newest run is set against the one
    before and the median of the last five, with the steps that account for the change.

    \b
    Examples:
      skills compare runs
      skills compare monday.json tuesday.json --json
    """
    from skillgraph.runs.api import compare_runs, render_comparison

    comparison = compare_runs(paths, last=last)
    if invocation.format != "json":
        invocation.report(comparison.findings)
    invocation.emit(render_comparison(comparison, format=invocation.format, colour=invocation.colour))
