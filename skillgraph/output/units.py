"""Times and money in words."""

from datetime import datetime

UNKNOWN = "–"


def duration(seconds: float | None) -> str:
    """`0.25 s`, `8 s`, `3 min 5 s`, `1 h 14 min`, `2 d 3 h`: the two largest units."""
    if seconds is None:
        return UNKNOWN
    if seconds < 59.95:
        return f"{round(seconds, 3 if seconds < 1 else 1):g} s"
    for large, name, small, small_name in ((60, "min", 1, "s"), (3600, "h", 60, "min")):
        whole, rest = divmod(round(seconds / small) * small, large)
        if whole < (60 if name == "min" else 24):
            return f"{whole} {name}" + (f" {rest // small} {small_name}" if rest else "")
    days, hours = divmod(round(seconds / 3600), 24)
    return f"{days:,} d" + (f" {hours} h" if hours else "")


def exact_duration(seconds: float) -> str:
    """`1 h 14 min 5 s`: every unit, for figures that a reader may add up."""
    parts, rest = [], round(seconds, 3)
    for unit, name in ((86_400, "d"), (3600, "h"), (60, "min")):
        whole, rest = divmod(rest, unit)
        parts += [f"{whole:,.0f} {name}"] * bool(whole)
    return " ".join([*parts, *[f"{round(rest, 3):g} s"] * bool(round(rest, 3) or not parts)])


def exact_yuan(cost: float) -> str:
    """`¥12.50125`: every digit, for figures that a reader may add up."""
    whole, fraction = f"{cost:,.8f}".split(".")
    return f"¥{whole}.{fraction.rstrip('0'):0<2}"


def yuan(cost: float | None) -> str:
    """`¥12.50`, `¥0.0016`: small sums keep the digits that tell them apart."""
    if cost is None:
        return UNKNOWN
    if 0 < cost < 0.000001:
        return "<¥0.000001"
    whole, fraction = f"{cost:,.{2 if cost >= 10 else 4 if cost >= 0.001 else 6}f}".split(".")
    return f"¥{whole}.{fraction.rstrip('0'):0<2}"


def moment(time: datetime | None) -> str:
    """`2026-03-01 09:30:00`, with its zone if it has one."""
    return UNKNOWN if time is None else time.isoformat(" ", "seconds")
