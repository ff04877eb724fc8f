"""One skill, with all that touches it."""

import os
from dataclasses import replace
from pathlib import Path

from skillgraph.analysis.show import profile_of, skills_named
from skillgraph.api.check import inspect
from skillgraph.model.catalog import Catalog
from skillgraph.model.profile import Profile
from skillgraph.wording import listing


def skill_profile(catalog: Catalog, name: str) -> Profile:
    """The profile of the first skill that fits a name or path. Raises SkillgraphError if none does."""
    whole = Path(os.path.abspath(name))
    is_path = ("/" in name or os.sep in name) and os.path.exists(whole) and whole.is_relative_to(catalog.root)
    skill, *others = skills_named(catalog, whole.relative_to(catalog.root).as_posix() if is_path else name)
    inspection = inspect(catalog)
    profile = profile_of(skill, inspection.index, inspection.flows, inspection.findings())
    if others:
        ids = listing([each.id for each in (skill, *others)])
        return replace(profile, warnings=(f"'{name}' matches {ids}; using {skill.id}.",))
    return profile


def profile_text(profile: Profile, format: str, *, colour: bool = False, verbose: bool = False) -> str:
    """A profile as `text` or `json`."""
    if format == "json":
        from skillgraph.render.json.show import show_json

        return show_json(profile)
    from skillgraph.render.show_text import show_text

    return show_text(profile, colour=colour, verbose=verbose)
