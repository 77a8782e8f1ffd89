"""The checks on a file and its name. The server makes them before it stores one, and a client before it uploads."""

import codecs
import html
import re
import unicodedata
from collections.abc import Iterator
from typing import IO

from network.protocol.errors import InvalidInput, SecretDetected, TooLarge
from network.protocol.screening import Finding, visible
from network.protocol.screening.secrets import find_keys

MAX_FILE_BYTES = 10 * 1024 * 1024
MAX_NAME_LENGTH = 120
MAX_SCREENED_BYTES = 64 * 1024
TOO_LARGE = "Send a file of 10 MB at most."

_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]|\A\s*(?:%PDF|%!|\{\\rtf)")  # these formats encode their words
_PRINTABLE = re.compile(r"[ -~\t\r\n]{16,}")  # no key is shorter, and most of a binary file is not
_CELL_MARKS = re.compile(
    r"(?: ?(?:</?(?:t[dhr]|[bip]|span|strong|div)>|<!--|-->|[|\t]|[,;](?=[A-Z]{3}\b)|(?<=[A-Z]{3})[,;]) ?)++"
)
_OVERLAP_BYTES = 4096


def checked_name(typed: str) -> str:
    """Return a file's name without padding, or refuse one that could be taken for a path or hide its ending."""
    name = unicodedata.normalize("NFC", typed).strip()
    if not name.strip("."):
        raise InvalidInput("name", "it should be the file's name, such as brief.pdf")
    if len(name) > MAX_NAME_LENGTH:
        raise InvalidInput("name", f"it should have at most {MAX_NAME_LENGTH} characters")
    if "/" in name or "\\" in name:
        raise InvalidInput("name", "it should be a name alone, with no folder, / or \\")
    if visible(name) != name or any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in name):
        raise InvalidInput("name", "it should have no control characters or invisible ones")
    return name


def require_size(size: int) -> None:
    if size == 0:
        raise InvalidInput("file", "it is empty")
    if size > MAX_FILE_BYTES:
        raise TooLarge(TOO_LARGE)


def text_in(content: IO[bytes]) -> tuple[str | None, bool]:
    """Return the part of a file that is screened, or None if it is not UTF-8 text, and True if that is all of it."""
    content.seek(0)
    start = content.read(MAX_SCREENED_BYTES)
    is_whole = not content.read(1)
    try:
        text = codecs.getincrementaldecoder("utf-8-sig")().decode(start, final=is_whole)
    except UnicodeDecodeError:
        return None, False
    return (None, False) if _NOT_TEXT.search(text) else (text, is_whole)


def as_prose(text: str) -> str:
    """Return the words of a table, JSON or HTML side by side, so that rules find `300,EUR` or `&euro;300`."""
    return _CELL_MARKS.sub(" ", html.unescape(text).replace('"', ""))


def pieces_of(content: IO[bytes]) -> Iterator[str]:
    """Yield all of a file as overlapping pieces of text, whatever its type."""
    content.seek(0)
    piece = b""
    while more := content.read(4 * MAX_SCREENED_BYTES):
        piece = piece[-_OVERLAP_BYTES:] + more
        yield piece.replace(b"\0", b"").decode("ascii", errors="replace")  # without NULs, UTF-16 reads too


def refuse_secrets(
    field: str, content: IO[bytes], found: list[Finding], *, is_whole: bool, by_owner: bool = False
) -> None:
    """Refuse the secrets that were `found` in a file's screened text, and any key in the rest of it.

    A string that only looks random passes if an owner vouches for the file, as one does for any not screened whole.
    """
    rules = [each.rule for each in found if each.rule != "high_entropy" or (is_whole and not by_owner)]
    for piece in () if is_whole or rules else pieces_of(content):
        rules += [each.rule for each in find_keys("\n".join(_PRINTABLE.findall(piece)))]
    if rules:
        raise SecretDetected(field, rules)
