"""How outcomes and figures are worded, so that every format says the same."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from skillgraph.output.picture.model import Tone
from skillgraph.output.units import UNKNOWN, duration, yuan
from skillgraph.runs.assess import Assessment
from skillgraph.runs.conversation import Conversation, Ending, Kind
from skillgraph.runs.run import Run, RunStep, step_names
from skillgraph.wording import count


class Look(NamedTuple):
    """An outcome's symbol, word and colour. The colour never stands alone."""

    symbol: str
    word: str
    tone: Tone

    def __str__(self) -> str:
        return f"{self.symbol} {self.word}"


# The five colours are the orchestrator's own, which its users know.
LOOKS = {
    "succeeded": Look("✓", "succeeded", "green"),
    "completed": Look("✓", "completed", "green"),
    "failed": Look("✗", "failed", "red"),
    "rejected": Look("⊘", "rejected", "red"),
    "running": Look("►", "running", "blue"),
    "waiting": Look("‖", "waiting", "blue"),
    "degraded": Look("!", "degraded", "yellow"),
    "skipped": Look("»", "skipped", "yellow"),
    "defaulted": Look("≈", "defaulted", "yellow"),
    "blocked": Look("■", "blocked", "grey"),
    "pending": Look("○", "pending", "grey"),
    "not_started": Look("○", "not started", "grey"),
    "not_taken": Look("–", "not taken", "grey"),
    "unknown": Look("?", "unknown", "grey"),
}
# Nearly every step of a conversation ends well, and is then known by its kind.
KIND_LOOKS: dict[Kind, Look] = {
    "turn": Look("▪", "turn", "grey"),
    "command": Look("›", "command", "accent"),
    "skill": Look("◆", "skill", "accent"),
    "agent": Look("●", "agent", "blue"),
    "mcp": Look("⇄", "server", "green"),
    "hook": Look("↯", "hook", "green"),
    "unasked": Look("○", "unasked", "grey"),
}
ENDING_LOOKS: dict[Ending, Look] = {
    "failed": LOOKS["failed"],
    "interrupted": Look("⊘", "interrupted", "yellow"),
    "unfinished": Look("►", "unfinished", "yellow"),
}


def look_of(step: RunStep, blocked: bool) -> Look:
    """A pending step that a failure holds up is shown as blocked."""
    if step.activity and step.activity.ending in ENDING_LOOKS:
        return ENDING_LOOKS[step.activity.ending]
    return LOOKS["blocked" if blocked else step.outcome]


def tokens_text(tokens: int | None, estimated: bool = False) -> str:
    """`18,700`, or `~900` for an estimate."""
    return UNKNOWN if tokens is None else f"{'~' * estimated}{tokens:,}"


def cost_text(cost: float | None, estimated: bool = False) -> str:
    """`¥0.094`, or `~¥0.36` for an estimate."""
    return UNKNOWN if cost is None else f"{'~' * estimated}{yuan(cost)}"


def at_least(figure: str, is_incomplete: bool) -> str:
    """A total, marked if it leaves something out."""
    if not is_incomplete or figure == UNKNOWN:
        return figure
    return "0 recorded" if figure == "0" else f"at least {figure}"


def leaves_out(missing: Sequence[str]) -> str:
    """The sentence that goes beside such a total, if it needs one."""
    return f"Leaves out {'; '.join(missing)}." if missing else ""


def repeats(step: RunStep) -> list[str]:
    """How often a step ran, if more than once."""
    return [
        *([count(step.attempts, "attempt")] if step.attempts > 1 else []),
        *([count(step.passes, "pass", "passes")] if step.passes > 1 else []),
    ]


def remarks(step: RunStep) -> list[str]:
    """What a step's outcome and figures do not say."""
    inner = step.sub_run
    found = [
        *repeats(step),
        step.detail,
        inner and f"ran '{inner.name}': {LOOKS[inner.outcome].word}",
        step.resumed and "resumed after failing",
        step.reclaimed and "handed out again after going stale",
    ]
    return [each for each in found if isinstance(each, str)]


def tally(assessment: Assessment) -> list[tuple[Look, int]]:
    """How many steps had each outcome."""
    counts = Counter(look_of(step, step.id in assessment.blocked) for step in assessment.steps)
    return [(look, counts[look]) for look in dict.fromkeys([*LOOKS.values(), *counts]) if counts[look]]


def conversation_verdict(run: Run, conversation: Conversation) -> str:
    """`3 turns and 4 min of work, with 1 skill and 2 agents. 'tester' failed.`"""
    kinds = Counter(step.type for step in run.steps)
    nouns = {"command": "command", "skill": "skill", "agent": "agent", "mcp": "server call"}
    *first, last = [count(kinds[kind], noun) for kind, noun in nouns.items() if kinds[kind]] or [
        "no skill, command, agent or server call"
    ]
    work = duration(conversation.working_seconds(conversation.start, conversation.end))
    used = f"{', '.join(first)} and {last}" if first else last
    ran = f"{count(kinds['turn'], 'turn')} and {work} of work, with {used}."
    failed = [step for step in run.steps if step.outcome == "failed"]
    names = step_names([*{step.label: step for step in failed}.values()])
    failures = f" {count(len(failed), 'step')} failed: {names}." * bool(failed)
    return ran + failures + " The last turn had not ended." * (run.outcome == "running")


def verdict(assessment: Assessment) -> str:
    """What happened, in a sentence or two."""
    run = assessment.run
    return conversation_verdict(run, run.conversation) if run.conversation else _pipeline_verdict(assessment)


def _pipeline_verdict(assessment: Assessment) -> str:
    run = assessment.run

    def those(*outcomes: str) -> list[RunStep]:
        return [step for step in assessment.steps if step.outcome in outcomes]

    took = None if run.wall_seconds is None else duration(run.wall_seconds)
    within = f" in {took}" if took else ""
    blocked = len(assessment.blocked)
    blocks = f" {count(blocked, 'step is', 'steps are')} blocked." if blocked else ""
    match run.outcome:
        case "rejected":
            went_on = any(each.went_on for each in assessment.problems if each.step.outcome == "rejected")
            also = f" {step_names(those('failed'))} failed." if those("failed") else ""
            regardless = ", but the run went on regardless" if went_on else ""
            how = "".join(f" ({step.detail})" for step in those("rejected")[:1] if step.detail)
            how *= len(those("rejected")) == 1
            return f"Rejected at {step_names(those('rejected'))}{how}{regardless}.{also}{blocks}"
        case "failed" if those("failed"):
            return f"Failed at {step_names(those('failed'))}.{blocks}"
        case "failed":
            return "Aborted, though no step is recorded as failed."
        case "not_started":
            return f"Not started: {count(len(run.steps), 'step is', 'steps are')} pending."
        case "running":
            done = len(run.steps) - len(those("running", "waiting", "pending", "not_taken"))
            progress = f"{done:,} of {count(len(run.steps) - len(those('not_taken')), 'step')} done"
            running = f" Running {step_names(those('running'))}." if those("running") else ""
            waiting = f" Waiting at {step_names(those('waiting'))}." if those("waiting") else ""
            return f"Still running{f' after {took}' if took else ''}, with {progress}.{running}{waiting}"
        case "degraded":
            fell_back = step_names(those("skipped", "defaulted"))
            return f"Degraded: finished{within}, but without a result from {fell_back}."
    unmet = [step for step in assessment.steps if step.hit_limit]
    return f"Succeeded{within}" + (
        f", though {step_names(unmet)} stopped at the limit of passes." if unmet else "."
    )
