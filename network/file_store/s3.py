"""The store for several machines: a bucket of any S3-compatible service. It needs the `s3` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from network.protocol.files import MAX_FILE_BYTES

CONNECT_SECONDS, READ_SECONDS, ATTEMPTS = 3, 10, 2


class BucketStorage(S3Storage):  # type: ignore[misc]
    """django-storages' backend, made to give up soon, to keep no file in memory and to fail with OSError."""

    def __init__(self, *, addressing_style: str, **options: str) -> None:
        client = Config(
            connect_timeout=CONNECT_SECONDS,
            read_timeout=READ_SECONDS,
            retries={"mode": "standard", "total_max_attempts": ATTEMPTS},
            signature_version="s3v4",
            s3={"addressing_style": addressing_style},
            request_checksum_calculation="when_required",  # many services refuse Amazon's newer checksums
            response_checksum_validation="when_required",
        )
        # One request for each file. Parts are held in memory, and those of an interrupted upload stay in the bucket.
        transfer = TransferConfig(
            multipart_threshold=MAX_FILE_BYTES + 1,
            use_threads=False,
            num_download_attempts=1,
            preferred_transfer_client="classic",
        )
        super().__init__(client_config=client, transfer_config=transfer, max_memory_size=1, **options)

    def __str__(self) -> str:
        return f"the bucket {self.bucket_name} at {self.endpoint_url}"

    def _save(self, name: str, content: "File[Any]") -> str:
        with _as_os_error():
            return str(super()._save(name, content))

    def _open(self, name: str, mode: str = "rb") -> "File[Any]":
        with _as_os_error():
            return File(super()._open(name, mode).file)  # fetched now, where the library would wait for the first read

    def exists(self, name: str) -> bool:
        with _as_os_error():
            return bool(super().exists(name))

    def delete(self, name: str) -> None:
        with _as_os_error():
            super().delete(name)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        is_missing = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode") == HTTPStatus.NOT_FOUND
        raise (FileNotFoundError if is_missing else OSError)(str(error)) from error
    except (Boto3Error, BotoCoreError) as error:
        raise OSError(str(error)) from error
