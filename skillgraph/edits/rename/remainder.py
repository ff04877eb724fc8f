"""What keeps the old name after a rename. Each line is listed, or counted with its reason."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from skillgraph.edits.patch import ANOTHER_PART, ORDINARY_WORD, THE_PAST, Changes, Remark
from skillgraph.edits.rename.renaming import Renaming, is_twin
from skillgraph.model.document import Document
from skillgraph.model.paths import last_part, parent, upwards
from skillgraph.resolve.index import Index
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.names import fold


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
    changes.unsure += _own_titles(renaming, changed)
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
    changes.unsure += _namesake_files(index, renaming, files)
    for part in index.catalog.parts:
        if not renaming.holds(part) and is_twin(part, renaming.parts[0]):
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
        verdict = at.get(match.end() - 1)
        if is_record or (verdict and verdict.stance == "past"):
            reason = THE_PAST
        elif verdict and verdict.certainty != "word" and not any(map(renaming.holds, verdict.matches)):
            reason = ANOTHER_PART if verdict.matches or verdict.status == "outside" else ORDINARY_WORD
        elif match[0].isalnum() or match[0] not in renaming.spellings:
            reason = ORDINARY_WORD
        else:
            # Several words are no chance: `~/.config/write-plan.toml` was named after the part.
            reason = "It is part of a longer name or of another path, which may have to follow."
        yield Remark(document.path, line, document.quote(*match.span()), reason)


def _own_titles(renaming: Renaming, changed: dict[str, set[int]]) -> Iterator[Remark]:
    """A title such as `# Writing Plans` is no reference, but will seldom be meant to stay."""
    spelt = "|".join(re.escape(name).replace("\\-", "[- ]") for name in renaming.names)
    for part in renaming.parts:
        document, text = part.document, part.document.text
        title = re.compile(rf"(?im)^# +({spelt})(?: {part.type})? *$").search(text, document.body_start)
        if title and title.start(1) not in changed[document.path]:
            line = text.count("\n", 0, title.start()) + 1
            yield Remark(document.path, line, title[0], "The title spells the old name.")


def _namesake_files(index: Index, renaming: Renaming, files: Sequence[str]) -> Iterator[Remark]:
    """Such as the skill's page in a manual, or its folder of tests."""
    names = {fold(name) for name in renaming.names}
    others = (*index.catalog.parts, *index.catalog.unlisted)
    known = {each for part in others for each in upwards(part.source_path)} | {*renaming.moves}
    for path in {each for file in files for each in upwards(file)} - known:
        stem = fold(last_part(path).partition(".")[0])
        if stem in names and (
            not stem.isalnum() or last_part(parent(path)) in ("skills", "agents", "commands")
        ):
            yield Remark(path, 1, "", "Its own name is the old one. It is not renamed, nor is a path to it.")
