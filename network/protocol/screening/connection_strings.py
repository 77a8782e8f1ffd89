"""Finding passwords in connection strings that are lists of settings: ADO.NET, ODBC, OLE DB, JDBC, PDO and libpq."""

import re
from collections.abc import Iterator

from .context import after, before
from .findings import Finding
from .traced import Traced
from .values import is_password

_REACH = 200
_PASSWORD = re.compile(  # "Password=value;", "pwd={value}"
    r"""(?<![^\s;:?&"'`]) (?:password|passwd|pwd) (?P<sign>[ ]?=[ ]?)
        (?: \{ (?P<braced> (?:[^}\n]|\}\}){1,200}+ ) \}                       # ODBC's way to quote
          | (?P<quote>["']) (?P<quoted> (?![ +.&;]) (?:(?!(?P=quote)).){1,200}+ ) (?P=quote)
          | (?P<bare> [^\s;"'`=]{1,200}+ (?:[ ][^\s;"'`=]{1,40}+){1,6}+ (?=;) # up to the semicolon, spaces and all
                    | (?:(?!&\w+=)[^\s;"'`]){1,200}+ ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# "Data Source", "hostname", "User ID"
_SETTING = r"""(?: server | data[ ]?source | host(?:name|addr)? | addr(?:ess)? | port | database(?:name)? | dbname | dsn
                 | initial[ ]catalog | driver | provider | uid | user(?:[ ]?(?:id|name))? | sslmode | encrypt )"""
# Arguments in code have commas between them, and a space on each side of the sign comes with capitals only in ADO.NET.
_ANOTHER_SETTING = re.compile(  # "Server=db;", "jdbc:mysql:"
    rf"""  jdbc:\w+:
         | (?<![\w.$]) (?: {_SETTING}=[^\s,;&]*+(?<![)])(?:[;&\s]|\Z) | (?=(?-i:[A-Z])){_SETTING}[ ]=[^;\n]*+; )""",
    re.VERBOSE | re.IGNORECASE,
)
_VARIABLE = re.compile(r"\d|[A-Za-z_][A-Za-z_.]*\d?|\{.*|.*[(\[].*[)\]]|[A-Za-z ]*pass[a-z ]*")
_NAME_IN_CODE = re.compile(r"\w*(?:_|[a-z](?=P))(?i:pass(?:word|wd)?|pwd?)")


def find_connection_strings(view: Traced) -> Iterator[Finding]:
    for match in view.starting_with(("passw", "pwd"), _PASSWORD) if "=" in view.text else ():
        part = next(name for name in ("braced", "quoted", "bare") if match[name])
        if _is_literal(match[part], part) and _has_other_settings(match):
            yield Finding("connection_string", *match.span(part))


def _is_literal(value: str, part: str) -> bool:
    if (part == "braced" and _VARIABLE.fullmatch(value)) or _NAME_IN_CODE.fullmatch(value):
        return False  # a slot in a template
    if part == "bare" and value.endswith((",", ")")):
        return False  # an argument in code
    return is_password(value.replace(" ", "_").rstrip("."), literal=True)


def _has_other_settings(match: re.Match[str]) -> bool:
    return any(_ANOTHER_SETTING.search(text) for text in (before(match, _REACH), after(match, _REACH)))
