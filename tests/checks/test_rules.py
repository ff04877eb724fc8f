"""The table of rules, and the page that lists it."""

import re

from skillgraph.checks.rules_page import rules_page
from skillgraph.model.rules import FAMILIES, all_rules, rules_of
from tests.support import REPOSITORY


def test_each_rule_has_a_code_of_its_own_and_a_sentence():
    rules = [rule for family in FAMILIES for rule in rules_of(family)]
    assert len(rules) == len(all_rules())
    for rule in rules:
        assert re.fullmatch(r"[a-z]+(-[a-z]+)+", rule.code) and rule.summary.endswith("."), rule


def test_the_page_of_rules_is_up_to_date():
    page = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    assert page == rules_page(), "Run: python -m skillgraph.checks.rules_page > docs/rules.md"


def test_the_manual_names_every_rule_about_references_with_its_severity():
    manual = (REPOSITORY / "docs/checks.md").read_text(encoding="utf-8")
    named = dict(re.findall(r"\| `([a-z-]+)` \| (error|warning|info) \|", manual))
    assert named == {rule.code: rule.severity for rule in rules_of("references")}
