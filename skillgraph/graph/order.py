"""The order of work, weighed from all its witnesses so that it has no circle that was not declared.

A guide beats a coordinator, which beats a next step without a condition, which beats the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from itertools import pairwise, product
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.model.graph import WORKFLOW_KINDS, Location, Statement, Support
from skillgraph.model.paths import last_part
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile
from skillgraph.resolve.judge import Verdict
from skillgraph.resolve.layouts import layouts_in
from skillgraph.resolve.sequences import Names, Sequence, chains_in, steps_of_a_coordinator

# The ids of the part that comes first, and of the one that comes after it.
Pair = tuple[str, str]
_FEWEST_IN_A_ROUTER, _FEWEST_OFFERED, _FEWEST_IN_A_CATALOGUE = 8, 5, 4
_BOILERPLATE, _RECURRING = 4, 10

_NEXT, _HANDS_ON = Cue("{next_words}"), Cue("{hands_on}")


class Weight(IntEnum):
    ASIDE = 1
    NEXT_STEP = 2
    COORDINATOR = 3
    GUIDE_BY_ITS_TITLE = 4
    GUIDE = 5


class Witness(NamedTuple):
    """One place that puts two parts in order. In a sequence, `earlier` is where the first of them stands."""

    weight: Weight
    statement: Statement
    earlier: Location | None = None
    # A guide's long sequence tells the whole workflow, where a short one may tell of one loop in it.
    is_of_the_whole: bool = False
    # It adds to what others say, and gives no order alone.
    only_confirms: bool = False

    @property
    def voice(self) -> str:
        """A file's own prose is one witness, however often it says a thing. Each sequence is another."""
        return f"{self.earlier}" if self.earlier else self.statement.source.id


class Order(NamedTuple):
    """The heuristic orders that hold, and those overruled, each with any place that says otherwise."""

    statements: list[Statement]
    overruled: list[tuple[Statement, Location | None]]


class Network:
    """Which parts lead to which."""

    def __init__(self, pairs: Iterable[Pair] = ()) -> None:
        self.onward: dict[str, set[str]] = defaultdict(set)
        for first, then in pairs:
            self.onward[first].add(then)

    def after(self, start: str) -> set[str]:
        seen, pending = set[str](), [start]
        while pending:
            fresh = self.onward.get(pending.pop(), set()) - seen
            seen |= fresh
            pending += fresh
        return seen


