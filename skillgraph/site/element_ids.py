"""The ids that links lead to within a page. The site's own start with `page.`, and no author's can."""

import hashlib
import re

from skillgraph.model.finding import Finding

_OURS = re.compile(r"page\.|fn(?:ref)?\d+(?::\d+)?$")


def anchor_id(name: str) -> str:
    """The id of an author's anchor: its name, unless that could be an id of the page or of a footnote."""
    return f"page.author-{name}" if _OURS.match(name) else name


def finding_id(finding: Finding) -> str:
    """The id of a finding's place, in any page that shows its file."""
    said = ascii((finding.code, finding.message, finding.suggestion, finding.subject, finding.step))
    return f"page.finding-{finding.line or 0}-{hashlib.sha256(said.encode()).hexdigest()[:8]}"
