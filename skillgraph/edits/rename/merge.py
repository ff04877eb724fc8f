"""Merging one part into another: its references go to the other, and its files are removed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from skillgraph.edits.patch import Changes, Edit, Remark
from skillgraph.edits.rename.duplicates import repeats
from skillgraph.edits.rename.places import apart, remark_at
from skillgraph.edits.rename.renaming import Renaming, chosen_parts, with_names
from skillgraph.errors import SkillgraphError
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.graph import Location
from skillgraph.model.part import Part
from skillgraph.model.paths import last_part, normalised, parent
from skillgraph.resolve.index import Index
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.names import fold, names_of
from skillgraph.resolve.part_paths import homes_of

_PATH_BEFORE, _PATH_AFTER = re.compile(r"[\w./-]*\Z"), re.compile(r"(?:[./][\w-]+|/)*")
_ITEM_BEFORE, _ITEM_AFTER = re.compile(r"""["']?[\w./:$@-]*\Z"""), re.compile(r"""[\w./-]*["']?""")
_PAIR = re.compile(r"(?<!=)(?<!= )(\[[^\[\],]+,[^\[\],]+(?:,\s*)?\](?:, ?)?)")
_REACH = 300


def plan_merge(
    catalog: Catalog,
    old: tuple[str, Sequence[Part]],
    new: tuple[str, Sequence[Part]],
    real: Callable[[str], str],
) -> Renaming:
    """`old` and `new` are as typed, with the parts that they fit. Raises SkillgraphError if it cannot be."""
    part, parts = chosen_parts(catalog, old[1], old[0], real)
    near = [each for each in new[1] if each.kit_id == part.kit_id and each is not part]
    into = chosen_parts(catalog, near or new[1], new[0], real, is_changed=False)[0]
    homes = [home for each in parts for _, home in homes_of(each)]
    kept = (e for e in (*catalog.parts, *catalog.unlisted) if not any(e is each for each in parts))
    sharer = next(
        (e for e in kept if e.document.utf8 and any(_is_in(real(e.source_path), real(h)) for h in homes)),
        None,
    )
    if any(into is each for each in parts):
        problem = "they are one part"
    elif (part.type == "agent") != (into.type == "agent"):
        problem = "an agent is called in another way than a skill or command"
    elif not (homes and any(homes_of(into))) or any(e.source_path.endswith(".json") for e in (part, into)):
        problem = "one of them has no folder or file of its own"
    elif sharer:
        problem = f"{sharer.id} would be removed with it"
    else:
        names = {name: _counterpart(name, each, into) for each in parts for name in _all_names(each)}
        return replace(with_names(catalog, part, parts, names), into=into)
    raise SkillgraphError(f"{part.id} is not merged into {into.id}, as {problem}.", "cannot_merge")


def _is_in(path: str, home: str) -> bool:
    return f"{path}/".replace("\\", "/").startswith(f"{home}/".replace("\\", "/"))


def _all_names(part: Part) -> set[str]:
    return names_of(part) | {name for name, _ in homes_of(part)}


def _counterpart(name: str, part: Part, into: Part) -> str:
    """The other part's name of the same sort, as each may have one with a prefix and one without."""
    if into.type != "skill":
        return into.name
    ways = ((part.slug, into.slug), (part.folder_name, into.folder_name), (part.name, into.name))
    return next((new for old, new in ways if old == name), into.slug)


def redirect(
    changes: Changes,
    index: Index,
    renaming: Renaming,
    judged: Sequence[tuple[Document, list[Verdict]]],
    listed: Iterable[Location],
) -> None:
    """Turn the changes of a plain rename into those of a merge. `listed` are manifests' entries."""
    merge, edits = _Merge(index, renaming, listed), defaultdict(list)
    for edit in changes.edits:
        edits[edit.path].append(edit)
    changes.moves, changes.removals, found = {}, [*renaming.moves], list[Edit]()
    changes.unsure = [each for each in changes.unsure if not renaming.removes(each.path)]
    for document, verdicts in judged:
        outcomes = {edit.start: merge.outcome(document, verdicts, edit) for edit in edits[document.path]}
        own = apart(edit for made, _ in outcomes.values() for edit in made)
        for (start, end), removal in repeats(document.text, own):
            outcomes = {at: outcome for at, outcome in outcomes.items() if not start <= at < end}
            doubt = f"It is not changed, as {merge.into.id} has this key already. Join their values."
            outcomes[start] = ([removal], "") if removal else ([], doubt)
        for at, (made, doubt) in outcomes.items():
            found += made
            changes.unsure += [remark_at(document, at, doubt)] if doubt else []
    changes.edits = apart(found)
    reason = f"It is removed, and its text is not merged. Copy what you need into {merge.into.source_path}."
    changes.unsure.append(Remark(renaming.parts[0].source_path, 1, "", reason))


