"""Helpers that tests of several layers share."""

import os
import subprocess
import textwrap
from pathlib import Path
from xml.etree import ElementTree

REPOSITORY = Path(__file__).parent.parent
DEMO = REPOSITORY / "kits"
FIXTURES = REPOSITORY / "tests" / "fixtures"


def skill(name, body="", fields=""):
    """A sound SKILL.md. With no more fields, its body starts on line 5."""
    more = textwrap.dedent(fields).strip("\n") + "\n" if fields else ""
    return (
        f"---\nname: {name}\ndescription: Does the work of this sample.\n{more}---\n{textwrap.dedent(body)}"
    )


def market(*entries, **fields):
    """A sound marketplace.json."""
    return {"name": "m", "owner": {"name": "Us"}, "plugins": list(entries), **fields}


def git(*arguments, **more):
    """Run git and give what it prints. `more` goes to `subprocess.run`."""
    settings = (
        "user.name=Us",
        "user.email=us@example.com",
        "commit.gpgsign=false",
        "protocol.file.allow=always",
    )
    command = ["git", *(word for each in settings for word in ("-c", each)), *map(str, arguments)]
    return os.fsdecode(subprocess.run(command, check=True, capture_output=True, **more).stdout)


def commit():
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "All"]):
        git(*arguments)


def svg_text(svg):
    """The text that an SVG shows, with white space folded. It must be well-formed XML."""
    shown = (
        " ".join(element.itertext())
        for element in ElementTree.fromstring(svg).iter()
        if element.tag.rpartition("}")[2] in ("text", "foreignObject")
    )
    return " ".join(" ".join(shown).split())


def mermaid_text(source):
    """The text that the real Mermaid draws for a diagram."""
    import mermaidx

    text = svg_text(mermaidx.render(source).svg())
    assert "Syntax error" not in text and "Maximum text size" not in text
    return text


def files_under(folder):
    """The bytes of each file in a folder, but for git's own."""
    files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
    return {path: file.read_bytes() for path, file in files.items() if not path.startswith(".git/")}
