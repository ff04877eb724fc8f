"""Running the jobs of a site, in parallel and only where something changed."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from skillgraph.errors import SkillgraphError
from skillgraph.parallel import parallel_map
from skillgraph.site.cache import BuildCache, Entry, stamp
from skillgraph.site.content import Content
from skillgraph.site.jobs import Folders, Job, run_packed
from skillgraph.site.lock import locked_folder
from skillgraph.site.ownership import Owned, owned_files
from skillgraph.site.pages import all_jobs
from skillgraph.site.pages.assets import sitemap_jobs
from skillgraph.site.pages.planner import Planner
from skillgraph.site.publish import publish, staging_folder
from skillgraph.site.search import shards
from skillgraph.wording import listing

Progress = Callable[[int], None]

# With fewer jobs than this, starting processes costs more than it saves.
_PARALLEL_FROM = 40
# The same for the groups of the search index, each of which is the work of many pages.
_PARALLEL_GROUPS_FROM = 8


class Written(NamedTuple):
    """How many pages the site has, and how many of them this build had to make. `notes` are for the user."""

    pages: int
    rebuilt: int
    notes: list[str]


def write_site(content: Content, output: Path, progress: Progress | None = None) -> Written:
    """Build into a resolved folder. `progress` is told the number of pages done so far."""
    try:
        with locked_folder(output):
            cache = BuildCache(output)
            old = owned_files(output, cache.intact)
            with staging_folder(output) as staging:
                return _Build(content, output, staging, cache, progress).run(old)
    except OSError as error:
        message = f"Cannot write the site to {output}: {error.strerror or error}. Nothing there was changed."
        raise SkillgraphError(message, "write_failed") from error


class _Build:
    def __init__(
        self, content: Content, output: Path, staging: Path, cache: BuildCache, progress: Progress | None
    ) -> None:
        self._content, self._output, self._staging, self._progress = content, output, staging, progress
        self._cache = cache
        self._entries: dict[str, Entry] = {}
        self._staged: set[str] = set()
        self._pages = self._rebuilt = 0

    def run(self, old: Owned) -> Written:
        planner = Planner(self._content)
        self._run_jobs(all_jobs(planner), _PARALLEL_FROM, batch=8)
        digests = {address: entry.search for address, entry in self._entries.items() if entry.search}
        last_jobs = chain(
            shards.jobs(digests),
            sitemap_jobs(self._content, sorted(self._entries)),
            planner.well_known.index_jobs(),
        )
        self._run_jobs(last_jobs, _PARALLEL_GROUPS_FROM, batch=1)
        staged = self._staged
        kept = {name for entry in self._entries.values() for name in entry.files}
        theirs = publish(self._staging, self._output, sorted(staged), kept, old)
        staged -= theirs

        for entry in self._entries.values():
            entry.files.update(
                {name: stamp(f"{self._output}/{name}") for name in entry.files if name in staged}
            )
        self._cache.save(self._entries)
        return Written(self._pages, self._rebuilt, [*planner.notes(), *self._notes_on(theirs)])

    def _notes_on(self, theirs: set[str]) -> Iterator[str]:
        """Silent about a file such as .nojekyll, which is just what the build would have written."""

        def differs(name: str) -> bool:
            ours, file = self._staging / name, self._output / name
            return not (ours.is_file() and file.is_file() and ours.read_bytes() == file.read_bytes())

        if names := sorted(filter(differs, theirs)):
            yield (
                f"warning: {self._output}: Kept your own {listing(names)}. "
                "Delete a file to hand its address back to the build."
            )

    def _run_jobs(self, jobs: Iterator[Job], parallel_from: int, batch: int) -> None:
        tasks = self._outdated(jobs)
        first = list(islice(tasks, parallel_from))
        results = parallel_map(
            run_packed,
            chain(first, tasks),
            worthwhile=len(first) == parallel_from,
            batch=batch,
            parts_in_memory=len(self._content.catalog.parts),
        )
        # If the build is stopped, the workers must end before their folder is removed.
        with closing(results):
            for done in results:
                entry = self._entries[done.address]
                self._entries[done.address] = Entry(
                    entry.fingerprint, dict.fromkeys(done.files, ""), done.search
                )
                self._staged.update(done.files)
                self._rebuilt += self._count(done.address)

    def _outdated(self, jobs: Iterator[Job]) -> Iterator[tuple[str, bytes, Folders]]:
        for job in jobs:
            packed, fingerprint = job.packed()
            entry = self._cache.valid_entry(job.address, fingerprint)
            self._entries[job.address] = entry or Entry(fingerprint, {}, None)
            if entry:
                self._count(job.address)
            else:
                yield job.address, packed, Folders(str(self._staging), str(self._output))

    def _count(self, address: str) -> int:
        if not address.endswith(".html"):
            return 0
        self._pages += 1
        if self._progress:
            self._progress(self._pages)
        return 1
