"""The settings for a file that is named on the command line, which needs no root."""

from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.model.config import Config
from skillgraph.read.config import CONFIG_NAME, locate, read_config
from skillgraph.read.gate import repository_top


def settings_near(folder: Path, root: Path | None) -> tuple[Config, Path]:
    """The settings for the files of a folder, and the root that their globs count from.

    They are the usual ones if there are any, else the nearest above the folder within its repository.
    """
    try:
        usual, config = locate(root)
    except SkillgraphError as error:
        if root is not None or error.code != "root_not_found":
            raise
        usual, config = locate(Path.cwd())
    if config.file or root is not None:
        return config, usual
    top = repository_top(folder) or Path.cwd()
    for each in (folder, *folder.parents):
        if (each == folder or each.is_relative_to(top)) and (each / CONFIG_NAME).is_file():
            config = read_config(each / CONFIG_NAME)
            return config, (config.root or each).resolve()
    return config, usual
