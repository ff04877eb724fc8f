"""What the commands that take one flow share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from skillgraph.cli.invocation import PATH, Invocation
from skillgraph.model.flow import Flow
from skillgraph.wording import listing

if TYPE_CHECKING:
    from skillgraph.runs.run import Run

path_argument = click.argument("path", type=PATH)
part_option = click.option(
    "--part",
    type=click.IntRange(min=1),
    metavar="N",
    help="Which flow of a file that holds several. Default: 1.",
)


@contextmanager
def subject_at(
    invocation: Invocation, path: Path, part: int | None, include_values: bool = False
) -> "Iterator[Flow | Run]":
    """The flow or run at a path.

    Its findings, and word of any other flows there, follow on stderr once the work is done: a failure
    under `--json` must be one line.
    """
    from skillgraph.runs.flow_or_run import part_index, read_subjects

    subjects = read_subjects(path, invocation.root, include_values)
    subject = subjects[part_index(path, len(subjects), part or 1)]
    yield subject
    invocation.report(subject.findings)
    if part is None and len(subjects) > 1:
        names = listing([f"{number} ({each.name})" for number, each in enumerate(subjects, 1)])
        invocation.hint(f"This is the first of {len(subjects)} flows in the file. --part takes {names}.")


@contextmanager
def flow_at(invocation: Invocation, path: Path, part: int | None) -> Iterator[Flow]:
    """As `subject_at`, but of a run only its flow."""
    with subject_at(invocation, path, part) as subject:
        yield subject if isinstance(subject, Flow) else subject.flow
