"""Where a page went when its source was renamed, so that the preview's browser can follow it."""

from skillgraph.site.pages.planner import Planner

# What a source can be known by after a rename, the surest first.
_Marks = tuple[tuple[object, ...], ...]


class MovedPages:
    """The pages that have gone and come since the preview started, by their folders."""

    def __init__(self) -> None:
        self._before: Planner | None = None
        self._gone: dict[str, _Marks] = {}
        self._new: dict[str, _Marks] = {}

    def follow(self, planner: Planner) -> None:
        """Take in the site as it is now."""
        before, self._before = self._before, planner
        # An edit of mere text keeps the list of files, and moves nothing.
        if before is None or before.content.catalog.files is planner.content.catalog.files:
            return
        old, now = _marks(before), _marks(planner)
        self._gone = {folder: marks for folder, marks in (self._gone | old).items() if folder not in now}
        self._new = {
            folder: marks for folder, marks in now.items() if folder in self._new or folder not in old
        }

    def __call__(self, address: str) -> str | None:
        """The address that has taken the place of this one, if just one has."""
        folder, _, file = address.rpartition("/")
        for mark in self._gone.get(folder, ()):
            heirs = [each for each, marks in self._new.items() if mark in marks]
            if len(heirs) == 1 and all(mark):
                return f"{heirs[0]}/{file}"
        return None


def _marks(planner: Planner) -> dict[str, _Marks]:
    content, addresses = planner.content, planner.addresses
    found: dict[str, _Marks] = {}
    for part_id, address in addresses.nodes.items():
        part = content.nodes[part_id]
        said = (part.source_path, part.name, part.description, hash(part.document.utf8))
        found[address] = tuple((part.type, each) for each in said)
    for kit in content.kits:
        names = tuple(part.name for part in content.members_in[kit.id])
        found[addresses.kits[kit.id]] = (("kit", f"/{kit.path}"), ("kit", names))
    for path, address in addresses.docs.items():
        found[address] = (("doc", hash(content.file_at(path).document.utf8)),)
    return {address.rpartition("/")[0]: marks for address, marks in found.items()}
