"""The pages of `site.pages`: Markdown that belongs to no part."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from skillgraph.model import paths
from skillgraph.model.document import as_text
from skillgraph.resolve.index import IndexedFile
from skillgraph.site import addresses as at
from skillgraph.site.content import grouped
from skillgraph.site.jobs import Job
from skillgraph.site.pages.page import Page
from skillgraph.site.pages.planner import Menus, Planner

_MARKUP = re.compile(r"!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|<[^>]*>|[*`\[]|\s#+\s*$")


def jobs(planner: Planner) -> Iterator[Job]:
    content, section = planner.content, ("Docs", at.DOCS)
    pages = planner.addresses.docs
    links = {path: (_title(content.file_at(path)), quote(address)) for path, address in pages.items()}
    menus = Menus(section, [*links.values()], "page")
    for path, (title, url) in links.items():
        file = content.file_at(path)
        yield planner.job(
            Page(
                pages[path],
                "doc",
                title,
                as_text(file.document.fields.get("description")),
                (section,),
                menus.around(url),
                source=planner.targets.page_text(path, pages[path], file.owner),
                source_url=planner.targets.source_url(path),
            ),
            path=path,
            findings=planner.file_findings(path),
        )
    if links:
        folders = {
            folder: [links[each] for each in held] for folder, held in grouped(links, paths.parent).items()
        }
        yield planner.job(Page(at.DOCS, "docs", "Docs", menus=menus.around()), folders=folders)


def _title(file: IndexedFile) -> str:
    """What its frontmatter says, else its first heading if that is of the first level, else its name."""
    document = file.document
    first = next(iter(file.facts.anchors.headings.values()), 0)
    line, below, *_ = [*document.text.split("\n", first + 1)[first - 1 :], "", ""] if first else ("", "")
    heading = line.removeprefix("# ") if line.startswith("# ") or below.startswith("=") else ""
    return (
        as_text(document.fields.get("title"))
        or _MARKUP.sub("", heading).strip()
        or paths.last_part(file.path)
    )
