"""Cached properties for the objects that a large root has by the hundred thousand."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """As `functools.cached_property`, but with no lock, which Python 3.11 takes for each object."""

    def __init__(self, work: Callable[[Any], Value]) -> None:
        self._work, self._name, self._slot = work, work.__name__, f"_{work.__name__}"

    def __get__(self, instance: object, _: object = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]  # Only help() and the like ask the class.
        setattr(instance, self._name, value := self._work(instance))
        return value


class lazy_slot(lazy[Value]):
    """The same with no dict, which takes 400 bytes. The slot `_name` holds None until it is asked for."""

    def __get__(self, instance: object, _: object = None) -> Value:
        value: Value | None = getattr(instance, self._slot, self)  # type: ignore[arg-type]
        if value is None:
            setattr(instance, self._slot, value := self._work(instance))
        return value
