"""A copy of a repository that is safe to give to a runtime, as nothing in it starts a program."""

import json
import re
from pathlib import Path
from typing import Any

from conformance.ask import is_local
from conformance.layouts import Files

_MANIFESTS = ("plugin.json", "marketplace.json")
# All that bears on what loads. Hooks, servers, monitors and whatever is new are left out.
_KEPT = {"$schema", "name", "description", "version", "author", "keywords", "category", "owner", "policy"}
_KEPT |= {"plugins", "metadata", "source", "strict", "skills", "agents", "commands", "dependencies"}
_RUNS = re.compile(r"""(?im)^["']?(?:hooks|mcp[-_]?servers|lspServers)["']?\s*:.*\n(?:[ \t-].*\n|\n)*""")


def sanitised(repository: Path) -> Files:
    """Its Markdown and manifests. A symbolic link is left out, as it may lead anywhere.

    A repository with no marketplace gets one, so that there is something to install.
    """
    files = {}
    for file in sorted(repository.rglob("*")):
        path = file.relative_to(repository)
        if file.resolve() != repository.resolve() / path or not file.is_file():
            continue
        if {".git", "node_modules"}.isdisjoint(path.parts):
            if file.suffix == ".md":
                files[path.as_posix()] = _markdown(file.read_text("utf-8", "replace"))
            elif file.name in _MANIFESTS:
                files[path.as_posix()] = _manifest(file.read_text("utf-8", "replace"))
    if not any(path.endswith("marketplace.json") for path in files):
        whole = {"name": "whole", "source": "./", "description": "All of it."}
        marketplace = {"name": "made", "owner": {"name": "o"}, "plugins": [whole]}
        files[".claude-plugin/marketplace.json"] = json.dumps(marketplace)
    return files


def _markdown(text: str) -> str:
    front = re.match(r"(?s)\W*?---.*?\n---", text)
    return _RUNS.sub("", front[0][:-3]) + text[front.end() - 3 :] if front else text


def _manifest(text: str) -> str:
    try:
        return json.dumps(_kept(json.loads(text)), indent=1)
    except ValueError:
        return "{"


def _kept(manifest: Any) -> Any:
    if not isinstance(manifest, dict):
        return {}
    kept = {key: value for key, value in manifest.items() if key in _KEPT}
    if isinstance(kept.get("plugins"), list):
        # Its own name may be reserved for the address from which it is really added.
        kept["name"] = f"copy-of-{len(kept['plugins'])}"
        kept["plugins"] = [_kept(entry) for entry in kept["plugins"] if is_local(entry.get("source"))]
    return kept
