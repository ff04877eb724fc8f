from pathlib import Path

import click

from skillgraph.cli.invocation import PATH, Invocation, command


@command("text", "markdown", "html", "json")
@click.argument("state", type=PATH)
@click.option("--include-outputs", is_flag=True, help="Add a state's outputs, which may be private.")
def report(invocation: Invocation, state: Path, include_outputs: bool) -> None:
    """Say what happened in a saved run or a conversation.

    STATE is a Multi-Agent Pro state file, or a transcript of Claude Code or Codex. The report gives the
    outcome, each failure, and the time and tokens of each step. The exit code is 0 however the run ended.

    \b
    Examples:
      skills report runs/state.json
      skills report conversation.jsonl -o report.html
    """
    from skillgraph.runs.api import render_report
    from skillgraph.runs.flow_or_run import read_run

    run = read_run(state, include_outputs=include_outputs)
    if invocation.format != "json":
        invocation.report(run.findings)
    invocation.emit(render_report(run, format=invocation.format, colour=invocation.colour))
