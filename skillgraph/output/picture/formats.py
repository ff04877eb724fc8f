"""One picture in any of the three notations."""

from typing import NamedTuple

from skillgraph.output.picture.model import Picture

# Past either, Mermaid shows an error box in place of the diagram.
MERMAID_ARROWS = 500
MERMAID_CHARACTERS = 50_000


class Drawing(NamedTuple):
    """The text of a picture, and what the user should be told about it."""

    text: str
    notes: tuple[str, ...] = ()


def draw(picture: Picture, format: str) -> Drawing:
    """Write a picture as `mermaid`, `dot` or `svg`."""
    if format == "mermaid":
        return draw_mermaid(picture)
    if format == "dot":
        from skillgraph.output.picture.dot import to_dot

        return Drawing(to_dot(picture))
    if format == "svg":
        from skillgraph.output.picture.svg import to_svg

        return Drawing(to_svg(picture))
    raise ValueError(f"A picture has no format '{format}'.")


def draw_mermaid(picture: Picture, most_characters: int = MERMAID_CHARACTERS) -> Drawing:
    """Mermaid that renders: reduced, and captioned as such, if the whole is past a limit."""
    from skillgraph.output.picture.mermaid import to_mermaid
    from skillgraph.output.picture.reduce import reduce_to_fit

    def fits(candidate: Picture) -> bool:
        if len(candidate.arrows) > MERMAID_ARROWS:
            return False
        # JavaScript counts UTF-16 units.
        return len(to_mermaid(candidate).encode("utf-16-le")) // 2 <= most_characters

    if fits(picture):
        return Drawing(to_mermaid(picture))
    reduced = reduce_to_fit(picture, fits, "to fit Mermaid's limits")
    return Drawing(to_mermaid(reduced), (f"{reduced.captions[-1]} The svg and dot formats show everything.",))
