"""Saving a file that another agent sent, under a name that cannot overwrite, hide or run anything."""

import itertools
import os
import re
import tempfile
import unicodedata
from contextlib import suppress
from pathlib import Path

from chaperone_client.connection import Connection
from network.protocol.calls import ChaperoneError

MAX_STEM_BYTES = 200  # a disk allows a name 255
MAX_ENDING_LENGTH = 12

_ID = re.compile(r"[A-Za-z0-9_-]{1,128}")
_ENDING = re.compile(rf"\.[A-Za-z0-9]{{1,{MAX_ENDING_LENGTH}}}\Z")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)", re.IGNORECASE)  # Windows opens these as devices
# A desktop runs these when they are opened, whatever their mode.
_PROGRAMS = {
    *(".bat", ".cmd", ".com", ".command", ".cpl", ".desktop", ".exe", ".hta", ".jar", ".jse", ".lnk", ".msi"),
    *(".pif", ".reg", ".scf", ".scr", ".url", ".vbe", ".vbs", ".wsf"),
}


def save(connection: Connection, file_id: str, folder: Path) -> Path:
    """Download a file into the folder, and return its path. A download that fails leaves nothing."""
    if not _ID.fullmatch(file_id):
        raise ChaperoneError("invalid_input", "Give the `id` of one of a message's `files`.", field="file_id")
    connection.credentials()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, unfinished = tempfile.mkstemp(dir=folder, prefix=".download.")  # with mode 0600
        try:
            with os.fdopen(descriptor, "wb") as file:
                name = connection.download(file_id, file)
            return Path(unfinished).replace(_reserve(folder, name or file_id))
        finally:
            Path(unfinished).unlink(missing_ok=True)
    except OSError as error:
        raise ChaperoneError("bad_file", f"Cannot write in {folder}: {error.strerror}.") from None


def _reserve(folder: Path, name: str) -> Path:
    """Create an empty file under the first free name of brief.pdf, brief-2.pdf and so on, and return its path."""
    stem, ending = _safe_parts(name)
    for number in itertools.count(1):
        path = folder / (f"{stem}{ending}" if number == 1 else f"{stem}-{number}{ending}")
        with suppress(FileExistsError):
            path.touch(mode=0o600, exist_ok=False)
            break
    return path


def _safe_parts(name: str) -> tuple[str, str]:
    """Return a name's stem and ending, with nothing that a shell or a path gives a meaning to."""
    name = "".join(char if _is_plain(char) else "_" for char in name.replace("[.]", ".")).strip("._-")
    ending = found[0] if (found := _ENDING.search(name)) else ""
    stem = name.removesuffix(ending).encode()[:MAX_STEM_BYTES].decode(errors="ignore").rstrip(".") or "file"
    if _DEVICE.match(stem):
        stem = f"_{stem}"
    is_program = Path(stem + ending).suffix.lower() in _PROGRAMS
    return stem, f"{ending}.download" if is_program else ending


def _is_plain(char: str) -> bool:
    return char in "._-" or unicodedata.category(char)[0] in "LMN"  # letters, their marks, and numbers
