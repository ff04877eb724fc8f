import os
import shutil
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.support import DEMO, REPOSITORY


def test_the_wheel_alone_builds_a_site_with_no_dot_on_the_path(project, tmp_path):
    [wheel] = WheelBuilder(str(REPOSITORY)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    code = "import skillgraph, skillgraph.cli; print(skillgraph.__file__); skillgraph.cli.main()"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "PATH": ""}
    shutil.copytree(DEMO, project / "kits")
    printed = subprocess.check_output([sys.executable, "-c", code, "site"], env=environment)
    assert str(tmp_path / "installed") in printed.decode()
    assert 'class="picture"' in (project / "build/site/index.html").read_text(encoding="utf-8")
    assert list((project / "build/site/skills/engineer/ak-cook").glob("*.svg"))
