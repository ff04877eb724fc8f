"""One picture in any of the three notations."""

from skillgraph.output.picture.mermaid import draw_mermaid
from skillgraph.output.picture.model import Drawing, Picture
from skillgraph.output.picture.svg import to_svg


def draw(picture: Picture, format: str) -> Drawing:
    """Write a picture as `mermaid`, `dot` or `svg`."""
    if format == "mermaid":
        return draw_mermaid(picture)
    if format == "dot":
        from skillgraph.output.picture.dot import to_dot

        return Drawing(to_dot(picture))
    if format == "svg":
        return Drawing(to_svg(picture))
    raise ValueError(f"A picture has no format '{format}'.")
