"""Declaring the order that prose implies."""

from collections.abc import Iterable

from skillgraph import limits
from skillgraph.catalog.build import without_ignored
from skillgraph.edits.adopt.config_chains import chain_changes
from skillgraph.edits.adopt.orders import undeclared_orders
from skillgraph.edits.adopt.sections import section_changes
from skillgraph.edits.api import make_patch
from skillgraph.edits.patch import Patch
from skillgraph.errors import SkillgraphError
from skillgraph.files.text import read_text
from skillgraph.graph.select import matching_parts
from skillgraph.model.catalog import Catalog
from skillgraph.model.part import Part
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ALL_NAMES
from skillgraph.scan.references.statements import workflow_section
from skillgraph.workspace import index_of


def adopt(catalog: Catalog, skills: str | Iterable[str] = (), *, config: bool = False) -> Patch:
    """A patch that writes the order read from prose into Workflow Position sections. It changes nothing.

    Given `skills`, it is about those alone. With `config`, it writes `workflow.chains` instead.
    """
    catalog = without_ignored(catalog)
    names = [skills] if isinstance(skills, str) else skills
    chosen = [skill for name in names for skill in _skills_named(catalog, name)] or catalog.skills
    index = index_of(catalog, ALL_NAMES, prose=True)
    orders, conflicts = undeclared_orders(index, chosen)
    if config:
        path = catalog.config_path
        file = catalog.root / path
        text = read_text(file, path, limits.MANIFEST_BYTES)[0] if file.is_file() else None
        changes = chain_changes(index, orders, path, text)
    else:
        settings = catalog.config.workflow
        changes = section_changes(
            index, orders, chosen, lambda each: workflow_section(Markdown(each), settings)
        )
    changes.unsure += conflicts
    return make_patch(catalog.root, changes)


def _skills_named(catalog: Catalog, name: str) -> list[Part]:
    parts = matching_parts(catalog, name)
    if skills := [part for part in parts if part.type == "skill"]:
        return skills
    raise SkillgraphError(f"{parts[0].id} is no skill, and only skills have an order.", "unknown_skill")
