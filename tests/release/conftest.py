"""What the manual of release 4449c6e shows, which every later release must keep. Additions are allowed.

That release wrote functions.txt, rules.txt and schemas/, and read skillgraph.toml. Never make them again with
later code. These tests use only the command line and the public names.
"""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def kit(project):
    """The fixture kit as ./kits, and a copy in ./old that has other skills and another pipeline."""
    for name in ("kits", "old"):
        shutil.copytree(Path(__file__).parent / "kit", project / name)
    (project / "old/shop/skills/build").rename(project / "old/shop/skills/make")
    pipeline = project / "old/shop/flows/pipeline.json"
    pipeline.write_bytes(pipeline.read_bytes().replace(b'"enrich"', b'"extend"'))


@pytest.fixture
def every_part(write):
    """Adds the other types of part to ./kits, an order in prose, a fault with one mend, and a region."""
    ship = "---\nname: ship\ndescription: Ships the work.\nrequires: [plan]\n---\n"
    hook = {"hooks": [{"type": "command", "command": "date"}]}
    write(
        {
            "kits/shop/skills/ship/SKILL.md": ship + "Run `/build` first.\n\nSee [the steps](Steps.md).\n",
            "kits/shop/skills/ship/steps.md": "# Steps\n",
            "kits/shop/commands/go.md": "---\ndescription: Starts.\nreplaced_by: ship\n---\nGo.\n",
            "kits/shop/hooks/hooks.json": {"hooks": {"Stop": [hook]}},
            "kits/shop/.mcp.json": {"mcpServers": {"docs": {"command": "docs-server"}}},
            "kits/shop/AGENTS.md": "See the `plan` skill.\n",
            "notes.md": "<!-- skillgraph: list -->\n<!-- /skillgraph -->\n",
        }
    )
