"""Building the site."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from skillgraph.catalog.load import left_out_notes
from skillgraph.errors import SkillgraphError
from skillgraph.files.globs import glob_matcher
from skillgraph.model.catalog import Catalog
from skillgraph.scan.facts_cache import FactsCache
from skillgraph.site.build import write_site
from skillgraph.site.built_site import BuiltSite
from skillgraph.site.cache import FACTS, read_cached, write_cached
from skillgraph.site.content import Content
from skillgraph.site.gather import quoted, site_content
from skillgraph.wording import count

DEFAULT_OUTPUT = "build/site"


def build_site(
    catalog: Catalog,
    output: str | os.PathLike[str] = DEFAULT_OUTPUT,
    *,
    kit: str | None = None,
    heuristic: bool = False,
    strict: bool = False,
    progress: Callable[[int], None] | None = None,
) -> BuiltSite:
    """Build the site into a folder that is new, empty or an earlier site.

    `heuristic` opens the map with prose on, `strict` refuses to build while there is an error or a warning,
    and `progress` is told the number of pages so far. On SkillgraphError the folder is as it was.
    """
    folder = Path(os.path.realpath(output))
    facts = FactsCache(read_cached(folder, FACTS))
    content = site_content(catalog, kit, heuristic, facts)
    write_cached(folder, FACTS, facts.to_bytes())
    del facts  # Its bytes are a tenth of a large build's memory.
    if strict and content.faults:
        message = f"Not built: --strict, and {count(len(content.faults), 'finding')} to mend."
        raise SkillgraphError(message + quoted(content.faults), "strict")
    return write_content(content, folder, progress)


def write_content(content: Content, folder: Path, progress: Callable[[int], None] | None) -> BuiltSite:
    """Write the site into a resolved folder."""
    pages, rebuilt, notes = write_site(content, folder, progress)
    return BuiltSite(
        output=folder,
        pages=pages,
        rebuilt=rebuilt,
        skills=len(content.skills),
        findings=content.findings,
        notes=(*left_out_notes(content.catalog), *notes, *_unmatched_pages(content)),
    )


def _unmatched_pages(content: Content) -> Iterator[str]:
    if content.chosen_pages and not content.catalog.kits:
        yield "warning: site.pages is not published, as the root holds no kit."
    for pattern in content.catalog.config.site.pages:
        if not any(map(glob_matcher([pattern]), content.chosen_pages)):
            yield f"warning: site.pages: '{pattern}' matches no Markdown file under {content.catalog.root}."
