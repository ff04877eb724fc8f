import click

from skillgraph.cli.invocation import Invocation, command


@command("text", "json")
@click.argument("skill")
def show(invocation: Invocation, skill: str) -> None:
    """Show one skill and all that touches it.

    That is what comes before and after it, who mentions it, and its agents, flows, files, findings and
    estimated tokens. SKILL is an id, a name, kit:name or a path. -V quotes every line of evidence.

    \b
    Examples:
      skills show plan
      skills show engineer/ak-plan --json
    """
    from skillgraph import load_catalog
    from skillgraph.api.show import profile_text, skill_profile

    profile = skill_profile(load_catalog(invocation.root), skill)
    invocation.emit(
        profile_text(profile, invocation.format, colour=invocation.colour, verbose=invocation.verbose)
    )
    if invocation.format == "text":
        for warning in profile.warnings:
            invocation.hint(f"warning: {warning}")
