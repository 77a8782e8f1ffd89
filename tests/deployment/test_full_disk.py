import os
import resource
import subprocess
from contextlib import suppress

import pytest

from tests.deployment.traffic import Traffic
from tests.support.agents import error
from tests.support.waiting import eventually

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


@pytest.fixture
def small_disk(processes):
    """A real one where this user may mount it; elsewhere None."""
    (folder := processes.folder / "data").mkdir()
    mounting = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", folder]
    is_mounted = os.getuid() == 0 and subprocess.run(mounting, capture_output=True, check=False).returncode == 0
    yield folder if is_mounted else None
    if is_mounted:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_refuses_sends_and_loses_none(processes, small_disk):
    server = processes.serve(CHAPERONE_LIMIT_SCALE="100")
    with Traffic(processes.url, processes.url).flowing() as traffic:
        if small_disk:
            with suppress(OSError):
                (small_disk / "filler").write_bytes(bytes(24 * 2**20))
        else:  # the next best: no write may reach past the start of a file
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
        eventually(lambda: len(traffic.refusals) > 10, seconds=60)
        if small_disk:
            (small_disk / "filler").unlink()
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert {(error(refusal), refusal.headers["Retry-After"]) for refusal in traffic.refusals} == {
        ("503 unavailable", "5")
    }
