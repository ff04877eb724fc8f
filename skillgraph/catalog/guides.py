"""The documents in which authors teach their workflow."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from skillgraph.catalog.roles import DOCS_FOLDERS, FileRoles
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
    readmes: dict[str, str] = {}
    # Of a README and its translations, the one with the shortest name speaks for all.
    for path in sorted(catalog.readmes, key=lambda path: (path.count("/"), len(last_part(path)), path)):
        readmes.setdefault(parent(path), path)
    markdown = {*filter(is_markdown, catalog.files)}
    homes = {"", *readmes, *DOCS_FOLDERS}
    called = (
        path
        for path in markdown
        if (parent(path) in homes or path.partition("/")[0] in DOCS_FOLDERS) and path.count("/") < 3
        if _CALLED_A_GUIDE.search(path.replace("_", " ").replace("-", " ")) and not is_hidden(path)
    )
    linked = _linked(catalog, readmes[""]) if "" in readmes else ()
    others = [
        path
        for path in {*called, *linked} & markdown - {*catalog.readmes}
        if roles.of(path) == "documentation"
        and not _NO_GUIDE.search(path.replace("_", " ").replace("-", " "))
    ]
    others.sort(key=lambda path: (path.count("/"), path))
    return [*(path for path in readmes.values() if roles.of(path) == "documentation"), *others[:_MOST]]


def is_called_a_guide(path: str) -> bool:
    words = last_part(path).replace("_", " ").replace("-", " ")
    return bool(_CALLED_A_GUIDE.search(words)) and not is_hidden(path)


def linked_guides(catalog: Catalog, roles: FileRoles) -> set[str]:
    """The documentation that the root's README links to, by its path or by that of its folder."""
    at_top = sorted((path for path in catalog.readmes if "/" not in path), key=len)
    linked = {each for path in at_top[:1] for each in _linked(catalog, path)}
    linked |= {f"{folder}/README.md" for folder in linked}
    return {
        path
        for path in linked.intersection(catalog.files).difference(catalog.readmes)
        if is_markdown(path) and roles.of(path) == "documentation"
        if not _NO_GUIDE.search(path.replace("_", " ").replace("-", " "))
    }


def _linked(catalog: Catalog, readme: str) -> Iterator[str]:
    with suppress(OverLimitError):
        for link in Markdown(read_bundled(catalog, readme)[0]).structure.links:
            yield normalised("", unquote(link.destination.partition("#")[0]))