def weigh(index: Index, statements: Collection[Statement]) -> Order:
    """The order that the guides, the coordinators and the heuristic ones of `statements` agree on."""
    orders = [each for each in statements if each.kind in WORKFLOW_KINDS]
    declared = {each.order: each.location for each in orders if each.confidence != "heuristic"}
    calls = {(each.source.id, each.target.id) for each in statements if each.kind == "requires"}
    routers = _routers(index, statements)
    sequences = [(weight, _without_coordinators(it, calls)) for weight, it in _sequences(index, routers)]
    # By name, as a command often stands for the skill that it is called after.
    acquainted = {(each.source.slug, each.target.slug) for each in statements}
    sequences = [(weight, it) for weight, it in sequences if not _is_a_catalogue(it, acquainted)]
    witnesses: dict[Pair, list[Witness]] = defaultdict(list)
    listed = {part.id for part in index.catalog.parts}

    def counts(witness: Witness) -> bool:
        pair = witness.statement.order
        # An arrow from a command to the agent or skill that it calls draws that call.
        ends = {witness.statement.source.type, witness.statement.target.type}
        is_a_call = pair in calls and len(ends) > 1 and bool(witness.earlier)
        # An agent works within the part that calls it, and so does a skill within its agent.
        is_within = "agent" in ends and len(ends) > 1 and (pair in calls or pair[::-1] in calls)
        return (
            listed.issuperset(pair) and pair not in index.workflow.rejected and not (is_a_call or is_within)
        )

    def hear(said: Iterable[Witness]) -> None:
        for each in filter(counts, said):
            witnesses[each.statement.order].append(each)

    hear(_in_prose(statements, calls, routers))
    hear(each for weight, it in sequences if not it.needs_backing for each in _neighbours(weight, it, 1))
    known = {*witnesses, *declared}
    sequences = [(weight, _backed(it, known) if it.needs_backing else it) for weight, it in sequences]
    hear(each for weight, it in sequences if it.needs_backing for each in _neighbours(weight, it, 1))
    for pair in [pair for pair, said in witnesses.items() if all(each.only_confirms for each in said)]:
        del witnesses[pair]
    strength = {pair: _strength(said) for pair, said in witnesses.items()}
    network, lost = _without_circles(strength, declared)
    # A gate that is run between all phases has no one place. What parts say of it would tie those together.
    losses = Counter(end for pair in lost for end in pair)
    if recurring := {end for end, number in losses.items() if number >= _RECURRING}:
        for pair, (best, total) in strength.items():
            if best <= Weight.COORDINATOR and not recurring.isdisjoint(pair):
                strength[pair] = Weight.ASIDE, total
        network, lost = _without_circles(strength, declared)
    order = Order([], [])
    for pair, said in witnesses.items():
        reverse = pair[1], pair[0]
        if pair in lost:
            rival = witnesses[reverse][0].statement.location if reverse in witnesses else None
            stated = max(said, key=lambda each: each.weight).statement
            order.overruled.append((stated, declared.get(reverse, rival)))
        else:
            support = _support(strength[pair], strength.get(reverse, (0, 0)))
            order.statements.extend(_as_edges(said, support, index))
    # Where one step of a guide is overruled, the steps on each side of it are still in order.
    for weight, sequence in sequences if lost else ():
        for each in filter(counts, _neighbours(weight, sequence, 2, around=lost)):
            first, then = each.statement.order
            if (
                weight > Weight.COORDINATOR
                and then not in network.after(first)
                and first not in network.after(then)
            ):
                network.onward[first].add(then)
                order.statements.append(each.statement._replace(support="medium"))
    return order


def _without_circles(
    strength: dict[Pair, tuple[int, int]], declared: Collection[Pair]
) -> tuple[Network, set[Pair]]:
    """The pairs that hold when the strongest are taken first, and those that do not."""
    network, lost = Network(declared), set[Pair]()
    for first, then in sorted(strength, key=strength.__getitem__, reverse=True):
        own = strength[first, then]
        is_a_tie = own == strength.get((then, first)) and own[0] < Weight.GUIDE_BY_ITS_TITLE
        if (first, then) not in declared and (is_a_tie or first in network.after(then)):
            lost.add((first, then))
        else:
            network.onward[first].add(then)
    return network, lost


def sequences_of_guides(index: Index) -> Iterator[Sequence]:
    """What the guides lay out, the root's README first."""
    return (each for _, each in index.ask(_IN_GUIDES) if not each.needs_backing)


def _sequences(index: Index, routers: set[str]) -> Iterator[tuple[Weight, Sequence]]:
    for file in index.guides.values():
        # The manual page of one part sees the work from where that part stands.
        is_a_page = last_part(file.path).removesuffix(".md") in index.judge.names and file.path.count("/") > 1
        for each in index.of_file(file, _in_guide, 0):
            if is_a_page:
                yield Weight.COORDINATOR if each.is_plain else Weight.ASIDE, each
            else:
                yield Weight.GUIDE if each.is_plain else Weight.GUIDE_BY_ITS_TITLE, each
    for file, (number, own) in index.ask(_IN_PARTS):
        owner = file.owners[number]
        # A router teaches the workflow as a guide does, and may also run it.
        if owner.id in routers and not file.is_bundled:
            laid_out = index.of_file(file, _in_guide, number)
            yield from ((Weight.COORDINATOR if it.is_plain else Weight.ASIDE, it) for it in laid_out)
        for each in own:
            if owner.type == "instructions":
                yield Weight.GUIDE_BY_ITS_TITLE if each.is_plain else Weight.NEXT_STEP, each
            else:
                yield Weight.COORDINATOR if each.is_plain else Weight.ASIDE, each


