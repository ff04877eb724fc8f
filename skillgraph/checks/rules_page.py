"""The reference of all rules. `python -m skillgraph.checks.rules_page > docs/rules.md` writes it."""

import sys

from skillgraph.model.rules import FAMILIES, rules_of
from skillgraph.output.markdown import code, table

_HEAD = """\
<!-- Generated. To update it, run: python -m skillgraph.checks.rules_page > docs/rules.md -->
# Rules

Every finding has one of these codes. A code keeps its meaning in later releases, so configs and comments can
name it. The severity is the default; [checks.md](checks.md) says how to change it or silence a line."""


def rules_page() -> str:
    blocks = [_HEAD]
    for family, title in FAMILIES.items():
        if rows := [[code(rule.code), rule.severity, rule.summary] for rule in rules_of(family)]:
            blocks += [f"## {title}", table(["Code", "Severity", "Meaning"], rows)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(rules_page().encode())
