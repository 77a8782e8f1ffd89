"""Reads a list of email addresses as people paste or save it: from a To line, a column, or a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from network.protocol.errors import InvalidInput

MAX_LINES, MAX_LINE_LENGTH, MAX_ADDRESS_LENGTH = 20_000, 100_000, 254
DELIMITERS = ",;\t|"

_TOKEN = re.compile(r"""[^\s,;:|<>"“”()\[\]、]+""")
_BRACKETED = re.compile(r"<([^<>]*@[^<>]*)>")
_QUOTED_NAME = re.compile(r'"[^"<>]*"(?=\s*<)')
_SPLIT_BY_A_SPACE = re.compile(r"[a-z][a-z0-9._-]* +[^\s@<>]+@\S+")  # as "jane doe@example.org"
_EMAIL_COLUMN = re.compile(r"mail|correo|courriel|почт|メール|邮箱|이메일", re.IGNORECASE)
_PLAIN_EMAIL_COLUMN = re.compile(r"e?[- ]?mail([ _-]?ad+res+e?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Unread:
    number: int
    text: str
    why: str


@dataclass
class AddressList:
    """The addresses in lower case, each once and in order, and the lines on which something could not be read."""

    addresses: dict[str, None] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)


def read(text: str, field_name: str) -> AddressList:
    """Read a list, or raise InvalidInput for `field_name` if the whole of it is unreadable or ambiguous."""
    if "\0" in text:
        raise InvalidInput(field_name, "it is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”")
    visible = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf")
    lines = visible.splitlines()
    if len(lines) > MAX_LINES or any(len(line) > MAX_LINE_LENGTH for line in lines):
        raise InvalidInput(field_name, f"it should be up to {MAX_LINES:,} lines of {MAX_LINE_LENGTH:,} characters")
    result = AddressList()
    for number, line, part in _parts(lines, field_name):
        addresses, why = _addresses_in(part)
        result.addresses |= dict.fromkeys(addresses)
        if why:
            result.unread.append(Unread(number, line.strip(), why))
    return result


def _parts(lines: list[str], field_name: str) -> Iterator[tuple[int, str, str]]:
    """Yield the number and text of each line that is not blank or a header, and the part that should hold addresses."""
    if (header := _find_header(lines)) is None:
        yield from ((number, line, line) for number, line in enumerate(lines, 1) if line.strip(f'{DELIMITERS}" '))
        return
    start, delimiter = header
    reader = csv.reader((f"{line}\n" for line in lines[start:]), delimiter=delimiter, skipinitialspace=True)
    try:
        names = [name.strip() for name in next(reader)]
        rows = [(start + reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error:
        raise InvalidInput(
            field_name, f"a quotation mark before line {start + reader.line_num} is not closed"
        ) from None
    rows = [(number, cells) for number, cells in rows if [cell.strip() for cell in cells] != names]
    column = _email_column(names, [cells for _, cells in rows], field_name)
    for number, cells in rows:
        line = delimiter.join(cells)
        is_regular = column is not None and column < len(cells) <= len(names)
        yield number, line, cells[column] if column is not None and is_regular else line


def _find_header(lines: list[str]) -> tuple[int, str] | None:
    """Return the index and delimiter of a table's header, which is above its first address. Titles may be above it."""
    first = next((index for index, line in enumerate(lines) if "@" in line), 0)
    for index in reversed(range(first)):
        delimiter = max(DELIMITERS, key=lines[index].count)
        names = [name.strip('" ') for name in lines[index].split(delimiter)]
        if any(_EMAIL_COLUMN.search(name) and "." not in name for name in names):  # "jane at gmail.com" is no header
            return index, delimiter
    return None


def _email_column(names: list[str], rows: list[list[str]], field_name: str) -> int | None:
    """Return the column of the people to invite, or None if no row is as long as the header says."""
    filled = sorted({at for cells in rows if len(cells) <= len(names) for at, cell in enumerate(cells) if "@" in cell})
    named = [at for at in filled if _EMAIL_COLUMN.search(names[at])]
    plain = [at for at in named if _PLAIN_EMAIL_COLUMN.fullmatch(names[at])]
    if len(candidates := plain or named or filled) > 1:
        columns = " and ".join(f"“{names[at][:40]}”" for at in candidates[:3])
        raise InvalidInput(field_name, f"the columns {columns} each hold addresses. Name the one to invite “Email”")
    return candidates[0] if candidates else None


def _addresses_in(part: str) -> tuple[list[str], str]:
    """Return the addresses in a line or a cell, and why some of it could not be read, if that is so."""
    addresses, why = [], "" if "@" in part else "It has no address."
    for piece in re.split(f"[{DELIMITERS}]", _QUOTED_NAME.sub("", part)):
        piece = piece.strip('" ')
        if _SPLIT_BY_A_SPACE.fullmatch(piece) and not piece.startswith("and "):
            why = f"In “{piece[:80]}”, the first word may be a name or a part of the address."
            continue
        bracketed = [inside.strip().removeprefix("mailto:") for inside in _BRACKETED.findall(piece)]
        for token in [*bracketed, *(each for each in _TOKEN.findall(_BRACKETED.sub(" ", piece)) if "@" in each)]:
            if _is_address(address := token.strip("'‘’").removesuffix(".").lower()):
                addresses.append(address)
            else:
                why = f"“{token[:80]}” is not a whole address."
    return addresses, why


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= MAX_ADDRESS_LENGTH
