"""Where a text has the name of a kit, and how sure that is. It is the judge's part for kits."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.catalog import Kit
from skillgraph.model.document import Document
from skillgraph.model.paths import is_markdown, last_part, normalised, parent, upwards
from skillgraph.model.reference import Context, Reference
from skillgraph.resolve.certainty import Certainty
from skillgraph.resolve.judge import Judge, Verdict
from skillgraph.resolve.wording import Wording
from skillgraph.runtimes import DEFAULT_RUNTIME, PLUGIN_SERVER_PREFIX, TOOL_PREFIX
from skillgraph.runtimes.installers import PLUGIN_ARGUMENT
from skillgraph.scan.markdown import Markdown, OverLimitError

_REACH = 200
_PATH_BEFORE = re.compile(r"""[^\s"'`()\[\]<>,;|=]*[/\\]\Z""")
_STEP_OF_A_NAME = re.compile(r"\w(?:[/.\\:@]|[-_]+)\Z|[./\\:@][/\\]\Z")
_TOOL = re.compile(rf"(?<![\w-]){TOOL_PREFIX}{PLUGIN_SERVER_PREFIX}\Z")
_ARGUMENT = re.compile(PLUGIN_ARGUMENT + r"\Z")
_NOUN_AFTER = Cue(r"""[`*"']* (?:{plugin}|{kit_word})(?!\.\w)""", any_case=True)
_NOUN_BEFORE = Cue(r"""(?:{plugin}|{kit_word}):? [`*"']+\Z""", any_case=True)
_DEFINITE = Cue(r"{definite} \Z", any_case=True)
_LINK_AFTER = re.compile(r"[`*]*\]\(([^()\s]*)")


class KitPlace(NamedTuple):
    """`is_past` if it tells how things were, and `is_other` if it is the name of something else."""

    start: int
    certainty: Certainty
    is_past: bool
    is_other: bool


def kit_places(
    judge: Judge, kit: Kit, name: str, document: Document, verdicts: Sequence[Verdict]
) -> Iterator[KitPlace]:
    """Each place where `name`, which is the kit's, stands in any letter case."""
    text, markdown = document.text, Markdown(document)
    is_record = judge.roles.of(document.path) == "record"
    named = (each.reference for each in verdicts if each.matches and each.is_name)
    parts = {at for each in named for at in range(max(each.start, each.end - len(each.name)), each.end)}
    for match in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", text, re.IGNORECASE):
        start, end = match.span()
        before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
        after = text[end : end + _REACH].partition("\n")[0]
        line = Context(start=start - len(before), end=end + len(after))
        reference = Reference("known", name, None, match[0], start=start, context=line)
        with suppress(OverLimitError):
            reference = markdown.placed(reference, start) if is_markdown(document.path) else reference
        certainty = _Place(judge, kit, name, document.path, before, after).certainty()
        if match[0] != name:
            certainty = "word" if certainty == "word" and name.isalnum() else "doubtful"
        is_a_marketplace = before.endswith("@") and any(each.marketplace == name for each in kit.entries)
        is_other = certainty != "sure" and (start in parts or is_a_marketplace)
        is_past = is_record or Wording(document, reference).is_of_the_past
        yield KitPlace(start, certainty, is_past, is_other)


class _Place(NamedTuple):
    judge: Judge
    kit: Kit
    name: str
    path: str
    before: str
    after: str

    def certainty(self) -> Certainty:
        before, after = self.before, self.after
        if _TOOL.search(before) and after.startswith("_"):
            return "sure"
        is_joined = bool(_STEP_OF_A_NAME.search(before)) and not before.endswith("@agent-")
        if not re.match(r"[-_]|\.\w", after):
            if self._is_its_folder(before) or (not is_joined and self._is_declared()):
                return "sure"
            if not is_joined and self._is_named():
                return "likely"
        stands_out = before[-1:] in tuple("`\"'*/@[") or re.match(r"[:@/]\S|\.\w", after)
        return "doubtful" if stands_out or is_joined or not self.name.isalnum() else "word"

    def _is_declared(self) -> bool:
        """As a prefix, in an id, before its marketplace, or as the argument of an installer."""
        if found := re.match(r"@([\w.-]*\w)", self.after):
            return any(each.marketplace == found[1] for each in self.kit.entries)
        if self.after.startswith(":*"):
            return self.before.endswith(("Skill(", "Agent(", "Task(", "/"))
        if found := re.match(r":([\w:-]*\w)|/(?:agents/|commands/)?([\w-]+)(?![\w/-]|\.\w)", self.after):
            # The whole may be a command in a folder, as `git:commit` is, and then the kit is not named.
            is_a_command = any(
                f"{self.name}:{found[1]}" == e.folder_name for e in self.judge.catalog.commands
            )
            words = (found[1] or found[2]).split(":")
            names = (":".join(words[:length]) for length in range(1, len(words) + 1))
            return not is_a_command and any(map(self._has_part, (*names, words[-1])))
        return bool(_ARGUMENT.search(self.before)) and not self.after.startswith(("/", ":"))

    def _has_part(self, name: str) -> bool:
        reference = Reference("prefixed", name, self.name, f"{self.name}:{name}")
        matches = self.judge.resolver.resolve_in(reference, self.kit.id).matches
        return any(each.kit_id == self.kit.id for each in matches)

    def _is_named(self) -> bool:
        """As in "the `shop` plugin", or as the text of a link to its folder."""
        is_marked = self.before[-1:] in tuple("`*\"'") or not self.name.isalnum()
        if link := _LINK_AFTER.match(self.after):
            lead, found, rest = link[1].partition(self.name)
            is_home = bool(found) and rest.strip("/").lower() in ("", "readme.md")
            return is_home and self.before.rstrip("`*").endswith("[") and self._is_its_folder(lead)
        if _NOUN_AFTER.match(self.after):
            return is_marked or bool(_DEFINITE.search(self.before[-12:]))
        return bool(_NOUN_BEFORE.search(self.before[-20:])) and self.after[:1] == self.before[-1:]

    def _is_its_folder(self, before: str) -> bool:
        folder = self.kit.path
        lead = re.sub(r"\\+", "/", found[0]) if (found := _PATH_BEFORE.search(before)) else ""
        if last_part(folder) != self.name or self.after.startswith((":", "@")):
            return False
        if "://" in lead:
            return self.judge.part_paths.is_own_address(lead) and lead.endswith(f"/{parent(folder)}/")
        if not lead:
            inside = re.match(r"/[\w./-]*[\w/]", self.after)
            is_there = inside and self.judge.listing.spelling(normalised(folder, inside[0].strip("/")))
            return bool(is_there) and (parent(folder) in upwards(parent(self.path)) or not parent(folder))
        # The nearest folder from which the path leads anywhere decides. `/shop` alone is typed.
        for base in (*upwards(parent(self.path)), self.judge.listing.top) if lead != "/" else ():
            path = normalised(base, lead.lstrip("@!/") + self.name)
            if self.judge.listing.spelling(path) == path:
                return path == folder
        is_installed = lead.startswith("~") or f"/{DEFAULT_RUNTIME.folders[0]}/" in f"/{lead}"
        return bool(parent(folder)) and f"/{lead}".endswith(f"/{parent(folder)}/") and not is_installed
