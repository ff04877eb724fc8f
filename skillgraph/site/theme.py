"""The logo, templates and stylesheets that a config names. They must be files of its own project."""

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.text import UnreadableError, read_bytes
from skillgraph.model.catalog import Catalog
from skillgraph.output.templates import Overrides, read_overrides
from skillgraph.site.markdown.page_text import IMAGE_ENDINGS

_KEY = "site.extra_css"
_ENDINGS = (".css", *IMAGE_ENDINGS, ".woff2", ".woff", ".ttf", ".otf", ".eot")
# Comments and other strings are matched too, so that nothing inside one is taken for an address.
_ADDRESS = re.compile(
    rb"""/\*.*?\*/
    | (?P<lead>url\(\s*|@import\s*(?=["']))(?:"(?P<a>[^"\n]*)"|'(?P<b>[^'\n]*)'|(?P<c>[^\s"')]+))
    | "[^"\n]*" | '[^'\n]*'""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_RELATIVE = re.compile(r"(?![A-Za-z][\w+.-]*:|/)([^?#]+)(?:\?[^#]*)?(#[\w-]*)?")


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


class ExtraStyles(NamedTuple):
    """Copied stylesheets. `files` are by their address; `problems` say why a `url()` was left as it is."""

    files: dict[str, bytes]
    sources: list[Path]
    problems: list[str]


def extra_styles(catalog: Catalog) -> ExtraStyles:
    """The stylesheets of `site.extra_css`, with the fonts, images and stylesheets that they refer to.

    Raises SkillgraphError if a file that the config itself names cannot be read.
    """
    copier = _Copier(catalog)
    for number, file in enumerate(catalog.config.site.extra_css, 1):
        copier.add(f"extra-{number}.css", file, theme_file(catalog, file, _KEY, (".css",)))
    return copier.styles


class _Copier:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._names: dict[Path, str] = {}
        self.styles = ExtraStyles({}, [], [])

    def add(self, name: str, file: Path, content: bytes) -> None:
        self._names[file] = name
        if name.endswith(".css"):
            content = _ADDRESS.sub(lambda match: self._rewritten(match, file), content)
        self.styles.files[f"assets/{name}"] = content

    def _rewritten(self, match: re.Match[bytes], stylesheet: Path) -> bytes:
        address = _RELATIVE.fullmatch(
            (match["a"] or match["b"] or match["c"] or b"").decode(errors="replace")
        )
        if address is None or "\0" in unquote(address[1]):
            return match[0]
        file = Path(os.path.normpath(stylesheet.parent / unquote(address[1])))
        if file not in self._names:
            self.styles.sources.append(file)
            try:
                content = theme_file(self._catalog, file, _KEY, _ENDINGS)
            except SkillgraphError as error:
                # This stops no build, as the address may be of a file that the user adds to the site.
                line = match.string.count(b"\n", 0, match.start()) + 1
                reason = str(error).removeprefix(f"{_KEY}: ")
                self.styles.problems.append(f"{stylesheet}:{line}: '{address[1]}' was not copied. {reason}")
                return match[0]
            # Two stylesheets can be alike and still name different files, so the number keeps them apart.
            digest = hashlib.sha256(content).hexdigest()[:8]
            self.add(f"extra-{len(self._names)}-{digest}{file.suffix.lower()}", file, content)
        return match["lead"] + f'"{self._names[file]}{address[2] or ""}"'.encode()
