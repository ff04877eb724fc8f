from pathlib import Path

import click

from skillgraph.cli.invocation import PATH, Invocation, command
from skillgraph.wording import count


@command("text", "json", "sarif", "github", "patch")
@click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--apply", is_flag=True, help="Mend the findings that have one right answer.")
def check(invocation: Invocation, paths: tuple[Path, ...], strict: bool, apply: bool) -> int:
    """Find broken references and faulty flows.

    Checks the whole root, or only the named flow files, Markdown files and folders. Exits 1 on errors.
    The format `patch` mends the findings that have one right answer.

    \b
    Examples:
      skills check --root .
      skills check --strict --format github
      skills check --format patch --apply
      skills check pipelines/release.json
    """
    from skillgraph.checks.beside import check_usual_root
    from skillgraph.checks.report import Report, check_paths, check_root, report_text

    def checked() -> Report:
        if paths:
            return check_paths(paths, invocation.root)
        return check_root(invocation.root) if invocation.root else check_usual_root()

    if apply and invocation.format not in ("text", "patch"):
        raise click.UsageError("--apply goes with --format patch. Check again for another format.")
    report = checked()
    if apply or invocation.format == "patch":
        from skillgraph.cli.patch_output import deliver
        from skillgraph.edits.mend import mend_report

        patch = mend_report(report)
        nothing = "Nothing to mend: no finding has one right answer."
        deliver(invocation._replace(format="patch"), patch, apply=apply, if_empty=nothing)
        if apply and patch.files:
            moved = {
                patch.top / each.old_path: patch.top / each.path for each in patch.files if each.old_path
            }
            paths = tuple(moved.get(path.resolve(), path) for path in paths)
            report = checked()
        if left := sum(finding.severity != "info" for finding in report.findings):
            invocation.hint(f"`skills check` {'still ' * apply}gives {count(left, 'finding')}.")
    else:
        invocation.emit(
            report_text(report, invocation.format, colour=invocation.colour, verbose=invocation.verbose)
        )
    failing = ("error", "warning") if strict else ("error",)
    return int(any(finding.severity in failing for finding in report.findings))
