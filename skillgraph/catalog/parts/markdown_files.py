"""What the readers of Markdown parts have in common."""

from collections.abc import Iterator
from contextlib import suppress

from skillgraph.catalog.layout import Layout
from skillgraph.files.text import UnreadableError
from skillgraph.model import paths
from skillgraph.model.document import Document, as_flag, as_text, field_at
from skillgraph.model.finding import Finding
from skillgraph.model.part import NAMED_FOLDERS
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import INSTRUCTION_FILES, PRIVATE_FILES
from skillgraph.runtimes.opencode import BESIDE_SINGULAR

_SOURCE_ENDINGS = (
    *(".py", ".js", ".mjs", ".ts", ".tsx", ".go", ".rs"),
    *(".rb", ".java", ".kt", ".cs", ".php", ".c", ".cpp"),
)
_NO_DEFINITIONS = ("readme.", ".", *map(str.lower, INSTRUCTION_FILES | PRIVATE_FILES))


def invocable_by(document: Document) -> tuple[bool, bool]:
    """Whether its frontmatter lets a user invoke a part, and whether it lets a model."""
    by_user, not_by_model = map(document.fields.get, ("user-invocable", "disable-model-invocation"))
    return by_user is None or as_flag(by_user) is not False, not (not_by_model and as_flag(not_by_model))


def other_names(name: str, *candidates: str | None) -> tuple[str, ...]:
    return tuple({each: None for each in candidates if each and each != name})


def holds_source_code(layout: Layout, folder: str, *, at_any_depth: bool = False) -> bool:
    files = (path for path in layout.files_under(folder) if at_any_depth or paths.parent(path) == folder)
    return any(path.endswith(_SOURCE_ENDINGS) for path in files)


def stated_name(document: Document, default: str) -> str:
    return " ".join((as_text(document.fields.get("name")) or default).split())


def may_define_part(layout: Layout, path: str) -> bool:
    """Whether a file in `agents/` or `commands/` may be one: it is no README, and no skill's own file."""
    folder, _, name = path.rpartition("/")
    if not _is_definition(name) or layout.is_resource(path):
        return False
    # A skill may be called `agents`.
    skill_file = layout.skill_files.get(folder)
    return not skill_file or (skill_file != path and paths.last_part(folder) not in NAMED_FOLDERS)


def in_singular_folders(layout: Layout, type: str) -> Iterator[str]:
    """The described files in OpenCode's `agent/` or `command/`, where that is kept outside `.opencode`.

    Programs have such folders too, so it must be at the root's top, or beside `skill/` or OpenCode's config.
    """
    for path in (path for path in layout.files if f"{type}/" in path):
        above, found, _ = f"/{path}".partition(f"/{type}/")
        if not (found and may_define_part(layout, path)) or layout.is_in_skill(path):
            continue
        skills, *configs = (paths.normalised(above[1:], each) for each in BESIDE_SINGULAR)
        if not above or layout.skills_under(skills) or any(map(layout.is_file, configs)):
            with suppress(UnreadableError):
                fields = layout.document(path)[0].fields
                if "description" in fields and "title" not in fields:
                    yield path


def markdown_at(layout: Layout, path: str) -> list[str]:
    """The definitions in a folder, or the file at a path, whose ending may be left out."""
    below = [each for each in layout.files_under(path) if may_define_part(layout, each)]
    return below + [each for each in (path, path + ".md") if layout.is_file(each)]


def _is_definition(name: str) -> bool:
    name = name.lower()
    return name.endswith(".md") and not name.startswith(_NO_DEFINITIONS)


def field_faults(document: Document) -> Iterator[Finding]:
    """A warning for each field that would be ignored, because it holds the wrong kind of value."""
    for key in ("name", "description"):
        if not isinstance(document.fields.get(key, ""), str):
            message = f"'{key}' must be text, but it holds a list or a mapping, so it is not used."
            yield rules.FRONTMATTER_TYPE.at(
                document.path, document.line_of(key), message, "Put it in quotes."
            )
    workflow = field_at(document.fields, "metadata", "workflow")
    for key in ("follows", "precedes") if workflow else ():
        value = field_at(workflow, key) or []
        if isinstance(value, dict) or not all(isinstance(item, str) for item in value):
            message = f"'metadata.workflow.{key}' must be a list of skill names; anything else is not used."
            yield rules.FRONTMATTER_TYPE.at(
                document.path, document.line_of("metadata", "workflow", key), message
            )
