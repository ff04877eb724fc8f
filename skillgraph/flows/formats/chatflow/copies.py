"""One chatflow is often kept as fragments, as source and compiled. It is drawn once."""

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from skillgraph.model.finding import Finding
from skillgraph.model.flow import Flow
from skillgraph.model.rules import flows as rules

# The form that people edit is drawn in place of the others. A folder of fragments has no kind.
_PREFERENCE = (None, "source", "fragment", "export", "compiled")


def without_copies(flows: Sequence[Flow], kinds: Mapping[str, str]) -> tuple[list[Flow], list[Finding]]:
    """The flows that are drawn, each with its `copies`, and the findings of those copies.

    A copy is in another form than its original and in the same folder, with the same task name or shape.
    """
    originals: dict[object, Flow] = {}
    copies: dict[str, list[str]] = {}
    findings: list[Finding] = []
    for flow in sorted(flows, key=lambda flow: _PREFERENCE.index(kinds.get(flow.path))):
        kind, shape = kinds.get(flow.path), _shape(flow)
        keys = [(folder, sign) for sign in (flow.name, shape) for folder in _folders_of(flow)]
        matches = (originals[key] for key in keys if key in originals)
        original = next(
            (each for each in matches if kinds.get(each.path) != kind or kind == "compiled"), None
        )
        if original is None:
            copies[flow.id] = []
            for key in keys:
                originals.setdefault(key, flow)
            continue
        copies[original.id].append(flow.path)
        findings += flow.findings
        if shape != _shape(original):
            message = f"This differs from {original.path}, which is drawn in its place."
            findings.append(rules.COPY_DIFFERS.at(flow.path, None, message, "Merge or compile it again."))
    standing = [flow for flow in flows if flow.id in copies]
    return [replace(flow, copies=tuple(sorted(copies.get(flow.id, ())))) for flow in standing], findings


def _folders_of(flow: Flow) -> list[str]:
    """Fragments are in `<task>/blocks`, and their other forms beside or in `<task>`."""
    folder = posixpath.dirname(flow.path)
    return [flow.path, folder, posixpath.dirname(folder)] if flow.fragments else [folder]


def _shape(flow: Flow) -> object:
    """The steps and links without what compiling changes: ids, case names, and start and end titles."""
    names = {step.id: (step.type, "" if step.role in ("start", "end") else step.label) for step in flow.steps}
    links = Counter((names[link.source], names[link.target]) for link in flow.links)
    return frozenset(names.values()), frozenset(links.items())
