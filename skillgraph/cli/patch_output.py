"""What the commands that give a patch share: `--apply`, and the account on stderr."""

import sys
from collections import Counter
from typing import TYPE_CHECKING

import click

from skillgraph.cli import streams
from skillgraph.cli.invocation import Invocation
from skillgraph.wording import count, one_line

if TYPE_CHECKING:
    from skillgraph.edits.patch import Patch, Remark

apply_option = click.option("--apply", is_flag=True, help="Change the files too: all of them, or none.")


def deliver(invocation: Invocation, patch: "Patch", *, apply: bool, if_empty: str) -> None:
    """Print a patch, and apply it if that is asked for."""
    from skillgraph.edits.api import apply_patch, require_applicable
    from skillgraph.edits.patch import for_terminal, render_patch
    from skillgraph.files.removal import copy_of

    text = render_patch(patch, format=invocation.format)
    if invocation.format == "patch" and invocation.output is None and streams.is_terminal(sys.stdout):
        text = for_terminal(text, colour=invocation.colour)
    if apply and patch.files:
        state = "Nothing was changed."
        try:
            # The file of `-o` is the way back, so it comes first. On stdout, a result means that it worked.
            if invocation.output:
                require_applicable(patch)
                invocation.emit(text)
            apply_patch(patch)
            state = "All the files were changed."
            if not invocation.output:
                invocation.emit(text)
        except (KeyboardInterrupt, OSError) as error:
            streams.say(getattr(error, "__notes__", [state])[-1], sys.stderr)
            raise
    else:
        invocation.emit(text)
    if invocation.format == "json":
        return
    for remark in patch.reasons:
        invocation.hint(_line(remark))
    # What is left undone is part of the result, so --quiet does not hide it.
    for remark in patch.unsure:
        streams.say(_line(remark, "unsure: "), sys.stderr)
    for remark in patch.kept if invocation.verbose else ():
        invocation.hint(_line(remark, "kept: "))
    if kept := Counter(remark.reason for remark in patch.kept):
        reasons = ", ".join(f"{number} as {reason}" for reason, number in sorted(kept.items()))
        way = "" if invocation.verbose else " -V shows them."
        invocation.hint(f"The old name stays on {count(len(patch.kept), 'other line')}: {reasons}.{way}")
    is_removed = apply and any(each.status == "deleted" for each in patch.files)
    if is_removed and (copy := copy_of(patch.top, patch.patch)):
        streams.say(one_line(f"To have the removed files back: git apply -R {copy}"), sys.stderr)
    files = count(len(patch.files), "file")
    done = f"Changed {files}." if apply else f"This would change {files}. Add --apply to do it."
    left = f" Left for you to judge: {count(len(patch.unsure), 'place')}." if patch.unsure else ""
    invocation.hint((done if patch.files else if_empty) + left)


def _line(remark: "Remark", label: str = "") -> str:
    quote = f"\n    {one_line(remark.quote)}" if remark.quote else ""
    return one_line(f"{remark.path}:{remark.line}: {label}{remark.reason}") + quote
