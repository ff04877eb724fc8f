"""What a rename does with each place that has the old name: it is changed, listed, or counted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote, unquote

from skillgraph.edits.patch import ANOTHER_PART, ORDINARY_WORD, THE_PAST, Changes, Edit, Remark
from skillgraph.edits.rename.renaming import Renaming, is_twin
from skillgraph.model.document import Document
from skillgraph.model.graph import Location
from skillgraph.model.part import NAMED_FOLDERS, PART_TYPES
from skillgraph.model.paths import last_part, parent, upwards
from skillgraph.model.reference import Reference
from skillgraph.resolve.chains import parts_named
from skillgraph.resolve.index import Index
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.names import fold
from skillgraph.runtimes import BUILT_IN_COMMANDS

_QUOTED = re.compile(r"""(["'`])\w+\1""")
_BY_A_SLASH = re.compile(r"(?<=/)\w++(?!-)|(?<!-)\w+/")
_ID_OPENS = re.compile(r"""\b(?:id|name)=["']\Z""")
NOT_OURS = {
    "sample": "It is in a sample, which may mean a part of its own.",
    "installed": "It is in an installed part, which is not yours to change.",
}


def change_places(
    index: Index,
    renaming: Renaming,
    judged: Iterable[tuple[Document, list[Verdict]]],
    listed: Iterable[Location],
) -> Changes:
    """The edits, and the places in doubt. Each of `listed` quotes a manifest's entry for the part."""
    changes, entries = Changes(moves=dict(renaming.moves)), _entries(index, renaming, listed)
    edits: dict[str, list[Edit]] = defaultdict(list)
    for edit in (*_name_fields(renaming), *_path_edits(index, renaming)):
        edits[edit.path].append(edit)
    for document, verdicts in judged:
        outcomes = [*_in_entries(document, entries, renaming), *_in_text(verdicts, renaming)]
        if reason := NOT_OURS.get(index.catalog.role_at(document.path) or ""):
            outcomes = [
                (end, None, doubt or remark_at(document, end, reason))
                for end, edit, doubt in outcomes
                if edit or doubt
            ]
        own = [edit for _, edit, _ in outcomes if edit]
        edits[document.path] += [*own, *_link_labels(document, own)]
        changed = {offset for edit in edits[document.path] for offset in range(edit.start, edit.end)}
        changes.unsure += (doubt for end, edit, doubt in outcomes if doubt and (edit or end not in changed))
    changes.edits = apart(edit for own in edits.values() for edit in own if not renaming.removes(edit.path))
    return changes


def with_anchors(index: Index, edits: list[Edit]) -> list[Edit]:
    """The edits, and those that keep links to a changed heading working."""
    return apart([*edits, *_anchor_edits(index, edits)])


def remark_at(document: Document, offset: int, reason: str) -> Remark:
    line = document.text.count("\n", 0, offset) + 1
    return Remark(document.path, line, document.quote(offset, offset + 1), reason)


# The offset of a place's last character, with its edit, what to tell of it, or both.
_Outcome = tuple[int, Edit | None, Remark | None]


def _in_text(verdicts: list[Verdict], renaming: Renaming) -> Iterator[_Outcome]:
    views: dict[tuple[int, str], list[Verdict]] = defaultdict(list)
    for each in verdicts:  # A file in several kits is judged in each.
        views[each.reference.start, each.reference.written].append(each)
    for same in views.values():
        verdict = next((each for each in same if any(map(renaming.holds, each.matches))), None)
        if verdict is None or verdict.certainty == "word" or verdict.stance == "past":
            continue
        rivals = sorted({part.id for each in same for part in each.matches if not renaming.holds(part)})
        edit, doubt = _decided(verdict, rivals, renaming)
        yield verdict.reference.end - 1, edit, Remark(*verdict.location, doubt) if doubt else None


def _decided(verdict: Verdict, rivals: list[str], renaming: Renaming) -> tuple[Edit | None, str]:
    reference, path = verdict.reference, verdict.location.path
    if verdict.certainty == "doubtful":
        if "://" in reference.lead:
            return None, "It is in a web address, which may not follow the rename."
        if reference.written == f"/{reference.name}" and reference.name in BUILT_IN_COMMANDS:
            return None, "It may mean the built-in command of that name."
        return None, f"It may not mean the {PART_TYPES[renaming.parts[0].type].noun}."
    if path.startswith("../") and verdict.resolution.fit < 3:
        rivals = [*rivals, *renaming.outsiders]
    if rivals:
        return None, f"It could also mean {rivals[0]}."
    if reference.form == "link":
        return _in_path(path, reference, reference.name, renaming), ""
    edit = _in_name(path, verdict.wording.document.text, reference, renaming)
    if edit is None:
        is_kept = fold(reference.name) in map(fold, renaming.names.values())
        return (
            None,
            "" if is_kept or reference.mark == "path" else "It means this part, in a spelling of its own.",
        )
    if reference.written[0] == "/" and renaming.hidden_command:
        return edit, f"Changed, as it runs the skill, but it may be meant for {renaming.hidden_command}."
    is_bare = reference.form in ("known", "word") and not (reference.mark or reference.wants)
    if (
        is_bare
        and edit.new.isalnum()
        and verdict.is_edge
        and not (edit.old.isalnum() or reference.context.in_link)
    ):
        return edit, "Changed, but the graph takes no plain word for a name. Put it in backticks."
    return edit, ""


def _in_name(path: str, text: str, reference: Reference, renaming: Renaming) -> Edit | None:
    names = {fold(old): (old, new) for old, new in renaming.spellings.items()}
    for folded in sorted(names, key=len, reverse=True):
        # The name comes last, but in a path to its file.
        match = re.search(rf"(?<![A-Za-z0-9]){re.escape(folded)}(?=_*\Z|/SKILL\.md)", reference.written, re.I)
        if match and text.startswith(reference.written, reference.start):
            old, new = names[folded]
            if match[0] != old:
                new = (
                    new.upper() if match[0].isupper() else new.capitalize() if match[0][0].isupper() else new
                )
            return Edit(path, reference.start + match.start(), match[0], new)
    return None


def _path_edits(index: Index, renaming: Renaming) -> Iterator[Edit]:
    """Each link and path that leads into what moves."""
    for file in index.with_documents():
        for reference, (status, path, _) in file.paths if file.role != "record" else ():
            if status != "foreign" and (edit := _in_path(file.path, reference, path, renaming)):
                yield edit


def _in_path(file: str, reference: Reference, path: str, renaming: Renaming) -> Edit | None:
    """The steps of a path are those of the place that it reaches, counted from the end."""
    home = next((each for each in renaming.moves if f"{path}/".startswith(f"{each}/")), None)
    written = re.split("[#?]", reference.written)[0] if home else ""
    for step in reversed([*re.finditer(r"[^/\\<>]+", written)]):
        if fold(unquote(step[0])) != fold(last_part(path)):
            break
        if path == home:
            new = last_part(renaming.moves[path])
            return Edit(file, reference.start + step.start(), step[0], quote(new) if "%" in step[0] else new)
        path = parent(path)
    return None


def _entries(index: Index, renaming: Renaming, listed: Iterable[Location]) -> dict[str, list[Remark]]:
    """By file: the entries of manifests and the config that name the part, each with any rival."""
    entries, catalog = defaultdict(list), index.catalog
    for entry in listed:
        entries[entry.path].append(Remark(*entry, ""))
    for name, line in catalog.config.workflow.members:
        parts = parts_named(name, catalog, index.resolver)
        if any(map(renaming.holds, parts)):
            doubts = (f"It could also mean {part.id}." for part in parts if not renaming.holds(part))
            entries[catalog.config_path].append(Remark(catalog.config_path, line, name, next(doubts, "")))
    return entries


def _in_entries(
    document: Document, entries: dict[str, list[Remark]], renaming: Renaming
) -> Iterator[_Outcome]:
    if document.path not in entries:
        return
    starts = [0, *(match.end() for match in re.finditer("\n", document.text)), len(document.text)]
    names = "|".join(map(re.escape, sorted(renaming.spellings, key=len, reverse=True)))
    for entry in entries[document.path]:
        name = next(reversed([*re.finditer(rf"(?<![\w-])(?:{names})(?![\w-])", entry.quote)]), None)
        whole = re.compile(rf"(?<![\w/:-]){re.escape(entry.quote)}(?![\w-])")
        for match in (
            whole.finditer(document.text, starts[entry.line - 1], starts[entry.line]) if name else ()
        ):
            assert name
            edit = Edit(document.path, match.start() + name.start(), name[0], renaming.spellings[name[0]])
            yield (edit.end - 1, None, entry) if entry.reason else (edit.end - 1, edit, None)


def _link_labels(document: Document, edits: list[Edit]) -> list[Edit]:
    """`[plan]` and its definition `[plan]: ...` change together, or the link would break."""
    text = document.text
    labels = {each.old: each.new for each in edits if text.startswith(f"[{each.old}]", each.start - 1)}
    return [
        Edit(document.path, match.start(1), match[1], new)
        for old, new in labels.items()
        if re.search(rf"(?im)^ *\[{re.escape(old)}\]: ", text)
        for match in re.finditer(rf"(?i)\[({re.escape(old)})\](?!\(|\[[^\]])", text)
    ]


def _name_fields(renaming: Renaming) -> Iterator[Edit]:
    for document in (part.document for part in renaming.parts):
        if isinstance(name := document.fields.get("name"), str) and (name := name.strip()) in renaming.names:
            line = sum(len(each) + 1 for each in document.text.split("\n")[: document.line_of("name") - 1])
            if (start := document.text.find(name, line + len("name:"), document.body_start)) >= 0:
                yield Edit(document.path, start, name, renaming.names[name])


def _anchor_edits(index: Index, edits: Iterable[Edit]) -> Iterator[Edit]:
    """A heading that has the old name gets another anchor, and the links to it must follow."""
    files = {file.path: file for file in index.with_documents()}
    changed: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for edit in (each for each in edits if each.path in files):
        file = files[edit.path]
        line = file.document.text.count("\n", 0, edit.start) + 1
        is_id = _ID_OPENS.search(file.document.text, max(0, edit.start - 8), edit.start)
        for anchor, at in (file.facts.anchors.ids if is_id else file.facts.anchors.headings).items():
            if at == line:
                changed[file.path, anchor][_in_anchor(edit.old)] = _in_anchor(edit.new)
    skill_files = {skill.folder: skill.source_path for skill in index.catalog.skills}
    for file in files.values() if changed else ():
        for reference, (_, path, reached) in file.paths:
            # The anchor of a path in backticks follows what is `written`.
            start = file.document.text.find("#", reference.start) + 1
            for old, new in changed.get((skill_files.get(path, path), reached or ""), {}).items():
                found = re.compile(re.escape(old), re.IGNORECASE)
                for match in found.finditer(file.document.text, start, start + len(reference.anchor or "")):
                    yield Edit(file.path, match.start(), match[0], new)


def _in_anchor(name: str) -> str:
    return re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-")


def apart(edits: Iterable[Edit]) -> list[Edit]:
    """Both `ak:plan` and its `plan` may have been changed. The wider edit stays."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda each: (each.path, each.start, -len(each.old))):
        if not kept or kept[-1].path != edit.path or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept


def account_for_the_rest(
    changes: Changes,
    index: Index,
    renaming: Renaming,
    judged: Iterable[tuple[Document, list[Verdict]]],
    files: Sequence[str],
) -> None:
    """Add to `changes` every line and file name that is neither changed nor listed yet."""
    changed: dict[str, set[int]] = defaultdict(set)
    for edit in changes.edits:
        changed[edit.path].update(range(edit.start, edit.end))
    changes.unsure += () if renaming.into else _own_titles(renaming, changed)
    listed = {(each.path, each.line) for each in changes.unsure}
    for document, verdicts in judged:
        is_record = index.judge.roles.of(document.path) == "record"
        lines: dict[int, Remark] = {}
        for remark in _kept_in(document, verdicts, renaming, changed[document.path], is_record=is_record):
            if (document.path, remark.line) not in listed and (
                remark.line not in lines or _needs_a_look(remark)
            ):
                lines[remark.line] = remark
        for remark in lines.values():
            (changes.unsure if _needs_a_look(remark) else changes.kept).append(remark)
    changes.unsure += _namesake_files(index, renaming, files, {path for path in changed if changed[path]})
    for part in index.catalog.parts:
        if not renaming.holds(part) and part is not renaming.into and is_twin(part, renaming.parts[0]):
            changes.unsure.append(
                Remark(part.source_path, 1, "", f"{part.id} has the same text, and is not renamed.")
            )


def _needs_a_look(remark: Remark) -> bool:
    return remark.reason not in (ORDINARY_WORD, THE_PAST, ANOTHER_PART)


def _kept_in(
    document: Document, verdicts: list[Verdict], renaming: Renaming, changed: set[int], *, is_record: bool
) -> Iterator[Remark]:
    text, line, position = document.text, 1, 0
    at = {offset: each for each in verdicts for offset in range(each.reference.start, each.reference.end)}
    names = "|".join(map(re.escape, sorted(renaming.spellings, key=len, reverse=True)))
    for match in re.finditer(rf"(?<![A-Za-z0-9])(?:{names})(?![A-Za-z0-9])", text, re.IGNORECASE):
        line, position = line + text.count("\n", position, match.start()), match.start()
        if match.end() - 1 in changed:
            continue
        verdict, part_type = at.get(match.end() - 1), renaming.parts[0].type
        is_agent = part_type == "agent"
        if is_record or (verdict and verdict.stance == "past"):
            reason = THE_PAST
        elif verdict and _is_another_name(verdict, renaming):
            reason = ANOTHER_PART
        elif match[0] not in renaming.spellings:
            # `CW-PLAN DONE` and `display_name: "Plan"` were written after the part. "Plan ahead" was not.
            stands_out = not match[0].isalnum() or _QUOTED.match(text, max(0, match.start() - 1))
            doubt = f"It may be the {PART_TYPES[part_type].noun}'s name, in another letter case."
            reason = doubt if is_agent or stands_out else ORDINARY_WORD
        elif is_agent and _BY_A_SLASH.match(text, match.start()):
            reason = "It may be the agent's name, in another path or in a pair."
        elif match[0].isalnum():
            reason = ORDINARY_WORD
        else:
            # Several words are no chance: `~/.config/write-plan.toml` was named after the part.
            reason = "It is part of a longer name or of another path, which may have to follow."
        yield Remark(document.path, line, document.quote(*match.span()), reason)


def _is_another_name(verdict: Verdict, renaming: Renaming) -> bool:
    is_a_name = verdict.certainty != "word" and (bool(verdict.matches) or verdict.status == "outside")
    return is_a_name and not any(map(renaming.holds, verdict.matches))


def _own_titles(renaming: Renaming, changed: dict[str, set[int]]) -> Iterator[Remark]:
    """A title such as `# Writing Plans` is no reference, but will seldom be meant to stay."""
    spelt = "|".join(re.escape(name).replace("\\-", "[- ]") for name in renaming.names)
    for part in renaming.parts:
        document, text = part.document, part.document.text
        title = re.compile(rf"(?im)^# +({spelt})(?![\w-]).*").search(text, document.body_start)
        if title and title.start(1) not in changed[document.path]:
            line = text.count("\n", 0, title.start()) + 1
            yield Remark(document.path, line, title[0], "The title spells the old name.")


def _namesake_files(
    index: Index, renaming: Renaming, files: Sequence[str], edited: set[str]
) -> Iterator[Remark]:
    """Such as the skill's page in a manual, or its folder of tests.

    One word can be chance, unless the file lies among parts or is `edited`, and so speaks of this one.
    """
    names = {fold(name) for name in renaming.names}
    others = (*index.catalog.parts, *index.catalog.unlisted)
    known = {each for part in others for each in upwards(part.source_path)} | {*renaming.moves}
    for path in {each for file in files for each in upwards(file)} - known:
        stem = fold(last_part(path).partition(".")[0])
        if stem in names and (
            not stem.isalnum() or path in edited or last_part(parent(path)) in NAMED_FOLDERS
        ):
            yield Remark(path, 1, "", "Its own name is the old one. It is not renamed, nor is a path to it.")
