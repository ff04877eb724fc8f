"""The CSS of SVG pictures, in light and dark."""

import re
from functools import cache

from skillgraph.output.picture.model import DARK, LIGHT, Colours, Tone
from skillgraph.output.picture.shapes import GROUP_SIZE, LABEL_SIZE, SMALL_SIZE

_LIGHT_PAPER = "--ink:#1b1f29;--faint-ink:#565e6e;--paper:#fff;--frame:#f6f7f9;--frame-line:#d9dde4"
_DARK_PAPER = "--ink:#e6e9f0;--faint-ink:#aab2c2;--paper:#12141a;--frame:#171a22;--frame-line:#313746"

_RULES = f"""
.picture{{font-family:system-ui,-apple-system,"Segoe UI",Roboto,"Noto Sans",Arial,sans-serif;\
--fill:var(--plain-fill);--line:var(--plain-line)}}
.picture text{{fill:var(--ink);font-size:{LABEL_SIZE}px;text-anchor:middle}}
.picture .small{{fill:var(--faint-ink);font-size:{SMALL_SIZE}px}}
.picture .note{{fill:var(--faint-ink);font-size:{SMALL_SIZE + 1}px;text-anchor:start}}
.picture .paper{{fill:var(--paper)}}
.picture .shape{{fill:var(--fill);stroke:var(--line);stroke-width:1.2}}
.picture .dot .shape,.picture .head{{fill:var(--line)}}
.picture .group rect{{fill:var(--frame);stroke:var(--frame-line)}}
.picture .group text{{fill:var(--faint-ink);font-size:{GROUP_SIZE}px;font-weight:600;text-anchor:start}}
.picture .group text{{paint-order:stroke;stroke:var(--frame);stroke-width:6px;stroke-linejoin:round}}
.picture .line{{fill:none;stroke:var(--line);stroke-width:1.2}}
.picture .thick .line{{stroke-width:2.8}}
.picture .dashed .line,.picture .dashed .shape{{stroke-dasharray:6 4}}
.picture .dotted .line{{stroke-dasharray:.1 4.5;stroke-linecap:round;stroke-width:1.8}}
.picture .arrow text{{paint-order:stroke;stroke:var(--paper);stroke-width:3px;stroke-linejoin:round}}
.picture .hit{{fill:none;stroke:transparent;stroke-width:12}}
.picture a:hover .shape,.picture a:focus-visible .shape{{stroke:var(--accent-line);stroke-width:2}}
"""


@cache
def picture_css() -> str:
    """Follows the system's theme, unless a page's root says `data-theme`. Paper is always light."""
    light, dark = _variables(LIGHT, _LIGHT_PAPER), _variables(DARK, _DARK_PAPER)
    tones = "".join(f".picture .{t}{{--fill:var(--{t}-fill);--line:var(--{t}-line)}}\n" for t in LIGHT)
    return (
        f".picture{{{light}}}\n"
        f"@media screen and (prefers-color-scheme:dark){{.picture{{{dark}}}}}\n"
        f"[data-theme=light] .picture{{{light}}}\n"
        f"@media screen{{[data-theme=dark] .picture{{{dark}}}}}{_RULES}{tones}"
    )


def _variables(tones: dict[Tone, Colours], paper: str) -> str:
    return paper + "".join(f";--{tone}-fill:{c.fill};--{tone}-line:{c.line}" for tone, c in tones.items())


@cache
def portable_css() -> str:
    """For a file on its own: plain colours first, as image editors know no CSS variables."""

    values = dict(re.findall(r"(--[\w-]+):(#\w+)", _variables(LIGHT, _LIGHT_PAPER)))
    values |= {"--fill": LIGHT["plain"].fill, "--line": LIGHT["plain"].line}
    plain = re.sub(r"var\((--[\w-]+)\)", lambda match: values[match[1]], _RULES)
    tones = "".join(
        f".{tone} .shape{{fill:{c.fill};stroke:{c.line}}}"
        f".{tone} .line{{stroke:{c.line}}}.{tone} .head{{fill:{c.line}}}\n"
        for tone, c in LIGHT.items()
    )
    return f"{plain.replace('.picture ', '')}{tones}@supports (color:var(--ink)){{\n{picture_css()}}}\n"
