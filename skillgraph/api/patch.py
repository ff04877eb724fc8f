"""From planned changes to a patch, and from a patch to the files."""

import os
import stat
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from skillgraph.errors import SkillgraphError, require_format
from skillgraph.model.patch import Changes, Edit, FileChange, Patch, PatchedFile, Remark
from skillgraph.read.edited import InexactError, all_in, edited
from skillgraph.read.gate import HISTORY_FOLDERS, repository_top
from skillgraph.render.patch import UnprintableError, file_patch
from skillgraph.wording import one_line


def render_patch(patch: Patch, *, format: str = "patch") -> str:
    """A patch as `patch`, which is git's format, or as `json`."""
    from skillgraph.render.json.patch import patch_json

    require_format(format, ("patch", "json"))
    return patch_json(patch) if format == "json" else patch.patch


def apply_patch(patch: Patch) -> None:
    """Change the files, through `git apply`. Raises SkillgraphError, with none changed, unless all can be."""
    if not patch.files:
        return
    sources = {patch.top / each.path: patch.top / (each.old_path or each.path) for each in patch.files}
    # git takes all the old files away before it writes the first new one, and cannot go back.
    for folder in {file.parent for pair in sources.items() for file in pair}:
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise SkillgraphError(f"Nothing was changed, as {nearest} cannot be written.", "apply_failed")
    modes = {file: old.stat().st_mode for file, old in sources.items() if old.exists()}
    _git_apply(patch)
    # git keeps only whether a file can be run, and would open a private one to all.
    for file, mode in modes.items():
        if not file.is_symlink():
            file.chmod(stat.S_IMODE(mode))


def _git_apply(patch: Patch) -> None:
    # With no repository, git runs no filter and converts no line end, whatever .gitattributes says.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_DIR": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    with tempfile.TemporaryFile() as source:
        source.write(patch.patch.encode())
        source.seek(0)
        try:
            # In a session of its own, Ctrl-C cannot stop it halfway.
            git = subprocess.Popen(
                ["git", "-c", "core.attributesFile=", "apply", "--whitespace=nowarn"],
                cwd=patch.top,
                env=environment,
                stdin=source,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except FileNotFoundError:
            raise SkillgraphError("Applying a patch needs git, which is not on the PATH.", "no_git") from None
        complaint = one_line(git.communicate()[1].decode(errors="replace"))
    if git.returncode:
        raise SkillgraphError(f"git did not apply the patch: {complaint}", "apply_failed")


def top_of(root: Path) -> Path:
    """Where a patch's paths count from. Outside git it is here if it can be, so that a pipe to git works."""
    here = Path.cwd().resolve()
    return repository_top(root) or (here if root.is_relative_to(here) else root)


def make_patch(root: Path, changes: Changes, links: Iterable[str] = ()) -> Patch:
    """Those of the symbolic `links` that lead to something that moves are made to follow it."""
    top, unsure = top_of(root), list(changes.unsure)
    moves = _real_moves(root, top, changes.moves)
    edits: dict[Path, list[Edit]] = defaultdict(list)
    for edit in changes.edits:
        edits[Path(os.path.realpath(root / edit.path))].append(edit)

    def from_top(file: Path) -> str:
        return Path(os.path.relpath(file, top)).as_posix()

    def change(file: Path, *contents: bytes) -> tuple[FileChange, str]:
        made = FileChange(from_top(file), from_top(_moved(file, moves)), *contents)
        return made, file_patch(made)

    parts: dict[Path, tuple[FileChange, str]] = {}
    moving = [file for old in moves for file in all_in(old)]
    for file in moving:
        if not HISTORY_FOLDERS.isdisjoint(file.relative_to(top).parts):
            message = f"{from_top(file)} is part of another repository, which a patch cannot move."
            raise SkillgraphError(f"{message} Move it with `git mv`.", "cannot_move")
        if file.is_symlink() or file.is_file():
            parts[file] = change(file)
        else:
            unsure.append(Remark(str(file), 1, "", "Not moved: git moves only files and links."))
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
        found = (each._replace(path=from_top(Path(os.path.realpath(root / each.path)))) for each in remarks)
        return tuple(sorted(set(found)))

    ordered = sorted(parts.values(), key=lambda each: each[0].path)
    return Patch(
        top=top,
        patch="".join(text for _, text in ordered),
        files=tuple(_summary(made) for made, _ in ordered),
        reasons=placed(each for path, each in changes.reasons if (root / path).resolve() not in left),
        unsure=placed(unsure),
    )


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


def _moved(file: Path, moves: dict[Path, Path]) -> Path:
    old = next((each for each in (file, *file.parents) if each in moves), None)
    return file if old is None else _moved(old.parent, moves) / moves[old].name / file.relative_to(old)


def _new_target(link: Path, moves: dict[Path, Path]) -> str:
    """What a link must say once all has moved, in the way that it says it now."""
    steps: list[str] = []
    place = link.parent
    for step in os.readlink(link).split("/"):
        place = _unfollowed(place / step) if steps or step else Path("/")
        steps.append(moves[place].name if place in moves and step == place.name else step)
    return "/".join(steps)
