"""A cached property for the objects that a large root has by the hundred thousand."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """As `functools.cached_property`, which takes a lock and gives each object a dict of 400 bytes."""

    def __init__(self, work: Callable[[Any], Value]) -> None:
        self._work, self.__doc__ = work, work.__doc__

    def __get__(self, instance: object, _: object = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]  # Only help() and the like ask the class.
        setattr(instance, self._work.__name__, value := self._work(instance))
        return value
