import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.cli.patch_output import apply_option, deliver


@command("patch", "json")
@click.argument("old")
@click.argument("new")
@apply_option
def rename(invocation: Invocation, old: str, new: str, apply: bool) -> None:
    """Rename a skill, agent or command, and every reference to it.

    Prints a patch for its folder or file, its name, manifests, the config and all tracked text files but
    changelogs. Doubtful places are only listed, on stderr. OLD is an id, a name, kit:name or a path.

    \b
    Examples:
      skills rename plan design
      skills rename engineer/agents/reviewer critic --apply
    """
    import skillgraph

    patch = skillgraph.rename(skillgraph.load_catalog(invocation.root), old, new)
    deliver(invocation, patch, apply=apply, if_empty="Nothing can be changed exactly.")
