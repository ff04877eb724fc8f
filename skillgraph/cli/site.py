import contextlib
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from skillgraph.cli import streams
from skillgraph.cli.invocation import Invocation, command
from skillgraph.model.catalog import Catalog

kit_option = click.option("--kit", metavar="ID", help="Publish only this kit.")
heuristic_option = click.option(
    "--heuristic", is_flag=True, help="Add what is read from prose to graph.json, and open the map with it."
)


@command("html", output_help="The folder to build into. Default: build/site.")
@kit_option
@heuristic_option
@click.option("--strict", is_flag=True, help="Fail, and leave the old site, on any error or warning.")
def site(invocation: Invocation, kit: str | None, heuristic: bool, strict: bool) -> None:
    """Build a documentation site that opens from disk.

    \b
    Examples:
      skills site --root .
      skills site -o public --heuristic --strict
    """
    from skillgraph import load_catalog
    from skillgraph.site.build import DEFAULT_OUTPUT, build_site, build_summary

    started = time.perf_counter()
    output = invocation.output or Path(DEFAULT_OUTPUT)
    with sigterm_as_ctrl_c(), _progress(invocation) as progress:
        catalog = load_catalog(invocation.root)
        built = build_site(catalog, output, kit=kit, heuristic=heuristic, strict=strict, progress=progress)
    warn_of_styles(invocation, catalog)
    invocation.hint(*built.notes)
    if invocation.verbose:
        invocation.report(built.findings)
    if not invocation.quiet:
        streams.say(f"{build_summary(built, started)} Open {(output / 'index.html').as_posix()}", sys.stdout)


def warn_of_styles(invocation: Invocation, catalog: Catalog) -> None:
    """Name each file that `site.extra_css` refers to and that could not be copied."""
    from skillgraph.site.theme import extra_styles

    for problem in extra_styles(catalog).problems:
        invocation.hint(f"warning: {problem}")


@contextlib.contextmanager
def sigterm_as_ctrl_c() -> Iterator[None]:
    """Treat a CI runner's request to stop like Ctrl-C, so that the build cleans up after itself."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextlib.contextmanager
def _progress(invocation: Invocation) -> Iterator[Callable[[int], None] | None]:
    if invocation.quiet or not streams.is_terminal(sys.stderr):
        yield None
        return

    def show(text: str) -> None:
        streams.write(f"\r{text:30}\r", sys.stderr)

    show("Reading the sources")
    try:
        yield lambda pages: show(f"Building page {pages:,}") if pages % 10 == 1 else None
    finally:
        show("")
