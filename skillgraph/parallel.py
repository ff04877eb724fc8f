"""The one pool of worker processes, for work that is large enough to repay starting them."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8
# The fewest quick items that repay forked workers, and spawned ones.
_WORTH_FORKING, _WORTH_SPAWNING = 300, 2000
# A fork ends up copying much of its parent. With more parts than this, spawned workers cost less memory.
_AFRESH_FROM = 3000
_is_spawning_allowed = False
# In a worker, what it maps.
_function: Callable[[Any], object]


def allow_spawning() -> None:
    """Let workers start as new interpreters. Only the owner of the process, the command line, calls this.

    Spawning runs the main script again in each worker and fixes multiprocessing's start method. A library
    may do neither to its host, so there workers are forked, or the work stays in this process.
    """
    global _is_spawning_allowed
    _is_spawning_allowed = True
    # Otherwise a new interpreter imports from the current folder, which may be a stranger's repository.
    os.environ["PYTHONSAFEPATH"] = "1"


def repays_workers(items: int) -> bool:
    """Whether this many items, of about a millisecond each, are done sooner by workers."""
    return items >= (_WORTH_FORKING if _can_fork() else _WORTH_SPAWNING)


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    worthwhile: bool,
    batch: int = 16,
    parts_in_memory: int = 0,
    items_a_fork: int | None = None,
) -> Generator[Result, None, None]:
    """`map` in order, in worker processes if `worthwhile`. `function` and the items must pickle.

    Items are drawn a `batch` at a time as workers need them, which keeps memory flat. A fork comes to copy
    all the memory that it reads, so it can be replaced after `items_a_fork`.
    """
    pending, workers = iter(items), _worker_count()
    if items_a_fork and worthwhile and _can_fork():
        while some := list(islice(pending, items_a_fork * max(1, workers))):
            yield from parallel_map(function, some, worthwhile=True, batch=batch)
        return
    is_afresh = parts_in_memory > _AFRESH_FROM
    pool = _new_pool(workers, is_afresh, function) if worthwhile and workers > 1 else None
    unfinished: deque[list[Item]] = deque()
    if pool:
        from concurrent.futures import BrokenExecutor

        futures: deque[Future[list[Result]]] = deque()
        try:
            while True:
                while len(futures) < workers * 3 and (chunk := list(islice(pending, batch))):
                    unfinished.append(chunk)
                    try:
                        futures.append(pool.submit(_run_batch, chunk))
                    except OSError as error:  # The system has no process to spare.
                        _kill_workers(pool)
                        raise BrokenExecutor from error
                if not futures:
                    break
                yield from futures.popleft().result()
                unfinished.popleft()
        except BrokenExecutor:
            pass  # A worker was killed or could not start, so the rest is done below.
        finally:
            try:
                pool.shutdown(cancel_futures=True)
            except KeyboardInterrupt:  # A second Ctrl-C.
                _kill_workers(pool)
                raise
    yield from map(function, chain(*unfinished, pending))


def _kill_workers(pool: "ProcessPoolExecutor") -> None:
    """For a pool that cannot shut down in order. Python would wait for its workers on exit."""
    for worker in [*(pool._processes or {}).values()]:
        worker.kill()
        worker.join()


def _worker_count() -> int:
    asked = os.environ.get("SKILLGRAPH_JOBS", "")
    if asked.isdecimal():
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def _can_fork() -> bool:
    # Forking is much quicker than spawning, but only safe on Linux in a process with no other threads.
    return sys.platform == "linux" and threading.active_count() == 1


def _new_pool(workers: int, afresh: bool, function: Callable[[Any], object]) -> "ProcessPoolExecutor | None":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # A host that has chosen to spawn its own processes is ready for ours too.
    can_spawn = _is_spawning_allowed or multiprocessing.get_start_method(allow_none=True) == "spawn"
    if multiprocessing.current_process().daemon or not (can_spawn or _can_fork()):
        return None
    method = "spawn" if can_spawn and (afresh or not _can_fork()) else "fork"
    # The function may carry a whole root. A fork inherits it, and for the others it is packed only once.
    given = function if method == "fork" else pickle.dumps(function)
    try:
        return ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker, (given,))
    except (OSError, NotImplementedError):  # A sandbox with no semaphores.
        return None


def _start_worker(function: Callable[[Any], object] | bytes) -> None:
    global _function
    _function = pickle.loads(function) if isinstance(function, bytes) else function
    gc.freeze()  # A collection would touch, and so copy, all the memory that a fork shares.
    gc.set_threshold(20_000, 10, 100)  # What is left is little, and much of it is garbage.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the parent shuts the pool down.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, which would wait for more work for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(items: Sequence[object]) -> list[Any]:
    return [_function(item) for item in items]
