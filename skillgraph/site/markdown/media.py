"""Authors' images and diagrams. Each is shown through `img`, where it can run nothing and load nothing."""

import base64
import hashlib
import re
from importlib.util import find_spec
from typing import NamedTuple

from skillgraph.output.picture.engine import run_graphviz, run_python
from skillgraph.site.addresses import beside

DIAGRAM_LANGUAGES = ("dot", "graphviz", "mermaid")

_LARGEST_DIAGRAM = 50_000
_NAMES_A_FILE = re.compile(
    r"""\b(?:image|imagepath|shapefile|fontpath|stylesheet)[">]?\s*[=/#]|<\s*img\b""", re.I
)
_DOT_DEFAULTS = (
    '{graph[bgcolor=transparent,fontname="Helvetica"];node[fontname="Helvetica",fontsize=11];'
    'edge[fontname="Helvetica",fontsize=10];'
)
_MERMAID = (
    "import sys, mmdr; sys.stdout.buffer.write(mmdr.render(sys.stdin.buffer.read().decode()).svg().encode())"
)
_VIEW_BOX = re.compile(r'viewBox="[-\d.e]+ [-\d.e]+ (\d+)[\d.]* (\d+)')
# Opened by its own address, an SVG is a page of the site, and any of these could run or fetch there.
_ACTIVE_SVG = re.compile(
    rb"[<:](?:script|foreignObject|iframe|embed|object|meta|img|link)|\son\w+\s*=|href\s*=\s*[\"'](?!#)|url\((?![\"']?#)|@import"
    rb"|<!ENTITY|<\?xml-|<(?:\w+:)?(?:set|animate)\b|\0",
    re.IGNORECASE,
)


class Diagram(NamedTuple):
    """A drawn fence, or in `problem` why its source is shown instead."""

    svg: bytes = b""
    width: int = 0
    height: int = 0
    problem: str = ""


def draw_fence(source: str, language: str) -> Diagram:
    """Draw a `dot` or `mermaid` fence, in a process that can be stopped."""
    if len(source) > _LARGEST_DIAGRAM:
        return Diagram(problem="This diagram is too large to draw.")
    if language == "mermaid":
        if find_spec("mmdr") is None:
            return Diagram()
        svg, scale = run_python(_MERMAID, source), 1.0
    elif _NAMES_A_FILE.search(re.sub(r'\\\n|"\s*\+\s*"', "", source)):
        return Diagram(problem="This diagram names a file, so it was not drawn.")
    else:
        svg, scale = run_graphviz(source.replace("{", _DOT_DEFAULTS, 1), "svg", isolated=True), 1.2
    size = _VIEW_BOX.search(svg or "")
    if svg is None or size is None:
        return Diagram(problem="This diagram could not be drawn.")
    return Diagram(svg[svg.find("<svg") :].encode(), round(int(size[1]) * scale), round(int(size[2]) * scale))


def publish_image(data: bytes, ending: str, page: str, files: dict[str, bytes]) -> str:
    """Add an image to a page's files, and give its `src`."""
    if ending == ".svg" and _ACTIVE_SVG.search(data):
        return "data:image/svg+xml;base64," + base64.b64encode(data).decode()
    # The page's name is part of it, so that no two pages own one file.
    name = hashlib.sha256(page.encode() + data).hexdigest()[:16] + ending
    files[beside(page, name)] = data
    return name
