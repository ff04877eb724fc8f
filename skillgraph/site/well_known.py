"""`.well-known/agent-skills/`, from which `npx skills add` installs."""

import hashlib
import io
import json
import os
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.cache import stamp
from skillgraph.files.gate import refusal
from skillgraph.files.text import UnreadableError, read_bytes
from skillgraph.model import paths
from skillgraph.model.document import as_text
from skillgraph.model.part import Part
from skillgraph.model.rules import kits as rules
from skillgraph.runtimes import PRIVATE_FILES
from skillgraph.site.content import Content
from skillgraph.site.jobs import Folders, Job, Output, encoded
from skillgraph.wording import listing

_FOLDER = ".well-known/agent-skills"
_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
# The client's own limits. It passes over a skill that breaks one, and says nothing.
_MOST_FILES, _MOST_BYTES, _LONGEST_NAME, _LONGEST_DESCRIPTION = 1000, 50 * limits.MEGABYTE, 64, 1024
_PRIVATE = re.compile(rf"/\.|/(?:{'|'.join(re.escape(Path(name).stem) for name in PRIVATE_FILES)})\.\w+$")
_INVALID_YAML = frozenset({rules.FRONTMATTER_RECOVERED.code, rules.FRONTMATTER_REPEAT.code})


class _Package(NamedTuple):
    """`files` has each one's name in the skill, its place on disk, its stamp and whether it can be run."""

    name: str
    description: str
    files: tuple[tuple[str, str, str, bool], ...]

    @property
    def url(self) -> str:
        return f"{self.name}.zip" if self.files[1:] else f"{self.name}/SKILL.md"


def fault_for_client(content: Content, skill: Part) -> str | None:
    """Why `npx skills` would pass over a SKILL.md, if it would."""
    if any(each.code in _INVALID_YAML for each in content.reading_faults[skill.source_path]):
        return "its frontmatter is not valid YAML"
    missing = [key for key in ("name", "description") if not as_text(skill.document.fields.get(key))]
    return f"its frontmatter has no {' or '.join(missing)}" if missing else None


class WellKnown:
    """The skills that a site serves, which are none unless `site.installable` is set.

    `names` are by the path of a SKILL.md. `url` is the site's own, if pages can offer it to the client.
    """

    def __init__(self, content: Content) -> None:
        settings = content.catalog.config.site
        self.url = settings.base_url if settings.installable else None
        self.names: dict[str, str] = {}
        self.notes: list[str] = []
        self._is_wanted, self._packages = settings.installable, list[_Package]()
        own_first = sorted(
            (each for each in content.skills if each.role == "shipped") if settings.installable else (),
            key=lambda skill: (bool(skill.inherited_from), bool(skill.variant)),
        )
        skills = {skill.source_path: skill for skill in reversed(own_first)}
        uses = Counter(_name(skill.name) for skill in skills.values() if not skill.variant)
        taken: dict[str, str] = {}
        for path, skill in sorted(skills.items(), key=lambda item: (bool(item[1].variant), item[0])):
            name = _name(skill.name) or _name(skill.folder_name)
            name = _name(f"{skill.kit_id}-{name}") if name and uses[name] > 1 else name
            package = _Package(name, _clipped(skill.description or ""), self._files(content, skill))
            fault = fault_for_client(content, skill) or _fault(package, taken.get(name))
            if fault:
                self.notes.append(f"warning: {path}: site.installable leaves this skill out: {fault}.")
            else:
                self.names[path], taken[name] = name, path
                self._packages.append(package)
        if settings.installable and not self.url:
            self.notes.append(
                "Set site.base_url, so that pages can show how to install from the site itself."
            )

    def _files(self, content: Content, skill: Part) -> tuple[tuple[str, str, str, bool], ...]:
        """Its SKILL.md first. Nothing else of a skill from outside the root, and nothing hidden."""
        root, refused = content.catalog.root, []
        files: list[tuple[str, str, str, bool]] = []
        for path in (skill.source_path, *content.catalog.files_of(skill)):
            file, name = os.path.join(root, path), paths.relative_to(path, skill.folder)
            if _PRIVATE.search(f"/{name}"):
                continue
            if path != skill.source_path and (refusal(file, root) or _leads_to_private(file, root)):
                refused.append(name)
            else:
                files.append((name if files else "SKILL.md", file, stamp(file), os.access(file, os.X_OK)))
        if refusal(root / skill.folder, root):
            reason = "is linked from outside the root, so only its SKILL.md is served"
            self.notes.append(f"warning: {skill.source_path}: This skill {reason}.")
        elif refused:
            self.notes.append(
                f"warning: {skill.source_path}: site.installable leaves out {listing(refused)}."
            )
        return tuple(files)

    def package_jobs(self) -> Iterator[Job]:
        for package in self._packages:
            yield Job(f"{_FOLDER}/{package.url}", _pack, (package,))

    def index_jobs(self) -> Iterator[Job]:
        """These read what `package_jobs` wrote."""
        if self._is_wanted:
            yield Job(f"{_FOLDER}/index.json", _index, (self._packages,), reads_site=True)


