"""The stylesheets of `site.extra_css`, with the fonts, images and other stylesheets that they refer to."""

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.site.markdown.page_text import IMAGE_ENDINGS
from skillgraph.site.theme import theme_file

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


class ExtraStyles(NamedTuple):
    """`files` are by their address in the site. `problems` say why an address was left as it is."""

    files: dict[str, bytes]
    sources: list[Path]
    problems: list[str]


def extra_styles(catalog: Catalog) -> ExtraStyles:
    """Raises SkillgraphError if a file that the config itself names cannot be read."""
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
