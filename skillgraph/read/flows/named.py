"""The flows at a path that a user named, where not being a flow is a fault."""

import posixpath
from pathlib import Path

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.rules import flows as rules
from skillgraph.read.flows.formats import READERS, flows_in
from skillgraph.read.flows.fragments import BLOCKS, assemble_folder
from skillgraph.read.flows.shelf import Shelf
from skillgraph.read.flows.sniff import ENDINGS
from skillgraph.read.flows.source import Source
from skillgraph.read.text import UnreadableError

FORMATS_READ = (
    "The formats that are read: Multi-Agent Pro pipelines, templates and run states (JSON); CHAT_FLOW as "
    "source, compiled graph, agent export or a folder of fragments (JSON); MULTI_AGENT exports (JSON); "
    "Dify exports (YAML); and a SKILL.md written in phases."
)
_INSTEAD = {
    "state": "it is a run state, which `skills diagram` and `skills report` read",
    "history": "it is a history of runs, which `skills compare` reads",
    "registry": "it is a registry of pipelines",
    "chatflow_integration": "it has an 'entry' but no 'nodes', and no fragments are beside it",
}


class NoFlowError(UnreadableError):
    """A path holds no flow. `kind` is what it was recognised as instead, if anything."""

    def __init__(self, path: str, reason: str | None, kind: str | None = None) -> None:
        message = f"This is not a flow: {reason}." if reason else "This is not a flow."
        super().__init__(rules.UNKNOWN_FORMAT.at(path, None, message, FORMATS_READ))
        self.kind = kind


def flows_at(file: Path) -> list[Flow]:
    """The flows of a JSON or YAML file, or of a folder of fragments. Raises UnreadableError if none.

    A fragment or an integration file stands for its whole flow.
    """
    shelf, path = Shelf(Path()), file.as_posix()
    if file.is_dir():
        folder = "" if path == "." else path
        if assembly := assemble_folder(shelf, folder) or assemble_folder(
            shelf, posixpath.join(folder, BLOCKS)
        ):
            return [assembly.flow]
        raise NoFlowError(path, "it is a folder with neither a SKILL.md nor fragments and their integration")
    source = shelf.open(path)
    if isinstance(source, Finding):
        if (glanced := shelf.glance(path)) and isinstance(glanced, Source):
            raise NoFlowError(path, _INSTEAD.get(glanced.kind or ""), glanced.kind)
        is_data = path.lower().endswith(ENDINGS) or glanced is not None
        raise UnreadableError(source) if is_data or not file.is_file() else NoFlowError(path, None)
    if source.kind in ("chatflow_fragment", "chatflow_integration", "chatflow_source"):
        folder = posixpath.dirname(path)
        for each in (folder, posixpath.join(folder, BLOCKS)):
            if (assembly := assemble_folder(shelf, each)) and path in assembly.paths:
                return [assembly.flow]
    if source.kind not in READERS:
        raise NoFlowError(path, _INSTEAD.get(source.kind or "") or _near_miss(source), source.kind)
    return flows_in(source)


def _near_miss(source: Source) -> str | None:
    file = source.value
    if "app" in file and "model_config" in file:
        return "it is a Dify app that has no graph, such as a chat or agent app"
    if "pipeline_name" in file and "agents" in file:
        return "a pipeline must be saved as JSON"
    if "pipeline_name" in file:
        return "it has a 'pipeline_name' but no 'agents'"
    if file["agents"].is_list:
        return "it has 'agents' but no 'pipeline_name'"
    return None
