"""The one place that chooses a root, and the settings that apply to it."""

import os
import stat
from dataclasses import replace
from pathlib import Path

from skillgraph.catalog.manifests import KIT_FILES, PLUGIN_FILES, is_shared_manifest, kits_extended_by
from skillgraph.errors import SkillgraphError
from skillgraph.files.config import read_config
from skillgraph.files.gate import project_of, refusal, repository_top
from skillgraph.model.config import CONFIG_NAME, Config
from skillgraph.runtimes import COMMON_FOLDERS, PROJECT_FILES, RUNTIME_FOLDERS, SHARED_MANIFEST

ROOT_VARIABLE = "AGENTKIT_KITS_DIR"
_USUAL_SKILLS = [
    f"{folder}SKILL.md" for folder in ("", "*/", "*/*/", "skills/*/*/", "*/skills/*/", "plugins/*/skills/*/")
]
_OTHER_SIGNS = (
    *(f"*/{manifest}" for manifest in (*PLUGIN_FILES, *KIT_FILES)),
    *(
        ".*-plugin",
        "agents/*.md",
        "commands/*.md",
        "commands/*/*.md",
        "agent/*.md",
        "command/*.md",
        "command/*/*.md",
    ),
)


def locate(root: Path | None, config: Config | None = None) -> tuple[Path, Config]:
    """The given root, else the usual one, and its settings."""
    given, config = config, config or _config_in(Path.cwd())
    root = _existing(root) if root else _usual_root(config)
    if root is None and config is None and (config := next(iter(_configs_from(Path.cwd())), None)):
        root = _usual_root(config, config.file.parent if config.file else None)
    if root is None:
        raise SkillgraphError(
            "No skills here: this folder has no kits/, skills/, SKILL.md or plugin manifest, and no "
            "runtime's files, such as .claude/. Say where they are with --root DIR (--root . searches this "
            "folder).",
            "root_not_found",
        )
    if given:
        return root, replace(given, located_root=root, others=())
    around = _configs_from(root)
    if config and _is_for_elsewhere(config, root):
        config = _for_root(config, root)
    config = config or (_for_root(around[0], root) if around else Config())
    others = tuple(each for each in around if each.file != config.file)
    return root, replace(config, located_root=root, others=others)


def _configs_from(folder: Path) -> list[Config]:
    """Those in a folder and above it, nearest first, up to the top of its repository.

    Outside git the search ends below the home folder, or at a folder that anyone may write to, such as /tmp.
    """
    top, found = repository_top(folder), []
    for each in (folder, *folder.parents):
        if not top and each != folder and (each == Path(os.path.expanduser("~")) or _is_shared(each)):
            break
        found.append(_config_in(each))
        if each == top:
            break
    return [each for each in found if each]


def _is_shared(folder: Path) -> bool:
    return folder == folder.parent or (os.name != "nt" and bool(folder.stat().st_mode & stat.S_IWOTH))


def _is_for_elsewhere(config: Config, root: Path) -> bool:
    """Whether a config has skills of its own, which are neither in a root nor around it."""
    own = config.own_root
    is_apart = not (own.is_relative_to(root) or root.is_relative_to(own))
    return is_apart and own.is_dir() and (config.root is not None or own.name == "kits" or _has_layout(own))


def _for_root(config: Config, root: Path) -> Config:
    """A config without what it says of its own root alone, if that is another."""
    if config.own_root == root or config.file == root / CONFIG_NAME:
        return config
    site = replace(config.site, source_url=None, pages=(), usage=())
    return replace(
        config, name=None, workflow=replace(config.workflow, chains=(), start=(), reject=()), site=site
    )


def _is_kits_by_default(here: Path) -> bool:
    return (here / "kits").is_dir() and not (
        os.environ.get(ROOT_VARIABLE) or (_config_in(here) or Config()).root
    )


def project_around_kits() -> Path | None:
    """The current folder, if the usual root is ./kits only by default, and parts may lie beside that."""
    here = Path.cwd()
    return here if _is_kits_by_default(here) and (repository_top(here) or _has_layout(here)) else None


def hidden_by_kits() -> str | None:
    """A hint, if the usual root is ./kits only by default, and there are skills beside it."""
    if not _is_kits_by_default(here := Path.cwd()):
        return None
    found = (file.relative_to(here) for place in _USUAL_SKILLS for file in sorted(here.glob(place)))
    hidden = next((file.as_posix() for file in found if file.parts[0] != "kits"), None)
    return hidden and f"Only ./kits was read, and not {hidden} beside it. To read both, add --root ."


