import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import click

from skillgraph.cli import streams
from skillgraph.cli.invocation import PATH, Invocation, command
from skillgraph.limits import MEGABYTE

# Less than this is read before anyone wonders.
_WORTH_PROGRESS = 50 * MEGABYTE


@command("text", "markdown", "html", "json")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option(
    "--since",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    help="Only conversations that went on until this day or later, such as 2026-03-01.",
)
@click.option("--summary", is_flag=True, help="Name only the root's own parts, so that it can be committed.")
def usage(invocation: Invocation, paths: tuple[Path, ...], since: datetime | None, summary: bool) -> None:
    """Say which parts really get used, from transcripts.

    Each PATH is a transcript of Claude Code or Codex, a folder of them, or a saved result of this command.
    Only names, times and counts are taken from a transcript.

    \b
    Examples:
      skills usage ~/.claude/projects -o usage.html
      skills usage ~/.codex/sessions --since 2026-03-01
      skills usage ~/.claude/projects --summary -o usage.json
    """
    from skillgraph.catalog.load import load_catalog
    from skillgraph.usage.api import read_usage, render_usage

    catalog = load_catalog(invocation.root) if invocation.root else None
    with _progress(invocation) as progress:
        found = read_usage(paths, catalog, since=since.date() if since else None, progress=progress)
    if summary or invocation.output or invocation.format == "json":
        invocation.hint(*(f"warning: {note}" for note in found.notes))
    if not found.parts:
        invocation.hint("No part of the root was seen. To look for another folder's, name it with --root.")
    invocation.emit(render_usage(found, format=invocation.format, summary=summary, colour=invocation.colour))


@contextmanager
def _progress(invocation: Invocation) -> Iterator[Callable[[int, int], None]]:
    """A terminal gets one line that counts up, and a log gets a line for each tenth."""
    is_terminal, shown = streams.is_terminal(sys.stderr), -1

    def show(done: int, size: int) -> None:
        nonlocal shown
        step = done * (100 if is_terminal else 10) // max(size, 1)
        if size >= _WORTH_PROGRESS and step != shown and not invocation.quiet:
            shown, line = step, f"Reading transcripts: {done // MEGABYTE:,} of {size // MEGABYTE:,} MB"
            streams.write(f"\r{line}" if is_terminal else f"{line}\n", sys.stderr)

    try:
        yield show
    finally:
        if is_terminal and shown >= 0:
            streams.write("\r\x1b[K", sys.stderr)
