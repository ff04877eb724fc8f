"""Running the jobs of a site, in parallel and only where something changed."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.parallel import parallel_map
from skillgraph.site.cache import BuildCache, Entry, stamp
from skillgraph.site.content import Content
from skillgraph.site.jobs import Job, run_packed, write_files
from skillgraph.site.lock import locked_folder
from skillgraph.site.pages import all_jobs
from skillgraph.site.pages.assets import index_files
from skillgraph.site.publish import publish, published_files, staging_folder

Progress = Callable[[int], None]

# With fewer jobs than this, starting processes costs more than it saves.
_PARALLEL_FROM = 40
# With more skills than this, forked workers cost more memory than new ones.
_AFRESH_FROM = 3000


class Written(NamedTuple):
    """How many pages the site has, and how many of them this build had to make."""

    pages: int
    rebuilt: int


def write_site(content: Content, output: Path, progress: Progress | None = None) -> Written:
    """Build into a resolved folder. `progress` is told the number of pages done so far."""
    try:
        with locked_folder(output):
            old = published_files(output)
            with staging_folder(output) as staging:
                return _Build(content, output, staging, progress).run(old)
    except OSError as error:
        message = f"Cannot write the site to {output}: {error.strerror or error}. Nothing there was changed."
        raise SkillgraphError(message, "write_failed") from error


class _Build:
    def __init__(self, content: Content, output: Path, staging: Path, progress: Progress | None) -> None:
        self._content, self._output, self._staging, self._progress = content, output, staging, progress
        self._cache = BuildCache(output)
        self._entries: dict[str, Entry] = {}
        self._pages = 0

    def run(self, old: list[str]) -> Written:
        tasks = self._outdated(all_jobs(self._content))
        first = list(islice(tasks, _PARALLEL_FROM))
        staged: set[str] = set()
        rebuilt = 0
        results = parallel_map(
            run_packed,
            chain(first, tasks),
            worthwhile=len(first) == _PARALLEL_FROM,
            batch=8,
            afresh=len(self._content.skills) > _AFRESH_FROM,
        )
        for done in results:
            entry = self._entries[done.address]
            self._entries[done.address] = Entry(entry.fingerprint, dict.fromkeys(done.files, ""), done.search)
            staged.update(done.files)
            rebuilt += self._count(done.address)

        searchable = {address: entry.search for address, entry in self._entries.items() if entry.search}
        indexes = index_files(self._content, sorted(self._entries), searchable)
        write_files(str(self._staging), indexes)
        kept = {name for entry in self._entries.values() for name in entry.files}
        publish(self._staging, self._output, sorted(staged | set(indexes)), kept, old)

        for entry in self._entries.values():
            entry.files.update(
                {name: stamp(f"{self._output}/{name}") for name in entry.files if name in staged}
            )
        self._cache.save(self._entries)
        return Written(self._pages, rebuilt)

    def _outdated(self, jobs: Iterator[Job]) -> Iterator[tuple[str, bytes, str]]:
        for job in jobs:
            packed, fingerprint = job.packed()
            entry = self._cache.valid_entry(job.address, fingerprint)
            self._entries[job.address] = entry or Entry(fingerprint, {}, None)
            if entry:
                self._count(job.address)
            else:
                yield job.address, packed, str(self._staging)

    def _count(self, address: str) -> int:
        if not address.endswith(".html"):
            return 0
        self._pages += 1
        if self._progress:
            self._progress(self._pages)
        return 1
