"""Telling a result that `-o` wrote from a file that a person wrote."""

import contextlib
import hashlib
import os
import re
from pathlib import Path

# How our formats start. A result that was committed must be known in a fresh clone too, which has no record.
_FORMS = (
    r'\{\s*"schema_version": ?1,\s*"kind": ?"skills\.',
    r'\{\s*"\$schema": "[^"]+",\s*"title": "skills\.',
    r'\{\s*"\$schema": "[^"]+sarif[^[]+\[\s*\{\s*"tool": \{\s*"driver": \{\s*"name": "skillgraph"',
    r'<!doctype html>\n(?:.*\n){,9}<meta name="generator" content="skillgraph">',
    r'<svg xmlns="[^"]+" class="picture[ "]',
    r'<\?xml .*\n<graphml .*\n(?:  <key .*\n)*?  <key id="kitId" for="node" ',
    r"digraph \{\n\tgraph \[fontname=Helvetica fontsize=12 newrank=true ",
    r'(?:```mermaid\n)?(?:flowchart (?:LR|TD)\n  (?:subgraph g\d+|n\d+|caption)[^\w\s]+"'
    r"|gantt\n  title .*\n  dateFormat YYYY-MM-DD HH:mm:ss\.SSS\n).*\n(?:  .*\n)*+(?:```\n)?\Z",
    r"diff --git (?:.*\n(?!index ))*+\Z",  # git's own patches have an `index` line.
    r"<!-- skillgraph-diff -->\n",
    r"\| Name \| Type \|(?: Kit \|)? Invoked \| Description \|\n(?:\|.*\n)*+\Z",
    r"# Runs compared\n",
    r"# .*\n\n\*\*.*\*\*\n\n(?:.*\n){,9}?(?:Wall time: \*\*|.*Steps: \*\*\d)",
    r"\d[\d,]* .* in \d+ kits?, [\d,]+ edges?\b",
)


def is_own_output(file: Path) -> bool:
    content = file.read_bytes()
    with contextlib.suppress(OSError):
        if _record_of(file).read_bytes() == hashlib.sha256(content).digest():
            return True
    text = content.decode(errors="replace").replace("\r\n", "\n")  # git may have changed the line ends.
    return any(re.match(form, text) for form in _FORMS)


def record_output(file: Path, content: bytes) -> None:
    """Keep a result's checksum in the cache, as plain text has no form to know it by."""
    with contextlib.suppress(OSError):
        record = _record_of(file)
        record.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.parent.mkdir(exist_ok=True)
        record.write_bytes(hashlib.sha256(content).digest())


def _record_of(file: Path) -> Path:
    from skillgraph.site.cache import cache_folder

    return cache_folder() / "results" / hashlib.sha256(os.fsencode(os.path.realpath(file))).hexdigest()
