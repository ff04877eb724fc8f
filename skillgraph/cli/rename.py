import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.cli.patch_output import apply_option, deliver


@command("patch", "json")
@click.argument("old")
@click.argument("new")
@click.option("--merge", is_flag=True, help="NEW exists: send every reference to it, and remove OLD.")
@click.option("--kit", is_flag=True, help="OLD is a plugin or kit: rename its folder, entries and prefix.")
@apply_option
def rename(invocation: Invocation, old: str, new: str, apply: bool, merge: bool, kit: bool) -> None:
    """Rename a skill, agent or command, and every reference to it.

    Prints a patch for its folder or file, its name, manifests, the config and all tracked text files but
    changelogs. Doubtful places are only listed, on stderr. OLD is an id, a name, kit:name or a path.

    \b
    Examples:
      skills rename plan design
      skills rename engineer/agents/reviewer critic --apply
      skills rename outline plan --merge
      skills rename shop store --kit
    """
    import skillgraph

    if merge and kit:
        raise click.UsageError("--merge joins two parts, so it does not go with --kit.")
    patch = skillgraph.rename(skillgraph.load_catalog(invocation.root), old, new, merge=merge, kit=kit)
    deliver(invocation, patch, apply=apply, if_empty="Nothing can be changed exactly.")
