"""Keeping the only copy of something that a command replaces or removes."""

from pathlib import Path

import platformdirs

from skillgraph.errors import SkillgraphError
from skillgraph.files.writing import write_atomically


def kept_folder(name: str) -> Path:
    """In the user's data, and not in the cache, which may be deleted at any time."""
    return platformdirs.user_data_path("skillgraph", appauthor=False) / name


def keep_in(file: Path, data: bytes, error_code: str) -> None:
    try:
        for folder in (kept_folder(""), file.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = f"Nothing was changed, as no copy can be kept in {file.parent}: {error.strerror}."
        raise SkillgraphError(message, error_code) from error
    write_atomically(file, data)
