import click

from skillgraph.cli.invocation import Invocation, command
from skillgraph.schemas import KINDS, schema_text


@command("json")
@click.argument("kind", required=False)
def schema(invocation: Invocation, kind: str | None) -> None:
    """Print the JSON Schema of a kind of result.

    Without KIND, list the kinds.

    \b
    Example:
      skills schema skills.graph -o graph.schema.json
    """
    invocation.emit(schema_text(kind) if kind else "".join(f"{each}\n" for each in KINDS))
