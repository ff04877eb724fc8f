"""Instruction files, which a runtime loads without being asked: CLAUDE.md, AGENTS.md, rules and the like."""

from collections.abc import Iterable, Iterator

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.parts.markdown_files import holds_source_code
from skillgraph.model import paths

_ENDINGS = (".md", ".mdc")


def find(layout: Layout, offered: Iterable[str]) -> Iterator[str]:
    yield from filter(_is_instructions, offered)
    for folder in layout.kit_folders:
        rules = paths.normalised(folder, "rules")
        # A linter keeps its rules, and their manual, in a folder of this name too.
        if layout.files_under(rules) and not holds_source_code(layout, rules, at_any_depth=True):
            yield from (path for path in find_listed(layout, rules) if not layout.is_in_skill(path))


def find_listed(layout: Layout, path: str) -> list[str]:
    return list(filter(_is_instructions, [path] if layout.is_file(path) else layout.files_under(path)))


def _is_instructions(path: str) -> bool:
    name = paths.last_part(path).lower()
    return (
        name.endswith(_ENDINGS)
        and not name.startswith(("readme.", ".", "skill.md"))
        and ".local." not in name
    )


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    document, faults = layout.document(file.path)
    # Cursor's `globs: *.py` is not YAML, and need not be.
    layout.other_findings += [each for each in faults if not each.code.startswith("frontmatter-")]
    name = paths.last_part(file.path)
    yield Definition(file, document, name, name, paths.relative_to(file.path, file.kit_folder))
