"""`skills adopt`: declaring the order that prose implies, in the way that each kit writes it."""

import json
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from posixpath import relpath
from typing import NamedTuple
from urllib.parse import quote

from skillgraph import limits
from skillgraph.catalog.build import without_ignored
from skillgraph.catalog.load import require_known_excludes
from skillgraph.edits.api import make_patch
from skillgraph.edits.patch import Changes, Edit, Patch, Remark
from skillgraph.errors import SkillgraphError
from skillgraph.files.text import read_text
from skillgraph.graph.edges import graph_of
from skillgraph.graph.order import Network, Pair, weigh
from skillgraph.graph.relations import statements_of
from skillgraph.graph.select import matching_parts
from skillgraph.model.catalog import Catalog
from skillgraph.model.document import Document
from skillgraph.model.graph import WORKFLOW_KINDS, Location, Statement
from skillgraph.model.part import Part
from skillgraph.model.reference import Reference
from skillgraph.resolve.chains import pairs_between, parts_named
from skillgraph.resolve.index import Index
from skillgraph.scan.facts import WorkflowSection
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ALL_NAMES
from skillgraph.scan.references.statements import workflow_section
from skillgraph.workspace import index_of

# How a kit names a skill: what stands before the name, the name's field in `Part`, and the marks around both.
_Spelling = tuple[str, str, str]
_LEAD = re.compile(r"([/$]?)(?:([\w-]+):)?")
_LABEL = re.compile(r"(?:[-*+] )?[*_]*[^\W_][^*_:：|`]*[*_]*[:：][*_]* ?")


def adopt(catalog: Catalog, skills: str | Iterable[str] = (), *, config: bool = False) -> Patch:
    """A patch that writes the order read from prose into Workflow Position sections. It changes nothing.

    Given `skills`, it is about those alone. With `config`, it writes `workflow.chains` instead.
    """
    catalog = without_ignored(catalog)
    require_known_excludes(catalog)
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


class Order(NamedTuple):
    """`first` comes before `then`, as `source` says of itself or a guide says of it."""

    first: Part
    then: Part
    source: Part
    where: Location

    def remark(self, more: str = "") -> Remark:
        return Remark(*self.where, f"{self.first.name} comes before {self.then.name}{more}.")

    @property
    def citation(self) -> str:
        """Its place, escaped so that no path can end a comment."""
        return f"{quote(self.where.path)}:{self.where.line}"


def undeclared_orders(index: Index, chosen: Collection[Part]) -> tuple[list[Order], list[Remark]]:
    """The well-supported orders that only prose gives, where one skill is `chosen`, and those in doubt."""
    wanted, stated = {part.id for part in chosen}, list(statements_of(index))
    declared = {edge.order for edge in graph_of(index, heuristic=False, agents=False).edges}
    declared |= {
        each.order for each in stated if each.kind in WORKFLOW_KINDS and each.confidence == "explicit"
    }

    def is_open(each: Statement) -> bool:
        is_between_skills = each.source.type == each.target.type == "skill"
        return is_between_skills and each.order not in declared and not wanted.isdisjoint(each.order)

    def order_of(each: Statement) -> Order:
        first, then = sorted((each.source, each.target), key=lambda part: part.id != each.order[0])
        return Order(first, then, each.source, each.location)

    def is_borne_out(each: Statement) -> bool:
        # A lone witness must say it of itself, in words. Its place in a list or under a heading misleads.
        file = index.files.get(each.location.path)
        is_own = file is not None and any(owner is each.source for owner in file.owners)
        is_said = is_own and each.cue.lower() in each.location.quote.lower()
        return each.support != "weak" and (each.support != "medium" or is_said)

    weighed = weigh(index, stated)
    # A label such as `Prerequisites:` is sure, but the default graph does not show it.
    labelled = [each for each in stated if each.kind in WORKFLOW_KINDS and each.confidence == "derived"]
    best: dict[Pair, Statement] = {}
    for each in sorted(
        [*labelled, *weighed.statements],
        key=lambda each: (bool(each.support), not is_borne_out(each), each.is_aside, each.location),
    ):
        if is_open(each):
            best.setdefault(each.order, each)
    orders, unsure = [], []
    network = Network(declared | {*best})
    for (first, then), each in sorted(best.items()):
        if not is_borne_out(each):
            unsure.append(order_of(each).remark(", but too little bears that out, so this is left out"))
        elif not each.support and first in network.after(then):
            unsure.append(order_of(each).remark(", but that would close a circle, so this is left out"))
        else:
            orders.append(order_of(each))
    for each, rival in weighed.overruled:
        why = (
            f" here, but after it at {rival.path}:{rival.line}"
            if rival
            else ", but that would close a circle"
        )
        unsure += [order_of(each).remark(f"{why}, so this is left out")] * is_open(each)
    return orders, unsure