class _Merge:
    def __init__(self, index: Index, renaming: Renaming, listed: Iterable[Location]) -> None:
        assert renaming.into
        self._index, self._renaming = index, renaming
        self.into: Part = renaming.into
        self._listed = {each[:2] for each in listed}
        self._home = next(home for _, home in homes_of(self.into))
        self._files = {file.path: file for file in index.with_documents()}

    def outcome(self, document: Document, verdicts: list[Verdict], edit: Edit) -> tuple[list[Edit], str]:
        """What takes the place of one edit, and what a person should be told of it."""
        into, text, old = self.into, document.text, self._renaming.parts[0]
        is_entry = (document.path, text.count("\n", 0, edit.start) + 1) in self._listed
        if is_entry and (old.kit_id, old.type) != (into.kit_id, into.type):
            gone = _without_item(text, edit, unless_alone=False)
            return ([gone], "") if gone else ([], "Remove this entry.")
        here = [each for each in verdicts if each.reference.start <= edit.start < each.reference.end]
        file = self._files.get(document.path)
        links = [e for e, _ in (file.paths if file else ()) if e.start <= edit.start < e.end]
        is_path = any(each.reference.mark == "path" or each.reference.form == "link" for each in here)
        is_id = any(each.reference.form == "path" for each in here)
        if (is_path or links or is_entry) and not is_id:
            made = self._in_path(text, edit)
            if made is None:
                return [], f"This path has no counterpart in {self._home}."
        else:
            made = self._in_name(here, edit)
            if made is None:
                return [], f"It is not changed, as '{edit.new}' would not mean {into.id} here."
        if gone := _without_item(text, made, unless_alone=True):
            return [gone], ""
        return [made], self._doubt(document, verdicts, here, made, is_entry=is_entry)

    def _in_name(self, here: list[Verdict], edit: Edit) -> Edit | None:
        """In another kit, the prefix changes too. A bare name must not lead to a namesake."""
        resolver, into = self._index.resolver, self.into
        verdict = next((each for each in here if any(map(self._renaming.holds, each.matches))), None)
        if verdict is None:
            return edit
        reference = verdict.reference
        if reference.qualifier and verdict.matches[0].kit_id != into.kit_id:
            lead = reference.written[: edit.start - reference.start]
            prefix = resolver.prefix_of(into.kit_id) if lead.endswith(":") else into.kit_id
            if reference.qualifier not in lead:
                return None
            new = lead.replace(reference.qualifier, prefix, 1) + edit.new
            return Edit(edit.path, reference.start, lead + edit.old, new)
        name = next(
            (new for old, new in self._renaming.names.items() if fold(old) == fold(reference.name)), ""
        )
        found = resolver.resolve(reference._replace(name=name), verdict.owner).matches
        meant = {into.source_path, *into.copies}
        return edit if all(e.source_path in meant or self._renaming.holds(e) for e in found) else None

    def _in_path(self, text: str, edit: Edit) -> Edit | None:
        """The path of the same file in the other part, from the same place. None if it has no such file."""
        lead = _PATH_BEFORE.search(text[max(0, edit.start - _REACH) : edit.start])[0]  # type: ignore[index]
        tail = _PATH_AFTER.match(text, edit.end)[0]  # type: ignore[index]  # Both fit an empty text.
        old, into, written = self._renaming.parts[0], self.into, lead + edit.old + tail
        stem = re.sub(r"(?:\.agent)?\.\w+$", "", last_part(self._home)) if not into.owns_folder else ""
        inside = tail.partition("/")[2] if old.owns_folder else last_part(into.source_path) * bool(tail)
        if not into.owns_folder:
            if old.owns_folder and inside.lower() not in ("", "skill.md"):
                return None
            target = self._home if tail or old.owns_folder else normalised(parent(self._home), stem)
        else:
            target = f"{self._home}/{inside}" if inside or tail.endswith("/") else self._home
            if not self._index.listing.spelling(target.rstrip("/")):
                return None
        reached = normalised(parent(edit.path), lead + edit.old)
        homes = {normalised(parent(h), edit.old) for h in self._renaming.moves}
        if reached in homes and lead:
            new = posixpath.relpath(f"/{target}", f"/{parent(edit.path)}") + "/" * target.endswith("/")
            new = "./" * (lead.startswith("./") and not new.startswith("..")) + new
            return Edit(edit.path, edit.start - len(lead), written, new)
        folder = parent(next(home for _, home in homes_of(old)))
        shared = posixpath.commonpath([folder, parent(self._home)])
        own, rest = (path[len(shared) :].lstrip("/") for path in (f"{folder}/", target))
        if f"/{lead}".endswith(f"/{own}") or not own:
            return Edit(edit.path, edit.start - len(own), own + edit.old + tail, rest)
        # An installed part lies beside all others of its type, wherever its source is.
        is_installed = old.type == into.type and (not lead or f"/{lead}".endswith(f"/{old.type}s/"))
        name = target[len(parent(self._home)) :].lstrip("/")
        return Edit(edit.path, edit.start, edit.old + tail, name) if is_installed else None

    def _doubt(
        self, document: Document, verdicts: list[Verdict], here: list[Verdict], made: Edit, *, is_entry: bool
    ) -> str:
        into, old = self.into, self._renaming.parts[0]
        if self._index.catalog.part_at(document.path) is into:
            return f"Changed, so {into.id} now speaks of itself."
        if document.text.startswith("#", made.end):
            return "Changed, but the heading may not be there."
        kits = {each.owner.kit_id for each in here if each.is_in_a_loaded_file}
        if old.kit_id != into.kit_id and kits - {into.kit_id}:
            return f"Changed, but it now needs the kit {into.kit_id}."
        places = {_list_of(each) for each in here} - {None}
        if any(each.target is into and each.is_name and _list_of(each) in places for each in verdicts):
            return f"Changed, but {into.id} is named beside it already."
        return "Changed. Remove the entry if it is now there twice." if is_entry and not here else ""


