"""Where a reference to a file leads."""

import re
from collections.abc import Callable, Iterator

from skillgraph.catalog.imports import is_in_kits_own_folder, places_of
from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.part import Part
from skillgraph.model.paths import is_markdown, last_part, normalised, parent
from skillgraph.model.reference import PathResolution, Reference
from skillgraph.runtimes import BARE_SKILL_VARIABLE, SKILL_VARIABLES

# The folders that the Agent Skills specification gives a skill.
STANDARD_FOLDERS = frozenset({"references", "assets", "scripts"})
_FOREIGN = PathResolution("foreign")
_MOST_NAMESAKES = 50
_LINK_VARIABLES = (*(f"${{{name}}}/" for name in SKILL_VARIABLES), f"{{{BARE_SKILL_VARIABLE}}}/")
# Browsers and GitHub know these without a heading.
_BUILT_IN_ANCHOR = re.compile(r"top|readme|l\d+(?:c\d+)?(?:-l\d+(?:c\d+)?)?|fn(?:ref)?[-:].+|:~:.*")


class PathResolver:
    """A link counts from its file, as in a browser. Other paths count from wherever an agent would try."""

    def __init__(
        self, catalog: Catalog, listing: Listing, anchors_of: Callable[[str], frozenset[str] | None]
    ) -> None:
        self._catalog = catalog
        self._listing = listing
        self._anchors_of = anchors_of
        self._kits = catalog.kits_by_id
        self._skill_files = {skill.folder: skill.source_path for skill in catalog.skills}
        self._inherited = {
            (skill.kit_id, skill.folder_name): skill.folder
            for skill in catalog.skills
            if skill.inherited_from
        }

    def resolve(self, reference: Reference, document: Document, owner: Part) -> PathResolution:
        """Where a path in a document leads. `owner` is the part that it defines or is bundled with."""
        answer = self._leads(reference, document, owner)
        if answer.status not in ("found", "foreign"):
            # The paths in a file that a symbolic link reaches were written for its true place.
            real = self._listing.behind_links(document.path, "")
            if real and not real.startswith("../"):
                at_home = Document(real, document.utf8)
                answer = self._leads(reference, at_home, self._catalog.part_at(real) or owner)
        file = self._skill_files.get(answer.path, answer.path)
        if not reference.anchor or answer.status != "found" or not is_markdown(file):
            return answer
        anchor, anchors = reference.anchor_name, self._anchors_of(file)
        if anchors is None or (
            anchor not in anchors and (file != answer.path or _BUILT_IN_ANCHOR.fullmatch(anchor))
        ):
            return answer
        return answer._replace(anchor=anchor if anchor in anchors else None)

    def _leads(self, reference: Reference, document: Document, owner: Part) -> PathResolution:
        if reference.mark == "import":
            return self._import(reference.name, document.path, owner)
        if reference.form == "link":
            return self._link(reference.name, document.path, owner)
        if reference.form == "variable":
            return self._from_variable(reference, owner)
        return self._in_text(reference.name, document, owner)

    def _import(self, written: str, file: str, owner: Part) -> PathResolution:
        places = places_of(written, file, owner, self._kits[owner.inherited_from or owner.kit_id].path)
        for place in places:
            if self._listing.spelling(place) == place:
                return PathResolution("found", place)
        if is_in_kits_own_folder(written) and self._listing.spelling(parent(places[-1])):
            return PathResolution("missing", places[-1])
        return self._link(written, file, owner)

    def _link(self, written: str, file: str, owner: Part) -> PathResolution:
        if not written:
            return PathResolution("found", file)
        if written.startswith(_LINK_VARIABLES):
            return self._first(written.partition("/")[2], owner.folder) or _FOREIGN
        if written[0] in "~$":
            return _FOREIGN
        if written[0] == "/":
            # From the top of the repository on GitHub, but just as often a route of some site.
            answer = self._first(written[1:], self._listing.top, "")
            missing = PathResolution("missing", normalised(self._listing.top, written[1:]))
            return answer or (missing if written.endswith("/SKILL.md") else _FOREIGN)
        if answer := self._first(written, parent(file)):
            return answer
        real = self._listing.behind_links(parent(file), written)
        if real is not None and (answer := self._first(real, "")):
            return answer
        path = normalised(parent(file), written)
        if owner.owns_folder and (
            answer := self._first(written, owner.folder) or self._in_inherited(path, owner)
        ):
            return PathResolution("displaced", answer.path)
        # GitHub shows it dead, but an agent that works in the checkout finds it.
        if "/" in written.removeprefix("./") and (answer := self._first(written, self._listing.top)):
            return PathResolution("displaced", answer.path)
        return PathResolution("missing", path)

    def _in_inherited(self, path: str, owner: Part) -> PathResolution | None:
        """Once installed, the skills that a kit inherits stand beside its own."""
        name, _, rest = path.removeprefix(parent(owner.folder) + "/").partition("/")
        folder = self._inherited.get((owner.kit_id, name))
        return None if folder is None else self._first(rest, folder)

    def _from_variable(self, reference: Reference, owner: Part) -> PathResolution:
        if reference.qualifier in SKILL_VARIABLES:
            folders = [owner.folder] if owner.owns_folder else []
        else:
            kits = [self._kits[kit_id] for kit_id in (owner.kit_id, owner.inherited_from) if kit_id]
            # One plugin may have a folder for each runtime, so the loading one comes first.
            own = (each for each in owner.loads if each.is_meant and each.path == owner.source_path)
            folders = [*(each.package.folder for each in own if each.package), *(kit.path for kit in kits)]
            # With no manifest, the root may be only a part of the plugin.
            if not kits[0].manifest and not kits[0].path:
                folders += ["..", self._listing.top]
        if not folders:
            return _FOREIGN
        missing = PathResolution("missing", normalised(folders[0], reference.name))
        return self._first(reference.name, *folders) or missing

    def _in_text(self, written: str, document: Document, owner: Part) -> PathResolution:
        file, home = document.path, owner.folder
        if "/" not in written:
            named = self._bare_name(written, file, home)
            # The command in `plan.md` may well read the user's `PLAN.md`.
            is_namesake = named.status == "case" and (named.path == file or not owner.owns_folder)
            return _FOREIGN if is_namesake else named
        if answer := self._first(written, home, parent(file)):
            return answer
        wider = self._first(written, self._kits[owner.kit_id].path, parent(home), "", self._listing.top)
        if wider and wider.status == "found":
            return wider
        if answer := self._into_a_skill(written, owner, wider):
            return answer
        if not owner.owns_folder:
            return _FOREIGN
        first = written.removeprefix("./").partition("/")[0]
        if first == "..":
            path = normalised(parent(file), written)
            is_ours = written.endswith("/SKILL.md") or not STANDARD_FOLDERS.isdisjoint(written.split("/"))
            return PathResolution("missing", path) if is_ours else _FOREIGN
        if first not in STANDARD_FOLDERS and self._listing.spelling(normalised(home, first)) is None:
            return _FOREIGN
        missing = PathResolution("missing", normalised(home, written))
        return next(self._in_skills_named(written.removeprefix("./"), document), missing)

    def _into_a_skill(
        self, written: str, owner: Part, miscased: PathResolution | None
    ) -> PathResolution | None:
        """As in `.claude/skills/plan/scripts/x.py`: a path from above, into a folder that a skill has."""
        if "skills/" not in written:
            return None
        for folder in (self._kits[owner.kit_id].path, "", self._listing.top):
            path = normalised(folder, written)
            if skill := self._catalog.skill_folder_of(path):
                first, slash, _ = path.removeprefix(skill + "/").partition("/")
                if miscased or (slash and self._listing.spelling(f"{skill}/{first}")):
                    return miscased or PathResolution("missing", path)
        return None

    def _bare_name(self, name: str, file: str, home: str) -> PathResolution:
        # Most are no file at all, such as `np.array`.
        if not self._listing.named(name):
            return _FOREIGN
        folders = (normalised(home, folder) for folder in sorted(STANDARD_FOLDERS))
        return self._first(name, parent(file), home, *folders) or _FOREIGN

    def _in_skills_named(self, written: str, document: Document) -> Iterator[PathResolution]:
        """As in "the `models` skill's `references/catalog.md`": the file of another skill that is named."""
        for path in self._listing.named(last_part(written))[:_MOST_NAMESAKES]:
            folder = self._catalog.skill_folder_of(path)
            if folder and path == f"{folder}/{written}" and last_part(folder) in document.text:
                yield PathResolution("found", path)

    def _first(self, written: str, *folders: str) -> PathResolution | None:
        """The path from the first folder that has it as written, else from one that has it in any case."""
        miscased = None
        for folder in dict.fromkeys(folders):
            path = normalised(folder, written)
            spelling = self._listing.spelling(path)
            if spelling == path:
                return PathResolution("found", path)
            if spelling is not None:
                miscased = miscased or PathResolution("case", spelling)
        return miscased
