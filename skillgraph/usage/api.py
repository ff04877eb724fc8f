"""`skills usage`: reading many conversations against a root, and writing the result."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from skillgraph.catalog.load import load_catalog
from skillgraph.errors import SkillgraphError, require_format
from skillgraph.graph.api import build_graph
from skillgraph.model.catalog import Catalog
from skillgraph.model.config import Config
from skillgraph.model.graph import Graph
from skillgraph.model.paths import PathLike
from skillgraph.usage.json import usage_json
from skillgraph.usage.model import Usage
from skillgraph.usage.overlay import Overlay
from skillgraph.usage.report import usage_markdown, usage_text
from skillgraph.usage.sources import Progress, Sources
from skillgraph.wording import listing

_FORMATS = ("text", "markdown", "html", "json")


def read_usage(
    paths: PathLike | Iterable[PathLike],
    catalog: Catalog | None = None,
    *,
    since: date | None = None,
    progress: Progress | None = None,
) -> Usage:
    """How a catalog's parts were used, from transcripts, folders of them, and saved results.

    `progress` is called with the bytes read and the bytes in all. Raises SkillgraphError if a path does not
    exist, a file that is named is neither a transcript nor a saved result, or no conversation is found.
    """
    given = [Path(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if missing := [path.as_posix() for path in given if not os.path.exists(path)]:
        raise SkillgraphError(f"No such file or folder: {listing(missing)}.", "not_found")
    catalog = catalog or _usual_catalog()
    graph = build_graph(catalog, all_parts=True, heuristic=True) if catalog.parts else Graph()
    sources = Sources(Overlay(catalog, graph), since)
    sources.add_paths(given, progress)
    return sources.usage()


def _usual_catalog() -> Catalog:
    """Where there is no root, the transcripts still say what ran."""
    try:
        return load_catalog()
    except SkillgraphError as error:
        if error.code != "root_not_found":
            raise
    return Catalog(root=Path(), name="Transcripts", config=Config())


def render_usage(usage: Usage, *, format: str = "text", summary: bool = False, colour: bool = False) -> str:
    """Usage as `text`, `markdown`, `html` or `json`. A `summary` names only the root's own parts."""
    require_format(format, _FORMATS)
    if summary:
        usage = usage.summary()
    match format:
        case "text":
            return usage_text(usage, colour=colour)
        case "markdown":
            return usage_markdown(usage)
        case "html":
            from skillgraph.usage.html import usage_page

            return usage_page(usage)
        case _:
            return usage_json(usage, summary=summary)
