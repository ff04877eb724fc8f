"""A Markdown file with all that is needed to render it, and nothing of the rest of the site."""

from typing import NamedTuple

from skillgraph.scan.facts import Anchors

IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")


class Mark(NamedTuple):
    """A finding, at its place in the body. One on a `[label]: target` line shows where the label is used."""

    id: str
    line: int
    severity: str
    message: str
    is_on_definition: bool = False


class Target(NamedTuple):
    """Where a link leads. With no page it has no `href`; `image` is a file to publish, and its stamp.

    `fault` is what `check` says of the link. Without one, `note` says why it leads nowhere in the site.
    """

    href: str | None = None
    image: tuple[str, str] | None = None
    fault: str | None = None
    note: str = ""
    marks: tuple[Mark, ...] = ()


class Span(NamedTuple):
    """A name or a path in the text that has a page, or findings."""

    start: int
    end: int
    href: str | None
    marks: tuple[Mark, ...] = ()


class PageText(NamedTuple):
    """A file to render. `targets` are by a link's path and anchor. Past a limit, it is shown `as_source`.

    `labels` and `summaries` are what its frontmatter gives search, beyond the page's tags and description.
    """

    path: str
    utf8: bytes
    body_start: int
    page: str
    targets: dict[tuple[str, str | None], Target]
    spans: list[Span]
    anchors: Anchors
    as_source: bool
    marks: tuple[Mark, ...] = ()
    labels: tuple[str, ...] = ()
    summaries: tuple[str, ...] = ()
