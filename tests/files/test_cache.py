"""The cache only ever saves time."""

import os
import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from skillgraph.files import cache


@pytest.fixture
def checked(cli, write):
    """What `check` says of a root with a fault, and the file of its cache."""
    write({"skills/a/SKILL.md": "---\nname: a\ndescription: A.\n---\n[Guide](guide.md)\n"})
    result = cli("check")
    assert "guide.md" in result.out
    return result, cache.cache_folder() / "cache.sqlite3"


@pytest.mark.parametrize(
    "damage",
    [lambda data: data.replace(b"guide", b"wrong"), lambda data: data[:5000], lambda _: b"junk" * 99],
)
def test_a_damaged_cache_changes_nothing_and_is_mended(cli, checked, damage):
    result, file = checked
    file.write_bytes(damage(file.read_bytes()))
    assert cli("check") == result
    assert b"guide.md" in file.read_bytes()


def test_a_cache_that_cannot_be_written_changes_nothing(cli, checked, monkeypatch):
    result, file = checked
    monkeypatch.setenv("SKILLGRAPH_CACHE_DIR", str(file / "folder"))
    assert cli("check") == result


def test_a_cache_outlasts_a_writer_that_is_in_the_way_and_then_killed(cli, checked):
    result, file = checked
    cache.write_cached([(b"key", b"value")])
    program = """import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.executescript("PRAGMA cache_size=1; BEGIN EXCLUSIVE; UPDATE entries SET value = zeroblob(99999)")
print(flush=True); input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, file], **pipes) as writer:
        writer.stdout.readline()
        assert cli("check") == result
        writer.kill()
    assert cache.read_cached([b"key"]) == {b"key": b"value"}


def test_a_planted_entry_runs_no_code(cli, checked, project):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(project / "ran"),)

    result, file = checked
    with closing(sqlite3.connect(file)) as database:
        keys = database.execute("SELECT key FROM entries").fetchall()
    cache.write_cached((key, pickle.dumps(Planted())) for (key,) in keys)
    assert keys and cli("check") == result and not Path("ran").exists()


def test_the_oldest_entries_make_room(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 200_000)
    keys = [bytes([number]) for number in range(60)]
    for key in keys:
        cache.write_cached([(key, key * 20_000)])
    assert [*cache.read_cached([keys[0], keys[-1]])] == [keys[-1]]
    assert (cache.cache_folder() / "cache.sqlite3").stat().st_size < 250_000


def test_any_change_to_the_code_gives_other_keys(write, project, monkeypatch):
    version = cache.code_version.__wrapped__
    monkeypatch.setattr(cache, "code_version", lambda: version(project))
    before = cache.key_of(b"text")
    assert cache.key_of(b"text") == before
    write({"module.py": ""})
    assert cache.key_of(b"text") != before


def test_the_graph_has_no_cache(cli, write):
    write({"skills/a/SKILL.md": "---\nname: a\n---\n"})
    assert cli("graph", "--all", "--heuristic").code == 0
    assert not cache.cache_folder().exists()
