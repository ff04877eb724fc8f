"""`skills diagram`: a flow as Mermaid, DOT, SVG or JSON."""

from collections.abc import Callable, Mapping

from skillgraph.errors import require_format
from skillgraph.flows.focus import focus
from skillgraph.flows.formats.table import with_traits
from skillgraph.flows.json import flow_json
from skillgraph.flows.picture import flow_picture
from skillgraph.model.flow import Flow
from skillgraph.output.picture.formats import draw
from skillgraph.output.picture.model import Drawing, Picture

FORMATS = ("mermaid", "dot", "svg", "json")


def render_flow(flow: Flow, *, format: str = "mermaid", focus: str | None = None, depth: int = 1) -> str:
    """A flow as `mermaid`, `dot`, `svg` or `json`; with `focus`, only `depth` links around a step."""
    return draw_flow(flow, format, focus, depth).text


def draw_flow(
    flow: Flow,
    format: str,
    around: str | None = None,
    depth: int = 1,
    *,
    outcomes: Mapping[str, str] | None = None,
    picture_of: Callable[[Flow], Picture] = flow_picture,
) -> Drawing:
    """What `render_flow` gives, with notes on what the format could not hold. A run passes the last two."""
    require_format(format, FORMATS)
    flow = with_traits(flow) if around is None else focus(with_traits(flow), around, max(depth, 0))
    return Drawing(flow_json(flow, outcomes)) if format == "json" else draw(picture_of(flow), format)
