"""Texts that tell of the past, when other names were right."""

import re

from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import last_part, relative_to
from skillgraph.scan.occurrence import Occurrence

_CHANGELOG = re.compile(
    r"""(?:^|/)(?:change[-_]?log|release[-_]?notes|creation-log)[^/]*$
    |(?:^|/)(?:changes|history|news|releases|whats[-_]?new|upgrading)(?:\.[\w-]+)*(?<!\.py)(?<!\.[jt]s)$
    |(?:^|/)(?:\.changesets?|change[-_]?logs?(?:\.d)?|release[-_]?notes|releases)/""",
    re.I | re.VERBOSE,
)
# A plan or a journal with a date in its name says how things stood on that day.
_ARCHIVE = re.compile(
    r"(?:^|/)[._]?(?:archive[sd]?|attic)/|(?<!\d)20\d\d-[01]\d-[0-3]\d(?!\d)|\.(?:log|patch|diff|orig|bak)$",
    re.I,
)
_PAST_HEADING = re.compile(
    r"(?i)\W*(?:change ?log|release notes|(?:version|release|revision) history|what.s new|更新日志)"
)


def is_changelog(catalog: Catalog, path: str) -> bool:
    return _CHANGELOG.search(_telling_part(catalog, path)) is not None


def is_archive(catalog: Catalog, path: str) -> bool:
    return _ARCHIVE.search(_telling_part(catalog, path)) is not None


def is_in_a_changelog_section(occurrence: Occurrence) -> bool:
    return any(map(_PAST_HEADING.match, occurrence.context.headings))


def _telling_part(catalog: Catalog, path: str) -> str:
    """A skill, agent or command called `changelog` is none, so its own name does not count."""
    if folder := catalog.skill_folder_of(path):
        return relative_to(path, folder)
    is_own_file = not {"agents", "commands", "prompts"}.isdisjoint(path.split("/")[:-1])
    return path.removesuffix(last_part(path)) if is_own_file else path
