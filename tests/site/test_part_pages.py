from pathlib import Path

import pytest

from tests.site.reading import Page, link_faults
from tests.support import DEMO


@pytest.mark.parametrize("flags", [(), ("--heuristic",), ("--kit", "helpdesk")])
def test_graph_all_json_is_what_the_command_prints(cli, write, flags):
    assert cli("site", "--root", str(DEMO), "-o", "site", *flags).code == 0
    printed = cli("graph", "--root", str(DEMO), "--all", "--json", *flags).out
    assert Path("site/graph.all.json").read_text(encoding="utf-8") == printed


def test_a_plugin_of_commands_alone_has_its_pages(cli, write):
    write({".claude-plugin/plugin.json": '{"name": "git"}', "commands/pr/open.md": "Open it."})
    assert cli("site", "-o", "site").code == 0
    assert "/git:pr:open" in Page("site/commands/git/open/index.html").text
    assert "../../commands/git/open/index.html" in Page("site/kits/git/index.html").values("a", "href")
    assert link_faults("site") == []
