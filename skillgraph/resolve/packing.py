"""Facts and answers as bytes, for another process or the cache."""

import io
import pickle
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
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


def unpacked(data: bytes, at_place: Callable[..., object] = shared) -> Any:
    """None if anything is wrong with the bytes, so that the work is done again."""
    unpickler = _DataUnpickler(io.BytesIO(data))
    unpickler.at_place = at_place
    try:
        return unpickler.load()
    except Exception:
        return None


class _DataUnpickler(pickle.Unpickler):
    """Makes only our own plain data, so that nothing in a cache can run code."""

    at_place: Callable[..., object]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, shared.__name__):
            return self.at_place
        if (module, name) not in _CLASSES:
            is_ours = module.startswith(_DATA_PACKAGES) and name.isidentifier()
            found = super().find_class(module, name) if is_ours else None
            if not isinstance(found, type) or found.__module__ != module or not _is_data(found):
                raise pickle.UnpicklingError(f"{module}.{name} has no place in the cache.")
            _CLASSES[module, name] = found
        return _CLASSES[module, name]


_CLASSES: dict[tuple[str, str], type] = {}


def _is_data(kind: type) -> bool:
    return issubclass(kind, (tuple, Verdict)) or is_dataclass(kind)
