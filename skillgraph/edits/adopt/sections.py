"""Writing orders into Workflow Position sections, in the way that each kit writes them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from posixpath import relpath
from urllib.parse import quote

from skillgraph.edits.adopt.orders import Order
from skillgraph.edits.patch import Changes, Edit
from skillgraph.model.document import Document
from skillgraph.model.graph import WORKFLOW_KINDS
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.resolve.index import Index
from skillgraph.scan.facts import WorkflowSection

# How a kit names a skill: what stands before the name, the name's field in `Part`, and the marks around both.
_Spelling = tuple[str, str, str]
_LEAD = re.compile(r"([/$]?)(?:([\w-]+):)?")
_LABEL = re.compile(r"(?:[-*+] )?[*_]*[^\W_][^*_:：|`]*[*_]*[:：][*_]* ?")
_LINK: _Spelling = ("", "link", "")


def section_changes(
    index: Index,
    orders: Iterable[Order],
    chosen: Collection[Part],
    section_of: Callable[[Document], WorkflowSection | None],
) -> Changes:
    """Each order goes into the skill that gives it, or if it cannot, into the other."""
    changes, wanted, section_of = Changes(), {part.id for part in chosen}, cache(section_of)
    style_of = cache(lambda kit_id: _KitStyle(index, kit_id, section_of))
    additions: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for order in orders:
        ways = [
            (order.first, "typically_precedes", order.then),
            (order.then, "typically_follows", order.first),
        ]
        for skill, kind, other in ways if order.source is order.first else ways[::-1]:
            section = section_of(skill.document) if skill.id in wanted else None
            if section and kind in section.denied:
                changes.unsure.append(order.remark(f", but the workflow of {skill.name} says 'none'"))
                break
            home = index.files[skill.source_path].owner
            if section and (name := style_of(home.kit_id).name_for(other, skill)):
                additions[skill.source_path][kind][name] = None
                changes.reasons.append((skill.source_path, order.remark()))
                break
        else:
            changes.unsure.append(order.remark(", but there is no place where that would hold. Try --config"))
    for path, names in additions.items():
        file = index.files[path]
        style, section = style_of(file.owner.kit_id), section_of(file.document)
        assert section is not None
        lines = [style.label(kind) + ", ".join(names[kind]) for kind in WORKFLOW_KINDS if kind in names]
        # Two lines of one paragraph would be shown as one.
        text = ("\n" if all(line[1] == " " for line in lines) else "\n\n").join(lines)
        heading = "" if section.heading else f"{style.heading}\n\n"
        changes.edits.append(Edit(path, section.end, "", f"\n\n{heading}{text}"))
    return changes


class _KitStyle:
    """A kit's most common heading, labels and spelling of a name."""

    def __init__(
        self, index: Index, kit_id: str, section_of: Callable[[Document], WorkflowSection | None]
    ) -> None:
        self._index = index
        headings: Counter[str] = Counter()
        self._labels: dict[str, Counter[str]] = defaultdict(Counter)
        stated: Counter[_Spelling] = Counter()
        mentioned: Counter[_Spelling] = Counter()
        for skill in (each for each in index.catalog.skills if each.kit_id == kit_id):
            text = skill.document.text
            for verdict in index.names_of(skill):
                reference = verdict.reference
                is_statement = reference.relation in WORKFLOW_KINDS and reference.confidence == "derived"
                if (target := verdict.target) and target.type == "skill" and verdict.is_edge:
                    (stated if is_statement else mentioned).update(_spellings(text, reference, target))
                if is_statement and (section := section_of(skill.document)):
                    headings[section.heading] += section.heading.startswith("#")
                    label = _LABEL.match(text, text.rfind("\n", 0, reference.start) + 1, reference.start)
                    if label and reference.cue.lower() in label[0].lower():
                        self._labels[reference.relation][label[0]] += 1
        self.heading = max(+headings, key=headings.__getitem__, default="## Workflow Position")
        # A bare word in a statement is no fault if it names nothing, so a later slip would go unseen.
        marked = [(lead, field, "`") for (lead, field, _), _ in mentioned.most_common() if field != "link"]
        self._spellings = [*(each for each, _ in stated.most_common()), *marked, ("", "name", "`")]

    def label(self, kind: str) -> str:
        if own := self._labels[kind].most_common(1):
            return own[0][0]
        word = kind.removeprefix("typically_")
        others = [label for labels in self._labels.values() for label in labels if "ypically" in label]
        return re.sub("(?i)follows|precedes", word, others[0]) if others else f"**Typically {word}:** "

    def name_for(self, target: Part, skill: Part) -> str | None:
        """A spelling that leads to the target's name from each kit that has the skill's file."""
        owners = [each for each in self._index.files[skill.source_path].owners if each.type == "skill"]
        for lead, field, mark in [*self._spellings, (f"{target.kit_id}:", "slug", "`"), _LINK]:
            if field == "link":
                reference = Reference("link", target.source_path, None, target.source_path)
                written = f"[{target.slug}]({quote(relpath(f'/{target.source_path}', f'/{skill.folder}'))})"
            else:
                name = getattr(target, field)
                if not re.fullmatch(r"\w[\w-]*", name):
                    continue
                prefix = lead.strip("/$:") or None
                reference = Reference("prefixed" if prefix else "name", name, prefix, lead + name)
                written = f"{mark}{lead}{name}{mark}"
            found = {each.id: self._index.resolver.resolve(reference, each).target for each in owners}
            if found[skill.id] is target and all(
                each and each.slug == target.slug for each in found.values()
            ):
                return written
        return None


def _spellings(text: str, reference: Reference, target: Part) -> Iterator[_Spelling]:
    if reference.form == "link":
        yield _LINK
    elif (lead := _LEAD.match(reference.written)) and reference.mark not in ("path", "file"):
        name = reference.written[lead.end() :]
        mark = "`" * (text[reference.start - 1 : reference.start] == "`")
        fields = [field for field in ("slug", "name", "folder_name") if getattr(target, field) == name]
        yield from ((lead[0], field, mark) for field in fields[:1])
