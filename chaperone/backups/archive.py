"""The backup file: gzipped lines of JSON, with a header, each table's rows, each file's bytes and a checksum."""

import base64
import binascii
import gzip
import hashlib
import io
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Annotated, Literal, TypeVar

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from chaperone.backups.errors import BackupError, quoted
from chaperone.environment import MIN_SECRET_LENGTH
from network.protocol.files import MAX_FILE_BYTES

VERSION = 2
SUFFIX = ".jsonl.gz"
MAX_LINE = 16 * 2**20
BYTES_PER_LINE = 3 * 2**16  # of a file
_GZIP_MAGIC, _GZIP_FRAMING = b"\x1f\x8b", 16 + zlib.MAX_WBITS
_COMPRESSION = 3  # the default takes far longer to save little

_Count = Annotated[int, Field(ge=0, lt=2**63)]
_Line = TypeVar("_Line", bound=BaseModel)


class _Signature(BaseModel, strict=True):
    """The fields that the first line has in every version, so that any release can recognise a later one's file."""

    format: Literal["chaperone-backup"]
    version: int
    release: str


class Header(_Signature):
    taken_at: AwareDatetime
    database: str
    migrations: list[tuple[str, str]]
    secret_key: Annotated[str, Field(min_length=MIN_SECRET_LENGTH)] | None = Field(repr=False)


class Heading(BaseModel, strict=True):
    table: str
    columns: list[str]
    rows: _Count
    last_id: _Count | None


class FileHeading(BaseModel, strict=True):
    file: Annotated[str, Field(pattern=r"^[A-Za-z0-9_]{1,32}$")]
    size: Annotated[int, Field(ge=0, le=MAX_FILE_BYTES)] | None  # None if the store did not have it


class _Trailer(BaseModel, strict=True):
    sha256: str


Section = tuple[Heading, Iterator[bytes]]
StoredFile = tuple[str, IO[bytes] | None]


def write(file: IO[bytes], header: Header, sections: Iterable[Section], files: Iterable[StoredFile]) -> None:
    # GzipFile would end its stream neatly after a failure too, and a partial backup would then pass `gzip -t`.
    checksum, compressor = hashlib.sha256(), zlib.compressobj(_COMPRESSION, wbits=_GZIP_FRAMING)
    for line in chain(_lines(header, sections), _lines_of_files(files)):
        checksum.update(whole := line + b"\n")
        file.write(compressor.compress(whole))
    trailer = _Trailer(sha256=checksum.hexdigest()).model_dump_json().encode()
    file.write(compressor.compress(trailer + b"\n") + compressor.flush())
    file.flush()


def _lines(header: Header, sections: Iterable[Section]) -> Iterator[bytes]:
    yield header.model_dump_json().encode()
    for heading, rows in sections:
        yield heading.model_dump_json().encode()
        for row in rows:
            if len(row) >= MAX_LINE:  # better no backup now than one that is refused when it is needed
                raise BackupError(f"A row of {heading.table} is over the limit of {MAX_LINE >> 20} MiB.")
            yield row


def _lines_of_files(files: Iterable[StoredFile]) -> Iterator[bytes]:
    for key, content in files:
        size = None if content is None else content.seek(0, io.SEEK_END)
        yield FileHeading(file=key, size=size).model_dump_json().encode()
        if content is not None:
            content.seek(0)
            while chunk := content.read(BYTES_PER_LINE):
                yield b'"%s"' % base64.urlsafe_b64encode(chunk)


class ArchiveReader:
    """A reader for one pass over a seekable backup. It holds one line at a time, however large the file unpacks to."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        if (start := file.read(len(_GZIP_MAGIC))) != _GZIP_MAGIC:
            raise BackupError(f"That is not a Chaperone backup: it is {'not a gzip file' if start else 'empty'}.")
        file.seek(0)
        self._unpacked = io.BufferedReader(gzip.GzipFile(fileobj=file, mode="rb"))
        self._checksum, self.line_number = hashlib.sha256(), 0
        self._heading, self._checksum_before_heading = b"", ""
        self.header = self._header(self._next())

    def sections(self) -> Iterator[Section]:
        """Yield each table's heading and rows. `files` reads on from there."""
        while not self._next_heading().startswith((b'{"file"', b'{"sha256"')):
            heading = self._parsed(Heading, self._heading)
            rows = (self._next() for _ in range(heading.rows))
            yield heading, rows
            for _ in rows:  # skip the rows that the caller did not read
                pass

    def files(self) -> Iterator[tuple[FileHeading, Iterator[bytes]]]:
        """Yield each file's heading and bytes. The checksum is verified only when the iteration ends."""
        while not self._heading.startswith(b'{"sha256"'):
            heading = self._parsed(FileHeading, self._heading)
            lines = (self._next() for _ in range(0, heading.size or 0, BYTES_PER_LINE))
            yield heading, map(self._decoded, lines)
            for _ in lines:
                pass
            self._next_heading()
        if self._parsed(_Trailer, self._heading).sha256 != self._checksum_before_heading:
            raise _damaged("its checksum does not match")
        if self._read():
            raise _damaged("more follows its end")

    def verify(self) -> None:
        for _ in chain(self.sections(), self.files()):
            pass

    def _next_heading(self) -> bytes:
        self._checksum_before_heading, self._heading = self._checksum.hexdigest(), self._next()
        return self._heading

    def _decoded(self, line: bytes) -> bytes:
        try:
            return base64.urlsafe_b64decode(line.strip(b'"\n'))
        except binascii.Error:
            raise _damaged(f"line {self.line_number} cannot be read") from None

    def _header(self, line: bytes) -> Header:
        try:
            signature = _Signature.model_validate_json(line)
        except ValidationError:
            raise BackupError("That is not a Chaperone backup: its first line is something else.") from None
        if signature.version > VERSION:
            raise too_new(signature.release, f"format {signature.version}")
        return self._parsed(Header, line)

    def _parsed(self, kind: type[_Line], line: bytes) -> _Line:
        try:
            return kind.model_validate_json(line)
        except ValidationError:
            raise _damaged(f"line {self.line_number} cannot be read") from None

    def _next(self) -> bytes:
        line = self._read()
        self.line_number += 1
        if not line.endswith(b"\n"):
            raise _damaged(f"line {self.line_number} is too long" if len(line) == MAX_LINE else "it is cut short")
        self._checksum.update(line)
        return line

    def _read(self) -> bytes:
        try:
            return self._unpacked.readline(MAX_LINE)
        except EOFError:
            raise _damaged("it is cut short") from None
        except (gzip.BadGzipFile, zlib.error):
            raise _damaged("it does not unpack") from None


def too_new(release: str, unknown: str) -> BackupError:
    return BackupError(
        f"The backup is from a newer release: Chaperone {quoted(release)} wrote it, with {quoted(unknown)}. "
        "Upgrade, then restore it."
    )


def _damaged(how: str) -> BackupError:
    return BackupError(f"The backup is damaged: {how}.")