def root_for_part(path: Path) -> Path:
    """The root in which to check a resolved path: the usual one if that holds it, else the nearest."""
    usual = _usual_root(_config_in(Path.cwd()), required=False)
    if usual and path.is_relative_to(usual):
        return usual
    skill = next((each for each in (path, *path.parents) if (each / "SKILL.md").is_file()), None)
    if skill is None or "skills" in skill.parts:
        return root_around(path)
    has_siblings = any(each.parent != skill for each in skill.parent.glob("*/SKILL.md"))
    return skill.parent if has_siblings else skill


def root_around(path: Path) -> Path:
    """What a file's names refer to: the nearest kit above it, else its own folder."""
    path = Path(os.path.abspath(path))
    start = path if path.is_dir() else path.parent
    for folder in (start, *start.parents):
        if kit_file := next((folder / name for name in KIT_FILES if (folder / name).is_file()), None):
            # The kits that it extends are its neighbours.
            return folder.parent if kits_extended_by(kit_file) else folder
        if _is_plugin(folder) or _holds_skills(folder):
            return folder
        if (folder / ".git").exists():
            break
    return start


def settings_near(folder: Path, root: Path | None) -> tuple[Config, Path]:
    """The settings for a folder's flow files, which need no root, and where their globs count from.

    They are the usual ones if there are any, else the nearest above the folder within its repository.
    """
    usual, config = locate(root or _usual_root(_config_in(Path.cwd()), required=False) or Path.cwd())
    top = repository_top(folder) or Path.cwd()
    is_usual = config.file and config.file.parent in (Path.cwd(), usual)
    for each in () if is_usual or root else (folder, *folder.parents):
        if (each == folder or each.is_relative_to(top)) and (near := _config_in(each)):
            return near, (near.root or each).resolve()
    return config, usual


def _usual_root(config: Config | None, here: Path | None = None, *, required: bool = True) -> Path | None:
    """The root where none is given. Unless `required`, one that is set but missing is passed over."""
    here = here or Path.cwd()
    if variable := os.environ.get(ROOT_VARIABLE):
        return _existing(Path(variable), ROOT_VARIABLE) if required or os.path.isdir(variable) else None
    if config and config.root:
        root, origin = config.root, f"The root in {CONFIG_NAME}"
        chosen_in = config.file.parent if config.file else root
    elif (here / "kits").is_dir():
        root, origin, chosen_in = here / "kits", "The root", here
    else:
        return here.resolve() if _has_layout(here) else None
    # A root that a project's files chose, and not the user, must be part of that project.
    if reason := refusal(root, project_of(chosen_in)):
        message = f"{origin} '{root}' is not read: it {reason}. If you trust it, give it with --root."
        raise SkillgraphError(message, "bad_config")
    return _existing(root, origin) if required or root.is_dir() else None


def _existing(root: Path, origin: str = "The root") -> Path:
    if not root.is_dir():
        problem = "is a file, not a folder" if root.exists() else "does not exist"
        raise SkillgraphError(f"{origin} '{root}' {problem}. Give a folder with --root.", "root_not_found")
    return root.resolve()


def _config_in(folder: Path) -> Config | None:
    return read_config(folder / CONFIG_NAME) if (folder / CONFIG_NAME).is_file() else None


def _has_layout(folder: Path) -> bool:
    """Whether a folder is laid out for any runtime. A `.github` alone is no sign, as most have one."""
    places = {pattern.partition("*")[0] for patterns in PROJECT_FILES.values() for pattern in patterns}
    signs = {"skills", "SKILL.md", *KIT_FILES, *RUNTIME_FOLDERS, *places} - COMMON_FOLDERS
    return (
        any((folder / sign).exists() for sign in signs)
        or _is_plugin(folder)
        or any(any(folder.glob(pattern)) for pattern in (*_USUAL_SKILLS, *_OTHER_SIGNS))
    )


def _is_plugin(folder: Path) -> bool:
    return any((folder / name).is_file() for name in PLUGIN_FILES) or is_shared_manifest(
        folder / SHARED_MANIFEST
    )


def _holds_skills(folder: Path) -> bool:
    # A home folder has `.claude/skills` too, but there the kit is `.claude` alone: the rest is far too much.
    home = Path(os.path.expanduser("~"))
    if folder in (home, folder.parent) or (folder.name in RUNTIME_FOLDERS and folder.parent != home):
        return False
    return any((folder / name / "skills").is_dir() for name in ("", *RUNTIME_FOLDERS))
