"""The files of a skill whose SKILL.md is at the top of a repository, where most files are not the skill's."""

import re
from collections.abc import Sequence
from pathlib import Path

from skillgraph import limits
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.files.walk import RESOURCE_FOLDERS
from skillgraph.model.paths import files_under, is_markdown, normalised, parent

# Any spelling counts, in code too: a file that is wrongly left out would be missing from an install.
_PATH = re.compile(r"[\w.-]*+(?:[./][\w.-]*+)++")
_ABOUT_THE_REPOSITORY = re.compile(
    r"(?:readme|changelog|contributing|todos?|roadmap|claude|agents)\b", re.IGNORECASE
)


def files_referred_to(root: Path, files: Sequence[str], skill_file: str) -> frozenset[str]:
    """Those that the SKILL.md names, or that Markdown among them does. A resource folder counts whole."""
    known, owned, pending = frozenset(files), {skill_file}, [skill_file]
    while pending:
        path = pending.pop()
        try:
            text, _ = read_text(root / path, path, limits.MARKDOWN_BYTES)
        except UnreadableError:
            continue
        for written in {each.lstrip("/").rstrip(".") for each in _PATH.findall(text)}:
            for place in {normalised(parent(path), written), normalised("", written)}:
                is_folder = written.endswith("/") and place.partition("/")[0] in RESOURCE_FOLDERS
                for found in files_under(files, place) if is_folder else {place} & known:
                    if found not in owned and not _ABOUT_THE_REPOSITORY.match(found):
                        owned.add(found)
                        pending += [found] * is_markdown(found)
    return frozenset(owned)
