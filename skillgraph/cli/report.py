from pathlib import Path

import click

from skillgraph.cli.invocation import PATH, Invocation, command


@command("text", "markdown", "html", "json")
@click.argument("state", type=PATH)
@click.option("--include-outputs", is_flag=True, help="Add the steps' outputs, which may be private.")
def report(invocation: Invocation, state: Path, include_outputs: bool) -> None:
    """Say what happened in a saved run.

    STATE is a Multi-Agent Pro state file. The report gives the outcome, each failure and what it blocks,
    and the time, tokens and cost of each step. The exit code is 0 however the run ended.

    \b
    Examples:
      skills report runs/state.json
      skills report runs/state.json -o report.html
    """
    from skillgraph.runs.api import render_report
    from skillgraph.runs.state_files.reader import read_run

    run = read_run(state, include_outputs=include_outputs)
    if invocation.format != "json":
        invocation.report(run.findings)
    invocation.emit(render_report(run, format=invocation.format, colour=invocation.colour))
