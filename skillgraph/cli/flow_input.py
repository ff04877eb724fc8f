"""What the commands that take one flow share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillgraph.cli.invocation import Invocation

if TYPE_CHECKING:
    from skillgraph.model.flow import Flow
    from skillgraph.model.run import Run

path_argument = click.argument("path", type=click.Path(path_type=Path, readable=False))
part_option = click.option(
    "--part",
    type=click.IntRange(min=1),
    metavar="N",
    help="Which flow of a file that holds several. Default: 1.",
)


def read_subject(invocation: Invocation, path: Path, part: int | None) -> "Flow | Run":
    """The flow or run at a path. Its findings go to stderr, as does word of any other flows there."""
    from skillgraph.api.flows import part_index, read_subjects
    from skillgraph.wording import listing

    subjects = read_subjects(path, invocation.root)
    subject = subjects[part_index(path, len(subjects), part or 1)]
    if part is None and len(subjects) > 1:
        names = listing([f"{number} ({each.name})" for number, each in enumerate(subjects, 1)])
        invocation.hint(
            f"This is the first of {len(subjects)} flows in {path.as_posix()}. --part takes {names}."
        )
    invocation.report(subject.findings)
    return subject


def read_one_flow(invocation: Invocation, path: Path, part: int | None) -> "Flow":
    """As `read_subject`, but of a run only its flow."""
    from skillgraph.model.flow import Flow

    subject = read_subject(invocation, path, part)
    return subject if isinstance(subject, Flow) else subject.flow
