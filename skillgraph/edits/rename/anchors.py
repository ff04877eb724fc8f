"""A heading that has the old name gets another anchor, and the links to it must follow."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from skillgraph.edits.patch import Edit
from skillgraph.resolve.index import Index

_ID_OPENS = re.compile(r"""\b(?:id|name)=["']\Z""")


def anchor_edits(index: Index, edits: Iterable[Edit]) -> Iterator[Edit]:
    files = {file.path: file for file in index.with_documents()}
    changed: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for edit in (each for each in edits if each.path in files):
        file = files[edit.path]
        line = file.document.text.count("\n", 0, edit.start) + 1
        is_id = _ID_OPENS.search(file.document.text, max(0, edit.start - 8), edit.start)
        for anchor, at in (file.facts.anchors.ids if is_id else file.facts.anchors.headings).items():
            if at == line:
                changed[file.path, anchor][_in_anchor(edit.old)] = _in_anchor(edit.new)
    skill_files = {skill.folder: skill.source_path for skill in index.catalog.skills}
    for file in files.values() if changed else ():
        for reference, (_, path, reached) in file.paths:
            # The anchor of a path in backticks follows what is `written`.
            start = file.document.text.find("#", reference.start) + 1
            for old, new in changed.get((skill_files.get(path, path), reached or ""), {}).items():
                found = re.compile(re.escape(old), re.IGNORECASE)
                for match in found.finditer(file.document.text, start, start + len(reference.anchor or "")):
                    yield Edit(file.path, match.start(), match[0], new)


def _in_anchor(name: str) -> str:
    return re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-")