def _list_of(verdict: Verdict) -> object:
    """The same for the names in one paragraph, and for those in one table or list."""
    context = verdict.reference.context
    if context.block in ("row", "item"):
        return context.block, context.headings, context.lead_ins, context.column
    return context.start


def _without_item(text: str, edit: Edit, *, unless_alone: bool) -> Edit | None:
    """Take the item with an edit out of its list; `unless_alone`, only if the list has the new one too."""
    before = _ITEM_BEFORE.search(text[max(0, edit.start - _REACH) : edit.start])[0]  # type: ignore[index]
    after = _ITEM_AFTER.match(text, edit.end)[0]  # type: ignore[index]  # Both fit an empty text.
    start, end = edit.start - len(before), edit.end + len(after)
    for first, last, others in _lists_around(text, start, end):
        if not unless_alone or _bare(before + edit.new + after) in map(_bare, others):
            # In the config, an order of two that have become one says nothing.
            pairs = _PAIR.finditer(text) if edit.path.endswith(".toml") else ()
            first, last = next((e.span(1) for e in pairs if e.start(1) < start < e.end(1)), (first, last))
            return Edit(edit.path, first, text[first:last], "")
    return None


def _bare(item: str) -> str:
    return item.strip().strip("\"'").removeprefix("./").rstrip("/")


def _lists_around(text: str, start: int, end: int) -> Iterator[tuple[int, int, list[str]]]:
    """For an item of `[a, b]` or of lines with a dash: its span with its separator, and the other items."""
    opener, closer = text.rfind("[", 0, start), text.find("]", end)
    left, right = text[opener + 1 : start], text[end:closer]
    is_whole = left.strip()[-1:] in ("", ",") and right.strip()[:1] in ("", ",")
    is_data = text[:opener].rstrip()[-1:] in (":", "=", "[", ",")
    if min(opener, closer) >= 0 and is_whole and is_data and not re.search(r"[\[\]{}]", left + right):
        others = f"{left},{right}".split(",")
        if right.strip(", \t\n"):
            yield start, closer - len(right.lstrip(", \t\n")), others
        else:
            yield opener + 1 + len(left.rstrip(", \t\n")), end if left.strip() else closer, others
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1
    dash = text[first:start]
    if dash.strip() == "-" and last and not text[end:last].strip():
        item = f"(?:^{re.escape(dash)}.*\n)*"
        block = next(m for m in re.finditer(item, text, re.MULTILINE) if m.end() >= last)
        lines = (text[block.start() : first] + text[last : block.end()]).splitlines()
        yield first, last, [line.removeprefix(dash) for line in lines]
