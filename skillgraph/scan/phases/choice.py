"""Which runs of numbered sections are procedures, and which of those is the file's main one.

`Step 1` says that it is a step. A bare number does not: most numbered lists are rules, topics or the details
of one step. So those count only with evidence: the title above them, verbs, and what the prose says of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillgraph.languages import Cue
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.phases.outline import BOLD_LINE, Mark, Section, mark_of, numbered_sections, plain

_EXAMPLE = Cue("{=no_procedure_titles}", any_case=True)
_NO_STEPS = Cue("{no_steps_titles}", any_case=True)
_PROCEDURE = Cue("{procedure_titles}", any_case=True)
_THE_JOB = Cue(
    r"\W*(?:{whole_job}\W*)*(?:(?:(?P<sure>{procedure_titles})|{job_titles})\W*)+(?:[(（:：—–].*)?",
    any_case=True,
)
_NARROWED = Cue(
    r"(?:(?P<sure>{procedure_titles})|{vague_procedure_titles})\W*(?:[(（:：—–].*)?$", any_case=True
)
_IN_ORDER = Cue("{in_order}", any_case=True)
_VERB = Cue(r"(?:{step_openers}\W+)*(?:{step_verbs})", any_case=True)
_STEP_NAMED = Cue(r"{=step_words}(?:{=plural_ending})? ?([0-9]{1,2})")
_HIDDEN_HEADING = re.compile(r"^(#{1,6})[ \t]+(.*)", re.MULTILINE)
_LONGEST_TITLE = 120


class Numbered(NamedTuple):
    """A section that has a mark."""

    section: Section
    mark: Mark


class Run(NamedTuple):
    """Steps in order. `title` is that of their section, and None if they are the whole file's."""

    steps: list[Numbered]
    # How much of the file's body it takes, from 0 to 1.
    share: float
    title: str | None = None

    @property
    def first(self) -> Section:
        return self.steps[0].section

    @property
    def above(self) -> list[Section]:
        """The sections that hold every step, nearest first."""
        return [each for each in self.first.above if each.end > self.steps[-1].section.start]

    def holds(self, other: "Run") -> bool:
        return self is not other and self.first.start < other.first.start < self.steps[-1].section.end


def procedure_runs(markdown: Markdown) -> list[Run]:
    """A file's procedures, the main one first."""
    runs = [run for run in _runs(markdown) if _is_whole(run)]
    named = [run for run in runs if _says_so(run)]
    # Where steps are called so, only a run that holds them or dwarfs them can be the main one.
    widest = max((1.0 if _is_the_job(run) else run.share for run in named), default=0)
    bare = _main_by_evidence([run for run in runs if run.share > 3 * widest and not _says_so(run)], markdown)
    found = _outermost([*named, *bare])
    found.sort(key=lambda run: (run not in bare, not _is_the_job(run), run.first.level))
    has_main = bool(bare) or [*map(_is_the_job, found[:2])] in ([True], [True, False])
    return [
        run if has_main and run is found[0] else run._replace(title=(run.above or [run.first])[0].title)
        for run in found
    ]


def _main_by_evidence(runs: Sequence[Run], markdown: Markdown) -> list[Run]:
    """The one run that stands out, if any. Several of one standing are a menu of modes."""
    named_steps = (
        {int(each) for each in _STEP_NAMED.pattern.findall(markdown.prose.lower())} if runs else set()
    )
    scores = {id(run): _evidence(run, markdown, named_steps) for run in runs}

    def standing(run: Run) -> tuple[int, int]:
        return -scores[id(run)], run.first.level

    likely = _outermost([run for run in runs if scores[id(run)]])
    likely.sort(key=lambda run: (standing(run), -run.share))
    rivals = [run for run in likely[1:] if standing(run) == standing(likely[0])]
    return [] if rivals and likely[0].share <= 3 * rivals[0].share else likely[:1]


def _runs(markdown: Markdown) -> Iterator[Run]:
    """Sections whose numbers go on from each other. One with a keyword may go on at another level."""
    series: dict[tuple[object, ...], list[list[Numbered]]] = defaultdict(lambda: [[]])
    for section in numbered_sections(markdown):
        mark = section.mark
        if mark is None or any(_EXAMPLE.search(each.title) for each in section.above if not each.mark):
            continue
        level = section.level >= BOLD_LINE if section.form == "keyword" else section.level
        is_digits = mark.number[-1].isdigit() or mark.number[0].isdigit()
        runs = series[mark.keyword, is_digits, level, section.is_step_tag]
        if runs[-1]:
            before, its = runs[-1][-1]
            is_inside = section.start < before.end
            if is_inside and its.rank == mark.rank < its.last:
                # "Phases 1-3" only gathers the phases under it.
                runs[-1][-1] = Numbered(section, mark)
                continue
            if is_inside and (mark.rank != its.last + 1 or not mark.number.isdigit()):
                continue
            starts_again = mark.rank < its.rank or (mark.number == its.number and mark.rank <= 1)
            if starts_again and mark.rank > 1 and section.form == "keyword":
                continue
            if starts_again or (section.form != "keyword" and mark.rank > its.last + 1):
                runs.append([])
        runs[-1].append(Numbered(section, mark))
    for steps in (each for runs in series.values() for each in runs if each):
        size = steps[-1].section.end - steps[0].section.start
        whole = _with_hidden_steps(steps, markdown) if steps[0].section.form == "keyword" else steps
        yield Run(whole, size / (len(markdown.text) - markdown.body_start))


