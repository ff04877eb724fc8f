"""A site whose files are made one at a time, as a browser asks for them."""

import threading
from itertools import chain

from skillgraph.site.content import Content
from skillgraph.site.jobs import Job
from skillgraph.site.pages import assets, overview_jobs, parts
from skillgraph.site.pages.planner import Planner


class OnDemandSite:
    """Runs a build's jobs one at a time, and so gives the same bytes and raises the same errors."""

    def __init__(self, content: Content) -> None:
        self.planner = Planner(content)
        self._turn = threading.Lock()
        self._files: dict[str, bytes] = {}
        self._planned: dict[str, Job] = {}
        self._unplanned = chain(overview_jobs(self.planner), assets.data_jobs(self.planner))
        for job in assets.theme_jobs(self.planner):
            self._run(job)

    def file(self, address: str) -> bytes | None:
        """None if there is no such file, or if it takes the whole site to make, as the search index does."""
        with self._turn:
            if address not in self._files and (job := self._job_of(address)) and not job.reads_site:
                self._run(job)
            return self._files.get(address)

    def _job_of(self, address: str) -> Job | None:
        for job in parts.jobs(self.planner, near=address):
            if job.address == address:
                return job
        while address not in self._planned and (next_job := next(self._unplanned, None)):
            self._planned[next_job.address] = next_job
        return self._planned.get(address)

    def _run(self, job: Job) -> None:
        self._files.update(job.make(*job.arguments).files)
