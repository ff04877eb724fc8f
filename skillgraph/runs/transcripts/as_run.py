"""A conversation as a run, so that it has the same reports and pictures."""

from collections import Counter
from pathlib import Path

from skillgraph.errors import SkillgraphError
from skillgraph.files.text import UnreadableError
from skillgraph.flows.formats.table import with_traits
from skillgraph.model.flow import START, Flow, Link, Role, Step
from skillgraph.output.units import duration
from skillgraph.runs.conversation import Activity, Conversation, Ending
from skillgraph.runs.run import Run, RunOutcome, RunStep, StepOutcome
from skillgraph.runs.transcripts.reading import TranscriptReader, transcript_at
from skillgraph.runtimes import RUNTIMES
from skillgraph.wording import count

_OUTCOMES: dict[Ending, StepOutcome] = {
    "succeeded": "succeeded",
    "failed": "failed",
    "interrupted": "rejected",
    "unfinished": "running",
}
_ROLES: dict[str, Role] = {"command": "human", "agent": "model", "mcp": "tool", "hook": "code"}


def read_transcript(file: Path) -> Run:
    """The run in a conversation's main file. Raises SkillgraphError if there is none."""
    try:
        transcript = transcript_at(file)
        if transcript.head.parent is not None:
            message = f"{file.name}: This is an agent's file. Name the main file of its conversation."
            raise SkillgraphError(message, "not_a_run")
        conversation = TranscriptReader().conversation(transcript)
    except UnreadableError as error:
        raise SkillgraphError(str(error.finding), "not_a_run") from None
    if conversation is None:
        raise SkillgraphError(f"{file.name}: Nothing ran in this conversation.", "not_a_run")
    steps = _steps(conversation)
    name = f"{RUNTIMES[conversation.runtime].title}, {conversation.start:%Y-%m-%d %H:%M}"
    return Run(
        id=file.stem,
        name=name,
        # Its folder may be called after the user's working folder.
        path=file.name,
        outcome=_outcome(conversation),
        flow=_flow(name, file.name, conversation, steps),
        created=conversation.start,
        updated=conversation.end,
        steps=tuple(steps.values()),
        conversation=conversation,
    )


def _steps(conversation: Conversation) -> dict[Activity, RunStep]:
    steps: dict[Activity, RunStep] = {}
    numbers = Counter[str]()
    for each in conversation.activities:
        numbers[each.kind] += 1
        name = f"/{each.name}" if each.kind == "command" else each.name or "agent"
        steps[each] = RunStep(
            id=f"{each.kind}-{numbers[each.kind]}",
            label=f"Turn {numbers['turn']}" if each.kind == "turn" else name,
            type=each.kind,
            outcome=_OUTCOMES[each.ending],
            parent=steps[each.parent].id if each.parent else None,
            start=each.start,
            end=each.end,
            attempts=1,
            passes=1,
            tokens=sum(each.tokens) or None,
            detail="interrupted" if each.ending == "interrupted" else None,
            activity=each,
        )
    return steps


def _outcome(conversation: Conversation) -> RunOutcome:
    last = next((each.ending for each in reversed(conversation.top) if each.kind == "turn"), "succeeded")
    if last in ("unfinished", "failed"):
        return "running" if last == "unfinished" else "failed"
    return "degraded" if any(each.ending == "failed" for each in conversation.activities) else "succeeded"


def _flow(name: str, path: str, conversation: Conversation, steps: dict[Activity, RunStep]) -> Flow:
    """What called what. Calls of one name by one caller share a box, which has the id of the worst."""
    boxes = [Step(id=START, label="Conversation", type="start", role="start")]
    links = []
    outermost = [inner for each in conversation.top for inner in _called(each, is_top=True)]
    pending = [(START, outermost + [each for each in steps if each.kind == "hook"])]
    while pending:
        caller, called = pending.pop(0)
        alike: dict[tuple[str, str], list[Activity]] = {}
        for each in called:
            alike.setdefault((each.kind, each.name), []).append(each)
        for calls in alike.values():
            step = steps[max(calls, key=lambda each: (each.failed, each.ending != "succeeded"))]
            seconds = sum(conversation.working_seconds(each.start, each.end) for each in calls)
            notes = [count(len(calls), "time")] * (len(calls) > 1)
            notes += ["~" * any(each.end_estimated for each in calls) + duration(seconds)] * bool(seconds)
            endings = Counter(each.ending for each in calls if each.ending != "succeeded")
            notes += (f"{number:,} {word}" if calls[1:] else word for word, number in endings.items())
            role = _ROLES.get(step.type, "step")
            boxes.append(Step(id=step.id, label=step.label, type=step.type, role=role, notes=(*notes,)))
            links.append(Link(source=caller, target=step.id))
            pending.append((step.id, [inner for each in calls for inner in _called(each)]))
    flow = Flow(name=name, format="transcript", path=path, entry=(START,), steps=(*boxes,), links=(*links,))
    return with_traits(flow)


def _called(activity: Activity, *, is_top: bool = False) -> list[Activity]:
    """Hooks are the runtime's calls, and none of the part that is at work."""
    called = [activity] if is_top and activity.kind != "turn" else activity.children
    return [each for each in called if each.kind != "hook"]
