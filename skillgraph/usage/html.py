"""The usage report as HTML: a part of the site's page, or a whole file."""

from collections.abc import Mapping

from markupsafe import Markup

from skillgraph.output.templates import Overrides
from skillgraph.runs.report.html import macro, whole_page
from skillgraph.usage.model import Usage
from skillgraph.usage.report import figures, headline, sections


def usage_body(
    usage: Usage, links: Mapping[str, str] | None = None, *, overrides: Overrides | None = None
) -> Markup:
    """All of the report below the page's title. `links` are for the site, whose script sorts one table."""
    shown = [*sections(usage, links)]
    if links and shown:
        shown[0] = shown[0]._replace(table=shown[0].table._replace(sortable=True))
    return macro("usage", overrides)(headline(usage), figures(usage.totals), shown, usage.notes)


def usage_page(usage: Usage) -> str:
    """The report as one file that loads nothing."""
    return whole_page(usage.name, "Usage", usage_body(usage))
