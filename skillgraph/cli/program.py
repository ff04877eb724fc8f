"""The `skills` program: its table of commands, and how every ending becomes an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise

import click

from skillgraph._version import __version__
from skillgraph.errors import SkillgraphError
from skillgraph.parallel import allow_spawning

# Each is the function of that name in the module of that name, imported only when it runs.
COMMANDS = (
    "graph",
    "show",
    "check",
    "diff",
    "diagram",
    "plan",
    "impact",
    "report",
    "gantt",
    "compare",
    "site",
    "serve",
    "schema",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from skillgraph.wording import did_you_mean

            ctx.fail(f"No such command '{cmd_name}'. {did_you_mean(cmd_name, COMMANDS) or ''}".strip())
        command: click.Command = getattr(import_module(f"skillgraph.cli.{cmd_name}"), cmd_name)
        return command


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, "--version", message="skillgraph %(version)s")
def skills() -> None:
    """See how agent skills connect, catch edits that break a connection, and publish the lot.

    \b
    Examples:
      skills graph --root path/to/your/kits
      skills check --root .
      skills site -o public
    """


def main() -> None:
    """Run the program and exit."""
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8":
        # File names are UTF-8 whatever the locale says, and Python fixes their encoding as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # A run builds many small objects and few cycles, so the default pace of collection is wasted time.
    gc.set_threshold(100_000, 20, 100)
    allow_spawning()
    code = run(sys.argv[1:])
    gc.freeze()  # Nor is there any point in collecting on the way out.
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command line and give its exit code."""
    try:
        with skills.make_context("skills", _command_first(list(arguments))) as context:
            skills.invoke(context)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.UsageError as error:
        if _wants_json(arguments):
            return _fail(arguments, error.format_message(), "usage", 2)
        error.show()
        return 2
    except SkillgraphError as error:
        return _fail(arguments, str(error), error.code, 1)
    except KeyboardInterrupt:
        return _fail(arguments, "Interrupted.", "interrupted", 3)
    except BrokenPipeError:
        # The reader has all it wanted. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(arguments, f"{place}{error.strerror or error}.", "io_error", 1)
    except Exception as error:
        if os.environ.get("SKILLGRAPH_DEBUG"):
            raise
        message = f"A bug in skillgraph ({type(error).__name__}). Set SKILLGRAPH_DEBUG=1 to see where."
        return _fail(arguments, message, "internal", 1)
    return 0


def _command_first(arguments: list[str]) -> list[str]:
    """Let flags stand before the command too, as in `skills --json graph`."""
    for index, argument in enumerate(arguments):
        if index and arguments[index - 1] in ("--root", "--format", "-o", "--output"):
            continue
        if argument == "--version" or not argument.startswith("-"):
            return [argument, *arguments[:index], *arguments[index + 1 :]]
    return arguments


def _wants_json(arguments: Sequence[str]) -> bool:
    return (
        "--json" in arguments or "--format=json" in arguments or ("--format", "json") in pairwise(arguments)
    )


def _fail(arguments: Sequence[str], message: str, code: str, exit_code: int) -> int:
    if _wants_json(arguments):
        from skillgraph.render.json.envelope import failure

        sys.stderr.write(failure(message, code, exit_code))
    else:
        from skillgraph.cli.invocation import printable

        sys.stderr.write(printable(f"error: {message}\n"))
    return exit_code
