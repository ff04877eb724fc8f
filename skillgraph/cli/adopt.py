import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.cli.patch_output import apply_option, deliver


@command("patch", "json")
@click.argument("skills", nargs=-1, metavar="[SKILL]...")
@click.option("--config", is_flag=True, help="Write workflow.chains in skillgraph.toml, and change no skill.")
@apply_option
def adopt(invocation: Invocation, skills: tuple[str, ...], config: bool, apply: bool) -> None:
    """Declare the order that the prose implies.

    Prints a patch that adds Workflow Position sections, to all skills or to those named. The words behind
    each pair go to stderr. `skills graph` then shows that order.

    \b
    Examples:
      skills adopt
      skills adopt cook --apply
      skills adopt --config --apply
    """
    import skillgraph
    from skillgraph.catalog.build import without_ignored
    from skillgraph.catalog.load import left_out_notes

    catalog = without_ignored(skillgraph.load_catalog(invocation.root))
    invocation.hint(*left_out_notes(catalog))
    patch = skillgraph.adopt(catalog, skills, config=config)
    deliver(invocation, patch, apply=apply, if_empty="Nothing to adopt: the prose gives no further order.")
