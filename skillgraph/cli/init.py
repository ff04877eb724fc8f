import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.cli.patch_output import apply_option, deliver


@command("patch", "json")
@click.option(
    "--source",
    metavar="SOURCE",
    help="Where CI gets skillgraph: OWNER/REPO@REF on GitHub, or the https address of a git repository or "
    "a wheel. Default: where this copy came from.",
)
@apply_option
def init(invocation: Invocation, source: str | None, apply: bool) -> None:
    """Set up the gate, the review comment and the site on GitHub.

    Prints a patch that adds skillgraph.toml and two workflows. It replaces no file. The gate fails only on
    the errors that a change brings in, so old faults do not block you.

    \b
    Examples:
      skills init
      skills init --apply
      skills init --source OWNER/REPO@REF --apply
    """
    import skillgraph

    patch = skillgraph.init(skillgraph.load_catalog(invocation.root), source=source)
    deliver(invocation, patch, apply=apply, if_empty="Nothing to add.")
