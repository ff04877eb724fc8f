"""Asking a runtime what it loads from a folder: with an empty HOME, no environment and no network.

Each function installs every local plugin of the folder's marketplace, opens the folder as a project, and
gives the names that load, such as `ferry:moor` and `agent ferry:pilot`, and `refused ENTRY` for the others.
"""

import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

_SECONDS = 300
_MARKETPLACES = (
    "marketplace.json",
    ".plugin/marketplace.json",
    ".github/plugin/marketplace.json",
    ".agents/plugins/marketplace.json",
    ".claude-plugin/marketplace.json",
    ".codex-plugin/marketplace.json",
    ".cursor-plugin/marketplace.json",
)


def install(folder: Path) -> Path:
    """The folder of the runtimes' programs."""
    if not (folder / "node_modules").is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(__file__).with_name("package.json"), folder)
        subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return folder.resolve() / "node_modules" / ".bin"


def entries_in(folder: Path) -> dict[str, str]:
    """The name of each local entry of the folder's marketplaces, by `ENTRY@MARKETPLACE`."""
    files = filter(Path.is_file, map(folder.joinpath, _MARKETPLACES))
    marketplaces = [json.loads(file.read_text("utf-8")) for file in files]
    entries = ((entry, each["name"]) for each in marketplaces for entry in each["plugins"])
    return {f"{e['name']}@{marketplace}": e["name"] for e, marketplace in entries if is_local(e["source"])}


def is_local(source: Any) -> bool:
    """Any other is fetched, or made by a command."""
    return source.get("source") == "local" if isinstance(source, dict) else ":" not in str(source)


class Sandbox:
    """Runs the programs in `tools` from inside `folder`."""

    def __init__(self, tools: Path, home: Path, folder: Path) -> None:
        self.folder, self.home = folder, home
        self._environment = {"HOME": str(home), "PATH": f"{tools}:/usr/bin:/bin"}

    def start(self, *command: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            ["unshare", "--map-root-user", "--net", "timeout", str(_SECONDS), *command],
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def succeeds(self, *command: str) -> bool:
        process = self.start(*command)
        process.communicate()
        return process.returncode == 0

    def json(self, *command: str) -> Any:
        # Through a file, as some of them end before a pipe has taken all.
        self.succeeds("sh", "-c", '"$@" > "$HOME/answer.json"', "sh", *command)
        return json.loads((self.home / "answer.json").read_text("utf-8"))

    def reply(self, command: str, requests: list[dict[str, Any]], is_reply: Callable[[Any], bool]) -> Any:
        """The reply of a program that speaks JSON lines."""
        with self.start(*command.split()) as process:
            process.stdin.writelines(json.dumps(request) + "\n" for request in requests)
            process.stdin.flush()
            return next(filter(is_reply, map(json.loads, process.stdout)))

    def install_all(self, program: str, verb: str) -> Iterator[str]:
        """Tries every entry of every marketplace file, since which one it reads is part of the question."""
        wanted = entries_in(self.folder)
        is_added = wanted and self.succeeds(program, "plugin", "marketplace", "add", str(self.folder))
        installed = {wanted[id] for id in wanted if is_added and self.succeeds(program, "plugin", verb, id)}
        return iter([f"refused {name}" for name in set(wanted.values()) - installed])


def claude_code(box: Sandbox) -> Iterator[str]:
    yield from box.install_all("claude", "install")
    for plugin in box.json("claude", "plugin", "list", "--json"):
        # These are installed, and then not loaded.
        if any("conflicting manifests" in each or "Dependency" in each for each in plugin.get("errors", ())):
            yield f"refused {plugin['id'].partition('@')[0]}"
    command = "claude -p --input-format stream-json --output-format stream-json --verbose"
    request = {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}
    reply = box.reply(command, [request], lambda line: line["type"] == "control_response")
    yield from (each["name"] for each in reply["response"]["response"]["commands"])
    yield from (f"agent {each['name']}" for each in reply["response"]["response"]["agents"])


def codex(box: Sandbox) -> Iterator[str]:
    yield from box.install_all("codex", "add")
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "conformance", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "skills/list", "params": {}},
    ]
    reply = box.reply("codex app-server", requests, lambda line: line.get("id") == 2)
    yield from (each["name"] for each in reply["result"]["data"][0]["skills"] if each["scope"] != "system")


def copilot(box: Sandbox) -> Iterator[str]:
    wanted = entries_in(box.folder)
    # Its `plugin install` takes seconds, and for a local marketplace only writes this setting.
    is_added = wanted and box.succeeds("copilot", "plugin", "marketplace", "add", str(box.folder))
    if is_added:
        file = box.home / ".copilot/settings.json"
        file.write_text(
            json.dumps(json.loads(file.read_text()) | {"enabledPlugins": dict.fromkeys(wanted, True)})
        )
    plugins = {each["name"] for each in box.json("copilot", "plugin", "list", "--json") if each["enabled"]}
    # It lists only one of the entries that share a folder, so the rest are tried in earnest.
    unlisted = [id for id in wanted if wanted[id] not in plugins]
    plugins |= {
        wanted[id] for id in unlisted if is_added and box.succeeds("copilot", "plugin", "install", id)
    }
    yield from (f"refused {name}" for name in set(wanted.values()) - plugins)
    for each in box.json("copilot", "skill", "list", "--json"):
        # It adds a plugin's name only where two installed plugins have a skill of one name.
        prefix, _, name = each["name"].partition(":")
        yield name if name and prefix in plugins else each["name"]


def opencode(box: Sandbox) -> Iterator[str]:
    yield from (each["name"] for each in box.json("opencode", "debug", "skill", "--pure"))
    config = box.json("opencode", "debug", "config", "--pure")
    yield from config.get("command", ())
    yield from (f"agent {name}" for name in config.get("agent", ()))


ASK = {"claude-code": claude_code, "codex": codex, "copilot": copilot, "opencode": opencode}
