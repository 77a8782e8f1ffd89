"""What the pins ask for on other machines, and which Pythons `make` takes."""

import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.processes import ROOT
from tests.support.services import program

pytestmark = pytest.mark.one_database

INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


def applying(lines, name, **machine):
    requirements = [Requirement(text) for line in lines if (text := line.partition("#")[0].strip())]
    return [each for each in requirements if each.name == name and (not each.marker or each.marker.evaluate(machine))]


@pytest.mark.parametrize(("name", "last_with_a_wheel"), [("cryptography", "48.0.1"), ("sentencepiece", "0.2.2")])
def test_an_intel_mac_may_have_the_last_release_with_a_wheel_for_it(name, last_with_a_wheel):
    lines = [*DEPENDENCIES, *(ROOT / "constraints.txt").read_text().splitlines()]
    wanted = applying(lines, name, **INTEL_MAC, python_version="3.13")
    assert {last_with_a_wheel in requirement.specifier for requirement in wanted} == {True}


@pytest.mark.parametrize("version", [(3, 11, 2), (3, 15, 0)])
def test_make_refuses_an_unsupported_python_before_it_installs(tmp_path, version):
    shutil.copy(ROOT / "Makefile", tmp_path)
    python = tmp_path / "python"
    python.write_text(f"#!{sys.executable}\nimport sys\nsys.version_info = {version}\nexec(sys.argv[2])\n")
    python.chmod(0o700)
    command = [program("make"), ".venv/bin/pip", f"PYTHON={python}"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (result.returncode, "from 3.11.5 to 3.14" in result.stderr) == (2, True)
