"""A marked stretch of a Markdown file that `skills embed` keeps current."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Region:
    """`line` is that of its opening marker, which holds `command`. `path` is as it was given.

    `stale` says whether it was out of date. `warnings` tell of a name that fits several parts, or of a
    diagram that was reduced to fit.
    """

    path: str
    line: int
    command: str
    stale: bool
    warnings: tuple[str, ...] = ()
