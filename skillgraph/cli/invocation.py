"""The flags that every command shares, and where its output goes."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from skillgraph.cli import streams
from skillgraph.model.finding import Finding
from skillgraph.wording import one_line

_FORMAT_OF_ENDING = {
    ".diff": "patch",
    ".dot": "dot",
    ".graphml": "graphml",
    ".gv": "dot",
    ".htm": "html",
    ".html": "html",
    ".json": "json",
    ".markdown": "markdown",
    ".md": "markdown",
    ".mermaid": "mermaid",
    ".mmd": "mermaid",
    ".patch": "patch",
    ".sarif": "sarif",
    ".svg": "svg",
    ".txt": "text",
}
PATH = click.Path(path_type=Path, readable=False)
_PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")


class Invocation(NamedTuple):
    """The shared flags of one command line."""

    root: Path | None
    format: str
    output: Path | None
    quiet: bool
    verbose: bool

    @property
    def colour(self) -> bool:
        """Whether the result goes to a terminal that wants colour."""
        return self.output is None and streams.is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")

    def way_to(self, folder: Path) -> str:
        """A folder's path from where the result will stand: beside the file of `-o`, else here."""
        return Path(os.path.relpath(folder, self.output.parent.resolve() if self.output else ".")).as_posix()

    def emit(self, result: str) -> None:
        """Write the result to stdout, or to the file of `-o`."""
        result = streams.without_workflow_commands(result, self.format)
        if self.output is None:
            streams.write(result, sys.stdout)
            return
        from skillgraph.cli.output_file import record_output
        from skillgraph.files.writing import write_atomically

        if self.format == "mermaid" and _FORMAT_OF_ENDING.get(self.output.suffix.lower()) == "markdown":
            result = f"```mermaid\n{result}```\n"
        content = result.encode("utf-8", "backslashreplace")
        write_atomically(self.output, content)
        record_output(self.output, content)
        self.hint(f"Wrote {self.output.as_posix()}")

    def hint(self, *messages: str) -> None:
        """Say each message on stderr, unless `--quiet`."""
        for message in () if self.quiet else messages:
            streams.say(message, sys.stderr)

    def report(self, findings: Iterable[Finding]) -> None:
        """Show findings on stderr, beside a result that has no place for them."""
        for finding in findings:
            if self.verbose or finding.severity != "info":
                advice = f" {finding.suggestion}" if finding.suggestion else ""
                line = f"{finding.place}: {finding.severity}: {finding.message}{advice} [{finding.code}]"
                self.hint(one_line(line))


def command(
    *formats: str, output_help: str = "Write the result to this file. Its ending picks the format."
) -> Callable[[Callable[..., int | None]], click.Command]:
    """Make a command with the shared flags. The first format is the default.

    The function takes an Invocation and then its own options, and may return an exit code.
    """

    def decorate(function: Callable[..., int | None]) -> click.Command:
        made = click.command(function)

        def callback(**options: Any) -> None:
            output = options.pop("output")
            output = None if output == Path("-") else output
            chosen = _choose_format(formats, options.pop("format"), options.pop("json"), output)
            shared = Invocation(
                options.pop("root"), chosen, output, options.pop("quiet"), options.pop("verbose")
            )
            if output:
                from skillgraph.cli.output_file import require_replaceable

                require_replaceable(output, _inputs(options), shared.root)
            if shared.root is None and _reads_usual_root(made.name, options):
                from skillgraph.catalog.roots import hidden_by_kits

                if hint := hidden_by_kits():
                    shared.hint(hint)
            raise click.exceptions.Exit(function(shared, **options) or 0)

        made.callback = callback
        made.params.extend(_shared_options(formats, output_help))
        return made

    return decorate


def _reads_usual_root(name: str | None, options: dict[str, Any]) -> bool:
    """Whether a command reads the whole root and nothing beside it, rather than files that it is given."""
    return name not in ("schema", "check", "diff") and not any(
        map(options.get, ("paths", "path", "state", "new"))
    )


def _inputs(options: dict[str, Any]) -> list[Path]:
    """The files and folders that a command's arguments name."""
    named = [*options.get("paths", ()), *map(options.get, ("path", "state", "base", "new"))]
    return [Path(each) for each in named if each]


def _shared_options(formats: Sequence[str], output_help: str) -> list[click.Option]:
    choice = click.Choice(formats, case_sensitive=False)
    return [
        click.Option(["--root"], type=PATH, metavar="DIR", help="The folder that holds the skills."),
        click.Option(["--format"], type=choice, help=f"Default: {formats[0]}.", hidden=len(formats) == 1),
        click.Option(["--json"], is_flag=True, help="Short for --format json.", hidden="json" not in formats),
        click.Option(["-o", "--output"], type=PATH, help=output_help),
        click.Option(["-q", "--quiet"], is_flag=True, help="No progress or hints on stderr."),
        click.Option(["-V", "--verbose"], is_flag=True, help="Show more, such as info findings."),
        click.Option(["-y", "--yes", "--no-interactive"], is_flag=True, expose_value=False, hidden=True),
    ]


def _choose_format(formats: Sequence[str], asked: str | None, as_json: bool, output: Path | None) -> str:
    offered = ", ".join(formats)
    if as_json:
        if "json" not in formats:
            raise click.UsageError(f"This command has no JSON output. Its formats are {offered}.")
        if asked not in (None, "json"):
            raise click.UsageError(f"--json and --format {asked} disagree. Give one of them.")
        return "json"
    if asked or output is None or output.is_dir() or len(formats) == 1:
        return asked or formats[0]
    ending = output.suffix.lower()
    implied = _FORMAT_OF_ENDING.get(ending)
    if implied is not None and implied in formats:
        return implied
    if implied == "markdown" and "mermaid" in formats:
        return "mermaid"
    if ending in _PICTURE_ENDINGS or implied not in (None, "text", "patch"):
        raise click.UsageError(f"This command cannot write a {ending} file. Its formats are {offered}.")
    return formats[0]
