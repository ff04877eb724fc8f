"""Answers that a preview keeps from one edit to the next, as most of a root is then read again unchanged."""

from collections.abc import Callable, Hashable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Memory:
    """Within each `with` block, `remembered` functions reuse the answers of the block before it."""

    def __init__(self) -> None:
        self.earlier: dict[Hashable, Any] = {}
        self.current: dict[Hashable, Any] = {}

    def __enter__(self) -> None:
        self._token = _ACTIVE.set(self)

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        _ACTIVE.reset(self._token)
        self.earlier, self.current = self.earlier if error else self.current, {}


_ACTIVE: ContextVar[Memory | None] = ContextVar("memory", default=None)


def remembered(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """For a pure function whose answer nobody changes. Outside a `Memory` block it keeps nothing."""

    @wraps(function)
    def answer(*arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        if options or (memory := _ACTIVE.get()) is None:
            return function(*arguments, **options)
        key = (function, *arguments)
        known: Answer = memory.earlier.get(key, memory)
        memory.current[key] = known = function(*arguments, **options) if known is memory else known
        return known

    return answer
