from pathlib import Path

import click

from skillgraph.cli.invocation import Invocation, command


@command("text", "json", "sarif", "github")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False), metavar="[PATH]...")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
def check(invocation: Invocation, paths: tuple[Path, ...], strict: bool) -> int:
    """Find broken references and faulty flows.

    Checks the whole root, or only the named flow files, Markdown files and folders. Exits 1 on errors.

    \b
    Examples:
      skills check --root .
      skills check --strict --format github
      skills check pipelines/release.json
    """
    from skillgraph.api.check_report import check_paths, check_root, report_text

    report = check_paths(paths, invocation.root) if paths else check_root(invocation.root)
    invocation.emit(
        report_text(report, invocation.format, colour=invocation.colour, verbose=invocation.verbose)
    )
    failing = ("error", "warning") if strict else ("error",)
    return int(any(finding.severity in failing for finding in report.findings))
