"""`--runtime`: a root as the users of one runtime get it."""

from collections.abc import Iterable
from dataclasses import replace

from skillgraph.errors import SkillgraphError
from skillgraph.model.part import Part
from skillgraph.runtimes import RUNTIMES


def as_loaded_by(runtime: str | None, parts: Iterable[Part]) -> tuple[Part, ...]:
    """The parts that a runtime loads, each with what its users type. With no runtime, all as they are."""
    if runtime is None:
        return tuple(parts)
    if runtime not in RUNTIMES:
        message = f"There is no runtime '{runtime}'. The runtimes are {', '.join(RUNTIMES)}."
        raise SkillgraphError(message, "unknown_runtime")
    loaded = ((part, part.load_in(runtime)) for part in parts)
    return tuple(replace(part, invocation=load.invocation) for part, load in loaded if load)