def sequences_in(index: Index, file: IndexedFile, like: IndexedFile) -> Iterator[Sequence]:
    """All that `weigh` would read in a file, by what it has read in another version of it."""
    if not file.is_document:
        yield from (each for _, own in index.of_file(file, _by_owner) for each in own)
    for number in (each for each in range(len(file.owners)) if (_in_guide, each) in like.answers):
        yield from index.of_file(file, _in_guide, number)


def _by_owner(index: Index, file: IndexedFile) -> Iterator[tuple[int, tuple[Sequence, ...]]]:
    for number, owner in enumerate(file.owners):
        if file.names[owner.id][1:] and file.role not in ("template", "record"):
            yield (
                number,
                tuple((_in_guide if owner.type == "instructions" else _in_part)(index, file, number)),
            )


def _in_guide(_: Index, file: IndexedFile, owner_number: int) -> Iterator[Sequence]:
    verdicts = file.names[file.owners[owner_number].id]
    if verdicts[1:] and not file.facts.is_over_limit:
        names = Names(file.document, verdicts)
        yield from (*layouts_in(names), *chains_in(names))


def _in_part(_: Index, file: IndexedFile, owner_number: int) -> Iterator[Sequence]:
    owner = file.owners[owner_number]
    verdicts = [each for each in file.names[owner.id] if each.target is owner or each.is_edge]
    if len({each.matches[0].id for each in verdicts}) > 1 and not file.facts.is_over_limit:
        names = Names(file.document, verdicts)
        # "This part, then that" is said of a call as often as of an order, so it is left to the part's prose.
        for each in chains_in(names):
            if each.is_plain or all(name.target is not owner for step in each.steps for name in step):
                yield each
        if not file.is_bundled:
            yield from steps_of_a_coordinator(names, owner, file.facts.procedures)


_IN_GUIDES, _IN_PARTS = Question(_in_guide, Index.all_guides, (0,)), Question(_by_owner, Index.with_imported)
ORDER_QUESTIONS = (_IN_GUIDES, _IN_PARTS)


def _neighbours(
    weight: Weight, sequence: Sequence, distance: int, around: Collection[Pair] = ()
) -> Iterator[Witness]:
    """Each two parts whose steps are `distance` apart. Past 1, only across a step with a pair in `around`."""
    for number in range(len(sequence.steps) - distance):
        steps = sequence.steps[number : number + distance + 1]
        pairs = (_ids(*ends) for two in pairwise(steps) for ends in product(*two))
        if distance == 1 or any(pair in around for pair in pairs):
            for one, other in product(steps[0], steps[-1]):
                first, then = one.matches[0], other.matches[0]
                stated = Statement(
                    first, "typically_precedes", then, "heuristic", sequence.form, other.location
                )
                if other.owner is then:  # What a part's own file says is that part's statement.
                    stated = Statement(
                        then, "typically_follows", first, "heuristic", sequence.form, one.location
                    )
                earlier = other.location if other.owner is then else one.location
                yield Witness(weight, stated, earlier, weight == Weight.GUIDE and len(sequence.steps) > 5)


def _without_coordinators(sequence: Sequence, calls: set[Pair]) -> Sequence:
    """A part that runs most of the other steps is not one of them."""
    steps = sequence.steps

    def runs_the_rest(one: Verdict) -> bool:
        called = sum(any(_ids(one, other) in calls for other in step) for step in steps)
        return called >= max(3, (len(steps) - 1) * 0.75)

    kept = (tuple(each for each in step if not runs_the_rest(each)) for step in steps)
    return sequence._replace(steps=tuple(filter(None, kept)))


def _is_a_catalogue(sequence: Sequence, acquainted: Collection[Pair]) -> bool:
    """The steps of real work name the step before or after them. Entries of a catalogue seldom do."""
    if not sequence.may_be_a_catalogue or len(sequence.steps) < _FEWEST_IN_A_CATALOGUE:
        return False
    slugs = [[each.matches[0].slug for each in step] for step in sequence.steps]
    known = [
        any(pair in acquainted or pair[::-1] in acquainted for pair in product(*two))
        for two in pairwise(slugs)
    ]
    return sum(known) * 2 < len(known)


