"""Whether a model is ever led to read a file."""

import re

from skillgraph.model.finding import Rule
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown, last_part, parent, relative_to, upwards
from skillgraph.resolve.index import Index
from skillgraph.resolve.indexed_file import IndexedFile

# Each page is looked for in every other, so in a larger skill all count as read.
_MOST_PAGES = 200


class Reach:
    """Lowers the severity of faults in the files that nothing leads to."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def capped(self, rule: Rule, file: IndexedFile, *, is_prose: bool) -> Rule:
        """A rule as it holds in a file. In one that no model reads, nothing fails."""
        if rule.severity == "info" or file.path in self._index.imported:
            return rule
        if file.is_document or (self._index.catalog.packages and _is_astray(file.owner)):
            return rule.as_warning
        return rule if self.leads_to(file) else rule.as_note if is_prose else rule.as_warning

    def leads_to(self, file: IndexedFile) -> bool:
        """Whether it is a part's own file, or one that such a file names, however indirectly."""
        index = self._index
        if not file.is_bundled or file.path in index.imported:
            return True
        return file.path in index.of_file(index.files[file.owner.source_path], _reached)


def _is_astray(part: Part) -> bool:
    """Whether a skill stands where no runtime or installer looks, as an old copy of one may."""
    is_found = any(each.package or each.project is not None for each in part.loads)
    return part.owns_folder and not is_found and part.folder.count("/") > 1 and "skills/" not in part.folder


def _reached(index: Index, skill: IndexedFile) -> set[str]:
    reached, rest = [skill], {each.path: each for each in index.files_of(skill.owner)[1:]}
    if len(rest) > _MOST_PAGES:
        return {*rest}
    for file in reached:
        text, folder = file.document.utf8, skill.owner.folder
        reached += [rest.pop(path) for path in [*rest] if names_file(text, relative_to(path, folder))]
    return {each.path for each in reached}


def names_file(text: bytes, path: str) -> bool:
    """Whether a text has a file's name or a module's, or one of its folders with no file's name after it."""
    name = last_part(path) if is_markdown(path) else last_part(path).rpartition(".")[0]
    if name.encode(errors="replace") in text:
        return True
    folders = (last_part(each).encode(errors="replace") for each in upwards(parent(path)) if each)
    return any(
        re.search(re.escape(each) + rb"(?:/(?![\w.-])|/[\w-]*[*<{\[]|[`\"'])", text) for each in folders
    )
