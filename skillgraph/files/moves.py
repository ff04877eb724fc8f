"""Where files and symbolic links end up when some files and folders get other names."""

import os
from pathlib import Path

from skillgraph.errors import SkillgraphError


def real_moves(root: Path, top: Path, moves: dict[str, str]) -> dict[Path, Path]:
    """The moves by their true places, as git changes nothing behind a link.

    A link moves, and so does what it leads to under the same name.
    """
    real = {}
    for old, new in moves.items():
        place, target = true_place(root / old), Path(os.path.realpath(root / old))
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


def moved(file: Path, moves: dict[Path, Path]) -> Path:
    """Where a file is once all has moved. Each move is written as if it were the only one."""
    for folder in (file, *file.parents):
        if folder in moves and file.is_relative_to(folder):
            file = moves[folder] / file.relative_to(folder)
    return file


def entries_under(folder: Path) -> list[Path]:
    """Each file, link and empty folder at or under a path, whether git tracks it or not. None is opened."""
    if folder.is_symlink() or not folder.is_dir() or not (names := sorted(os.listdir(folder))):
        return [folder]
    return [each for name in names for each in entries_under(folder / name)]


def new_link_target(link: Path, moves: dict[Path, Path]) -> str:
    """What a link must say once all has moved, in the way that it says it now."""
    steps: list[str] = []
    place = link.parent
    for step in os.readlink(link).split("/"):
        place = true_place(place / step) if steps or step else Path("/")
        steps.append(moves[place].name if place in moves and step == place.name else step)
    return "/".join(steps)


def true_place(path: Path) -> Path:
    """A path with the links above it followed. It may itself be a link."""
    return Path(os.path.realpath(path.parent)) / path.name
