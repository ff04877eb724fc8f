"""Spread independent work over the machine's cores, where that pays."""

import contextlib
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from types import ModuleType
from typing import Any, BinaryIO, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8
# The fewest quick items that repay a forked process, and a pool of spawned ones.
_WORTH_A_FORK, _WORTH_SPAWNING = 150, 4000


def worker_count() -> int:
    """How many processes to use: `SKILLGRAPH_JOBS`, else the cores that this process may run on."""
    asked = os.environ.get("SKILLGRAPH_JOBS", "")
    if asked.isdecimal():
        return max(1, int(asked))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    worthwhile: bool,
    batch: int = 16,
    afresh: bool = False,
) -> Iterator[Result]:
    """`map` in order, in worker processes if `worthwhile`.

    `function` and the items must pickle, and workers share no state with the caller, so that this works
    where processes are spawned. Items are drawn as workers need them, which keeps memory flat.
    `afresh` spawns workers even where forking is possible: a fork of a large process ends up copying it.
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
        pool = ProcessPoolExecutor(
            workers, multiprocessing.get_context("spawn" if afresh else _start_method()), _start_worker
        )
    except (OSError, NotImplementedError):  # A sandbox with no semaphores.
        yield from map(function, pending)
        return

    queued: deque[list[Item]] = deque()
    running: deque[Future[list[Result]]] = deque()
    try:
        while True:
            while len(running) < workers * 3 and (chunk := list(islice(pending, batch))):
                queued.append(chunk)
                with _main_hidden():
                    running.append(pool.submit(_run_batch, function, chunk))
            if not running:
                return
            results = running.popleft().result()
            queued.popleft()
            yield from results
    except BrokenProcessPool:
        # A worker was killed: finish the work here.
        for chunk in queued:
            yield from map(function, chunk)
        yield from map(function, pending)
    finally:
        pool.shutdown(cancel_futures=True)


def shared_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map` for work of a millisecond or less an item, where a pool's start-up would eat the gain.

    Forked copies of this process each take a share, so neither the items nor the function is sent.
    """
    workers = min(worker_count(), len(items) // _WORTH_A_FORK)
    if workers < 2 or _start_method() != "fork":
        return list(parallel_map(function, items, worthwhile=len(items) > _WORTH_SPAWNING, batch=64))

    import pickle

    results: list[Any] = [None] * len(items)
    with contextlib.ExitStack() as children:
        pipes = [
            children.enter_context(_forked(function, items[share::workers])) for share in range(1, workers)
        ]
        results[::workers] = _run_batch(function, items[::workers])
        for share, pipe in enumerate(pipes, 1):
            try:
                results[share::workers] = pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):  # The child failed, so its share is done here.
                results[share::workers] = _run_batch(function, items[share::workers])
    return results


@contextlib.contextmanager
def _forked(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[BinaryIO]:
    """A pipe that gives the pickled results of a child process, or nothing if there could be none."""
    import pickle

    reading, writing = os.pipe()
    child = -1
    with contextlib.suppress(OSError):
        child = os.fork()
    if child == 0:
        try:
            _start_worker()
            os.close(reading)
            with open(writing, "wb") as pipe:
                pipe.write(pickle.dumps(_run_batch(function, items)))
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with open(reading, "rb") as results:
            yield results
    finally:
        if child > 0:
            with contextlib.suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


@contextlib.contextmanager
def _main_hidden() -> Iterator[None]:
    """A spawned worker would run the caller's script again, though it needs nothing from it."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _start_method() -> str:
    # Forking is much quicker, but only safe on Linux in a process with no other threads.
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _start_worker() -> None:
    gc.freeze()  # A collection would touch, and so copy, all the memory that a fork shares.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run_batch(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [function(item) for item in items]
