"""The default store: a private folder."""

import os
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

DRAFT_SUFFIX = ".part"


class FolderStorage(FileSystemStorage):
    """Django's storage, with writes that are atomic and synced. Django's own would leave half a file on a full disk."""

    def __init__(self, location: Path) -> None:
        super().__init__(location, allow_overwrite=True)

    def __str__(self) -> str:
        return f"the folder {self.location}"

    def _save(self, name: str, content: "File[Any]") -> str:
        path, draft = Path(self.path(name)), Path(self.path(name + DRAFT_SUFFIX))
        if not path.parent.is_dir():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            _sync(path.parent.parent)
        try:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _sync(path.parent)
        return name

    def delete(self, name: str) -> None:
        super().delete(name + DRAFT_SUFFIX)  # which a killed process leaves
        super().delete(name)


def _sync(folder: Path) -> None:
    """Make a folder's list of names outlive a power cut. Windows cannot open a folder, and has no need to."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
