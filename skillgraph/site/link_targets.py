"""The page that each of the index's answers leads to. Nothing is resolved here."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from skillgraph import limits
from skillgraph.files.cache import stamp
from skillgraph.files.gate import is_hidden
from skillgraph.model import paths
from skillgraph.model.document import as_text
from skillgraph.model.finding import Finding
from skillgraph.model.part import Part
from skillgraph.model.reference import PathResolution
from skillgraph.model.rules.references import DEAD_ANCHOR
from skillgraph.scan.facts import Anchors
from skillgraph.site.addresses import HOME, Addresses, anchor_id, finding_id, href
from skillgraph.site.content import Content
from skillgraph.site.markdown.page_text import IMAGE_ENDINGS, Mark, PageText, Span, Target
from skillgraph.site.page_facts import LinkKey, PageFacts, page_facts

_SEARCHED_FIELDS = ("title", "when_to_use", "description")


class LinkTargets:
    """Gives each file what its page needs to know of other files."""

    def __init__(self, content: Content, addresses: Addresses) -> None:
        self._content, self._addresses = content, addresses
        self._catalog = content.catalog
        self._root = str(content.catalog.root)
        self._bundled: dict[str, dict[str, str]] = {}
        self._nodes_at = content.index.memory.value(
            _nodes_at, addresses, lambda: _nodes_at(content, addresses)
        )
        self._flows_at = {flow.path: flow for flow in reversed(content.flows)}
        self._other_pages = {kit.path: addresses.kits[kit.id] for kit in reversed(content.kits)}
        self._other_pages |= {"": HOME, **addresses.documents}
        repository = content.repository
        self._source_url = self._catalog.config.site.source_url or (
            f"{repository.files_url}/{quote(repository.root)}"
            if repository and repository.files_url
            else None
        )

    def source_url(self, path: str, line: int | None = None) -> str | None:
        """Where a file can be seen in its repository, if that is known."""
        base = self._source_url
        if base is None:
            return None
        encoded = quote(path, errors="replace")
        address = base.replace("{path}", encoded) if "{path}" in base else f"{base.rstrip('/')}/{encoded}"
        if not line:
            return address
        # A forge renders Markdown, with no line numbers, unless it is asked for the plain text.
        plain = ("&" if "?" in address else "?") + "plain=1"
        return f"{address}{plain * (paths.is_markdown(path) and 'plain=' not in address)}#L{line}"

    def visible_files(self, skill: Part) -> list[str]:
        """A skill's files, without dotfiles. Those of an installed one are not ours to show."""
        return [
            path
            for path in (() if skill.role == "installed" else self._catalog.files_of(skill))
            if "/." not in "/" + paths.relative_to(path, skill.folder)
        ]

    def bundled_pages(self, skill: Part) -> dict[str, str]:
        """The address of each of a skill's Markdown files that may be published."""
        if skill.id not in self._bundled:
            markdown = [path for path in self.visible_files(skill) if path in self._content.index.files]
            chosen = [path for path in markdown if path not in self._nodes_at]
            self._bundled[skill.id] = self._addresses.bundled(skill, chosen)
        return self._bundled[skill.id]

    def is_in_body(self, finding: Finding) -> bool:
        """Whether a page marks a finding in its text. If not, its place is in the page's list of findings."""
        file = self._content.index.files.get(finding.path) or self._content.index.documents.get(finding.path)
        if file is None or not finding.line or not file.document.utf8:
            return False
        return finding.line > file.document.lines_of_frontmatter

    def page_text(self, path: str, page: str, owner: Part) -> PageText:
        """A file of `owner`, as the page at an address shows it."""
        file = self._content.file_at(path)
        findings = [*filter(self.is_in_body, self._content.findings_in(path))]
        # An anchor that a model would find is only a note, but in a browser it is dead all the same.
        dead = (
            it
            for it in self._content.findings_in(path)
            if it.severity != "info" or it.code == DEAD_ANCHOR.code
        )
        faults = {(each.line, each.subject): each.message for each in dead}
        facts = page_facts(self._content.index, file)
        marks = FileMarks(facts, findings)
        targets: dict[LinkKey, Target] = {}
        addresses = [(span, self._addresses.nodes.get(part_id)) for span, part_id in facts.names[owner.id]]
        for key, span, subject, resolution in facts.paths:
            if key and ((fault := faults.get(subject)) or key not in targets):
                target = self._target(PathResolution(*resolution), path, page, owner.kit_id)
                targets[key] = target._replace(fault=fault, marks=tuple(marks.of_links.get(key, ())))
            elif span:
                addresses.append((span, self._page_of(resolution[1], owner.kit_id)))
        links = {
            span: href(address, page) for span, address in reversed(addresses) if address and address != page
        }
        spans: list[Span] = []
        for start, end in sorted({*links, *marks.of_spans}, key=lambda span: (span[0], -span[1])):
            if not spans or spans[-1].end <= start:
                spans.append(Span(start, end, links.get((start, end)), marks.of_spans.get((start, end), ())))
        document, is_definition = file.document, path == owner.source_path
        if path.endswith(".js"):  # Of a workflow's script, only scraps are kept.
            document, spans = replace(document, utf8=b""), []
        title, use, description = (as_text(document.fields.get(key)) for key in _SEARCHED_FIELDS)
        return PageText(
            path,
            document.utf8,
            document.body_start,
            page,
            targets,
            spans,
            Anchors(*facts.anchors),
            facts.is_over_limit,
            marks.all,
            labels=tuple(filter(None, (title, owner.category if is_definition else None))),
            summaries=tuple(filter(None, (use, None if is_definition else description))),
        )

    def _target(self, resolution: PathResolution, source: str, page: str, kit_id: str) -> Target:
        status, path, anchor = resolution
        if status != "found":
            return Target(note="leads to nothing in the sources")
        fragment = f"#{quote(anchor_id(anchor))}" if anchor else ""
        if path == source:
            return Target(None if anchor is None else fragment or "#", note="is no heading of this page")
        if address := self._page_of(path, kit_id):
            return Target(href(address, page) + fragment)
        file = os.path.join(self._root, path)
        is_image = (
            path.lower().endswith(IMAGE_ENDINGS) and self._catalog.has_file(path) and self._may_publish(path)
        )
        size = stamp(file).partition(":")[0] if is_image else ""
        image = (file, stamp(file)) if size and 0 < int(size) <= limits.IMAGE_BYTES else None
        url = None if path.startswith("..") else self.source_url(path)
        return Target(url, image, note="is in the sources, but not in the site")

    def _page_of(self, path: str, kit_id: str) -> str | None:
        if node_id := self._node_at(path, kit_id):
            return self._addresses.nodes[node_id]
        folder = self._catalog.skill_folder_of(path)
        skill = None if folder is None else self._content.nodes.get(self._node_at(folder, kit_id) or "")
        if skill and (address := self.bundled_pages(skill).get(path)):
            return address
        return (
            self._addresses.flow(self._flows_at[path])
            if path in self._flows_at
            else self._other_pages.get(path)
        )

    def _node_at(self, path: str, kit_id: str) -> str | None:
        """The node defined at a path: this kit's own copy, else the original."""
        copies = self._nodes_at.get(path, {})
        return copies.get(kit_id) or next(iter(copies.values()), None)

    def _may_publish(self, path: str) -> bool:
        """Not a dotfile, nor one in a hidden folder, unless that folder holds the whole skill."""
        return not is_hidden(paths.relative_to(path, self._catalog.skill_folder_of(path) or ""))


