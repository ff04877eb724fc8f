"""The one scanner of references. It knows forms, not names: `analysis.resolve` says what each one names."""

from collections.abc import Iterator

from skillgraph.model.config import WorkflowConfig
from skillgraph.model.document import Document
from skillgraph.model.mention import Mention
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions.fields import field_mentions
from skillgraph.read.mentions.statements import related_lists, workflow_statements


def scan(
    document: Document,
    workflow: WorkflowConfig,
    *,
    heuristic: bool = True,
    delegations: bool = True,
    markdown: Markdown | None = None,
) -> Iterator[Mention]:
    """Every reference in a file. The flags leave out the passes over its whole text."""
    markdown = markdown or Markdown.of(document)
    yield from field_mentions(document, markdown)
    yield from workflow_statements(markdown, document.path, workflow)
    yield from scan_bundled(markdown, document.path, heuristic=heuristic, delegations=delegations)


def scan_bundled(
    markdown: Markdown, path: str, *, heuristic: bool = True, delegations: bool = True
) -> Iterator[Mention]:
    """The references that any text can hold. A skill's reference file has no fields and no workflow."""
    if heuristic:
        from skillgraph.read.mentions.text import text_mentions

        yield from related_lists(markdown, path)
        yield from text_mentions(markdown, path)
    if delegations:
        from skillgraph.read.mentions.delegations import delegation_mentions

        yield from delegation_mentions(markdown)
