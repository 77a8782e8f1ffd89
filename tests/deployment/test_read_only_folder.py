import os
import shutil
import subprocess

import pytest

from tests.support.processes import COMMAND, Processes

pytestmark = [pytest.mark.one_database, pytest.mark.slow]

# Root writes whatever the modes say, unless it gives that power up.
AS_ORDINARY_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture(scope="module")
def data_folder(tmp_path_factory):
    """A data folder with a database and a secret key, which any command makes."""
    processes = Processes(tmp_path_factory.mktemp("first-start"))
    assert processes.run("sources", "list").returncode == 0
    return processes.folder / "data"


@pytest.mark.parametrize(
    ("command", "read_only"),
    [
        ("serve --port 0", "."),
        ("serve --port 0", "chaperone.sqlite3"),
        ("backup file", "."),
        ("sources list", "."),  # as every other command
        ("manage migrate", "."),
    ],
)
def test_a_command_says_in_one_sentence_which_folder_it_cannot_write(data_folder, processes, command, read_only):
    folder = shutil.copytree(data_folder, processes.folder / "data")
    (folder / read_only).chmod(0o500)
    options = {"env": processes.env, "cwd": processes.folder, "capture_output": True, "text": True, "timeout": 60}
    ran = subprocess.run([*AS_ORDINARY_USER, COMMAND, *command.split()], check=False, **options)
    (sentence,) = ran.stderr.splitlines()
    assert (ran.returncode, f"the folder {folder}: make it writable" in sentence) == (1, True)
