"""What each file is for. Every feature asks here, so that none has to guess from a file's name."""

import re
from typing import Literal

from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import is_markdown, last_part, relative_to

# `part` defines a part, and `bundled` is loaded with a skill. A `template` is meant to be copied, so its
# references hold somewhere else. A `record` tells of the past, when other names were right.
FileRole = Literal["part", "bundled", "documentation", "template", "record", "unrelated"]

_CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:(?:change[-_]?log|release[-_]?notes|creation-log)[^/]*$"
    r"|(?:\.changesets?|change[-_]?logs?(?:\.d)?|release[-_]?notes)/)"
)
# A plan or a journal with a date in its name says how things stood on that day.
_MAY_BE_A_RECORD = re.compile(
    r"""(?:^|/)(?:changes|history|news|releases|whats[-_]?new|upgrading)(?:\.[\w-]+)*(?<!\.py)(?<!\.[jt]s)$
    |(?:^|/)(?:releases|[._]?archive[sd]?|attic)/|(?<!\d)20\d\d-[01]\d-[0-3]\d(?!\d)
    |\.(?:log|patch|diff|orig|bak)$""",
    re.I | re.VERBOSE,
)
_TEMPLATE = re.compile(
    r"(?i)(?:^|/)(?:templates?|assets|examples?|samples?|fixtures|tests|evals)/|(?:^|[/._-])template\.\w+$"
)


class FileRoles:
    """The role of any file in or around a root. What a part loads counts before what a file is called."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._parts = {part.source_path: part for part in (*catalog.unlisted, *catalog.parts)}
        self._skills = {part.folder: part for part in self._parts.values() if part.owns_folder}

    def of(self, path: str) -> FileRole:
        if path in self._parts:
            return "part"
        folder = None if path.startswith("../") else self._catalog.skill_folder_of(path)
        # Without the skill's own name, so that a skill called `changelog` is not taken for one.
        within = relative_to(path, folder or "")
        if _CHANGELOG.search(within):
            return "record"
        if folder is None:
            is_record = _MAY_BE_A_RECORD.search(path)
            return "record" if is_record else "documentation" if is_markdown(path) else "unrelated"
        if _MAY_BE_A_RECORD.search(within) and last_part(path) not in self._skills[folder].document.text:
            return "record"
        return "template" if _TEMPLATE.search(within) else "bundled"


def copy_folder(path: str) -> str:
    """The hidden folder, such as `.claude`, that makes a file one runtime's copy. Empty if there is none."""
    hidden = (each for each in path.split("/")[:-1] if each[:1] == "." and each != "..")
    return next((each for each in hidden if not each.endswith("-plugin")), "")
