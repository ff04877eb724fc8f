"""Putting the kits together."""

from collections import defaultdict
from pathlib import Path

from skillgraph.model import paths
from skillgraph.model.catalog import Catalog, Kit
from skillgraph.model.config import Config
from skillgraph.model.document import Document
from skillgraph.model.finding import Finding, in_order
from skillgraph.model.part import Part
from skillgraph.model.rules import kits as rules
from skillgraph.read.document import read_document
from skillgraph.read.kits.inheritance import ancestors_of, with_inherited
from skillgraph.read.kits.manifests import GROUPS, Group, Manifest
from skillgraph.read.kits.members import Source, duplicate_names, field_faults, make_members, prefixes_of
from skillgraph.read.kits.ownership import RUNTIME_FOLDERS, Owned, Ownership
from skillgraph.read.text import UnreadableError
from skillgraph.read.walk import Tree, walk


def read_catalog(root: Path, config: Config, like: Catalog | None = None) -> Catalog:
    """Everything under a resolved root. Files that are the same in `like` share their memory with it."""
    known = (*like.skills, *like.agents, *like.commands) if like else ()
    return _Assembly(root, config, {member.source_path: member.document for member in known}).catalog()


class _Assembly:
    def __init__(self, root: Path, config: Config, known: dict[str, Document]) -> None:
        self._root, self._config, self._known = root, config, known
        # A root of `.claude` or `.claude/skills` is named after the project that holds it.
        named = root.parent if root.name == "skills" and root.parent.name in RUNTIME_FOLDERS else root
        self._name = config.name or (named.parent if named.name in RUNTIME_FOLDERS else named).name or "root"
        self._tree = walk(root, config.exclude)
        self._findings = self._tree.findings
        self._manifests: dict[str, list[Manifest]] = defaultdict(list)
        self._folders: dict[str, str] = {}
        self._runtimes_in_folder = _runtimes_by_folder(self._tree.files)
        self._sources: dict[tuple[str, Group, bool], list[Source]] = defaultdict(list)

    def catalog(self) -> Catalog:
        self._gather()
        leading = {kit_id: next(iter(self._manifests[kit_id]), None) for kit_id in self._folders}
        ancestors = {kit_id: ancestors_of(kit_id, leading, self._findings) for kit_id in sorted(leading)}
        extended = {ancestor for line in ancestors.values() for ancestor in line}

        kits: list[Kit] = []
        listed: list[Part] = []
        unlisted: list[Part] = []
        for kit_id, line in ancestors.items():
            sources = {
                group: with_inherited([self._sources[each, group, True] for each in (kit_id, *line)])
                for group in GROUPS
            }
            kit = self._kit(kit_id, line, sources["skills"], internal=kit_id == "core" and kit_id in extended)
            kits.append(kit)
            for group in GROUPS:
                (unlisted if kit.internal else listed).extend(make_members(kit, sources[group]))
                unlisted += make_members(kit, self._sources[kit_id, group, False])
                if group != "commands":
                    self._findings += duplicate_names(self._sources[kit_id, group, True])
        listed.sort(key=lambda member: member.id)
        return Catalog(
            root=self._root,
            name=self._name,
            config=self._config,
            kits=tuple(kits),
            parts=tuple(listed),
            unlisted=tuple(unlisted),
            files=tuple(self._tree.files),
            findings=in_order(self._findings),
        )

    def _gather(self) -> None:
        ownership = Ownership(self._tree, self._name, self._findings)
        for manifest in ownership.manifests:
            self._manifests[manifest.id].append(manifest)
            if self._folders.setdefault(manifest.id, manifest.folder) != manifest.folder:
                other = self._manifests[manifest.id][0].path
                message = f"The kit ID '{manifest.id}' is also given by {other}; both are read as one kit."
                self._findings.append(
                    rules.DUPLICATE_KIT.at(manifest.path, None, message, "Rename one of them.")
                )

        documents: dict[str, Document | None] = {}
        for owned in ownership.members():
            if owned.path not in documents:
                read, known = _read(self._tree, owned, self._findings), self._known.get(owned.path)
                documents[owned.path] = known if read and known and read.utf8 == known.utf8 else read
            if document := documents[owned.path]:
                self._add(owned, document)

    def _add(self, owned: Owned, document: Document) -> None:
        self._folders.setdefault(owned.kit_id, owned.kit_folder)
        if owned.group == "skills":
            short_name = paths.last_part(paths.parent(owned.path)) or self._name
        else:
            # A command in a subfolder is called `folder:name`.
            inside = f"/{owned.path}".rpartition("/commands/")[2] if "commands/" in owned.path else ""
            short_name = (inside or paths.last_part(owned.path))[: -len(".md")].replace("/", ":")
        self._sources[owned.kit_id, owned.group, owned.exported].append(Source(owned, document, short_name))
        if not owned.exported and owned.group != "commands":
            manifest = self._manifests[owned.kit_id][0].path
            message = (
                f"'{short_name}' is not among the {owned.group} that {manifest} lists, so it is left out."
            )
            self._findings.append(rules.UNEXPORTED.at(owned.path, None, message))

    def _kit(self, kit_id: str, ancestors: tuple[str, ...], skills: list[Source], *, internal: bool) -> Kit:
        manifests, folder = self._manifests[kit_id], self._folders[kit_id]
        runtimes = {each.runtime for each in manifests if each.runtime} | self._runtimes_in_folder[folder]
        return Kit(
            id=kit_id,
            path=folder,
            manifest=manifests[0].path if manifests else None,
            is_plugin=any(manifest.kind != "kit" for manifest in manifests),
            description=next((manifest.description for manifest in manifests if manifest.description), None),
            version=next((manifest.version for manifest in manifests if manifest.version), None),
            ancestors=ancestors,
            internal=internal or any(manifest.internal for manifest in manifests),
            prefixes=prefixes_of(skills),
            runtime_support=tuple(sorted(runtimes)),
        )


def _runtimes_by_folder(files: list[str]) -> dict[str, set[str]]:
    """The runtimes whose own skills folder, such as `.claude/skills`, each folder holds."""
    runtimes = defaultdict(set)
    for path in files:
        if path.startswith(".") or "/." in path:
            for name, runtime in RUNTIME_FOLDERS.items():
                holder, found, _ = f"/{path}".partition(f"/{name}/skills/")
                if found:
                    runtimes[holder.lstrip("/")].add(runtime)
    return runtimes


def _read(tree: Tree, owned: Owned, findings: list[Finding]) -> Document | None:
    path = owned.path
    try:
        document, faults = read_document(tree.file(path), path)
    except UnreadableError as error:
        findings.append(error.finding)
        return None
    if owned.group == "commands":  # Only its name matters, and it needs no frontmatter.
        return document
    if owned.group == "agents" and not document.body_start:
        findings.append(
            rules.NOT_AN_AGENT.at(path, 1, "This file has no frontmatter, so it is not an agent.")
        )
        return None
    findings += [*faults, *field_faults(document)]
    if owned.group == "skills" and not path.endswith("SKILL.md"):
        message = f"'{paths.last_part(path)}' will not load on Linux, where letter case matters."
        findings.append(rules.FILE_NAME_CASE.at(path, None, message, "Rename it to SKILL.md."))
    if not document.body_start:
        advice = "Start the file with ---, a name, a description and --- again."
        findings.append(rules.FRONTMATTER_MISSING.at(path, 1, "The skill has no frontmatter.", advice))
    return document
