"""Running Graphviz: the build inside pygraphviz's wheel, else the system's `dot`."""

import os
import subprocess
import sys
import threading

_SECONDS = 10
# Graphviz keeps its state in globals, so only one thread may be in it.
_IN_GRAPHVIZ = threading.Lock()
_WORKER = (
    "import sys, pygraphviz;"
    "graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode());"
    "sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog='dot'))"
)


def run_graphviz(source: str, format: str, *, isolated: bool) -> str | None:
    """Graphviz's output for DOT `source`, or None if it fails or takes too long.

    `isolated` runs it in a process that can be stopped, for input that might hang or crash it.
    Input with text in it must be isolated too: Graphviz then loads fonts, and complains on stderr.
    """
    try:
        import pygraphviz
    except (ImportError, OSError):
        return _run(["dot", f"-T{format}"], source)
    if isolated:
        return run_python(_WORKER, source, format)
    try:
        with _IN_GRAPHVIZ:
            drawn: bytes = pygraphviz.AGraph(string=source).draw(format=format, prog="dot")
    except (ValueError, OSError):
        return None
    return drawn.decode("utf-8", "replace")


def run_python(program: str, source: str, *arguments: str) -> str | None:
    """What a small program prints for `source`, in a process that is stopped if it takes too long."""
    # -P keeps the current folder, which may be a stranger's repository, off the import path.
    return _run([sys.executable, "-P", "-c", program, *arguments], source)


def _run(command: list[str], source: str) -> str | None:
    # Graphviz opens no file that a graph names when it believes that it runs in a web server.
    environment = os.environ | {"SERVER_NAME": "skillgraph"}
    try:
        done = subprocess.run(
            command, input=source.encode(), env=environment, capture_output=True, timeout=_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode("utf-8", "replace")
