"""What `exclude` keeps out. A pattern holds for a file by whichever root or symbolic link it is reached."""

import glob
import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from skillgraph.files.globs import glob_matcher
from skillgraph.model.config import Config
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files as rules

Matcher = Callable[[str], bool]


class Excludes:
    """Call it with a path from the root, which may start with `../`. It remembers which patterns fitted."""

    def __init__(self, root: Path, config: Config, nested: Iterable[Config] = ()) -> None:
        self._root, self._config = config.located_root or root, config
        # Patterns that no file states, of which a caller may add many, count from the root alone.
        self._added = glob_matcher(each for each in config.exclude if each not in config.exclude_lines)
        self._used: set[tuple[Path | None, str]] = set()
        self._matchers = [
            ((each.file, pattern), pattern_matcher(pattern, each, start, from_root=each is config))
            for configs, start in (((config, *config.others), self._root), (nested, root))
            for each in configs
            for pattern in each.exclude
            if pattern in each.exclude_lines
        ]

    def __call__(self, path: str) -> bool:
        if not self._matchers:
            return self._added(path)
        fitting = [key for key, fits in self._matchers if fits(path)]
        self._used.update(fitting)
        return bool(fitting) or self._added(path)

    def unmatched(self) -> Iterator[Finding]:
        """After a walk: the patterns that fitted nothing in it, and that name nothing around it."""
        for config in (self._config, *self._config.others):
            for pattern, line in config.exclude_lines.items():
                if not config.file or (config.file, pattern) in self._used:
                    continue
                # A bare name may be anywhere in the config's root, of which this one can be a part.
                is_seen = config.own_root.is_relative_to(self._root) or "/" in pattern.strip("/*")
                starts = (self._root, config.own_root, config.file.parent)
                if is_seen and not any(_names_a_file(pattern, start) for start in starts):
                    path = Path(os.path.relpath(config.file, self._root)).as_posix()
                    message = f"'{pattern}' in exclude matches nothing, so it keeps nothing out."
                    yield rules.EXCLUDE_UNMATCHED.at(path, line, message, subject=pattern)


def pattern_matcher(pattern: str, config: Config, root: Path, *, from_root: bool = True) -> Matcher:
    """A test of a path from the root, for a pattern that counts from there and from its config's places."""
    starts = [root] * from_root
    if config.file:
        # `*/old` is meant from the config's root. From the folder above, it would take in more.
        folder = config.file.parent.resolve()
        starts += [config.own_root, *[folder] * (folder == root or pattern[0] not in "*?")]
    top = root.as_posix().rstrip("/")
    as_written = glob_matcher([pattern] * from_root)
    tests = []
    for start, rest in dict.fromkeys(each for place in starts for each in _spellings(place, pattern)):
        prefix, fits = start.as_posix().rstrip("/") + "/", glob_matcher([rest])
        # A root that is itself excluded was asked for.
        is_root = (start, rest) == (root, pattern) and from_root
        if not (is_root or (top.startswith(prefix) and fits(top.removeprefix(prefix)))):
            tests.append((prefix, fits))

    def matches(path: str) -> bool:
        whole = posixpath.normpath(f"{top}/{path}")
        return as_written(path) or any(
            whole.startswith(prefix) and fits(whole[len(prefix) :]) for prefix, fits in tests
        )

    return matches


def _spellings(start: Path, pattern: str) -> Iterator[tuple[Path, str]]:
    """The pattern, and where it leads through a symbolic link, the rest of it from the true folder.

    One that takes in a whole link, as `.claude/skills/*` does, closes only that way to the files.
    """
    yield start, pattern
    names = pattern.replace("\\", "/").strip("/").split("/")
    depth = next((index for index, name in enumerate(names) if "**" in name), len(names) - 1)
    if depth and (rest := "/".join(names[depth:])).strip("*/"):
        for folder in glob.iglob("/".join(names[:depth]), root_dir=start, include_hidden=True):
            if (real := Path(os.path.realpath(start / folder))) != start / folder:
                yield real, f"/{rest}"


def _names_a_file(pattern: str, start: Path) -> bool:
    written = pattern.replace("\\", "/").strip("/").removesuffix("/**")
    return any(glob.iglob(written, root_dir=start, include_hidden=True))
