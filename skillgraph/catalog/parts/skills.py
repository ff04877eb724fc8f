"""Skills: folders with a SKILL.md."""

from collections.abc import Iterable, Iterator

from skillgraph.catalog.layout import Layout, PartFile
from skillgraph.catalog.parts.definition import Definition
from skillgraph.catalog.parts.markdown_files import field_faults, invocable_by, stated_name
from skillgraph.catalog.settings import read_settings
from skillgraph.model import paths
from skillgraph.model.document import as_flag, as_text, field_at
from skillgraph.model.finding import Finding
from skillgraph.model.rules import kits as rules


def find(layout: Layout, offered: Iterable[str]) -> list[str]:
    return [path for path in layout.skill_files.values() if not layout.is_resource(path)]


def find_listed(layout: Layout, path: str) -> list[str]:
    folder = paths.parent(path) if path.lower().endswith("skill.md") else path
    if folder in layout.skill_files:
        return [layout.skill_files[folder]]
    return [
        each
        for each in layout.files_under(folder)
        if layout.skill_files.get(paths.parent(each)) == each and not layout.is_resource(each)
    ]


def read(layout: Layout, file: PartFile) -> Iterator[Definition]:
    path, findings = file.path, layout.findings
    document, faults = layout.document(path)
    findings += [*faults, *field_faults(document)]
    if not path.endswith("SKILL.md"):
        message = f"'{paths.last_part(path)}' will not load on Linux, where letter case matters."
        findings.append(rules.FILE_NAME_CASE.at(path, None, message, "Rename it to SKILL.md."))
    if not document.body_start:
        advice = "Start the file with ---, a name, a description and --- again."
        # Beside folders of skills, one that stands where no runtime looks may be a prompt for something else.
        is_astray = layout.skill_holders and "/skills/" not in f"/{path}" and not file.runtime
        rule = rules.FRONTMATTER_MISSING.as_note if is_astray else rules.FRONTMATTER_MISSING
        findings.append(rule.at(path, 1, "The skill has no frontmatter.", advice))
    folder = paths.last_part(paths.parent(path)) or layout.root_name
    by_user, by_model = invocable_by(document)
    if file.runtime and file.runtime.model_switch:
        by_model = by_model and not _is_switched_off(layout, path, *file.runtime.model_switch)
    yield Definition(file, document, stated_name(document, folder), folder, folder, by_user, by_model)


def _is_switched_off(layout: Layout, skill_file: str, name: str, *keys: str) -> bool:
    """Whether a file beside a skill says `false` at some keys."""
    path = paths.normalised(paths.parent(skill_file), name)
    if not layout.is_file(path):
        return False
    setting = read_settings(layout.tree.file(path), path, layout.other_findings)
    return as_flag(field_at(setting.value, *keys)) is False


def cut_listings(definitions: Iterable[Definition]) -> Iterator[Finding]:
    """A description that is too long by itself is over the specification's limit, and reported as that."""
    for skill in definitions:
        runtime, fields = skill.file.runtime, skill.document.fields
        more = [key for key in runtime.listed_fields if as_text(fields.get(key))] if runtime else ()
        if runtime and more and skill.file.type == "skill":
            length = runtime.listed_length(as_text(fields.get("description")), skill.document)
            if (longest := runtime.longest_listing) and length > longest and skill.model_invocable:
                message = f"{runtime.title} cuts 'description' plus '{more[0]}' at {longest:,} characters."
                advice = f"They have {length:,}: move the detail into the body."
                line = skill.document.line_of(more[0])
                yield rules.LISTING_CUT.at(skill.file.path, line, message, advice, subject=skill.name)