def _backed(sequence: Sequence, known: Collection[Pair]) -> Sequence:
    """The stretch of it that others state, if that is most of it. Lists often end with odds and ends."""
    backed = [any(_ids(*ends) in known for ends in product(*two)) for two in pairwise(sequence.steps)]
    at = [number for number, each in enumerate(backed) if each and sum(backed) * 3 >= len(backed) * 2]
    return sequence._replace(steps=sequence.steps[at[0] : at[-1] + 2] if at else ())


def _ids(one: Verdict, other: Verdict) -> Pair:
    return one.matches[0].id, other.matches[0].id


def _in_prose(statements: Collection[Statement], calls: set[Pair], routers: set[str]) -> Iterator[Witness]:
    """What each part says of its own place."""
    said = [each for each in statements if each.kind in WORKFLOW_KINDS and each.confidence == "heuristic"]
    repeats = Counter(quote for quote, _ in {(each.location.quote, each.source.slug) for each in said})
    for each in said:
        # To hand back to the caller is a way back.
        is_to_a_caller = each.kind == "typically_precedes" and (each.target.id, each.source.id) in calls
        is_aside = each.support == "weak" or each.source.id in routers or is_to_a_caller
        # What every agent is told to say tells little of any one.
        is_aside = is_aside or (repeats[each.location.quote] >= _BOILERPLATE and each.source.type == "agent")
        if not (each.support == "weak" and each.source.id in routers):
            # A router sends users to every part, and a bundled file mostly tells of something else.
            is_bundled = each.location.path != each.source.source_path
            is_a_hint = each.source.id in routers or (is_bundled and not _NEXT.search(each.cue))
            only_confirms = is_a_hint and not _HANDS_ON.match(each.cue)
            yield Witness(Weight.ASIDE if is_aside else Weight.NEXT_STEP, each, only_confirms=only_confirms)


def _routers(index: Index, statements: Collection[Statement]) -> set[str]:
    """The skills that name half of their kit's. Their "then" and "before" are seldom about themselves."""
    sizes = Counter(skill.kit_id for skill in index.catalog.skills)
    pairs = {
        (each.source.id, each.target.id)
        for each in statements
        if each.source.kit_id == each.target.kit_id and each.target.type == "skill"
    }
    named = Counter(source for source, _ in pairs)
    # In a small kit, a skill that is before most of the others is a help page.
    offered = {each.order for each in statements if each.kind == "typically_precedes" and each.support}
    ahead = Counter(first for first, _ in offered & pairs)
    return {
        skill.id
        for skill in index.catalog.skills
        if named[skill.id] >= max(_FEWEST_IN_A_ROUTER, sizes[skill.kit_id] // 2)
        or ahead[skill.id] >= max(_FEWEST_OFFERED, sizes[skill.kit_id] * 2 / 3)
    }


def _strength(said: list[Witness]) -> tuple[int, int]:
    """The weight of the best witness, then that of all. A sentence that many files repeat is one witness."""
    by_quote = {each.statement.location.quote: each for each in sorted(said, key=lambda each: each.weight)}
    by_voice = {each.voice: each.weight for each in sorted(by_quote.values(), key=lambda each: each.weight)}
    return max(by_voice.values()), sum(by_voice.values()) + Weight.GUIDE * any(
        it.is_of_the_whole for it in said
    )


def _support(own: tuple[int, int], against: tuple[int, int]) -> Support:
    best, total = own
    if best == Weight.ASIDE or (against[0] >= best and against[1] * 2 > total):
        return "weak"
    return "strong" if best == Weight.GUIDE or total - best >= Weight.NEXT_STEP else "medium"


def _as_edges(said: list[Witness], support: Support, index: Index) -> Iterator[Statement]:
    """A sequence joins the edge that either part's own prose gives, so that it adds no second arrow."""
    kinds = {each.statement.kind for each in said if not each.earlier}
    best = max(each.weight for each in said)
    for weight, statement, earlier, *_ in said:
        if earlier and kinds and statement.kind not in kinds:
            statement = statement._replace(
                source=statement.target, kind=next(iter(kinds)), target=statement.source, location=earlier
            )
        if (statement.source.id, statement.target.id) not in index.workflow.rejected:
            yield statement._replace(support=support, is_aside=statement.is_aside or weight < best)
