"""Telling a file's media type from its bytes. What its sender calls it is never believed."""

import mimetypes
from pathlib import PurePosixPath
from typing import IO

import filetype

from network.protocol.errors import InvalidInput

TEXT, UNKNOWN = "text/plain", "application/octet-stream"

_IN_WORDS = {
    TEXT: "text",
    UNKNOWN: "unknown type",
    **dict.fromkeys(("application/x-msdownload", "application/x-executable"), "a program"),
}
_ENDINGS = {  # and how the type of such a file may begin
    "pdf": ("application/pdf",),
    "png jpg jpeg gif webp heic avif tif tiff": ("image/",),
    "txt md csv tsv json": ("text/",),
    "zip docx xlsx pptx odt ods odp": ("application/zip", "application/vnd.", "application/epub"),
    "mp3 mp4 m4a mov wav webm": ("audio/", "video/"),
}
_EXPECTED = {f".{ending}": types for endings, types in _ENDINGS.items() for ending in endings.split()}


def type_of(content: IO[bytes], *, is_text: bool) -> str:
    content.seek(0)
    start = content.read(8192)
    guess = TEXT if is_text else filetype.guess_mime(start) or UNKNOWN
    return UNKNOWN if start.startswith((b"BM", b"MZ")) and not is_text and b"\0" not in start else guess  # "BMW;Zoë"


def describe(media_type: str) -> str:
    """Return a word or two for a media type, such as "PDF"."""
    return _IN_WORDS.get(media_type) or (mimetypes.guess_extension(media_type) or media_type).lstrip(".").upper()


def require_fitting_name(name: str, media_type: str) -> None:
    """Refuse a file whose name promises a document, a picture or the like, if its bytes are plainly something else."""
    ending = PurePosixPath(name).suffix.lower()
    if media_type != UNKNOWN and not media_type.startswith(_EXPECTED.get(ending, "")):
        raise InvalidInput("name", f"it ends in {ending}, but the file is {describe(media_type)}")
