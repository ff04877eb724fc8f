"""The table of rules. Each module holds one family; every `Rule` at its top level is in the table."""

from functools import cache
from importlib import import_module

from skillgraph.model.finding import Rule

FAMILIES = {
    "files": "Files",
    "kits": "Kits and frontmatter",
    "loading": "What a runtime refuses or skips",
    "installing": "What fails once it is installed",
    "definitions": "Names, descriptions and tools",
    "references": "References",
    "flows": "Flows",
    "runs": "Runs",
}


def rules_of(family: str) -> list[Rule]:
    """One family's rules, in the order they are written."""
    module = import_module(f"{__name__}.{family}")
    return [value for value in vars(module).values() if isinstance(value, Rule)]


@cache
def all_rules() -> dict[str, Rule]:
    """Every rule by its code."""
    return {rule.code: rule for family in FAMILIES for rule in rules_of(family)}