def _with_hidden_steps(steps: list[Numbered], markdown: Markdown) -> list[Numbered]:
    """A fence inside a fence leaves a stray one, which hides headings from Markdown but not a reader."""
    found, ranks = [], {each.mark.rank for each in steps}
    for step in steps:
        found.append(step)
        for match in _HIDDEN_HEADING.finditer(markdown.text, step.section.start, step.section.end):
            is_hidden = len(match[1]) == step.section.level and markdown.zone_at(match.start()) == "fence"
            mark = mark_of(title := plain(match[2])) if is_hidden else None
            is_next = mark and mark.keyword == step.mark.keyword and mark.rank == found[-1].mark.last + 1
            if mark and is_next and mark.rank not in ranks:
                found.append(Numbered(step.section._replace(title=title, start=match.start()), mark))
    return found


def _is_whole(run: Run) -> bool:
    """An author may drop a number or go on from another file, but most numbers must be there."""
    ranks = {rank for each in run.steps for rank in range(each.mark.rank, each.mark.last + 1)}
    missing = max(ranks) - min(ranks) + 1 - len(ranks)
    if len({each.mark.rank for each in run.steps}) < 2:
        return False
    if min(ranks) > 1 or missing:
        is_enough = len(ranks) >= 3 or run.share > 0.5
        return run.first.form == "keyword" and is_enough and 3 * missing <= len(ranks)
    return True


def _says_so(run: Run) -> bool:
    """Whether its headings call themselves steps. Two are too few, unless they are the whole job."""
    if run.first.form != "keyword" or run.first.level >= BOLD_LINE:
        return False
    is_aside = run.share < 0.25 and any(_NO_STEPS.search(each.title) for each in run.above[:1])
    return _is_the_job(run) or (len({each.mark.rank for each in run.steps}) >= 3 and not is_aside)


def _is_the_job(run: Run) -> bool:
    """Whether its steps are the whole part's, by their place, their title or their size."""
    return not run.above or run.share > 0.5 or bool(_THE_JOB.fullmatch(_words(run.above[0])))


def _words(section: Section) -> str:
    return (section.mark.words if section.mark else section.title)[:_LONGEST_TITLE]


def _outermost(runs: Sequence[Run]) -> list[Run]:
    kept: list[Run] = []
    for run in sorted(runs, key=lambda run: run.first.start):
        if not (kept and kept[-1].holds(run)):
            kept.append(run)
    return kept


def _evidence(run: Run, markdown: Markdown, named_steps: set[int]) -> int:
    """How strongly a run stands as the file's main procedure. Zero rules it out."""
    above, steps = run.above, run.steps
    before = markdown.prose[max(above[0].start if above else 0, run.first.start - 400) : run.first.start]
    lead_in = plain(before.rstrip().rpartition("\n")[2])
    lead_in = "" if lead_in.startswith(("#", "<")) else lead_in
    titles = [_words(each) for each in above]
    job = _THE_JOB.fullmatch(titles[0]) if titles else None
    is_ordered = bool(_IN_ORDER.search(lead_in))
    is_label = len(lead_in) < 40 and lead_in.endswith((":", "："))
    ruled_out = [*titles[bool(job) :], lead_in * (is_label and not _PROCEDURE.search(lead_in))]
    if any(_NO_STEPS.search(each) or _EXAMPLE.search(each) for each in ruled_out):
        return 0
    # One of several numbered topics, such as "3. Pick a model", has its own details.
    if not job and any(each.mark and each.mark.rank == each.mark.last for each in above):
        return 0
    verbs = sum(bool(_VERB.match(each.mark.words)) for each in steps) / len(steps)
    is_active = verbs >= 0.5 or run.first.form == "keyword"
    narrowed = _NARROWED.search(titles[0]) if titles else None
    if job and len(above) == 1:
        return 5 if job["sure"] else 4 * is_active
    if len(above) == 2 and run.share > 0.05:
        # One title deeper, it takes more: the nearer or the outer one must be that of the whole job.
        is_sure = bool(narrowed and narrowed["sure"] and (job or _THE_JOB.fullmatch(titles[1])))
        return int(is_sure or (bool(job) and is_active and run.share > 0.2))
    if len(steps) < 3 or len(above) > 1:
        return int(is_active and not above and run.share > 0.5)
    is_titled = narrowed is not None and run.share > 0.03
    is_referred_to = run.share > 0.1 and len(named_steps & {each.mark.rank for each in steps}) >= 2
    if run.first.level < BOLD_LINE:
        is_wide = run.share > 0.3 and (verbs >= 0.4 or (verbs >= 0.2 and is_referred_to) or is_ordered)
        return 5 if is_wide or is_titled else 0
    is_wide = run.share > 0.3 and (verbs >= 0.7 or run.first.form == "keyword")
    is_untitled = not above and run.share > 0.1
    signs = is_titled + (is_ordered and run.share > 0.05) + is_referred_to + is_wide + is_untitled
    is_plain = is_active or (is_titled and narrowed and narrowed["sure"]) or (is_ordered and is_referred_to)
    return min(3, 1 + signs) if signs and is_plain else 0
