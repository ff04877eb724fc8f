"""The parts that a build copies into a plugin from elsewhere in its repository."""

from collections.abc import Iterator

from skillgraph.catalog.layout import Layout
from skillgraph.catalog.manifests.manifest import Manifest
from skillgraph.catalog.parts import READERS
from skillgraph.model import paths


def gathered_files(layout: Layout, manifests: list[Manifest]) -> Iterator[str]:
    """Each listed path counts from the nearest folder above the plugin that has it.

    One that leads nowhere is no fault, since only the build knows what it means.
    """
    for manifest in manifests:
        for type, written in manifest.gathers:
            # The build drops the `.agent` of `NAME.agent.md`.
            spellings = (written, written.removesuffix(".md") + ".agent.md")
            places = (
                paths.join(folder, each) for folder in paths.upwards(manifest.folder) for each in spellings
            )
            found = (READERS[type].find_listed(layout, place) for place in places if place)
            yield from next(filter(None, found), ())
