"""The logo, stylesheets and templates that a config names. They must be files of the config's own project."""

from pathlib import Path

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.text import UnreadableError, read_bytes
from skillgraph.model.catalog import Catalog
from skillgraph.output.templates import Overrides, read_overrides


def theme_file(catalog: Catalog, file: Path, key: str, endings: tuple[str, ...]) -> bytes:
    """The content of a file that the setting `key` names."""
    if file.suffix.lower() not in endings:
        raise SkillgraphError(f"{key}: {file} does not end in {', '.join(endings)}.", "bad_config")
    _project_holding(catalog, file, key)
    try:
        return read_bytes(file, str(file), limits.IMAGE_BYTES)
    except UnreadableError as error:
        raise SkillgraphError(f"{key}: {error.finding}", "bad_config") from None


def theme_templates(catalog: Catalog) -> Overrides | None:
    if (folder := catalog.config.site.templates) is None:
        return None
    project = _project_holding(catalog, folder, "site.templates")
    if not folder.is_dir():
        raise SkillgraphError(f"site.templates: there is no folder {folder}.", "bad_config")
    return read_overrides(folder, project)


def _project_holding(catalog: Catalog, path: Path, key: str) -> Path:
    project = project_of(catalog.config.file.parent if catalog.config.file else catalog.root)
    if reason := refusal(path, project):
        raise SkillgraphError(f"{key}: {path} is not read: it {reason}.", "bad_config")
    return project
