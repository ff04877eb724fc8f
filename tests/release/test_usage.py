"""A summary of made-up conversations in format 1, as users commit it. Never make it again with later code."""

import json
import shutil
from pathlib import Path

STORED = Path(__file__).parent / "usage-format-1.json"


def holds(found, stored):
    """Whether all that was stored is there. Later fields are allowed."""
    if isinstance(stored, dict):
        return all(holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(found, stored, strict=True))
    return found == stored


def test_a_stored_summary_opens_whole(cli):
    stored = json.loads(STORED.read_text())["data"]
    found = cli("usage", STORED, "--summary", "--json").data
    assert all(holds(found[key], stored[key]) for key in ("totals", "parts", "unseen", "edges", "untaken"))


def test_the_site_shows_a_stored_summary(cli, write):
    shutil.copy(STORED, "usage.json")
    write({"skillgraph.toml": 'site.usage = ["usage.json"]'})
    assert cli("site").code == 0
    assert "2 conversations" in Path("build/site/usage/index.html").read_text(encoding="utf-8")