_LINK: _Spelling = ("", "link", "")


def section_changes(
    index: Index,
    orders: Iterable[Order],
    chosen: Collection[Part],
    section_of: Callable[[Document], WorkflowSection | None],
) -> Changes:
    """Orders written into the Workflow Position of the skill that gives each, or else of the other."""
    changes, wanted, section_of = Changes(), {part.id for part in chosen}, cache(section_of)
    style_of = cache(lambda kit_id: _KitStyle(index, kit_id, section_of))
    additions: dict[str, dict[str, dict[str, Order]]] = defaultdict(lambda: defaultdict(dict))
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
                additions[skill.source_path][kind][name] = order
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
        # What the file says itself needs no citation.
        cited = (each.citation for kind in names for each in names[kind].values() if each.where.path != path)
        if citations := ", ".join(dict.fromkeys(cited)):
            text += f"\n\n<!-- Stated at {citations} -->"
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


def chain_changes(index: Index, orders: Sequence[Order], path: str, text: str | None) -> Changes:
    """Orders written into `workflow.chains`. `text` is that of the config at `path`, if there is one."""
    changes = Changes(reasons=[(path, order.remark()) for order in orders])
    if not (chains := _named_pairs(index, orders)):
        return changes
    if text is None:
        changes.new_files[path] = f"[workflow]\nchains = {_array(chains)}\n"
        return changes
    wanted = tomllib.loads(text)
    wanted.setdefault("workflow", {}).setdefault("chains", []).extend(map(list, chains))
    # TOML has many ways to write one table, so its parser judges each place.
    for start, new in _insertions(text, chains):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(text[:start] + new + text[start:]) == wanted:
                changes.edits.append(Edit(path, start, "", new))
                return changes
    raise SkillgraphError(
        f"{path} has no place for workflow.chains. Give it a [workflow] table.", "bad_config"
    )


def _named_pairs(index: Index, orders: Sequence[Order]) -> dict[Pair, str]:
    """Each pair with its citation. Pairs are never joined, as that would state a chain that nobody did.

    A name holds in every kit that has it, so ids stand where names would say more than the prose.
    """
    wanted = {(order.first.id, order.then.id) for order in orders}
    named = cache(lambda name: parts_named(name, index.catalog, index.resolver))
    pairs: dict[Pair, str] = {}
    for order in orders:
        first, then = order.first, order.then
        said = {(one.id, other.id) for one, other in pairs_between(named(first.name), named(then.name)) or ()}
        is_exact = (first.id, then.id) in said and said <= wanted
        pairs.setdefault((first.name, then.name) if is_exact else (first.id, then.id), order.citation)
    return pairs


def _rows(chains: dict[Pair, str]) -> str:
    return "".join(f"\n  {json.dumps(pair, ensure_ascii=False)},  # {at}" for pair, at in chains.items())


def _array(chains: dict[Pair, str]) -> str:
    return f"[{_rows(chains)}\n]"


def _insertions(text: str, chains: dict[Pair, str]) -> Iterator[tuple[int, str]]:
    rows, array = _rows(chains), _array(chains)
    for pattern, new in (
        (
            r"\][ \t]*,[ \t]*(?:#.*)?$",
            rows,
        ),  # After the last chain's line, so that it keeps its comment.
        (r"\]", f",{rows}\n"),
        (r"chains\W*?=\s*\[", f"{rows}\n"),
        (r"^[ \t]*\[\W*workflow\W*?\].*", f"\nchains = {array}"),
        (r"^(?=\W*workflow\W*\.)", f"workflow.chains = {array}\n"),
        (r"workflow\W*?=\s*\{", f" chains = {array},"),
        (r"workflow\W*?=\s*\{", f" chains = {array} "),
        (r"(?=\n?\Z)", "\n\n" * bool(text.strip()) + f"[workflow]\nchains = {array}"),
    ):
        yield from ((match.end(), new) for match in re.finditer(pattern, text, re.M))
