"""Writing orders into `workflow.chains`."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from skillgraph.edits.adopt.orders import Order
from skillgraph.edits.patch import Changes, Edit
from skillgraph.errors import SkillgraphError
from skillgraph.resolve.chains import pairs_between, parts_named
from skillgraph.resolve.index import Index


def chain_changes(index: Index, orders: Sequence[Order], path: str, text: str | None) -> Changes:
    """`text` is that of the config at `path`, or None if there is none yet."""
    changes = Changes(reasons=[(path, order.remark()) for order in orders])
    if not (chains := _chains(_named_pairs(index, orders))):
        return changes
    if text is None:
        changes.new_files[path] = f"[workflow]\nchains = {_array(chains)}\n"
        return changes
    wanted = tomllib.loads(text)
    wanted.setdefault("workflow", {}).setdefault("chains", []).extend(chains)
    # TOML has many ways to write one table, so its parser judges each place.
    for start, new in _insertions(text, chains):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(text[:start] + new + text[start:]) == wanted:
                changes.edits.append(Edit(path, start, "", new))
                return changes
    raise SkillgraphError(
        f"{path} has no place for workflow.chains. Give it a [workflow] table.", "bad_config"
    )


def _named_pairs(index: Index, orders: Sequence[Order]) -> list[tuple[str, str]]:
    """A name holds in every kit that has it, so ids stand where names would say more than the prose."""
    wanted = {(order.first.id, order.then.id) for order in orders}
    named = cache(lambda name: parts_named(name, index.catalog, index.resolver))
    pairs = []
    for first, then, *_ in orders:
        said = {(one.id, other.id) for one, other in pairs_between(named(first.name), named(then.name)) or ()}
        is_exact = (first.id, then.id) in said and said <= wanted
        pairs.append((first.name, then.name) if is_exact else (first.id, then.id))
    return list(dict.fromkeys(pairs))


def _chains(pairs: list[tuple[str, str]]) -> list[list[str]]:
    """Paths that hold each pair once. They start where nothing comes before, as far as they can."""
    after = defaultdict(list)
    for first, then in pairs:
        after[first].append(then)
    later, chains = {then for _, then in pairs}, []
    for start in sorted(after, key=later.__contains__):
        while after[start]:
            chain = [start]
            while after[chain[-1]]:
                chain.append(after[chain[-1]].pop(0))
            chains.append(chain)
    return chains


def _rows(chains: list[list[str]]) -> str:
    return ",".join(f"\n  {json.dumps(chain, ensure_ascii=False)}" for chain in chains)


def _array(chains: list[list[str]]) -> str:
    return f"[{_rows(chains)},\n]"


def _insertions(text: str, chains: list[list[str]]) -> Iterator[tuple[int, str]]:
    rows, array = _rows(chains), _array(chains)
    for pattern, new in (
        (
            r"\][ \t]*,[ \t]*(?:#.*)?$",
            f"{rows},",
        ),  # After the last chain's line, so that it keeps its comment.
        (r"\]", f",{rows}"),
        (r"chains\W*?=\s*\[", f"{rows},\n"),
        (r"^[ \t]*\[\W*workflow\W*?\].*", f"\nchains = {array}"),
        (r"^(?=\W*workflow\W*\.)", f"workflow.chains = {array}\n"),
        (r"workflow\W*?=\s*\{", f" chains = {array},"),
        (r"workflow\W*?=\s*\{", f" chains = {array} "),
        (r"(?=\n?\Z)", "\n\n" * bool(text.strip()) + f"[workflow]\nchains = {array}"),
    ):
        yield from ((match.end(), new) for match in re.finditer(pattern, text, re.M))
