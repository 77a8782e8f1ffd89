"""Tables as files. They are written to a temporary file, since an export can be larger than memory."""

import codecs
import csv
import io
import json
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain
from typing import IO

from django.core.serializers.json import DjangoJSONEncoder

from network.queries.export import Row

Tables = Iterable[tuple[str, list[str], Iterator[Row]]]

_FORMULA_STARTS = ("=", "+", "-", "@", "'")  # an apostrophe too, so that dropping one from any cell restores it


def as_json(tables: Tables) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    file.write(b'{"format": 1')
    for name, _, rows in tables:
        file.write(f',\n"{name}": ['.encode())
        for at, row in enumerate(rows):
            file.write(f"{',' if at else ''}\n  {_json(row)}".encode())
        file.write(b"]")
    file.write(b"}\n")
    file.seek(0)
    return file


def as_zipped_csv(tables: Tables) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, columns, rows in tables:
            with archive.open(f"{name}.csv", "w") as sheet:
                sheet.writelines(csv_lines(columns, rows))
    file.seek(0)
    return file


def csv_lines(columns: list[str], rows: Iterator[Row]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # which is what makes Excel read UTF-8
    for cells in chain([columns], ([cell(row[column]) for column in columns] for row in rows)):
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(cells)
        yield line.getvalue().encode()


def cell(value: object) -> str:
    """Text that no spreadsheet takes for a formula."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else value.isoformat() if isinstance(value, date) else _json(value)
    return f"'{text}" if _starts_like_a_formula(text) else text


def _starts_like_a_formula(text: str) -> bool:
    """Spreadsheets skip padding, and some read full-width signs as plain ones."""
    first = next((char for char in text if char.isprintable() and not char.isspace()), "")
    return unicodedata.normalize("NFKC", first).startswith(_FORMULA_STARTS)


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)


FORMATS = {"json": ("json", as_json), "csv": ("zip", as_zipped_csv)}
