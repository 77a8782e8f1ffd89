"""Private files: readable only by their user, written atomically, and never reached through a symlink."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from network.protocol.calls import ChaperoneError

MAX_FILE_BYTES = 1024 * 1024
LOCK_SECONDS = 30


def damaged(path: Path, problem: str) -> ChaperoneError:
    return ChaperoneError("damaged_profile", f"{path} {problem}. It has been left as it is.", path=str(path))


def replace_whole(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Write a file atomically, so that a crash leaves either the old content or the new."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(draft).chmod(mode)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


class PrivateFolder:
    """The folder `base/names...`. Only the folders below `base` are made private, and reading creates nothing."""

    def __init__(self, base: Path, *names: str) -> None:
        self._folders = [base.joinpath(*names[: depth + 1]) for depth in range(len(names))]
        self.path = self._folders[-1]

    def read(self, name: str) -> bytes | None:
        with self._checked_path(name) as path:
            if not path.exists():
                return None
            if (status := path.stat()).st_size > MAX_FILE_BYTES or not stat.S_ISREG(status.st_mode):
                raise damaged(path, "is not a file of 1 MiB or less")
            if status.st_mode & 0o077:  # as after a copy from a backup
                path.chmod(0o600)
            return path.read_bytes()

    def write(self, name: str, content: bytes) -> None:
        with self._checked_path(name, create=True) as path:
            replace_whole(path, content)

    def remove(self, name: str) -> None:
        with self._checked_path(name) as path:
            path.unlink(missing_ok=True)

    def rename(self, name: str, new_name: str) -> None:
        with self._checked_path(name) as path:
            path.replace(self.path / new_name)

    @contextmanager
    def locked(self, name: str = "lock", seconds: float = LOCK_SECONDS) -> Iterator[None]:
        """Hold a file lock that excludes other processes and threads."""
        from filelock import FileLock, Timeout  # imports asyncio, which is too slow for the session hook

        with self._checked_path(name, create=True) as path:
            lock = FileLock(path, mode=0o600)
            try:
                lock.acquire(seconds)
            except Timeout:
                raise ChaperoneError("busy", f"Another process holds {path}.") from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _checked_path(self, name: str, *, create: bool = False) -> Iterator[Path]:
        path = self.path / name
        try:
            for step in (*self._folders, path):
                if step.is_symlink():
                    raise damaged(step, "is a symbolic link, which a profile may not use")
                if create and step != path:
                    step.mkdir(mode=0o700, parents=True, exist_ok=True)
                    step.chmod(0o700)
            yield path
        except OSError as error:
            raise damaged(path, f"cannot be used: {error.strerror}") from None
