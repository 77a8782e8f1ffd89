"""Where the bytes of files are kept: a folder, or an S3-compatible store. A file's key is its public id.

A store can be slow, so call these with no lock held.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage

from network.protocol.errors import StoreUnavailable

logger = logging.getLogger(__name__)


class Missing(StoreUnavailable):
    message = "The server's file store no longer has this file. Ask for it to be sent again."


def save(key: str, content: IO[bytes]) -> None:
    """Store all of `content` durably, or none of it. It replaces whatever had that key."""
    with failing_clearly():
        default_storage.save(key, File(content))


def read(key: str) -> IO[bytes]:
    """Return an open file for the caller to close. It is on a local disk, so reading it never waits for a network."""
    with failing_clearly():
        try:
            return default_storage.open(key)
        except FileNotFoundError as error:
            raise Missing from error


def delete(key: str) -> None:
    """Delete a file, and whatever an interrupted `save` left of it. One that is not there is no error."""
    with failing_clearly():
        default_storage.delete(key)


@contextmanager
def failing_clearly() -> Iterator[None]:
    """Turn a failure of the disk or the store into a refusal, and log its cause for the operator."""
    try:
        yield
    except OSError as error:
        logger.error("The file store failed: %s", error)
        raise StoreUnavailable from error
