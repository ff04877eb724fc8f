"""The Jinja environment, and the CSS and scripts that live beside the templates."""

from functools import cache
from pathlib import Path

import jinja2

from skillgraph.wording import count, shorten

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the folder inside the package; a checkout, and so an editable install, has it beside it.
_IN_WHEEL = _PACKAGE / "_site_templates"
TEMPLATES = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "site_templates"


@cache
def environment(overrides: Path | None = None) -> jinja2.Environment:
    """Our templates, under those in `overrides`, which extend ours as `default/NAME`."""
    ours = jinja2.FileSystemLoader(TEMPLATES)
    theirs = [jinja2.FileSystemLoader(overrides)] if overrides else []
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"default": ours})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    made.filters.update(counted=count, shorten=shorten)
    return made


def asset_text(name: str) -> str:
    """A stylesheet or script from the templates' `assets` folder."""
    return (TEMPLATES / "assets" / name).read_text(encoding="utf-8")
