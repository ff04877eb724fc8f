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
