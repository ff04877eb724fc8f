"""Building the site: its jobs run in parallel, and only where something changed."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from skillgraph.catalog.load import left_out_notes
from skillgraph.checks.causes import by_cause
from skillgraph.errors import SkillgraphError
from skillgraph.files.cache import stamp
from skillgraph.files.globs import glob_matcher
from skillgraph.files.site_folder import Owned, locked_folder, owned_files, publish, staging_folder
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.rules.files import DIAGRAM_NOT_DRAWN
from skillgraph.parallel import parallel_map
from skillgraph.site.cache import BuildCache, Entry
from skillgraph.site.content import Content
from skillgraph.site.gather import quoted, site_content, site_workspace
from skillgraph.site.jobs import Folders, Job, run_packed
from skillgraph.site.pages import all_jobs, reports
from skillgraph.site.pages.assets import sitemap_jobs
from skillgraph.site.pages.planner import Planner
from skillgraph.site.search import index_jobs
from skillgraph.wording import count, listing

DEFAULT_OUTPUT = "build/site"

Progress = Callable[[int], None]

# With fewer jobs than this, starting processes costs more than it saves.
_PARALLEL_FROM = 40
# The same for the groups of the search index, each of which is the work of many pages.
_PARALLEL_GROUPS_FROM = 5


@dataclass(frozen=True, kw_only=True)
class BuiltSite:
    """What a build did. `rebuilt` counts the pages that had changed, and `findings` are those of `check`,
    and one for each diagram that could not be drawn.

    `notes` say what the site lacks, such as the address of its repository, and how to mend that.
    """

    output: Path
    pages: int
    rebuilt: int
    skills: int
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()


def build_site(
    catalog: Catalog,
    output: str | os.PathLike[str] = DEFAULT_OUTPUT,
    *,
    kit: str | None = None,
    heuristic: bool = False,
    strict: bool = False,
    progress: Progress | None = None,
) -> BuiltSite:
    """Build the site into a folder that is new, empty or an earlier site.

    `heuristic` opens the map with prose on, `strict` refuses to build while there is an error or a warning,
    and `progress` is told the number of pages so far. On SkillgraphError the folder is as it was.
    """
    folder = Path(os.path.realpath(output))
    content = site_content(site_workspace(catalog, heuristic=heuristic), kit, heuristic)
    if strict and content.faults:
        message = f"Not built: --strict, and {count(len(content.faults), 'finding')} to mend."
        raise SkillgraphError(message + quoted(content.faults), "strict")
    return write_site(content, folder, progress)


def _unmatched_pages(content: Content) -> Iterator[str]:
    if content.catalog.config.site.pages and content.chosen_pages and not content.catalog.kits:
        yield "warning: site.pages is not published, as the root holds no kit."
    for pattern in content.catalog.config.site.pages:
        if not any(map(glob_matcher([pattern]), content.chosen_pages)):
            yield f"warning: site.pages: '{pattern}' matches no Markdown file under {content.catalog.root}."


def write_site(content: Content, output: Path, progress: Progress | None = None) -> BuiltSite:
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
        self._staged: dict[str, str] = {}
        self._pages = self._rebuilt = 0

    def run(self, old: Owned) -> BuiltSite:
        planner = Planner(self._content)
        self._run_jobs(all_jobs(planner), _PARALLEL_FROM, batch=8)
        found = {DIAGRAM_NOT_DRAWN.at(*each) for entry in self._entries.values() for each in entry.undrawn}
        undrawn = sorted(self._content.wanted(found), key=lambda each: (each.path, each.line))
        self._run_jobs(reports.jobs(planner, undrawn), _PARALLEL_FROM, batch=1)
        digests = {address: entry.search for address, entry in self._entries.items() if entry.search}
        last_jobs = chain(
            index_jobs(digests),
            sitemap_jobs(self._content, sorted(self._entries)),
            planner.well_known.index_jobs(),
        )
        self._run_jobs(last_jobs, _PARALLEL_GROUPS_FROM, batch=1)
        kept = {name for entry in self._entries.values() for name in entry.files}
        theirs, copies = publish(self._staging, self._output, self._staged, kept, old)
        staged = self._staged.keys() - theirs

        for entry in self._entries.values():
            entry.files.update(
                {name: stamp(f"{self._output}/{name}") for name in entry.files if name in staged}
            )
        self._cache.save(self._entries)
        content, notes = self._content, [*planner.notes(), *self._notes_on(theirs)]
        if copies:
            notes.append(f"warning: Edited pages were built anew. Your versions are in {copies}.")
        notes += (f"{each.severity}: {each}" for each in undrawn)
        notes += content.usage.warnings if content.usage else ()
        return BuiltSite(
            output=self._output,
            pages=self._pages,
            rebuilt=self._rebuilt,
            skills=len(content.skills),
            findings=(*content.findings, *undrawn),
            notes=(*left_out_notes(content.catalog), *notes, *_unmatched_pages(content)),
        )

    def _notes_on(self, theirs: set[str]) -> Iterator[str]:
        """A warning of the user's files that stood in the way, unless they are what the build would write."""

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
            for address, files, search, undrawn in results:
                self._entries[address] = Entry(
                    self._entries[address].fingerprint, dict.fromkeys(files, ""), search, undrawn
                )
                self._staged.update(files)
                self._rebuilt += self._count(address)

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


def build_summary(built: BuiltSite, started: float) -> str:
    """One line on a build that began at `started`."""
    changed = f" ({built.rebuilt:,} changed)" if built.rebuilt < built.pages else ""
    severities = [cause.finding.severity for cause in by_cause(built.findings)]  # As `check` counts.
    faults = " and ".join(
        count(severities.count(word), word) for word in ("error", "warning") if word in severities
    )
    skills = f" for {count(built.skills, 'skill')}" if built.skills else ""
    line = f"Built {count(built.pages, 'page')}{changed}{skills}"
    return f"{line} in {time.perf_counter() - started:.1f} s" + (
        f", with {faults} (see `skills check`)." if faults else "."
    )
