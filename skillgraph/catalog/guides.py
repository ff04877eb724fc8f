"""The documents in which authors teach their workflow."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from skillgraph.catalog.roles import DOCS_FOLDERS, FileRoles, main_readmes
from skillgraph.files.gate import is_hidden
from skillgraph.languages import Cue
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import is_markdown, last_part, normalised, parent
from skillgraph.scan.files import read_bundled
from skillgraph.scan.markdown import Markdown, OverLimitError

_CALLED_A_GUIDE = Cue("{guide_files}", any_case=True)
_NO_GUIDE = Cue("{no_guide_files}", any_case=True)
_MOST = 40


def guides_of(catalog: Catalog, roles: FileRoles) -> list[str]:
    """The READMEs, then the documentation that is called a guide or that the root's README links to."""
    readmes = main_readmes(catalog)
    markdown = {*filter(is_markdown, catalog.files)}
    homes = {"", *readmes, *DOCS_FOLDERS}
    called = (
        path
        for path in markdown
        if (parent(path) in homes or path.partition("/")[0] in DOCS_FOLDERS) and path.count("/") < 3
        if _CALLED_A_GUIDE.search(_as_words(path)) and not is_hidden(path)
    )
    others = _may_be_guides(catalog, roles, {*called, *_linked(catalog, readmes.get(""))})
    shallowest = sorted(others, key=lambda path: (path.count("/"), path))[:_MOST]
    return [*(path for path in readmes.values() if roles.of(path) == "documentation"), *shallowest]


def is_called_a_guide(path: str) -> bool:
    return bool(_CALLED_A_GUIDE.search(_as_words(last_part(path)))) and not is_hidden(path)


def linked_guides(catalog: Catalog, roles: FileRoles) -> set[str]:
    """The documentation that the root's README links to, by its path or by that of its folder."""
    linked = {*_linked(catalog, main_readmes(catalog).get(""))}
    return _may_be_guides(catalog, roles, linked | {f"{folder}/README.md" for folder in linked})


def _may_be_guides(catalog: Catalog, roles: FileRoles, paths: set[str]) -> set[str]:
    return {
        path
        for path in paths.intersection(catalog.files).difference(catalog.readmes)
        if is_markdown(path) and roles.of(path) == "documentation" and not _NO_GUIDE.search(_as_words(path))
    }


def _as_words(path: str) -> str:
    return path.replace("_", " ").replace("-", " ")


def _linked(catalog: Catalog, readme: str | None) -> Iterator[str]:
    with suppress(OverLimitError):
        for link in Markdown(read_bundled(catalog, readme)[0]).structure.links if readme else ():
            yield normalised("", unquote(link.destination.partition("#")[0]))
