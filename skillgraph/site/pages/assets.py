"""The files that are not pages: styles, scripts, and what other programs read."""

from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from skillgraph.output import markdown as markdown_text
from skillgraph.output.picture.svg import picture_css
from skillgraph.output.templates import asset_text
from skillgraph.schemas import KINDS, schema_text
from skillgraph.site.content import Content
from skillgraph.site.jobs import Job, Output, encoded, text_file
from skillgraph.site.markdown.page_text import IMAGE_ENDINGS
from skillgraph.site.pages.planner import Planner
from skillgraph.site.theme import extra_styles, theme_file

_STYLES = ("base", "viewer", "run", "layout", "components", "prose", "offer", "home", "map", "flow", "search")
_SEARCH_SCRIPTS = ("search-words", "search-rank", "search-passage", "search")
_SCRIPTS = ("page", *_SEARCH_SCRIPTS, "catalogue", "install", "table-tools", "viewport", "viewer", "flow")
_MAP_SCRIPTS = ("map-atlas", "map-column", "map-stage", "map-panel", "map-jump", "map")

# A line of llms.txt: a name, its address and its description.
_Entry = tuple[str, str, str | None]


def theme_jobs(planner: Planner) -> Iterator[Job]:
    """What every page loads."""
    content, settings = planner.content, planner.content.catalog.config.site
    yield Job("assets/site.css", _fixed_files, ())
    if settings.logo and planner.site.logo:
        logo = theme_file(content.catalog, settings.logo, "site.logo", IMAGE_ENDINGS)
        yield Job(planner.site.logo, Output, ({planner.site.logo: logo},))
    for address, data in extra_styles(content.catalog).files.items():
        yield Job(address, Output, ({address: data},))


def data_jobs(planner: Planner) -> Iterator[Job]:
    """The files for other programs."""
    content = planner.content
    yield Job("schemas/skills.graph.json", _schemas, ())
    yield Job("graph.json", text_file, ("graph.json", content.graph_json))
    yield Job("graph.all.json", text_file, ("graph.all.json", content.whole_json))
    yield Job(
        "llms.txt",
        _llms_file,
        (content.title, content.description, planner.site.base_url or "", _llms_sections(planner)),
    )


def sitemap_jobs(content: Content, addresses: list[str]) -> Iterator[Job]:
    """The sitemap, which needs every page to be known."""
    if base := content.catalog.config.site.base_url:
        pages = (escape(f"{base.rstrip('/')}/{quote(each)}") for each in addresses if each.endswith(".html"))
        text = (
            '<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
            + "".join(f"<url><loc>{page}</loc></url>\n" for page in pages)
            + "</urlset>\n"
        )
        yield Job("sitemap.xml", text_file, ("sitemap.xml", text))


def _fixed_files() -> Output:
    texts = {
        "assets/site.css": picture_css() + "\n".join(asset_text(f"{name}.css") for name in _STYLES),
        "assets/icon.svg": asset_text("icon.svg"),
        "assets/site.js": "\n".join(asset_text(f"{name}.js") for name in _SCRIPTS),
        "assets/map.js": "\n".join(asset_text(f"{name}.js") for name in _MAP_SCRIPTS),
    }
    return Output({address: encoded(text) for address, text in texts.items()})


def _schemas() -> Output:
    return Output({f"schemas/{kind}.json": encoded(schema_text(kind)) for kind in KINDS})


def _llms_sections(planner: Planner) -> list[tuple[str, list[_Entry]]]:
    content, addresses = planner.content, planner.addresses
    sections = []
    for kit in content.offered_kits:
        members = (each for each in content.members_in[kit.id] if each.role == "shipped")
        sections.append((kit.id, [(*planner.link(each), each.description) for each in members]))
    if content.docs:
        sections.append(("Docs", [(path, quote(address), None) for path, address in addresses.docs.items()]))
    if content.flows:
        flows = [(flow.name, quote(addresses.flow(flow)), flow.description) for flow in content.flows]
        sections.append(("Flows", flows))
    graphs: list[_Entry] = [
        ("graph.json", "graph.json", "The skills and their edges, with evidence."),
        ("graph.all.json", "graph.all.json", "The same for every part and every kind of relation."),
    ]
    return [*sections, ("Optional", graphs)]


def _llms_file(
    title: str, summary: str | None, base: str, sections: list[tuple[str, list[_Entry]]]
) -> Output:
    as_text = markdown_text.escape
    lines = [f"# {as_text(title)}", "", f"> {as_text(summary or 'A collection of agent skills.')}"]
    for heading, entries in sections:
        lines += ["", f"## {as_text(heading)}", ""]
        lines += (
            f"- [{as_text(name)}]({base}{url})" + (f": {as_text(description)}" if description else "")
            for name, url, description in entries
        )
    return text_file("llms.txt", "\n".join(lines) + "\n")
