"""The bytes of files in a backup: copied out of the store one at a time, and back into whichever store is set."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from typing import IO, cast

from django.apps.registry import Apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Q

from chaperone.backups import archive
from chaperone.backups.engines.base import query
from chaperone.backups.errors import BackupError, quoted
from network.file_store import spooling
from network.protocol.errors import StoreUnavailable

TABLE = "network_file"


def wanted(apps: Apps, **only: str) -> dict[str, str]:
    """Return the SHA-256 of each file that a backup holds, by key. An erased file counts only while it is evidence."""
    try:
        rows = apps.get_model("network", "File")._base_manager.filter(**only).order_by("pk")
    except LookupError:  # a release from before files
        return {}
    kept = rows.filter(Q(state="stored") | Q(reports__evidence__isnull=False))
    return dict(kept.values_list("public_id", "sha256").iterator())


def sections(apps: Apps, files: dict[str, str], lost: list[str]) -> Iterator[archive.StoredFile]:
    """Yield each key with its open file, or with None if that is gone. Add to `lost` those that nobody erased."""
    for key, sha256 in files.items():
        with _naming_the_store():
            content = _open_if_whole(key, sha256)
        if content is None:
            lost += wanted(apps, public_id=key)
            yield key, None
        else:
            with content:
                yield key, content


class Restoration:
    """What a restore does to the store, which has no transactions. It adds first, and deletes after the commit."""

    def __init__(self) -> None:
        self.absent: list[str] = []
        self._added: list[str] = []
        self._obsolete: set[str] = set()

    @contextmanager
    def following_the_database(self) -> Iterator[None]:
        """Undo the additions if the block fails, and otherwise delete the files of the network that it replaced."""
        try:
            yield
        except BaseException:
            with suppress(OSError):
                for key in self._added:
                    default_storage.delete(key)
            raise
        try:
            for key in self._obsolete:
                default_storage.delete(key)
        except OSError as error:
            raise BackupError(
                f"The database is restored, but old files remain in the store: {quoted(error)}."
            ) from None

    def note_replaced(self, tables: list[str]) -> None:
        self._obsolete = _keys(tables)

    def load(self, reader: archive.ArchiveReader, apps: Apps, tables: list[str]) -> None:
        self._obsolete -= _keys(tables)
        expected = wanted(apps)
        for heading, chunks in reader.files():
            if (sha256 := expected.pop(heading.file, None)) is None:
                raise BackupError(f"The backup has a file that no row describes: {heading.file}.")
            with _naming_the_store():
                if heading.size is not None:
                    self._store(heading.file, chunks, sha256)
                elif not default_storage.exists(heading.file):
                    self.absent.append(heading.file)
        if expected:
            raise BackupError(f"The backup lacks the file {quoted(min(expected))}.")

    def _store(self, key: str, chunks: Iterator[bytes], sha256: str) -> None:
        with spooling.new_file() as content:
            for chunk in chunks:
                spooling.append(content, chunk)
            if not _is_whole(content, sha256):
                raise BackupError(f"The backup is damaged: the file {key} is not the one that was uploaded.")
            if not default_storage.exists(key):  # one that is there may belong to the network that is being moved
                self._added.append(key)
            default_storage.save(key, File(content))


def _keys(tables: list[str]) -> set[str]:
    return {key for (key,) in query(f"SELECT public_id FROM {TABLE}")} if TABLE in tables else set()  # noqa: S608


def _open_if_whole(key: str, sha256: str) -> IO[bytes] | None:
    try:
        content = default_storage.open(key)
    except FileNotFoundError:
        return None
    if _is_whole(content, sha256):
        return content
    content.close()
    return None


def _is_whole(content: IO[bytes], sha256: str) -> bool:
    content.seek(0)
    return hashlib.file_digest(cast("BufferedReader", content), "sha256").hexdigest() == sha256


@contextmanager
def _naming_the_store() -> Iterator[None]:
    try:
        yield
    except (OSError, StoreUnavailable) as error:
        cause = error.__cause__ if isinstance(error, StoreUnavailable) else error
        raise BackupError(f"Cannot use the file store, {default_storage}: {quoted(cause)}.") from None
