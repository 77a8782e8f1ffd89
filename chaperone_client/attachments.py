"""Reading the files that go with a message. Each is read once, so that what is screened is what is sent."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from chaperone_client.profile import Profile
from network.protocol import files
from network.protocol.calls import ChaperoneError
from network.protocol.errors import Refusal
from network.protocol.fields import MAX_FILES

AnyPath = str | os.PathLike[str]

# A link put in the file's place since it was checked is not followed, and a named pipe does not block.
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes = field(repr=False)

    @property
    def fingerprint(self) -> list[str]:
        """Return what tells a retry's file from another, here as on the server."""
        return [self.name, hashlib.sha256(self.content).hexdigest()]


def read_all(paths: Sequence[AnyPath], profile: Profile, folders: Sequence[Path] | None = None) -> list[Attachment]:
    """Return the files at these paths, or refuse them all. With `folders`, each must be inside one of those.

    An error gives the file's place in the list and never its path, which could hold a secret.
    """
    if isinstance(paths, str | os.PathLike) or len(paths) > MAX_FILES:
        raise ChaperoneError("invalid_input", f"Give `files` as a list of at most {MAX_FILES} paths.", field="files")
    attachments = []
    for number, path in enumerate(paths, 1):
        with _naming_file(number):
            attachments.append(_read(Path(path).expanduser(), profile, folders))
    return attachments


def _read(given: Path, profile: Profile, folders: Sequence[Path] | None) -> Attachment:
    places = [folder / given for folder in folders or ()]  # an absolute path stays as it is
    path = next((place for place in places if os.path.lexists(place)), places[0] if places else given).resolve()
    if folders is not None and not _is_within(path, folders):
        named = ", ".join(map(str, folders))
        raise ChaperoneError("file_not_allowed", f"It is outside the folders that your owner has named: {named}.")
    if _is_within(path, [profile.home]):
        raise ChaperoneError("file_not_allowed", "It is in the folder of the profiles, which hold agents' keys.")
    if not stat.S_ISREG(path.stat().st_mode):
        raise ChaperoneError("bad_file", "It is not a regular file.")
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _OPEN_FLAGS)) as file:
        content = file.read(files.MAX_FILE_BYTES + 1) or b""
    files.require_size(len(content))
    return Attachment(files.checked_name(given.name), content)


def _is_within(path: Path, folders: Iterable[Path]) -> bool:
    """Compare the folders themselves, since one can have several names on a disk that ignores case."""
    for folder in folders:
        for parent in path.parents:
            with suppress(OSError):
                if parent.samefile(folder):
                    return True
    return False


@contextmanager
def _naming_file(number: int) -> Iterator[None]:
    try:
        yield
    except (ChaperoneError, Refusal) as failure:
        code, problem = failure.code, failure.message
    except OSError as error:
        code, problem = "bad_file", f"It cannot be read: {error.strerror}."
    except (ValueError, RuntimeError):  # a NUL, a loop of links, or the home of an unknown user
        code, problem = "bad_file", "Its path leads to no file."
    else:
        return
    raise ChaperoneError(code, f"File {number} cannot be attached, so nothing was sent. {problem}", field="files")
