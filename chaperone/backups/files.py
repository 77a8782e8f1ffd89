"""Files that only their owner can read, and that appear whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.conf import settings

from chaperone.backups.errors import BackupError, quoted
from chaperone.server import startup


@contextmanager
def new(path: Path) -> Iterator[IO[bytes]]:
    """Yield a draft that becomes `path` if the block succeeds. Never overwrite a file, even one made meanwhile."""
    taken = BackupError(f"{path} exists already. Name a new file, or a folder to make one in.")
    if os.path.lexists(path):
        raise taken
    with _draft(path) as draft:
        yield draft
        _finish(draft)
        try:
            _link(Path(draft.name), path)
        except FileExistsError:
            raise taken from None


@contextmanager
def replaced_afterwards(path: Path, content: bytes) -> Iterator[None]:
    """Replace the file if the block succeeds. The content is written first, so that the last step needs no space."""
    startup.require_writable(path.parent)
    with _draft(path) as draft:
        draft.write(content)
        _finish(draft)
        yield
        try:
            Path(draft.name).replace(path)
        except OSError as error:
            raise BackupError(f"All else is done, but {path} cannot be replaced: {quoted(error)}.") from None


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Yield the stream itself if it can seek, and otherwise a temporary copy."""
    if stream.seekable():
        yield stream
    else:
        startup.require_writable(settings.DATA_DIR)
        with tempfile.TemporaryFile(dir=settings.DATA_DIR) as copy:  # /tmp may be small, or in memory
            shutil.copyfileobj(stream, copy)
            yield copy


@contextmanager
def _draft(path: Path) -> Iterator[IO[bytes]]:
    draft = tempfile.NamedTemporaryFile(dir=path.parent, prefix=".chaperone-", suffix=".part", delete=False)  # noqa: SIM115
    try:
        with draft:
            yield draft
    finally:
        Path(draft.name).unlink(missing_ok=True)
    with suppress(OSError):  # not every file system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _finish(draft: IO[bytes]) -> None:
    draft.flush()
    os.fsync(draft.fileno())
    draft.close()  # Windows cannot link, rename or delete an open file


def _link(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except OSError:  # some mounted shares have no hard links
        path.touch(mode=0o600, exist_ok=False)
        draft.replace(path)
