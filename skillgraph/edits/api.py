"""From planned changes to a patch, and from a patch to the files."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from skillgraph.edits.apply import apply_operations, require_as_planned, require_finished
from skillgraph.edits.git_format import UnprintableError, file_patch
from skillgraph.edits.patch import Changes, Edit, FileChange, Operations, Patch, PatchedFile, Remark
from skillgraph.edits.saved_bytes import InexactError, all_in, edited
from skillgraph.edits.unignored import moved, unignored_by
from skillgraph.errors import SkillgraphError, require_format
from skillgraph.files.gate import HISTORY_FOLDERS, repository_top
from skillgraph.wording import count, one_line

_FILES_SHOWN = 10


def render_patch(patch: Patch, *, format: str = "patch") -> str:
    """A patch as `patch`, which is git's format, or as `json`."""
    from skillgraph.edits.json import patch_json

    require_format(format, ("patch", "json"))
    return patch_json(patch) if format == "json" else patch.patch


def apply_patch(patch: Patch) -> None:
    """Change the files. Raises SkillgraphError, with none changed, unless all can be."""
    if patch.files:
        apply_operations(patch.top, require_applicable(patch))


def require_applicable(patch: Patch) -> Operations:
    """Raise if a file has changed since the patch was planned, or if git would stop ignoring one."""
    if patch.operations is None:
        raise SkillgraphError("Only a patch that skillgraph has planned can be applied.", "apply_failed")
    require_as_planned(patch.top, patch.operations)
    if files := unignored_by(patch.top, patch.operations):
        lines = [new for _, new in files[:_FILES_SHOWN]] + ["..."] * (len(files) > _FILES_SHOWN)
        message = (
            f"Nothing was changed, as git would stop ignoring {count(len(files), 'file')}. "
            "Add a rule for each of these paths to .git/info/exclude, and run this again:"
        )
        raise SkillgraphError("\n  ".join([message, *lines]), "apply_failed")
    return patch.operations


def top_of(root: Path) -> Path:
    """Where a patch's paths count from. Outside git it is here if it can be, so that a pipe to git works."""
    here = Path.cwd().resolve()
    return repository_top(root) or (here if root.is_relative_to(here) else root)


def make_patch(root: Path, changes: Changes, links: Iterable[str] = ()) -> Patch:
    """Those of the symbolic `links` that lead to something that moves are made to follow it."""
    require_finished(root)
    top, unsure = top_of(root), list(changes.unsure)
    moves = _real_moves(root, top, changes.moves)

    @cache
    def real(path: str) -> Path:
        return Path(os.path.realpath(root / path))

    edits: dict[Path, list[Edit]] = defaultdict(list)
    for edit in changes.edits:
        edits[real(edit.path)].append(edit)

    @cache
    def from_top(file: Path) -> str:
        return Path(os.path.relpath(file, top)).as_posix()

    def change(file: Path, *contents: bytes) -> tuple[FileChange, str]:
        made = FileChange(from_top(file), from_top(moved(file, moves)), *contents)
        return made, file_patch(made)

    parts: dict[Path, tuple[FileChange, str]] = {}
    moving = [file for old in moves for file in all_in(old)]
    _require_movable(top, moving)
    parts |= {file: change(file) for file in moving if file.is_symlink() or file.is_file()}
    for link in {*(_unfollowed(root / each) for each in links), *filter(Path.is_symlink, moving)}:
        if (target := _new_target(link, moves)) != os.readlink(link):
            parts[link] = change(link, os.fsencode(os.readlink(link)), os.fsencode(target))
    left = set()
    for file, own in edits.items():
        try:
            if not file.is_relative_to(top):
                raise InexactError("it is outside the project")
            parts[file] = change(file, *edited(file, own))
        except (InexactError, UnprintableError) as error:
            left.add(file)
            wanted = "; ".join(dict.fromkeys(one_line(_in_words(each)) for each in own))
            unsure.append(Remark(str(file), 1, "", f"Not changed, as {error}. By hand, {wanted}."))
    for path, text in changes.new_files.items():
        made = FileChange(None, from_top(root / path), b"", text.encode())
        parts[root / path] = made, file_patch(made)

    def placed(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
        found = (each._replace(path=from_top(real(each.path))) for each in remarks)
        return tuple(sorted(set(found)))

    ordered = sorted(parts.values(), key=lambda each: each[0].path)
    operations = Operations(
        root=from_top(root),
        writes=tuple(made for made, _ in ordered if made.before != made.after or not made.old_path),
        moves=tuple((from_top(old), from_top(new)) for old, new in moves.items() if old != new),
    )
    unsure += _no_longer_ignored(top, operations)
    return Patch(
        top=top,
        patch="".join(text for _, text in ordered),
        files=tuple(_summary(made) for made, _ in ordered),
        reasons=placed(each for path, each in changes.reasons if real(path) not in left),
        unsure=placed(unsure),
        kept=placed(changes.kept),
        operations=operations,
    )


def _require_movable(top: Path, files: list[Path]) -> None:
    for path in (file.relative_to(top) for file in files):
        if not HISTORY_FOLDERS.isdisjoint(path.parts):
            message = f"{path.as_posix()} is part of another repository, which a patch cannot move."
            raise SkillgraphError(f"{message} Move it with `git mv`.", "cannot_move")


def _no_longer_ignored(top: Path, operations: Operations) -> Iterator[Remark]:
    with contextlib.suppress(SkillgraphError):  # Only applying needs git's answer.
        for old, new in unignored_by(top, operations):
            reason = f"git would stop ignoring this file. Before you apply the patch, add a rule for {new}."
            yield Remark(str(top / old), 1, "", reason)


def _in_words(edit: Edit) -> str:
    return f"write '{edit.new}' for '{edit.old}'" if edit.old else f"add '{edit.new.strip()}'"


def _summary(change: FileChange) -> PatchedFile:
    if change.old_path in (None, change.path):
        return PatchedFile(change.path, "modified" if change.old_path else "added")
    return PatchedFile(change.path, "renamed", change.old_path)


def _unfollowed(path: Path) -> Path:
    """The true place of a path, which may itself be a link."""
    return Path(os.path.realpath(path.parent)) / path.name


def _real_moves(root: Path, top: Path, moves: dict[str, str]) -> dict[Path, Path]:
    """git changes nothing behind a link. A link moves, and so does what it leads to under the same name."""
    real = {}
    for old, new in moves.items():
        place, target = _unfollowed(root / old), Path(os.path.realpath(root / old))
        if not target.is_relative_to(top):
            message = f"{old} is a link that leads out of the project, to {target}. Rename it there."
            raise SkillgraphError(message, "cannot_move")
        for each in (place, target) if target.name == place.name else (place,):
            real[each] = taken = each.with_name(Path(new).name)
            if os.path.lexists(taken) and not (
                taken.name.lower() == each.name.lower() and each.samefile(taken)
            ):
                message = f"{taken.relative_to(top).as_posix()} is there already. Choose another name."
                raise SkillgraphError(message, "name_taken")
    return real


def _new_target(link: Path, moves: dict[Path, Path]) -> str:
    """What a link must say once all has moved, in the way that it says it now."""
    steps: list[str] = []
    place = link.parent
    for step in os.readlink(link).split("/"):
        place = _unfollowed(place / step) if steps or step else Path("/")
        steps.append(moves[place].name if place in moves and step == place.name else step)
    return "/".join(steps)
