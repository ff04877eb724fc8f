"""What a reader gives back."""

from typing import NamedTuple

from skillgraph.model.document import Document
from skillgraph.read.kits.layout import PartFile


class Definition(NamedTuple):
    """A part as its file defines it. It becomes a Part in its own kit, and in each that inherits it."""

    file: PartFile
    document: Document
    name: str
    # What it is called on disk: a skill's folder, or another part's file without its ending.
    folder_name: str
    # The end of its id, unless another part of the kit has the same.
    key: str
