"""Facts and answers as bytes, for another process or the cache."""

import io
import pickle
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache
from importlib import import_module
from typing import Any

from skillgraph.resolve.judge import Verdict

_DATA_PACKAGES = ("skillgraph.model.", "skillgraph.scan.facts", "skillgraph.resolve.")


def shared(*_: object) -> None:
    """Stands in packed bytes for the look-up of what both sides have, such as a part."""


def packed(
    value: object, places: Mapping[type, Callable[[Any], tuple[object, ...]]], *, is_canonical: bool = False
) -> bytes:
    """Of an object whose type is in `places`, only what that function gives is packed.

    With `is_canonical`, equal values give equal bytes however they were made.
    """
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, protocol=5)
    pickler.dispatch_table = {
        kind: lambda each, place=place: (shared, place(each)) for kind, place in places.items()
    }
    pickler.fast = is_canonical
    pickler.dump(value)
    return buffer.getvalue()


def unpacker(at_place: Callable[..., object] = shared) -> Callable[[bytes], Any]:
    """A function that gives None if anything is wrong with the bytes, so that the work is done again.

    It makes only our own plain data, so that nothing in a cache can run code.
    """

    @cache
    def find(module: str, name: str) -> Any:
        if (module, name) == (__name__, shared.__name__):
            return at_place
        found = getattr(import_module(module), name) if module.startswith(_DATA_PACKAGES) else None
        is_data = isinstance(found, type) and (issubclass(found, (tuple, Verdict)) or is_dataclass(found))
        if not is_data or found.__module__ != module:
            raise pickle.UnpicklingError(f"{module}.{name} has no place in the cache.")
        return found

    class DataUnpickler(pickle.Unpickler):
        find_class = staticmethod(find)

    def unpack(data: bytes) -> Any:
        try:
            return DataUnpickler(io.BytesIO(data)).load()
        except Exception:
            return None

    return unpack


unpacked = unpacker()
