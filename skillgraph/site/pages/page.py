"""One page, from its data to its bytes."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from skillgraph.output.templates import Overrides, environment, reporting_faults
from skillgraph.site.jobs import Output, encoded
from skillgraph.site.markdown.page_text import PageText
from skillgraph.site.pages.introduction import split_introduction
from skillgraph.site.pages.language import language_of
from skillgraph.site.pages.lead import lead
from skillgraph.site.search.record import Listing, Record, make_record, record_address
from skillgraph.wording import one_line, printable

if TYPE_CHECKING:
    from skillgraph.site.markdown.body import Body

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
    language: str | None = None
    # What the collection is made of: "plugin" or "kit".
    kit_noun: str = "kit"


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
    body, file_name = None, page.title if page.kind == "file" else ""
    if page.source:
        from skillgraph.site.markdown.body import render_body

        body = render_body(page.source)
        if file_name and body.title:
            page = page._replace(title=body.title.title)
    values = {
        name: each.make(*each.arguments) if isinstance(each, Later) else each
        for name, each in context.items()
    }
    top = "../" * page.address.count("/")
    values["lead"] = lead(page.description)
    if page.kind in ("home", "kit"):
        values["opening"], values["rest"] = split_introduction(body.html if body else "", page.description)
    values["lang"] = site.language or language_of(
        f"{page.title} {page.description or ''}", str(body.html) if body else ""
    )
    with reporting_faults(site.templates):
        template = environment(site.templates).get_template(f"{page.kind}.html")
        html = template.render(values, site=site, page=page, body=body, top=top, here=quote(page.address))

    record = _search_record(page, body, file_name)
    files = {page.address: encoded(printable(html)), record_address(page.address): record.script}
    return Output(files | (body.files if body else {}), record.digest)


def _search_record(page: Page, body: "Body | None", file_name: str) -> Record:
    where, parent = page.trail[-1] if page.trail else ("", "")
    is_section = parent.count("/") < 2  # Such as "Flows", which the kind says already.
    owner = parent if file_name else ""
    listing = Listing(
        one_line(page.title), page.kind, quote(page.address), "" if is_section else where, owner, file_name
    )
    labels, summaries = [*page.tags], [page.description or ""]
    if page.source:
        labels += page.source.labels
        summaries += page.source.summaries
    if body and body.title and body.title.title != page.title:
        labels.append(body.title.title)
    return make_record(page.address, listing, labels, summaries, str(body.html) if body else "")


def fitted(svg: str) -> Markup:
    """A picture that shrinks to its column, but not so far that its words cannot be read."""
    width = _SVG_WIDTH.match(svg)
    least = int(width[1]) * 3 // 4 if width else 0
    return Markup(svg.replace("<svg ", f'<svg style="min-width:{least}px" ', 1))
