from pathlib import Path

import click

from skillgraph.cli.invocation import PATH, Invocation, command


@command("text", "json")
@click.argument("paths", nargs=-1, required=True, metavar="FILE...", type=PATH)
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a region is out of date.")
def embed(invocation: Invocation, paths: tuple[Path, ...], check: bool) -> int:
    """Keep diagrams and tables in Markdown files current.

    Fills each region with the output of the graph, list, count, needs or diagram in its marker:

    \b
      <!-- skillgraph: graph --all --kit engineer -->
      <!-- /skillgraph -->

    \b
      We have <!-- skillgraph: count --type skill -->0<!-- /skillgraph --> skills.

    \b
    Examples:
      skills embed README.md
      skills embed README.md docs/*.md --check
    """
    import skillgraph
    from skillgraph.catalog.load import left_out_notes, publishable
    from skillgraph.edits.embed import embed_json, regions_text

    catalog = publishable(skillgraph.load_catalog(invocation.root))
    invocation.hint(*left_out_notes(catalog))
    regions = skillgraph.embed(catalog, paths, check=check)
    if invocation.format == "json":
        invocation.emit(embed_json(regions, check=check))
    else:
        invocation.emit(regions_text(regions, check=check, colour=invocation.colour))
        for region in regions:
            for warning in region.warnings:
                invocation.hint(f"{region.path}:{region.line}: warning: {warning}")
        if not regions:
            invocation.hint("No marker was found outside code. `skills embed --help` shows how to write one.")
    return int(check and any(region.stale for region in regions))
