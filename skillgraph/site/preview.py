"""The site that `serve` shows: each page is made when it is asked for, and the whole in the background."""

import contextlib
import gc
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from skillgraph.catalog.load import load_catalog
from skillgraph.errors import SkillgraphError
from skillgraph.site.build import BuiltSite, write_site
from skillgraph.site.content import Content
from skillgraph.site.gather import site_content, site_workspace
from skillgraph.site.moved import MovedPages
from skillgraph.site.on_demand import OnDemandSite
from skillgraph.workspace import Workspace

# After each change the whole build waits this long, so that the page which a reader has open is made first.
_HEAD_START_SECONDS = 1


class LiveSite:
    """`read` takes in changes, `show` puts what it gave on view, and `file` answers a browser."""

    def __init__(self, root: Path | None, output: Path, kit: str | None, heuristic: bool) -> None:
        self._root, self._output, self._kit, self._heuristic = root, output.resolve(), kit, heuristic
        self._workspace: Workspace | None = None
        self._builder = ThreadPoolExecutor(1)
        self._is_changed, self._is_needed, self._is_closed = (threading.Event() for _ in range(3))
        self._pages: OnDemandSite | None = None
        self._build: Future[BuiltSite] | None = None
        self._has_garbage = False
        self.moved_to = MovedPages()

    def read(self, changed: Iterable[str] = ()) -> Workspace:
        self._hold_the_build()
        if self._workspace:
            self._workspace.update(changed)
        else:
            load = partial(load_catalog, self._root)
            self._workspace = site_workspace(load(), load, heuristic=self._heuristic)
        return self._workspace

    def show(self, workspace: Workspace) -> tuple[Content, Future[BuiltSite]]:
        """Returns as soon as pages can be asked for. On SkillgraphError, the last site stays on view."""
        content = site_content(workspace, self._kit, self._heuristic)
        is_reloaded = self._pages is not None and self._pages.planner.content.catalog is not content.catalog
        self._pages, outdated = OnDemandSite(content), self._build
        self.moved_to.follow(self._pages.planner)
        self._hold_the_build()
        self._has_garbage |= is_reloaded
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

    def _hold_the_build(self) -> None:
        self._is_needed.clear()
        self._is_changed.set()

    def _write(self, content: Content) -> BuiltSite:
        def give_way(_: int = 0) -> None:
            while self._is_changed.is_set():
                self._is_changed.clear()
                self._is_needed.wait(_HEAD_START_SECONDS)
            if self._is_closed.is_set():
                raise CancelledError

        give_way()
        # A collection stops every thread, and only a catalog that was read again leaves much to free.
        if self._has_garbage:
            self._has_garbage = False
            gc.collect()
        return write_site(content, self._output, give_way)
