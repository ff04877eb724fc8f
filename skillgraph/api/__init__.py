"""The functions that join the stages. Only the names that `skillgraph` exports are public."""

import os

PathLike = str | os.PathLike[str]
