"""One pass over a file for all that a check needs. It can run in another process."""

from typing import NamedTuple

from skillgraph.model.config import WorkflowConfig
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding
from skillgraph.model.mention import Mention
from skillgraph.model.path_mention import PathMention
from skillgraph.read.markdown import Markdown
from skillgraph.read.mentions import scan, scan_bundled
from skillgraph.read.mentions.paths import path_mentions
from skillgraph.read.texts import read_bundled


class Request(NamedTuple):
    """A member's `document`, or else a bundled file to read. `names` is False if those are known already."""

    path: str
    document: Document | None
    names: bool


class Scan(NamedTuple):
    """A file's references to names and to files, and what went wrong in reading it."""

    mentions: list[Mention]
    paths: list[PathMention]
    findings: list[Finding]


def scan_whole(root: str, workflow: WorkflowConfig, request: Request) -> Scan:
    path, document, names = request
    if document:
        own = Markdown.of(document)
        return Scan(list(scan(document, workflow, markdown=own)) if names else [], path_mentions(own), [])
    markdown, findings = read_bundled(root, path)
    if markdown is None:
        return Scan([], [], findings)
    return Scan(list(scan_bundled(markdown, path)) if names else [], path_mentions(markdown), findings)
