"""The site that `serve` shows: each page is made when it is asked for, and the whole in the background."""

import contextlib
import gc
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from pathlib import Path

from skillgraph.catalog.load import load_catalog, publishable
from skillgraph.errors import SkillgraphError
from skillgraph.memory import Memory
from skillgraph.model.catalog import Catalog
from skillgraph.scan.facts_cache import FactsCache
from skillgraph.site.build import BuiltSite, write_site
from skillgraph.site.content import Content
from skillgraph.site.gather import site_content
from skillgraph.site.on_demand import OnDemandSite

# The whole build waits this long, so that the page which a reader has open is made first.
_HEAD_START_SECONDS = 1


class LiveSite:
    """`read` reads the root again, `show` puts what it gave on view, and `file` answers a browser."""

    def __init__(self, root: Path | None, output: Path, kit: str | None, heuristic: bool) -> None:
        self._root, self._output, self._kit, self._heuristic = root, output.resolve(), kit, heuristic
        self._facts = FactsCache()
        self._of_reading, self._of_checking = Memory(), Memory()
        self._builder = ThreadPoolExecutor(1)
        self._is_needed, self._is_closed = threading.Event(), threading.Event()
        self._pages: OnDemandSite | None = None
        self._build: Future[BuiltSite] | None = None

    def read(self) -> Catalog:
        with self._of_reading:
            return publishable(load_catalog(self._root))

    def show(self, catalog: Catalog) -> tuple[Content, Future[BuiltSite]]:
        """Returns as soon as pages can be asked for. On SkillgraphError, the last site stays on view."""
        with self._of_checking:
            content = site_content(catalog, self._kit, self._heuristic, self._facts)
        self._pages, outdated = OnDemandSite(content), self._build
        self._is_needed.clear()
        self._build = self._builder.submit(self._write, content)
        if outdated:
            outdated.cancel()
        return content, self._build

    def file(self, address: str) -> bytes | None:
        """A file of the site. After None, the output folder has the answer."""
        with contextlib.suppress(SkillgraphError):  # The build reports it, and keeps the last good page.
            if self._pages and (content := self._pages.file(address)) is not None:
                return content
        self.finish()
        return None

    def finish(self) -> None:
        """Wait until the output folder is as current as it can be."""
        awaited = None
        while awaited is not self._build and (awaited := self._build):
            self._is_needed.set()
            with contextlib.suppress(CancelledError):
                awaited.exception()

    def close(self) -> None:
        self._is_closed.set()
        self._is_needed.set()
        self._builder.shutdown(cancel_futures=True)

    def _write(self, content: Content) -> BuiltSite:
        def stop_if_closed(_: int) -> None:
            if self._is_closed.is_set():
                raise CancelledError

        self._is_needed.wait(_HEAD_START_SECONDS)
        stop_if_closed(0)
        gc.collect()  # Free the site before this one.
        return write_site(content, self._output, stop_if_closed)
