"""The threads that screen files and talk to the store, so that a slow store delays nothing but files."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

from django.db import connection

T = TypeVar("T")

THREADS = 4

_pool = ThreadPoolExecutor(THREADS, thread_name_prefix="files")


async def run(job: Callable[[], T]) -> T:
    def run_and_disconnect() -> T:
        with closing(connection):  # files are rare beside messages, so these threads keep no connection
            return job()

    return await asyncio.get_running_loop().run_in_executor(_pool, contextvars.copy_context().run, run_and_disconnect)
