import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from skillgraph import load_catalog
from skillgraph.site.watch import Watcher
from tests.support import git, skill


@pytest.fixture
def server(write):
    write({"skills/a/SKILL.md": skill("a", "First words.")})
    command = [sys.executable, "-m", "skillgraph", "serve", "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background ignores Ctrl-C, and would pass that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.url = process.stdout.readline().split()[2]
        yield process
        process.terminate()


def read(url):
    with build_opener(ProxyHandler({})).open(url, timeout=60) as answer:
        return answer.read().decode()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_edit_is_rebuilt_and_stopping_is_no_error(server, write, stop):
    assert server.url.startswith("http://127.0.0.1:")
    write({"skills/a/SKILL.md": skill("a", "Second words.")})
    read(server.url + "__skillgraph__/state?after=0")
    assert "Second words." in read(server.url + "skills/project/a/")
    server.send_signal(stop)
    assert server.wait(60) == 0
    said = [line for line in server.stderr if not line.startswith("Built ")]
    assert len(said) <= 1 and all("set site.repository" in line for line in said)


def test_only_local_host_names_are_answered(server):
    def status(method, path, host):
        connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
        connection.request(method, path, headers={"Host": host})
        with connection.getresponse() as answer:
            return answer.status

    for method, path in (("GET", "/"), ("HEAD", "/graph.json"), ("GET", "/__skillgraph__/state")):
        for host in ("other.test", "localhost.other.test:8000", "127.0.0.1.other.test", ""):
            assert status(method, path, host) == 403
        for host in ("127.0.0.1:8000", "localhost", "LocalHost:9", "[::1]:8000"):
            assert status(method, path, host) == 200


def test_the_browser_reloads_and_survives_a_broken_edit(server, visit, write):
    page = visit(server.url + "skills/project/a/index.html")
    write({"skillgraph.toml": "titel = 1"})
    expect(page.get_by_role("alert")).to_contain_text("Unknown key 'titel'", timeout=60_000)
    expect(page.locator("article")).to_contain_text("First words.")
    write({"skills/a/SKILL.md": skill("a", "Second words."), "skillgraph.toml": ""})
    expect(page.locator("article")).to_contain_text("Second words.", timeout=60_000)
    expect(page.get_by_role("alert")).to_have_count(0)
    page.close()


def test_a_port_in_use_is_a_message(cli, write):
    write({"skills/a/SKILL.md": skill("a")})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.code == 1 and "--port" in result.err


def test_what_is_served_after_each_edit_is_what_a_cold_build_writes(server, write, cli):
    edits = [
        {"skills/b/SKILL.md": skill("b", "Then run the `a` skill, and read [it](gone.md#top).")},
        {"skills/b/gone.md": "# Top\n"},
        {"skills/a/SKILL.md": skill("a", "Use the `b` skill first.", "tags: [new]")},
    ]
    version = 0
    for number, edit in enumerate(edits):
        write(edit)
        cold = Path(f"../cold-{number}")
        cli("site", "-o", cold)
        # One edit can reach the server as two, such as a new folder and then its file.
        for _ in range(3):
            version = json.loads(read(f"{server.url}__skillgraph__/state?after={version}"))["version"]
            if not (different := differences(server.url, cold)):
                break
        assert different == []


def differences(url, site):
    def is_served(file):
        with contextlib.suppress(HTTPError):
            return read(url + file.relative_to(site).as_posix()).startswith(file.read_text(encoding="utf-8"))

    return [file for file in site.glob("*/**/*.*") if file.is_file() and not is_served(file)]


def test_a_file_saved_before_watching_begins_counts_as_an_edit(write, project):
    write({"skills/a/SKILL.md": skill("a")})
    watcher = Watcher(project / "build")
    watcher.follow(load_catalog())
    Path("skills/a/SKILL.md").unlink()
    with contextlib.closing(watcher.edits()) as edits:
        assert [next(edits), next(edits)] == [set(), {str(project)}]


@pytest.mark.parametrize("path", [".gitignore", "skillgraph.toml", ".git/info/exclude", "store/b/SKILL.md"])
def test_what_decides_the_site_from_outside_the_root_is_watched(write, project, path):
    write({"kits/skills/a/SKILL.md": skill("a"), "store/b/SKILL.md": skill("b")})
    Path("kits/skills/b").symlink_to("../../store/b")
    git("init")
    os.chdir("kits")
    watcher = Watcher(project / "build")
    watcher.follow(load_catalog())
    with contextlib.closing(watcher.edits()) as edits:
        assert next(edits) == set()
        write({path: "# New\n"})
        assert next(edits) == {str(project / "kits")}
