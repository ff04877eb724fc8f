"""Verdicts on any text file of a repository, be it a part's, a manual, a script or settings."""

from collections.abc import Callable, Iterable, Iterator

from skillgraph.files.frontmatter import read_frontmatter
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown
from skillgraph.resolve.index import Index
from skillgraph.resolve.judge import Judge, Verdict
from skillgraph.resolve.search import NameSearch, find_names
from skillgraph.scan.files import scan
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ALL_NAMES, ScanOptions


def verdicts_on(
    index: Index,
    texts: Iterable[tuple[str, str]],
    search: NameSearch,
    judge: Judge,
    as_judged: Callable[[Part], Part] = lambda owner: owner,
) -> Iterator[tuple[Document, list[Verdict]]]:
    """Each of some texts, given with its path under the index's root, and the verdicts on it for each owner.

    `judge` may have an earlier catalog's names. `as_judged` then gives the part that an owner was in it.
    """
    config = index.catalog.config
    options = ScanOptions(frozenset(ALL_NAMES), config.workflow, config.relations)
    for path, text in texts:
        fields, lines, body_start, _ = read_frontmatter(text if is_markdown(path) else "", path)
        whole, verdicts = Document(path, text.encode(), body_start, fields, lines), list[Verdict]()
        file = index.files.get(path) or index.imported.get(path)
        owners = [owner for owner in file.owners if owner.document.utf8] if file else []
        if file and owners:
            places = find_names(
                Markdown(file.document), search.names_in(text), search.doers, is_markdown=True
            )
            for owner in owners:
                verdicts += judge.verdicts(file.document, as_judged(owner), file.facts.names, places)
        # A part's document lacks the hooks in its frontmatter, and the keys of a TOML file.
        if not (file and owners) or file.document.utf8 != whole.utf8:
            markdown, is_prose = Markdown(whole), is_markdown(path) and not owners
            scanned = scan(markdown, options, is_bundled=True).names if is_prose else ()
            places = find_names(markdown, search.names_in(text), search.doers, is_markdown=is_prose)
            if file and owners:
                places = tuple(
                    each for each in places if not file.document.text.startswith(each.written, each.start)
                )
            verdicts += judge.verdicts(whole, as_judged(index.judge.stand_in(path)), scanned, places)
        yield whole, verdicts
