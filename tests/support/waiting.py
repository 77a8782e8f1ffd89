import threading
import time
from concurrent.futures import ThreadPoolExecutor


def eventually(condition, seconds=30):
    """The condition's first true value. The limit is generous: it only ends a test that has already failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def together(*jobs):
    """Starts the jobs at the same moment, and returns their results."""
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
