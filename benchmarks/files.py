"""The server's peak memory while agents move 10 MB files: python -m benchmarks.files [s3]

Each row has a new server, and all its callers start together. Each has its own owner. Linux only.
"""

import multiprocessing
import random
import re
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.contenders import SCALE
from network import limits
from network.protocol.files import MAX_FILE_BYTES
from tests.support.agents import Agent
from tests.support.owners import Owner
from tests.support.processes import Processes
from tests.support.services import SeaweedFS
from tests.support.waiting import together

CONTENT = random.Random(1).randbytes(MAX_FILE_BYTES)  # as a compressed picture or archive is


def new_processes(stack):
    processes = Processes(Path(stack.enter_context(tempfile.TemporaryDirectory())))
    stack.callback(processes.end_all)
    return processes


def megabytes(server, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1024


def keep_pausing(pause, pipe):
    times = []
    while not (times and pipe.poll(0.05)):
        pressed = time.monotonic()
        assert pause().status_code == 302
        times.append(1000 * (time.monotonic() - pressed))
    pipe.send(times)


def measured(name, server, jobs, pause):
    """Runs the jobs together. Another process, which their threads cannot delay, keeps pressing Pause."""
    Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # forgets the peak so far
    before, began, (ours, theirs) = megabytes(server, "VmRSS"), time.monotonic(), multiprocessing.Pipe()
    multiprocessing.get_context("fork").Process(target=keep_pausing, args=(pause, theirs), daemon=True).start()
    theirs.close()
    results = together(*jobs)
    ours.send("done")
    pauses = ours.recv()
    seconds, growth = time.monotonic() - began, megabytes(server, "VmHWM") - before
    print(
        f"{len(jobs):3} {name:9} {seconds:5.1f} s; memory {before:.0f} MB + {growth:4.1f} at the peak; "
        f"Pause median {statistics.median(pauses):.0f} ms, worst {max(pauses):.0f} ms",
        flush=True,
    )
    return results


def download(owner, path):
    with owner.http.stream("GET", path) as response:
        assert sum(map(len, response.iter_raw())) == MAX_FILE_BYTES, response.status_code


def measure(processes, callers, downloads_each, settings):
    server = processes.serve(CHAPERONE_LIMIT_SCALE=SCALE, **settings)
    bystander, *owners = (Owner(processes.url).sign_up() for _ in range(callers + 1))
    paused, *agents = (owner.claim(Agent(processes.url).join()) for owner in (bystander, *owners))
    form, recipient = bystander.prepare(f"/agents/{paused.handle}/", "Paused"), Agent(processes.url).join()
    pause = partial(bystander.http.post, form.url, data=form.data, follow_redirects=False)
    agents[0].upload("first.txt", b"This loads the store's libraries.")
    for agent in agents:
        agent.http.timeout = 600
    files = measured("uploads", server, [partial(agent.upload, "work.bin", CONTENT) for agent in agents], pause)
    jobs = []
    for owner, agent, file in zip(owners, agents, files, strict=True):
        agent.send(recipient, "Here it is.", files=[file["id"]])
        jobs += [partial(download, owner, f"/agents/{agent.handle}/files/{file['id']}/")] * downloads_each
    measured("downloads", server, jobs, pause)


if __name__ == "__main__":
    for callers, downloads_each in ((1, 1), (limits.UPLOADS_AT_ONCE.most, 2)):
        with ExitStack() as stack:
            store = {"CHAPERONE_S3_URL": SeaweedFS(new_processes(stack)).url()} if "s3" in sys.argv else {}
            measure(new_processes(stack), callers, downloads_each, store)
