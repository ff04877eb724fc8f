"""Which pipeline a run belongs to. A state records only the pipeline's name."""

from collections.abc import Iterable

from skillgraph.model.flow import Flow
from skillgraph.model.paths import parent, upwards


class PipelineFinder:
    """Finds, among the pipelines of one name, the one that shares most folders with a run's file."""

    def __init__(self, flows: Iterable[Flow]) -> None:
        self._under: dict[tuple[str, str], str] = {}
        pipelines = (flow for flow in flows if flow.traits.is_called_by_name)
        for flow in sorted(pipelines, key=lambda flow: (flow.path.count("/"), flow.path)):
            for folder in upwards(parent(flow.path)):
                self._under.setdefault((flow.name, folder), flow.path)

    def path_for(self, name: str, run_path: str) -> str | None:
        """The path of the pipeline called `name` that is nearest to `run_path`."""
        found = (self._under.get((name, folder)) for folder in upwards(parent(run_path)))
        return next(filter(None, found), None)
