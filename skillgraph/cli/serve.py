import contextlib
import sys
import tempfile
import time
from concurrent.futures import CancelledError, Future
from functools import partial
from pathlib import Path

import click

from skillgraph.cli import streams
from skillgraph.cli.invocation import Invocation, command
from skillgraph.cli.site import heuristic_option, kit_option, sigterm_as_ctrl_c, warn_of_styles
from skillgraph.errors import SkillgraphError


@command("html", output_help="Keep the site in this folder. Default: a temporary one.")
@kit_option
@heuristic_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="Default: 8000. 0 takes any free port.",
)
def serve(invocation: Invocation, kit: str | None, heuristic: bool, port: int) -> None:
    """Preview the site, and reload it as you edit.

    It is served on 127.0.0.1 only. Ctrl-C stops it.

    \b
    Example:
      skills serve --root . --port 8080
    """
    from skillgraph.output.templates import TemplatesChangedError
    from skillgraph.site.build import BuiltSite, build_summary
    from skillgraph.site.content import Content
    from skillgraph.site.new_faults import NewFaults
    from skillgraph.site.preview import LiveSite
    from skillgraph.site.serve import Preview
    from skillgraph.site.watch import Watcher

    with contextlib.suppress(KeyboardInterrupt), sigterm_as_ctrl_c(), contextlib.ExitStack() as cleanup:
        output = invocation.output
        if output is None:
            output = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="skillgraph-")), "site")
        site = cleanup.enter_context(contextlib.closing(LiveSite(invocation.root, output, kit, heuristic)))
        preview = Preview(site.file, site.finish, site.moved_to, output, port)
        cleanup.callback(preview.close)
        watcher = Watcher(output)
        said: set[str] = set()

        def report_error(error: SkillgraphError) -> None:
            invocation.hint(f"error: {error}\nStill serving the last good site.")
            preview.announce(str(error))

        def report_build(started: float, build: Future[BuiltSite]) -> None:
            try:
                built = build.result()
            except (CancelledError, TemplatesChangedError):  # A later edit brings its own build.
                return
            except SkillgraphError as error:
                report_error(error)
                return
            for note in (each for each in built.notes if each not in said):
                said.add(note)
                invocation.hint(note)
            invocation.hint(build_summary(built, started))

        def refresh(changed: set[str]) -> Content:
            """Put the root on view as it is now."""
            started, workspace = time.perf_counter(), site.read(changed)
            catalog = workspace.catalog
            watcher.follow(catalog)
            content, build = site.show(workspace)
            # A user's own folder or templates can fail a build, and then there is no last good site.
            if not changed and (invocation.output or catalog.config.site.templates):
                site.finish()
                build.result()
            build.add_done_callback(partial(report_build, started))
            preview.serve_as(catalog.config.site.base_url)
            warn_of_styles(invocation, catalog)
            return content

        faults = NewFaults(refresh(set()))
        preview.start()
        for changed in watcher.edits():
            if not changed:
                streams.say(f"Serving at {preview.url} (Ctrl-C stops)", sys.stdout)
                continue
            try:
                latest, since_start = faults.follow(refresh(changed))
            except SkillgraphError as error:
                report_error(error)
            else:
                invocation.hint(*latest)
                preview.announce(faults=since_start)