def _nodes_at(content: Content, addresses: Addresses) -> dict[str, dict[str, str]]:
    """By path and kit, the ids of the parts that have pages. An original comes before its heirs."""
    found: dict[str, dict[str, str]] = {}
    paged = (content.nodes[node] for node in sorted(addresses.nodes))
    for node in sorted(paged, key=lambda node: node.inherited_from is not None):
        for path in (node.source_path, node.folder) if node.type == "skill" else (node.source_path,):
            found.setdefault(path, {}).setdefault(node.kit_id, node.id)
    return found


class FileMarks:
    """The words that each finding of a file marks: the reference that it names, or else its line."""

    def __init__(self, facts: PageFacts, findings: Sequence[Finding]) -> None:
        self.all = tuple(
            Mark(finding_id(each), each.line or 0, each.severity, each.message) for each in findings
        )
        self.of_links: defaultdict[LinkKey, list[Mark]] = defaultdict(list)
        self.of_spans: dict[tuple[int, int], tuple[Mark, ...]] = {}
        for finding, mark in zip(findings, self.all, strict=True):
            if link := facts.link_subjects.get(subject := (mark.line, finding.subject)):
                self.of_links[link[0]].append(mark._replace(is_on_definition=link[1]))
            elif span := facts.span_subjects.get(subject):
                self.of_spans[span] = (*self.of_spans.get(span, ()), mark)
