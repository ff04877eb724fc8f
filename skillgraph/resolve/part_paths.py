"""Which part a path stands for, when it is written in any text and may count from anywhere."""

import re
from collections import defaultdict
from collections.abc import Iterator

from skillgraph.files.listing import Listing
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import last_part, normalised, parent, upwards
from skillgraph.model.reference import Reference, Resolution
from skillgraph.resolve.certainty import Certainty
from skillgraph.runtimes import RUNTIME_FOLDERS

_VARIABLE = re.compile(r"[$%{}~]")
_REPOSITORY = re.compile(r"([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
_EXACT_FIT = 100


def homes_of(part: Part) -> Iterator[tuple[str, str]]:
    """A part's folder or file, or a hook's or server's scripts, each after the word to search for."""
    if PART_TYPES[part.type].in_settings:
        paths = [each.target for each in part.named_files]
    else:
        paths = [part.folder if part.owns_folder else part.source_path]
    for path in filter(None, paths):
        name = last_part(path)
        stem = part.folder_name if name.startswith(f"{part.folder_name}.") else name.partition(".")[0]
        yield name if part.owns_folder else stem or name, path


class PartPaths:
    """Answers for one catalog. Each reference is a name with the mark `path`."""

    def __init__(self, catalog: Catalog, listing: Listing) -> None:
        self._catalog, self._listing = catalog, listing
        self._homes: dict[str, list[tuple[str, Part]]] = defaultdict(list)
        for part in (*catalog.parts, *catalog.unlisted):
            for word, path in homes_of(part):
                self._homes[word].append((path, part))
        addresses = (address for kit in catalog.kits for address in (kit.repository, kit.homepage) if address)
        self._repositories = {match[1].lower() for each in addresses if (match := _REPOSITORY.search(each))}

    def resolve(self, reference: Reference, file: str) -> list[Resolution]:
        """Each part that the path fits best, from the file that has it."""
        lead, tail = (re.sub(r"\\+", "/", each) for each in (reference.lead, reference.tail))
        ending, _, inside = tail.partition("/")
        written = lead.lstrip("@*!") + reference.name + ending
        fits = [
            Resolution("found", (part,), home, self._fit(written, inside, home, part, file))
            for home, part in self._homes.get(reference.name, ())
            # A command's path is often written without its ending.
            if last_part(home) == last_part(written) or (not tail and part.type in ("agent", "command"))
        ]
        best = max((each.fit for each in fits), default=0)
        fits = [each for each in fits if each.fit == best > 0]
        return [] if not fits or self._reaches_a_namesake(written, file, fits) else fits

    def is_own_address(self, address: str) -> bool:
        """Whether a web address leads into a repository that a manifest names."""
        return any(f"/{each}/" in address.lower() for each in self._repositories)

    def certainty(self, reference: Reference, resolution: Resolution) -> Certainty:
        lead, name, part = reference.lead, reference.name, resolution.matches[0]
        if "://" in lead and not self.is_own_address(lead):
            return "doubtful"
        is_a_file = self._listing.spelling(
            normalised(resolution.home or "", reference.tail.partition("/")[2])
        )
        # `/opt/skills/test/b` is some other program's, unless it is a file that the skill has.
        is_foreign = lead.startswith("/") and RUNTIME_FOLDERS.keys().isdisjoint(lead.split("/"))
        if is_foreign and lead.count("/") > 2 and not ("/" in reference.tail and is_a_file):
            return "doubtful"
        if part.type == "instructions":
            # Every project has a CLAUDE.md or AGENTS.md of its own, which a text may mean as well.
            is_ours = resolution.fit > 1 and (lead.lstrip("@").startswith(("./", "../")) or "rules/" in lead)
            return "likely" if is_ours else "doubtful"
        if resolution.fit > 1:
            return "likely"
        # With no folder before it, `plan/` or `tester.md` could be anything, and "plan/build" is two words.
        if not lead and not is_a_file and re.fullmatch(r"(?:/[\w-]+)+", reference.tail):
            return "word" if name.isalnum() else "doubtful"
        return "doubtful" if lead or name.isalnum() or name in self._catalog.kits_by_id else "likely"

    def _fit(self, written: str, inside: str, home: str, part: Part, file: str) -> int:
        """How many of a path's last steps are those of a part's home. One that leads there is best."""
        steps, own = written.split("/"), [self._catalog.root.name, *home.split("/")]
        steps[-1] = own[-1]
        exact = steps[0] and normalised(parent(file), "/".join(steps)) == home
        if exact and (len(steps) > 1 or last_part(written) != written.partition(".")[0]):
            return _EXACT_FIT if len(steps) > 1 else 1
        pairs = zip(reversed(steps), reversed(own), strict=False)
        same = next((count for count, (one, other) in enumerate(pairs) if one != other), len(steps))
        same = min(same, len(own))
        # An installed skill is at `.claude/skills/plan`, maybe in a group, wherever its source is.
        is_installed = PART_TYPES[part.type].plural in steps[-2:-1] or (
            part.owns_folder
            and steps[-3:-2] == ["skills"]
            and not (steps[-2] in self._homes and steps[-1].isalnum())
        )
        is_own_file = part.owns_folder and inside.lower() == "skill.md"
        if same == 1 and len(steps) > 1 and not (is_installed or is_own_file):
            if steps[-2] == ".." and part.owns_folder and not steps[-1].isalnum():
                return 2
            return 1 if steps[-2] in ("", ".", "..") or _VARIABLE.search(steps[-2]) else 0
        return same + (is_own_file or (is_installed and same == 1))

    def _reaches_a_namesake(self, written: str, file: str, fits: list[Resolution]) -> bool:
        """Whether the path leads to something else of that name, such as a test's `fixtures/skills/plan`."""
        homes = {each.home for each in fits}
        for folder in (*upwards(parent(file)), self._listing.top):
            path = normalised(folder, written.lstrip("/"))
            if self._listing.spelling(path) == path:
                return path not in homes and self._listing.behind_links(path, "") not in homes
        return False
