"""What may be read. A repository may be a stranger's, so its links and its config are not trusted.

The walk, the config and `read_bytes` all ask `refusal`. docs/safety.md gives the rules in full.
"""

import os
from pathlib import Path

from skillgraph.runtimes import DOTTED_SOURCES, RUNTIME_FOLDERS

TEMPLATE_ENDINGS = (".html", ".htm", ".jinja", ".jinja2", ".j2", ".svg", ".css", ".js")
# The endings of the files whose content can reach an output. Those of one group are one kind.
_GROUPS = (
    *(".md .markdown .mdx .mdc", ".json .jsonl", ".yaml .yml", ".toml", ".html .htm .jinja .jinja2 .j2"),
    *(".css", ".js", ".svg", ".png .jpg .jpeg .gif .webp .avif", ".woff2 .woff .ttf .otf .eot"),
)
_KINDS = {ending: group for group in _GROUPS for ending in group.split()}
HISTORY_FOLDERS = frozenset({".git", ".hg", ".svn"})
# Sources, although their names start with a dot.
_DOTTED_SOURCES = DOTTED_SOURCES | {".execution_history.json"}


def refusal(file: str | os.PathLike[str], within: str | os.PathLike[str] | None = None) -> str | None:
    """Why a path may not be read, in words that follow "it". None if it may. `within` is a real folder."""
    target = Path(os.path.realpath(file))
    if not HISTORY_FOLDERS.isdisjoint(part.lower() for part in target.parts):
        return "leads into a repository's own data, such as .git"
    if not os.path.isdir(target):
        kind = _KINDS.get(Path(file).suffix.lower())
        if is_hidden(target.name):
            return "leads to a dotfile"
        if kind and kind != _KINDS.get(target.suffix.lower()):
            return "leads to a file of another kind than its name says"
    return None if within is None or target.is_relative_to(within) else "leads out of the project"


def is_hidden(path: str) -> bool:
    """Whether a relative path has a private part: a name with a leading dot that is no known source."""
    return any(part.startswith(".") and part not in _DOTTED_SOURCES for part in path.split("/"))


def repository_top(folder: Path) -> Path | None:
    """The top of the git work tree that holds a folder."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def project_of(folder: Path) -> Path:
    """How far a folder's config and links may reach: its git work tree, else the folder itself."""
    real = Path(os.path.realpath(folder))
    return repository_top(real) or real


def is_foreign(root: Path, path: str) -> bool:
    """Whether a real path, from the root, is outside its project, and so is not the root's to publish."""
    if not path.startswith("..") and not os.path.isabs(path):
        return False
    # Installers link `~/.claude/skills/x` to `~/.agents/skills/x`.
    holders = (each.parent for each in (root, root.parent) if each.name in RUNTIME_FOLDERS)
    return not any(map(Path(os.path.normpath(root / path)).is_relative_to, (project_of(root), *holders)))
