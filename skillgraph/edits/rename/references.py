"""The places that the index has resolved already: these follow a rename, or are known to mean another."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from skillgraph.edits.patch import Edit
from skillgraph.edits.rename.renaming import Renaming
from skillgraph.model.catalog import Catalog
from skillgraph.model.paths import last_part, parent, upwards
from skillgraph.model.reference import Reference, Resolution
from skillgraph.resolve.index import IndexedFile
from skillgraph.resolve.names import fold
from skillgraph.resolve.prose.ordinary_words import is_also_a_term


class Verdict(NamedTuple):
    """What becomes of a reference: an edit, a doubt to list, both or neither."""

    reference: Reference
    edit: Edit | None = None
    doubt: str = ""


def verdicts_in(catalog: Catalog, file: IndexedFile, renaming: Renaming) -> Iterator[Verdict]:
    for reference, (status, path, _) in file.paths:
        if status != "foreign" and (edit := _in_path(file, reference, path, renaming)):
            yield Verdict(reference, edit)
    resolutions: dict[tuple[int, str], list[tuple[Reference, Resolution]]] = {}
    # A README beside several kits is indexed as if it were in the first, which may not be the one meant.
    kit_folder = catalog.kits_by_id[file.owner.kit_id].path
    is_astray = file.is_document and (file.path.startswith("../") or kit_folder not in upwards(file.path))
    for owner in file.owners:
        for each in file.names[owner.id]:
            if not is_astray or each[0].form == "link":
                resolutions.setdefault((each[0].start, each[0].written), []).append(each)
    # Where a file names the part plainly, its bare words such as "fact-checking" need not be taken on trust.
    is_named_plainly = any(
        each.target and renaming.holds(each.target) and not _may_be_a_term(reference, each)
        for (reference, each), *_ in resolutions.values()
    )
    for (reference, resolution), *others in resolutions.values():
        if is_named_plainly and _may_be_a_term(reference, resolution):
            continue
        if not resolution.matches or _is_unjudged(file, reference, resolution):
            continue
        meant = [part for _, each in [(reference, resolution), *others] for part in each.matches]
        if not any(map(renaming.holds, meant)):
            yield Verdict(reference)
        elif rivals := sorted({part.id for part in meant if not renaming.holds(part)}):
            yield Verdict(reference, doubt=f"It could also mean {rivals[0]}.")
        elif reference.form == "link":
            yield from (
                Verdict(reference, edit)
                for edit in [_in_path(file, reference, reference.name, renaming)]
                if edit
            )
        elif reference.written[0] == "/" and renaming.hidden_command:
            doubt = f"Changed, as it runs the skill, but it may be meant for {renaming.hidden_command}."
            yield _in_name(file, reference, renaming)._replace(doubt=doubt)
        elif _may_be_a_term(reference, resolution):
            doubt = "Changed, as the graph takes it for the name, but it may be ordinary words."
            yield _in_name(file, reference, renaming)._replace(doubt=doubt)
        else:
            yield _in_name(file, reference, renaming)


def _may_be_a_term(reference: Reference, resolution: Resolution) -> bool:
    is_bare = reference.form == "known" and not (reference.mark or reference.wants)
    is_idle = is_bare and reference.prose_kind in (None, "related")
    return is_idle and any(is_also_a_term(part.document, reference.name) for part in resolution.matches)


def _is_unjudged(file: IndexedFile, reference: Reference, resolution: Resolution) -> bool:
    """The index takes a guess where nothing hangs on it, as in a path, a README or a part's own name."""
    if reference.form != "known" and (reference.form != "slash" or not file.is_document):
        return False
    is_own = any(resolution.target is owner for owner in file.owners)
    return is_own or file.is_document or reference.mark in ("path", "file")


def _in_name(file: IndexedFile, reference: Reference, renaming: Renaming) -> Verdict:
    names = {fold(old): (old, new) for old, new in (renaming.colon_names | renaming.names).items()}
    written = reference.written
    for folded in sorted(names, key=len, reverse=True):
        # The name comes last, but in a path to its file.
        pattern = rf"(?<![A-Za-z0-9]){re.escape(folded)}(?=_*\Z|/SKILL\.md)"
        match = re.search(pattern, written, re.IGNORECASE)
        if match and file.document.text.startswith(written, reference.start):
            old, new = names[folded]
            if match[0] != old:
                new = (
                    new.upper() if match[0].isupper() else new.capitalize() if match[0][0].isupper() else new
                )
            if " " in old and reference.form == "known" and not (reference.wants or reference.mark):
                return Verdict(reference, doubt="It may be ordinary words.")
            is_lost = (
                new.isalnum()
                and reference.form in ("known", "word")
                and not (reference.mark or reference.wants)
            )
            doubt = (
                "Changed, but the graph takes no plain word for a name. Put it in backticks."
                if is_lost and not reference.context.in_link
                else ""
            )
            return Verdict(reference, Edit(file.path, reference.start + match.start(), match[0], new), doubt)
    is_kept = fold(reference.name) in map(fold, renaming.names.values())
    return Verdict(reference, doubt="" if is_kept else "It means this part, in a spelling of its own.")


def _in_path(file: IndexedFile, reference: Reference, path: str, renaming: Renaming) -> Edit | None:
    """The steps of a path are those of the place that it reaches, counted from the end."""
    home = next((each for each in renaming.moves if f"{path}/".startswith(f"{each}/")), None)
    if home is None:
        return None
    written = re.split("[#?]", reference.written)[0]
    for step in reversed([*re.finditer(r"[^/\\<>]+", written)]):
        if fold(unquote(step[0])) != fold(last_part(path)):
            return None
        if path == home:
            new = last_part(renaming.moves[home])
            return Edit(
                file.path, reference.start + step.start(), step[0], quote(new) if "%" in step[0] else new
            )
        path = parent(path)
    return None
