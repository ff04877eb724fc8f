import pytest

from skillgraph.graph.tokens import estimate_tokens


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("", 0), ("a", 1), ("word" * 10, 10), ("审查" * 5, 10), ("да" * 5, 5), ("word审查", 3)],
)
def test_each_script_has_its_own_rate(text, tokens):
    assert estimate_tokens(text) == tokens
