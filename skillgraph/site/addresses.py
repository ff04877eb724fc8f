"""Where each page goes, and the ids within it. An address is a path from the site's top, safe anywhere."""

import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.part import PART_TYPES, Part
from skillgraph.model.paths import last_part
from skillgraph.runs.run import Run
from skillgraph.site.content import Content, grouped

HOME = "index.html"
KITS, FLOWS, RUNS = "kits/index.html", "flows/index.html", "runs/index.html"
REPORTS, FINDINGS = "reports/index.html", "reports/findings.html"
DOCS, USAGE, CATALOGUE = "docs/index.html", "usage/index.html", "catalogue/index.html"
PAGED_TYPES = ("skill", "command", "agent")

_LONGEST = 60
_LONGEST_BYTES = 120
_FILE_ENDING = re.compile(r"(?:/skill)?\.(?:md|markdown|json|ya?ml)(?=#|$)")
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d")

# The site's own ids start with `page.`, and no author's can.
_OUR_IDS = re.compile(r"page\.|fn(?:ref)?\d+(?::\d+)?$")


def slugs(names: Iterable[str], taken: Iterable[str] = (), *, whole_words: bool = False) -> dict[str, str]:
    """A distinct file name for each name, also where letter case is ignored.

    Where two would clash, a hash of the name keeps them apart, so adding a third moves neither.
    """
    used = set(taken)
    wanted = {name: _slug(name, whole_words) for name in names}
    chosen = {}
    for name in sorted(wanted, key=lambda name: (wanted[name] != name, name)):
        slug = wanted[name]
        if slug in used or _RESERVED_ON_WINDOWS.fullmatch(slug):
            slug += _hash(name)
        used.add(slug)
        chosen[name] = slug
    return chosen


def _hash(name: str) -> str:
    return "-" + hashlib.sha256(name.encode("utf-8", "backslashreplace")).hexdigest()[:8]


def _slug(name: str, whole_words: bool = False) -> str:
    """The end of a long name. With `whole_words` it keeps the start of a word that would be cut."""
    folded = _FILE_ENDING.sub("", unicodedata.normalize("NFKC", name).casefold())
    words = "-".join(re.findall(r"[^\W_]+", folded))
    end = words[-_LONGEST:].strip("-")
    whole = words[words.rfind("-", 0, len(words) - len(end)) + 1 :]
    return (whole if whole_words and len(whole.encode()) <= _LONGEST_BYTES else end) or "page"


def _doc_addresses(files: list[str]) -> dict[str, str]:
    """Each file's own path under `docs/`. One that is in `docs/` already does not repeat it."""
    addresses = {}
    for folder, held in grouped(files, _doc_folder).items():
        names = slugs(map(last_part, held), whole_words=True)
        for path in held:
            slug = names.pop(last_part(path), None) or _slug(last_part(path), whole_words=True) + _hash(path)
            addresses[path] = f"{folder}/{slug}/index.html"
    return {path: addresses[path] for path in files}


def _doc_folder(path: str) -> str:
    folders = [slugs([name], whole_words=True)[name] for name in path.removeprefix("docs/").split("/")[:-1]]
    return "/".join(["docs", *folders])


def step_anchor(step_id: str) -> str:
    """Where a step is on its flow's page."""
    return "page.step-" + re.sub(r"[^A-Za-z0-9_-]", lambda match: f".{ord(match[0]):x}.", step_id)


def href(address: str, page: str) -> str:
    """A link from one page to an address."""
    return "../" * page.count("/") + quote(address)


def beside(page: str, name: str) -> str:
    """The address of a file in a page's folder."""
    return posixpath.join(posixpath.dirname(page), name)


class Addresses:
    """The page of everything in a site."""

    def __init__(self, content: Content) -> None:
        self.kit_slugs = slugs(kit.id for kit in content.kits)
        self.kits = {kit.id: f"kits/{self.kit_slugs[kit.id]}/index.html" for kit in content.kits}
        # The page of each skill, agent and command.
        self.nodes: dict[str, str] = {}
        # A link from the site's top to any part. One that has no page is a row of its kit's page.
        self.urls: dict[str, str] = {}
        for kit in self.kits:
            for type_, members in grouped(content.parts_in[kit], lambda part: part.type).items():
                section = PART_TYPES[type_].plural
                start = len(f"{kit}/" if type_ == "skill" else f"{kit}/{section}/")
                names = slugs(member.id[start:] for member in members)
                for member in members:
                    name = names[member.id[start:]]
                    if type_ in PAGED_TYPES:
                        self.nodes[member.id] = f"{section}/{self.kit_slugs[kit]}/{name}/index.html"
                        self.urls[member.id] = quote(self.nodes[member.id])
                    else:
                        self.urls[member.id] = f"{quote(self.kits[kit])}#page.{section}-{quote(name)}"
        self._flows = slugs((flow.id for flow in content.flows), whole_words=True)
        self._runs = slugs((run.path for run in content.runs), whole_words=True)
        self.docs = _doc_addresses(content.docs)
        # The page that shows each README or doc.
        self.documents = self.docs | {
            path: HOME if kit is None else self.kits[kit] for kit, path in reversed(content.readmes.items())
        }

    def flow(self, flow: Flow) -> str:
        return f"flows/{self._flows[flow.id]}/index.html"

    def run(self, run: Run) -> str | None:
        slug = self._runs.get(run.path)
        return slug and f"runs/{slug}/index.html"

    def bundled(self, skill: Part, paths: Iterable[str]) -> dict[str, str]:
        """The pages of a skill's own Markdown files, by path."""
        inside = {path: path.removeprefix(skill.folder + "/") for path in paths}
        names = slugs(inside.values(), taken=["index"], whole_words=True)
        return {path: beside(self.nodes[skill.id], f"{names[name]}.html") for path, name in inside.items()}


def addresses_of(content: Content) -> Addresses:
    """The same object for as long as no edit adds a page or takes one away."""
    pages = (
        [flow.id for flow in content.flows],
        [run.path for run in content.runs],
        content.docs,
        content.readmes,
    )
    return content.index.memory.value(Addresses, (content.kit, pages), lambda: Addresses(content))


def anchor_id(name: str) -> str:
    """The id of an author's anchor: its name, unless that could be an id of the page or of a footnote."""
    return f"page.author-{name}" if _OUR_IDS.match(name) else name


@lru_cache(maxsize=256)  # A page asks several times for each of its own.
def finding_id(finding: Finding) -> str:
    """The id of a finding's place, in any page that shows its file."""
    said = ascii((finding.code, finding.message, finding.suggestion, finding.subject, finding.step))
    return f"page.finding-{finding.line or 0}-{hashlib.sha256(said.encode()).hexdigest()[:8]}"
