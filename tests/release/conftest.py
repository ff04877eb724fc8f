"""What release 1be6a5d offered, which every later release must keep. Additions are allowed.

That release wrote functions.txt, rules.txt and schemas/, and built site.zip from kit/ with a `base_url`.
Never make them again with later code. These tests use only the command line and the public names.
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
