"""Where many paths truly lead."""

import os


class RealPaths(dict[str, str]):
    """`os.path.realpath` of each absolute path that is looked up. Each folder is asked about only once."""

    def __missing__(self, path: str) -> str:
        folder, name = os.path.split(path)
        # Windows has junctions and short names too.
        is_plain = os.name == "posix" and name not in ("", ".", "..") and not os.path.islink(path)
        real = self[path] = os.path.join(self[folder], name) if is_plain else os.path.realpath(path)
        return real
