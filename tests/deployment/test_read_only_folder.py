import os
import subprocess

import pytest

from tests.support.processes import COMMAND

pytestmark = pytest.mark.once

# Root writes whatever the modes say, unless it gives that power up.
AS_ORDINARY_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []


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
def test_a_command_says_in_one_sentence_which_folder_it_cannot_write(processes, command, read_only):
    processes.migrate()
    folder = processes.folder / "data"
    (folder / "secret_key").write_text(os.urandom(32).hex())
    (folder / read_only).chmod(0o500)
    options = {"env": processes.env, "cwd": processes.folder, "capture_output": True, "text": True, "timeout": 60}
    ran = subprocess.run([*AS_ORDINARY_USER, COMMAND, *command.split()], check=False, **options)
    (sentence,) = ran.stderr.splitlines()
    assert (ran.returncode, f"the folder {folder}: make it writable" in sentence) == (1, True)
