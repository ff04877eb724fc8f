"""Running Graphviz (the build inside pygraphviz's wheel, else the system's `dot`) and Mermaid."""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from functools import cache

_SECONDS = 10
# Graphviz keeps its state in globals, so only one thread may be in it.
_IN_GRAPHVIZ = threading.Lock()
# -P keeps the current folder, which may be a stranger's repository, off the import path.
_PYTHON = (sys.executable, "-P", "-c")
_WORKER = (
    "import sys, pygraphviz;"
    "graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode());"
    "sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog='dot'))"
)
_IN_MERMAID = threading.Lock()
_MERMAID = """import json, mmdr, sys
for line in sys.stdin:
    print(json.dumps(mmdr.render(json.loads(line)).svg()), flush=True)
"""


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
        return _run([*_PYTHON, _WORKER, format], source)
    try:
        with _IN_GRAPHVIZ:
            drawn: bytes = pygraphviz.AGraph(string=source).draw(format=format, prog="dot")
    except (ValueError, OSError):
        return None
    return drawn.decode("utf-8", "replace")


def run_mermaid(source: str) -> str | None:
    """The SVG of Mermaid `source`, or None if it fails or takes too long.

    Starting a process takes far longer than drawing, so one draws all diagrams until it fails.
    """
    with _IN_MERMAID, contextlib.suppress(OSError):
        process = _mermaid_process(os.getpid())
        assert process.stdin and process.stdout
        timer, svg = threading.Timer(_SECONDS, process.kill), None
        timer.start()
        try:
            with contextlib.suppress(ValueError):
                print(json.dumps(source), file=process.stdin, flush=True)
                svg = str(json.loads(process.stdout.readline()))
        finally:
            timer.cancel()
            timer.join()  # With another thread alive, no worker is forked.
            if svg is None:
                _mermaid_process.cache_clear()
                _end(process)
        return svg
    return None


@cache
def _mermaid_process(owner: int) -> "subprocess.Popen[str]":
    """A forked worker is another `owner`, and starts its own. It ends when its input does."""
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        [*_PYTHON, _MERMAID], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    )
    atexit.register(_end, process)
    return process


def _end(process: "subprocess.Popen[str]") -> None:
    with contextlib.suppress(OSError), process:
        process.kill()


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
