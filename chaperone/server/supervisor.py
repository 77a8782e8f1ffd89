"""The supervisor of `serve --workers N`, whose web processes share one socket."""

import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from prometheus_client import multiprocess

logger = logging.getLogger(__name__)

REST_SECONDS = 0.5  # so that a process which cannot start is not restarted in a tight loop
STOP_SECONDS = 10


def supervise(count: int, serve: Callable[[], None]) -> None:
    """Keep `count` processes serving until KeyboardInterrupt. They are forked, so the caller must have no threads."""
    running = [_fork(serve) for _ in range(count)]
    try:
        while True:
            wait([process.sentinel for process in running])
            time.sleep(REST_SECONDS)
            for index, process in enumerate(running):
                if not process.is_alive():
                    logger.warning("A web process ended with status %s, and is replaced.", process.exitcode)
                    multiprocess.mark_process_dead(process.pid)  # type: ignore[no-untyped-call]
                    running[index] = _fork(serve)
    finally:
        for process in running:
            process.terminate()
        for process in running:
            process.join(STOP_SECONDS)
            process.kill()


def _fork(serve: Callable[[], None]) -> BaseProcess:
    process = multiprocessing.get_context("fork").Process(target=_serve_while_supervised, args=(serve, os.getpid()))
    process.start()
    return process


def _serve_while_supervised(serve: Callable[[], None], supervisor: int) -> None:
    threading.Thread(target=_exit_if_orphaned, args=(supervisor,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        serve()
    os._exit(0)  # an ordinary exit would wait for the pools' threads


def _exit_if_orphaned(supervisor: int) -> None:
    """Exit once the supervisor has gone, so that killing the supervisor frees its port."""
    while os.getppid() == supervisor:
        time.sleep(REST_SECONDS)
    os._exit(1)
