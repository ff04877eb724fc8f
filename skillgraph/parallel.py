"""Spread independent work over the machine's cores, where that pays."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8


def worker_count() -> int:
    """How many processes to use: `SKILLGRAPH_JOBS`, else the cores that this process may run on."""
    asked = os.environ.get("SKILLGRAPH_JOBS", "")
    if asked.isdecimal():
        return max(1, int(asked))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], *, worthwhile: bool, batch: int = 16
) -> Iterator[Result]:
    """`map` in order, in worker processes if `worthwhile`.

    `function` and the items must pickle, and workers share no state with the caller, so that this works
    where processes are spawned. Items are drawn as workers need them, which keeps memory flat.
    """
    pending = iter(items)
    workers = worker_count()
    if not worthwhile or workers == 1:
        yield from map(function, pending)
        return

    import multiprocessing
    from collections import deque
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    try:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context(_start_method()), _start_worker)
    except (OSError, NotImplementedError):  # A sandbox with no semaphores.
        yield from map(function, pending)
        return

    queued: deque[list[Item]] = deque()
    running: deque[Future[list[Result]]] = deque()
    try:
        while True:
            while len(running) < workers * 3 and (chunk := list(islice(pending, batch))):
                queued.append(chunk)
                running.append(pool.submit(_run_batch, function, chunk))
            if not running:
                return
            results = running.popleft().result()
            queued.popleft()
            yield from results
    except BrokenProcessPool:
        # A worker was killed, or a spawned one could not import the caller's script: finish the work here.
        for chunk in queued:
            yield from map(function, chunk)
        yield from map(function, pending)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_method() -> str:
    # Forking is much quicker, but only safe on Linux in a process with no other threads.
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _start_worker() -> None:
    gc.freeze()  # A collection would touch, and so copy, all the memory that a fork shares.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run_batch(function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
    return [function(item) for item in items]
