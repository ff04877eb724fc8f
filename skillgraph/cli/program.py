"""The `skills` program: its table of commands, and the exit code for each way that a command can end."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise

import click

from skillgraph._version import __version__
from skillgraph.cli import streams
from skillgraph.errors import SkillgraphError
from skillgraph.parallel import allow_spawning
from skillgraph.wording import did_you_mean

# Each is the function of that name in the module of that name, imported only when it runs.
COMMANDS = (
    "graph",
    "list",
    "needs",
    "show",
    "check",
    "diff",
    "rename",
    "adopt",
    "embed",
    "init",
    "diagram",
    "plan",
    "impact",
    "report",
    "gantt",
    "compare",
    "usage",
    "site",
    "serve",
    "schema",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            ctx.fail(f"No such command '{cmd_name}'. {did_you_mean(cmd_name, COMMANDS) or ''}".strip())
        return _load(cmd_name)


def _load(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"skillgraph.cli.{name}"), name)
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
    gc.set_threshold(500_000, 10, 100)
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
        usage = io.StringIO()
        error.show(usage)
        streams.say(usage.getvalue().rstrip(), sys.stderr)
        return 2
    except SkillgraphError as error:
        return _fail(arguments, str(error), error.code, 1)
    except KeyboardInterrupt:
        return _fail(arguments, "Interrupted.", "interrupted", 3)
    except BrokenPipeError:  # From --help, which click prints itself.
        streams.discard(sys.stdout)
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
            if index and (
                command := next((each for each in arguments[index + 1 :] if each in COMMANDS), None)
            ):
                _refuse_early_flag(arguments[index - 1], argument, command)
            return [argument, *arguments[:index], *arguments[index + 1 :]]
    return arguments


def _refuse_early_flag(flag: str, value: str, command: str) -> None:
    """In `skills --kit x graph`, `x` is the value of a flag, and would be mistaken for the command."""
    options = (
        option for name in COMMANDS for option in _load(name).params if isinstance(option, click.Option)
    )
    if any(flag in option.opts and not option.is_flag for option in options):
        raise click.UsageError(f"{flag} belongs after the command: skills {command} {flag} {value}")


def _wants_json(arguments: Sequence[str]) -> bool:
    return (
        "--json" in arguments or "--format=json" in arguments or ("--format", "json") in pairwise(arguments)
    )


def _fail(arguments: Sequence[str], message: str, code: str, exit_code: int) -> int:
    if _wants_json(arguments):
        from skillgraph.output.json import failure

        streams.write(failure(message, code, exit_code), sys.stderr)
    else:
        streams.say(f"error: {message}", sys.stderr)
    return exit_code
