"""Results that outlast an edit, for as long as what they were made from stays equal."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar, cast

Key = TypeVar("Key")
Given = TypeVar("Given")
Result = TypeVar("Result")


class Memory:
    """Holds the last result under each name. What is the same object is equal at once, so a test is quick."""

    def __init__(self) -> None:
        self._last: dict[Hashable, tuple[Any, Any]] = {}

    def value(self, name: Hashable, given: object, work: Callable[[], Result]) -> Result:
        """`work()`, which may rest only on what is `given` and on the catalog without its texts."""
        last = self._last.get(name)
        if last is None or last[0] != given:
            last = self._last[name] = given, work()
        return cast("Result", last[1])

    def each(
        self, name: Hashable, given: Mapping[Key, Given], work: Callable[[Key, Given], Result]
    ) -> dict[Key, Result]:
        """The same for each key apart."""
        before, results = self._last.get(name, ({}, {}))
        results = {
            key: results[key] if key in before and before[key] == each else work(key, each)
            for key, each in given.items()
        }
        self._last[name] = given, results
        return cast("dict[Key, Result]", results)
