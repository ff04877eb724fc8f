from pathlib import Path

import click

from skillgraph.cli.invocation import PATH, Invocation, command


@command("svg", "html", "mermaid")
@click.argument("path", type=PATH)
def gantt(invocation: Invocation, path: Path) -> None:
    """Draw a run, or a pipeline's planned schedule, over time.

    PATH is a transcript of Claude Code or Codex, or a Multi-Agent Pro state file or pipeline. A pipeline is
    drawn as if every step took all of its timeout.

    \b
    Examples:
      skills gantt runs/state.json -o run.svg
      skills gantt pipeline.json --format mermaid
    """
    from skillgraph.runs.api import draw_gantt
    from skillgraph.runs.flow_or_run import read_run_or_flow

    subject = read_run_or_flow(path, root=invocation.root)
    drawing = draw_gantt(subject, invocation.format)
    invocation.report(subject.findings)
    invocation.hint(*drawing.notes)
    invocation.emit(drawing.text)
