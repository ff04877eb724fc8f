import json
import textwrap
from dataclasses import dataclass

import jsonschema
import pytest

from skillgraph.cli.program import run
from skillgraph.schemas import schema_text


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def data(self):
        """The `data` of a JSON result, once it is known to be one line that fits its schema."""
        assert self.out.count("\n") == 1, self
        result = json.loads(self.out)
        jsonschema.validate(result, json.loads(schema_text(result["kind"])))
        return result["data"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def project(tmp_path, tmp_path_factory, monkeypatch):
    """An empty current folder named `project`, cut off from the developer's own settings."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("AGENTKIT_KITS_DIR", raising=False)
    monkeypatch.setenv("SKILLGRAPH_DEBUG", "1")
    monkeypatch.setenv("SKILLGRAPH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return folder


@pytest.fixture
def write(project):
    """Write files into the current folder: text is dedented, bytes are kept, anything else is JSON."""

    def write_files(files):
        for name, content in files.items():
            if isinstance(content, str):
                content = textwrap.dedent(content).encode()
            elif not isinstance(content, bytes):
                content = json.dumps(content, indent=2, ensure_ascii=False).encode()
            file = project / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        return project

    return write_files


@pytest.fixture
def cli(capfd):
    """Run a command line in this process."""

    def run_command(*arguments):
        capfd.readouterr()
        code = run([str(argument) for argument in arguments])
        return Result(code, *capfd.readouterr())

    return run_command
