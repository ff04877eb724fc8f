import contextlib
import gc
import sys
import tempfile
import time
from pathlib import Path

import click

from skillgraph.cli import streams
from skillgraph.cli.invocation import Invocation, command
from skillgraph.cli.site import heuristic_option, kit_option, sigterm_as_ctrl_c, summary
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
    from skillgraph import build_site, load_catalog
    from skillgraph.api.preview import Watcher
    from skillgraph.site.cache import delete_cache
    from skillgraph.site.serve import Preview

    with contextlib.suppress(KeyboardInterrupt), sigterm_as_ctrl_c(), contextlib.ExitStack() as cleanup:
        output = invocation.output
        if output is None:
            output = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="skillgraph-")), "site")
            cleanup.callback(delete_cache, output.resolve())
        preview = cleanup.enter_context(contextlib.closing(Preview(output, port)))
        watcher = Watcher(output)

        def build() -> None:
            started = time.perf_counter()
            gc.collect()  # Free the last build's catalog before the next is read.
            catalog = load_catalog(invocation.root)
            watcher.follow(catalog)
            invocation.hint(summary(build_site(catalog, output, kit=kit, heuristic=heuristic), started))

        build()
        preview.start()
        for is_edit in watcher.edits():
            if not is_edit:
                streams.say(f"Serving at {preview.url} (Ctrl-C stops)", sys.stdout)
                continue
            try:
                build()
            except SkillgraphError as error:
                invocation.hint(f"error: {error}\nStill serving the last good site.")
                preview.announce(str(error))
            else:
                preview.announce()
