"""What a Markdown file's links and references lead to in the site, settled before it is rendered."""

import os
import re
from functools import cached_property, lru_cache
from urllib.parse import quote

from skillgraph import limits
from skillgraph.analysis.references import Resolved
from skillgraph.model import paths
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.read.anchors import anchors_in
from skillgraph.read.document import read_document
from skillgraph.read.gate import is_hidden
from skillgraph.read.listing import Listing
from skillgraph.read.markdown import Markdown
from skillgraph.read.text import UnreadableError
from skillgraph.site.addresses import Addresses, href
from skillgraph.site.cache import stamp
from skillgraph.site.content import Content
from skillgraph.site.markdown.source import IMAGE_ENDINGS, Source, Target, local_path

_DESTINATION = re.compile(r"\](?:\(|:)\s*(?:<([^>\n]*)>|((?:[^\s()]|\([^\s()]*\)){1,1000}))")
_MARKDOWN_IN_CODE = re.compile(r"\.md`")


class Sources:
    """Turns documents into self-contained Sources."""

    def __init__(self, content: Content, addresses: Addresses) -> None:
        self._content, self._addresses = content, addresses
        self._catalog = content.catalog
        self._root = str(content.catalog.root)
        self._listing = Listing(content.catalog)
        self._bundled: dict[str, dict[str, str]] = {}
        self._nodes_at: dict[str, dict[str, str]] = {}
        for node in sorted(content.graph.nodes, key=lambda node: node.inherited_from is not None):
            for path in (node.source_path, node.folder) if node.type == "skill" else (node.source_path,):
                self._nodes_at.setdefault(path, {}).setdefault(node.kit_id, node.id)
        self._flows_at = {flow.path: flow for flow in reversed(content.flows)}
        self.read = lru_cache(maxsize=256)(self._read)
        self._anchors = lru_cache(maxsize=1024)(self._anchors_of)

    def source_url(self, path: str, line: int | None = None) -> str | None:
        """Where a file can be seen in its repository, if the config says."""
        base = self._catalog.config.site.source_url
        if base is None:
            return None
        encoded = quote(path, errors="replace")
        address = base.replace("{path}", encoded) if "{path}" in base else f"{base.rstrip('/')}/{encoded}"
        return f"{address}#L{line}" if line else address

    def visible_files(self, skill: Part) -> list[str]:
        """A skill's files, without dotfiles."""
        return [
            path
            for path in self._catalog.files_of(skill)
            if "/." not in "/" + paths.relative_to(path, skill.folder)
        ]

    def bundled_pages(self, skill: Part) -> dict[str, str]:
        """The address of each of a skill's Markdown files that may be published."""
        if skill.id not in self._bundled:
            markdown = [
                path for path in self.visible_files(skill) if path.lower().endswith((".md", ".markdown"))
            ]
            chosen = [path for path in markdown if path not in self._nodes_at]
            self._bundled[skill.id] = self._addresses.bundled(skill, chosen)
        return self._bundled[skill.id]

    def source(self, document: Document, page: str, kit_id: str, references: list[Resolved]) -> Source:
        """A document with all that its page needs to know of other files."""
        text, folder = document.text, paths.parent(document.path)
        targets: dict[tuple[str, str], Target] = {}
        for match in _DESTINATION.finditer(text, document.body_start):
            place = local_path(match[1] or match[2] or "", document.path)
            if place and place not in targets and (target := self._target(*place, page, kit_id)):
                targets[place] = target
        in_code: dict[str, str] = {}
        for match in _MARKDOWN_IN_CODE.finditer(text, document.body_start):
            written = text[max(0, match.start() - 200) : match.end() - 1].rpartition("`")[2]
            # Authors write such paths from the file, or from the skill's folder.
            for base in (folder, self._catalog.skill_folder_of(document.path)):
                path = None if base is None else paths.join(base, written.rpartition("}/")[2])
                if path and path != document.path and (address := self._page_of(path, kit_id)):
                    in_code.setdefault(written, href(address, page))

        mentions: dict[int, dict[str, str]] = {}
        for mention, resolution in references:
            address = self._addresses.nodes.get(resolution.target.id) if resolution.target else None
            if address and address != page and mention.form != "link" and not mention.example:
                mentions.setdefault(mention.line, {})[mention.written] = href(address, page)
        return Source(document.path, document.utf8, document.body_start, page, targets, in_code, mentions)

    def _target(self, path: str, fragment: str, page: str, kit_id: str) -> Target | None:
        if address := self._page_of(path, kit_id):
            anchor = fragment.lower().removeprefix("user-content-")
            if not anchor or anchor in self._anchors(path):
                return Target(href(address, page) + (f"#{quote(anchor)}" if anchor else ""))
            # A link to a line, or to the top, needs no anchor of its own.
            return Target(href(address, page), lost_anchor=not re.fullmatch(r"top|l\d+(-l\d+)?", anchor))
        file = os.path.join(self._root, path)
        if path not in self._paths:
            # The walk leaves out what is excluded, and the files of a skill from outside. They still exist.
            return Target(self.source_url(path)) if self._listing.spelling(path) == path else None
        is_image = path.lower().endswith(IMAGE_ENDINGS) and self._may_publish(path)
        size = stamp(file).partition(":")[0] if is_image else ""
        shown = size and 0 < int(size) <= limits.IMAGE_BYTES
        return Target(self.source_url(path), image=(file, stamp(file)) if shown else None)

    def _page_of(self, path: str, kit_id: str) -> str | None:
        if node_id := self._node_at(path, kit_id):
            return self._addresses.nodes[node_id]
        folder = self._catalog.skill_folder_of(path)
        skill = None if folder is None else self._content.nodes.get(self._node_at(folder, kit_id) or "")
        if skill and (address := self.bundled_pages(skill).get(path)):
            return address
        return self._addresses.flow(self._flows_at[path]) if path in self._flows_at else None

    def _node_at(self, path: str, kit_id: str) -> str | None:
        """The node defined at a path: this kit's own copy, else the original."""
        copies = self._nodes_at.get(path, {})
        return copies.get(kit_id) or next(iter(copies.values()), None)

    @cached_property
    def _paths(self) -> set[str]:
        found = set(self._catalog.files)
        folders = {paths.parent(path) for path in found}
        return found.union(*map(paths.upwards, folders))

    def _may_publish(self, path: str) -> bool:
        """Not a dotfile, nor one in a hidden folder, unless that folder holds the whole skill."""
        return not is_hidden(paths.relative_to(path, self._catalog.skill_folder_of(path) or ""))

    def _read(self, path: str) -> Document | str:
        """A Markdown file, or why it cannot be read."""
        try:
            return read_document(os.path.join(self._root, path), path)[0]
        except UnreadableError as error:
            return error.finding.message

    def _anchors_of(self, path: str) -> frozenset[str]:
        node = self._content.nodes.get(self._node_at(path, "") or "")
        document = node.document if node else None if path in self._flows_at else self.read(path)
        return anchors_in(Markdown.of(document)) if isinstance(document, Document) else frozenset()
