"""Tables as JSON or CSV. A file is made a batch of rows at a time, since an export can be larger than memory."""

import codecs
import csv
import io
import json
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple

from django.core.serializers.json import DjangoJSONEncoder

from network import file_store
from network.protocol.errors import StoreUnavailable
from network.queries import files as file_queries
from network.queries.export import Row, Table

FILE_PIECE_BYTES = 256 * 1024
_FORMULA_STARTS = ("=", "+", "-", "@", "'")  # an apostrophe too, so that dropping one from any cell restores it


def as_json(tables: Iterable[Table]) -> Iterator[bytes]:
    yield b'{"format": 1'
    for table in tables:
        yield f',\n"{table.name}": ['.encode()
        separator = "\n  "
        for batch in table.batches:
            yield (separator + ",\n  ".join(map(_json, batch))).encode() if batch else b""
            separator = ",\n  " if batch else separator
        yield b"]"
    yield b"}\n"


def as_zipped_csv(tables: Iterable[Table]) -> Iterator[bytes]:
    """Yield an archive with a sheet for each table, and with the bytes of the files that the table `files` lists."""
    files: dict[str, str] = {}
    with zipfile.ZipFile(pipe := _Pipe(), "w", zipfile.ZIP_DEFLATED) as archive:
        for table in tables:
            if table.name == "files":
                table = table._replace(batches=_noting_names(table.batches, files))
            with archive.open(f"{table.name}.csv", "w") as sheet:
                for lines in as_csv(table):
                    sheet.write(lines)
                    yield pipe.take()
        for file_id, name in files.items():
            if file_queries.stored().filter(public_id=file_id).exists():  # it may have been erased meanwhile
                try:
                    content = file_store.read(file_id)
                except StoreUnavailable as refusal:
                    content, name = io.BytesIO(refusal.message.encode()), f"MISSING {name}.txt"
                with content, archive.open(f"files/{file_id}/{name}", "w") as copy:
                    while piece := content.read(FILE_PIECE_BYTES):
                        copy.write(piece)
                        yield pipe.take()
    yield pipe.take()


def _noting_names(batches: Iterator[list[Row]], names: dict[str, str]) -> Iterator[list[Row]]:
    for batch in batches:
        names.update((row["id"], row["name"]) for row in batch)
        yield batch


def as_csv(table: Table) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _csv([table.columns])  # the mark is what makes Excel read UTF-8
    for batch in table.batches:
        yield _csv([cell(row[column]) for column in table.columns] for row in batch)


def _csv(lines: Iterable[list[str]]) -> bytes:
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(lines)
    return text.getvalue().encode()


class _Pipe(io.RawIOBase):
    """A file that cannot seek, and hands over what has been written to it."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        written, self._written = bytes(self._written), bytearray()
        return written


def cell(value: object) -> str:
    """Return a value as the text of a CSV cell, escaped so that no spreadsheet takes it for a formula."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else value.isoformat() if isinstance(value, date) else _json(value)
    return f"'{text}" if _starts_like_a_formula(text) else text


def _starts_like_a_formula(text: str) -> bool:
    """Return True if `text` could be a formula. Spreadsheets skip padding, and some accept full-width signs."""
    first = next((char for char in text if char.isprintable() and not char.isspace()), "")
    return unicodedata.normalize("NFKC", first).startswith(_FORMULA_STARTS)


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)


class Format(NamedTuple):
    label: str
    suffix: str
    content_type: str
    write: Callable[[Iterable[Table]], Iterator[bytes]]


FORMATS = {
    "json": Format("JSON", "json", "application/json", as_json),
    "csv": Format("CSV", "zip", "application/zip", as_zipped_csv),
}
