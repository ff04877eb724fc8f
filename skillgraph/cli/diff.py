import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.wording import count


@command("text", "markdown", "json", "github")
@click.argument("base")
@click.argument("new", required=False)
@click.option(
    "--all",
    "all_parts",
    is_flag=True,
    help="Compare the relations of all parts, and name the users of a change.",
)
@click.option("--heuristic", is_flag=True, help="Read prose too. Without --all, this adds `related` edges.")
@click.option("--agents", is_flag=True, help="Also compare the edges to and from agents.")
@click.option("--merge-base", is_flag=True, help="Compare with the commit where your branch left BASE.")
def diff(invocation: Invocation, base: str, new: str | None, merge_base: bool, **scope: bool) -> int:
    """Show what a change breaks, what users will notice, and what differs.

    Compares the root as it is now with BASE, a git ref or a folder. With NEW, compares two flow files or
    two folders. Exits 1 only on new errors. -V cuts no list short.

    \b
    Examples:
      skills diff HEAD
      skills diff origin/main --merge-base --all --heuristic -o comment.md
      skills diff old/release.json release.json
    """
    from skillgraph.diffs import api
    from skillgraph.model.rules.references import UNSURE_NAME

    if new is None:
        result = api.diff(base, root=invocation.root, merge_base=merge_base, **scope)
    elif merge_base:
        raise click.UsageError("--merge-base needs one git ref, not two paths.")
    else:
        result = api.diff_paths(base, new, root=invocation.root, **scope)
    if (
        invocation.format == "github"
    ):  # An annotation in the log shows no place, so the review goes there too.
        invocation.hint(*api.render_diff(result, verbose=invocation.verbose).splitlines())
    invocation.emit(
        api.render_diff(
            result, format=invocation.format, colour=invocation.colour, verbose=invocation.verbose
        )
    )
    if invocation.format != "json":
        invocation.hint(*result.notes)
        unsure = sum(
            each.code == UNSURE_NAME.code and each.severity == "info" for each in result.new_findings
        )
        if unsure and not invocation.verbose:
            invocation.hint(
                f"{count(unsure, 'place')} may still mean a renamed or removed part. -V shows where."
            )
    return int(result.has_new_errors)
