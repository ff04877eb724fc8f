"""The command line: the only layer that prints or exits."""

from skillgraph.cli.program import main

__all__ = ["main"]
