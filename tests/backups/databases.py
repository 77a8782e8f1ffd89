"""Databases beside the tests' own, and the two commands run on them within this process."""

import gzip
import hashlib
import json
import os
from contextlib import closing, contextmanager, suppress
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import patch

from django.core.management import call_command
from django.db import connections
from django.db.utils import ConnectionHandler

from chaperone import environment
from chaperone.backups import history, saving
from network.db.prepared import running


def connect(url):
    """With the options that a server would have."""
    with patch.dict(os.environ, DATABASE_URL=url):
        return ConnectionHandler({"default": environment.database(None)})["default"]


@contextmanager
def using(url):
    """Makes it the default database, for this thread only."""
    usual = connections["default"]
    with closing(connect(url)) as connections["default"]:
        try:
            with patch.object(running._thread, "database", connections["default"]):
                yield connections["default"]
        finally:
            connections["default"] = usual


def models():
    """By name, as the database's migrations have left them."""
    return SimpleNamespace(**{model.__name__: model for model in history.state().apps.get_models()})


def run(command, file, *, replace=False, paused=False):
    """The line that it was refused with, or None."""
    try:
        call_command(command, str(file), **({"replace": replace, "paused": paused} if command == "restore" else {}))
    except SystemExit as refusal:
        line = refusal.code
        assert line.startswith("chaperone: ")
        assert line.isprintable()
        return line


def backup(secret_key=None):
    saving.save(file := BytesIO(), secret_key=secret_key)
    return file.getvalue()


# These follow docs/operators/backups.md, and share no code with the product.


def lines_of(packed):
    """All but the checksum."""
    return [json.loads(line) for line in gzip.decompress(packed).split(b"\n")[:-2]]


def packed(lines):
    body = b"".join(json.dumps(line).encode() + b"\n" for line in lines)
    return gzip.compress(body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode() + b"\n", 1)


def contents(packed):
    """Each table's rows, by column name. JSON is parsed, since PostgreSQL respells it."""
    tables = {}
    for line in lines_of(packed)[1:]:
        if isinstance(line, dict) and "file" in line:
            break
        if isinstance(line, dict):
            columns, rows = line["columns"], tables.setdefault(line["table"], [])
        else:
            rows.append(dict(zip(columns, map(_parsed, line), strict=True)))
    return tables


def _parsed(value):
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            return json.loads(value)
    return value
