"""One page, from its data to its bytes."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from skillgraph.render.templates import Overrides, environment, reporting_faults
from skillgraph.site.jobs import Output, encoded
from skillgraph.site.markdown.page_text import PageText
from skillgraph.site.pages.lead import lead
from skillgraph.wording import one_line, printable, shorten

# A title, and its address from the site's top.
Link = tuple[str, str]

_SVG_WIDTH = re.compile(r'<svg [^>]*?width="(\d+)"')


class Site(NamedTuple):
    """What every page knows of the site. Addresses are from the site's top."""

    title: str
    description: str | None
    base_url: str | None
    logo: str | None
    stylesheets: tuple[str, ...]
    sections: tuple[Link, ...]
    templates: Overrides | None


class Menu(NamedTuple):
    """A list in the navigation: a page's neighbours, never more than a screen or two of them."""

    heading: Link
    links: list[Link]
    more: Link | None = None


class Later(NamedTuple):
    """A value that is costly to make, and so is made only if its page is."""

    make: Callable[..., Any]
    arguments: tuple[Any, ...]


class Page(NamedTuple):
    """`kind` names the template. `trail` leads from the home page to this one's parent."""

    address: str
    kind: str
    title: str
    description: str | None = None
    trail: tuple[Link, ...] = ()
    menus: tuple[Menu, ...] = ()
    tags: tuple[str, ...] = ()
    source: PageText | None = None
    source_url: str | None = None


def render_page(site: Site, page: Page, context: dict[str, Any]) -> Output:
    body = None
    if page.source:
        from skillgraph.site.markdown.body import render_body

        body = render_body(page.source)
        if page.kind == "file" and body.title:
            page = page._replace(title=body.title.title, tags=(page.title,))  # Search still finds its path.
    values = {
        name: each.make(*each.arguments) if isinstance(each, Later) else each
        for name, each in context.items()
    }
    top = "../" * page.address.count("/")
    with reporting_faults(site.templates):
        template = environment(site.templates).get_template(f"{page.kind}.html")
        values["lead"] = lead(page.description)
        html = template.render(values, site=site, page=page, body=body, top=top, here=quote(page.address))

    headings = [(each.title, each.anchor) for each in body.headings] if body else []
    where = page.trail[-1][0] if page.trail else ""
    description = shorten(page.description or "", 1100)
    entry = [one_line(page.title), page.kind, quote(page.address), where, description, page.tags, headings]
    files = {page.address: encoded(printable(html)), **(body.files if body else {})}
    return Output(files, json.dumps(entry, ensure_ascii=False, separators=(",", ":")))


def fitted(svg: str) -> Markup:
    """A picture that shrinks to its column, but not so far that its words cannot be read."""
    width = _SVG_WIDTH.match(svg)
    least = int(width[1]) * 3 // 4 if width else 0
    return Markup(svg.replace("<svg ", f'<svg style="min-width:{least}px" ', 1))
