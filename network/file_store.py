"""Where the bytes of files are kept: a folder, or an S3-compatible store."""

from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage

from network.protocol.errors import StoreUnavailable


def save(key: str, content: IO[bytes]) -> None:
    try:
        default_storage.save(key, File(content))
    except OSError as error:
        raise StoreUnavailable from error


def read(key: str) -> IO[bytes]:
    try:
        return default_storage.open(key)
    except OSError as error:
        raise StoreUnavailable from error


def delete(key: str) -> None:
    try:
        default_storage.delete(key)
    except OSError as error:
        raise StoreUnavailable from error
