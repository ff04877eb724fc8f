"""Whether a runtime passes over a part for what its file holds."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from skillgraph.files.text import UnreadableError
from skillgraph.files.yaml_data import load_yaml
from skillgraph.model.document import Document, as_flag, as_text
from skillgraph.model.finding import Finding
from skillgraph.model.rules.kits import FRONTMATTER_REPEAT
from skillgraph.runtimes import RUNTIMES
from skillgraph.runtimes.loader import Skip

_MEND = "Start the file with ---, then valid YAML, then --- again."


class Subjects(dict[str, str]):
    """A file as runtimes read it: the text of each subject of a `Skip`, found when it is first asked for."""

    __slots__ = ("_document", "_fields", "is_broken", "is_typed", "stated")

    def __init__(self, document: Document, faults: Sequence[Finding] = ()) -> None:
        self._document = document
        self["yaml"] = "marked" * document.has_bom
        self._fields: Mapping[str, object] = document.fields
        self.is_broken = False
        if faults or (document.body_start and not document.utf8.startswith(b"---")):
            self._read_strictly(faults)
        fields = self._fields
        self.stated = " ".join(self["name"].split())
        self.is_typed = "user-invocable" not in fields or as_flag(fields["user-invocable"]) is not False

    def _read_strictly(self, faults: Sequence[Finding]) -> None:
        """skillgraph recovers more from frontmatter than runtimes do. At most, they quote a value."""
        if not self._document.path.endswith(".md") or not self._document.body_start:
            return
        closed = re.fullmatch(r"(?s)---[^\n]*+\n(.*\n)?---\s*", self["frontmatter"])
        block = (closed[1] or "") if closed else ""
        words = {
            "invalid": not closed or not _parses(block),
            "tabs": re.search(r"(?m)^\t", block),
            "repeated": any(each.code == FRONTMATTER_REPEAT.code for each in faults),
        }
        self["yaml"] += " ".join(word for word, holds in words.items() if holds)
        quoted = re.sub(r"(?m)^([\w-]++: ++)(?![|>][+-]?$).*[^\w\s.,()/-].*", r"\1''", block.expandtabs(2))
        self.is_broken = bool(words["invalid"]) and not (closed and _parses(quoted))
        # Letter case matters in a key.
        written = () if self.is_broken else re.findall(r"""(?m)^["']?([\w-]+)""", block)
        self._fields = {key: value for key, value in self._fields.items() if key in written}

    def __missing__(self, subject: str) -> str:
        document = self._document
        if subject in ("body", "text"):  # Too large to keep.
            return document.body if subject == "body" else document.text
        if subject == "frontmatter":
            end = document.body_start
            return self.setdefault(subject, document.utf8[: 4 * end].decode(errors="ignore")[:end])
        return self.setdefault(subject, as_text(self._fields.get(subject)) or "")

    def skip(self, runtime: str, kind: str, in_plugin: bool, own_name: str, listed_name: str) -> Skip | None:
        """The first reason that one runtime has."""
        self["own name"], self["listed name"] = self.stated or own_name, listed_name
        for when, skip in _skips(runtime, kind, in_plugin):
            if when.search(self[skip.subject]):
                if self.is_broken:
                    return skip._replace(reason="it cannot read its frontmatter", mend=_MEND)
                return skip
        return None


@cache
def _skips(runtime: str, kind: str, in_plugin: bool) -> list[tuple[re.Pattern[str], Skip]]:
    skips = (each for each in RUNTIMES[runtime].loader.skips if kind in each.kinds)
    return [(re.compile(each.when), each) for each in skips if each.in_plugins or not in_plugin]


def _parses(block: str) -> bool:
    try:
        load_yaml(block, "")
    except UnreadableError:
        return False
    return True


def skips_that_fit(document: Document) -> list[bool]:
    """All that loading takes from a file's description and its body."""
    subjects, skips = Subjects(document), (skip for each in RUNTIMES.values() for skip in each.loader.skips)
    return [subjects.is_broken, *(bool(re.search(each.when, subjects[each.subject])) for each in skips)]
