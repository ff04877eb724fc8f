"""What a kit costs its users: descriptions past the budget, and bundled files that nothing names."""

from collections.abc import Iterator
from contextlib import suppress

from skillgraph import limits
from skillgraph.catalog.parts.scripts import SCRIPT_ENDINGS
from skillgraph.catalog.roles import needs_no_mention
from skillgraph.files.gate import is_hidden
from skillgraph.files.text import UnreadableError, read_bytes
from skillgraph.graph.budget import listed_characters, listing_sizes
from skillgraph.model.catalog import Catalog
from skillgraph.model.finding import Finding
from skillgraph.model.paths import is_markdown, relative_to
from skillgraph.model.rules import installing as rules
from skillgraph.resolve.found_paths import FOUND_PATHS
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.reach import names_file
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import count, listing


def over_budget(index: Index) -> list[Finding]:
    return index.of_catalog(_over_budget)


def _over_budget(catalog: Catalog) -> list[Finding]:
    found, is_gate = [], catalog.config.listing_budget is not None
    for kit_id, runtime, characters, budget in listing_sizes(catalog).values():
        if budget is None or characters <= budget:
            continue
        kit, parts = catalog.kits_by_id[kit_id], [each for each in catalog.parts if each.kit_id == kit_id]
        # Skills that no runtime loads together are installed one by one.
        if not is_gate and not any(
            load.is_meant for part in parts if part.role == "shipped" for load in part.loads
        ):
            continue
        longest = sorted(parts, key=lambda part: -listed_characters(part))[:3]
        title = RUNTIMES[runtime].title
        limit = (
            f"budget.listing is {budget:,}"
            if is_gate
            else f"{title} has {budget:,}, and cuts or drops the rest"
        )
        message = (
            f"The descriptions of '{kit_id}' take {characters:,} characters in every conversation; {limit}."
        )
        advice = f"Shorten them, or split the kit. The longest: {listing([part.name for part in longest])}."
        rule = rules.OVER_BUDGET._replace(severity="error") if is_gate else rules.OVER_BUDGET
        found.append(rule.at(kit.manifest or longest[0].source_path, None, message, advice, subject=kit_id))
    return found


def unnamed_files(index: Index) -> Iterator[Finding]:
    """A model reads a bundled file only if some text names it or its folder, or a script loads it."""
    doubts: dict[IndexedFile, list[str]] = {}
    for file, path in index.ask(NOT_IN_OWN_TEXT):
        doubts.setdefault(file, []).append(path)
    reached = {each.path for _, each in (index.ask(FOUND_PATHS) if doubts else ())}
    reached.update(named.target for part in index.catalog.parts for named in part.named_files)
    reached.update(each.target for handler in index.catalog.handlers for each in handler.programs)
    for file, paths in doubts.items():
        skill = file.owner
        if not (paths := [path for path in paths if path not in reached]):
            continue
        texts = {each.path: each.document.utf8 for each in index.files_of(skill)[1:]}
        texts |= index.of_catalog(_scripts, skill_file=skill.source_path)
        unnamed = [
            inside
            for path in paths
            if (inside := relative_to(path, skill.folder))
            if not any(names_file(text, inside) for other, text in texts.items() if other != path)
        ]
        if unnamed:
            message = f"Nothing names {count(len(unnamed), 'file')} of this skill: {listing(unnamed, 5)}."
            advice = "A model will not look there: say when to use each, or remove it."
            yield rules.UNNAMED_FILE.at(file.path, None, message, advice, subject=skill.name)


def _not_in_own_text(index: Index, file: IndexedFile) -> Iterator[str]:
    for path in (
        index.catalog.files_of(file.owner) if file.is_definition and file.owner.role != "copy" else ()
    ):
        inside = relative_to(path, file.owner.folder)
        is_read = is_markdown(path) or path.endswith(SCRIPT_ENDINGS)
        if is_read and not names_file(file.document.utf8, inside) and not needs_no_mention(inside):
            yield from [path] * (index.judge.roles.of(path) == "bundled" and not is_hidden(inside))


def _scripts(catalog: Catalog, skill_file: str) -> dict[str, bytes]:
    texts, skill = {}, catalog.part_at(skill_file)
    for path in catalog.files_of(skill) if skill else ():
        if path.endswith(SCRIPT_ENDINGS):
            with suppress(UnreadableError):
                texts[path] = read_bytes(catalog.root / path, path, limits.MANIFEST_BYTES)
    return texts


NOT_IN_OWN_TEXT = Question(_not_in_own_text)