def _leads_to_private(file: str, root: Path) -> bool:
    """The gate lets a link into `.claude` and the like, as we read them. Only their skills are for others."""
    target = Path(os.path.realpath(file)).relative_to(root).as_posix()
    return _PRIVATE.search(re.sub(r"/\.[^/]+/skills/", "/", f"/{target}")) is not None


def _name(written: str) -> str:
    plain = "".join(
        each for each in unicodedata.normalize("NFKD", written) if not unicodedata.combining(each)
    )
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))[:_LONGEST_NAME].rstrip("-")


def _clipped(description: str) -> str:
    """The client counts in UTF-16. The SKILL.md keeps the whole text."""
    units = description.encode("utf-16-le", "replace")
    most = _LONGEST_DESCRIPTION * 2
    return description if len(units) <= most else units[: most - 2].decode("utf-16-le", "ignore") + "…"


def _fault(package: _Package, namesake: str | None) -> str | None:
    if not package.name:
        return "neither its name nor its folder's has a letter from a to z, or a digit"
    if namesake:
        return f"{namesake} has its name"
    if len(package.files) > _MOST_FILES:
        return f"it has over {_MOST_FILES:,} files"
    size = sum(int(stamped.partition(":")[0] or 0) for _, _, stamped, _ in package.files)
    return f"its files are over {_MOST_BYTES // limits.MEGABYTE} MB" if size > _MOST_BYTES else None


def _pack(package: _Package) -> Output:
    try:
        contents = [read_bytes(file, file, _MOST_BYTES) for _, file, _, _ in package.files]
    except UnreadableError as error:
        raise SkillgraphError(f"site.installable: {error.finding}", "write_failed") from None
    # The client finds no frontmatter after a BOM, or in UTF-16.
    contents[0] = encoded(contents[0].decode(json.detect_encoding(contents[0]), "replace").lstrip())
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for (name, _, _, can_run), data in zip(package.files, contents, strict=True):
            entry = zipfile.ZipInfo(encoded(name).decode())  # It has a fixed date.
            entry.create_system, entry.external_attr = 3, (0o100755 if can_run else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return Output({f"{_FOLDER}/{package.url}": buffer.getvalue() if contents[1:] else contents[0]})


def _index(folders: Folders, packages: list[_Package]) -> Output:
    skills = [
        {
            "name": each.name,
            "type": "archive" if each.files[1:] else "skill-md",
            "description": each.description,
            "url": each.url,
            "digest": "sha256:" + hashlib.sha256(folders.read(f"{_FOLDER}/{each.url}")).hexdigest(),
        }
        for each in packages
    ]
    text = json.dumps({"$schema": _SCHEMA, "skills": skills}, ensure_ascii=False, indent=1) + "\n"
    # Without .nojekyll, GitHub Pages serves no folder whose name starts with a dot.
    return Output({f"{_FOLDER}/index.json": encoded(text), ".nojekyll": b""})
