"""The parts of a backup and a restore that differ between SQLite and PostgreSQL."""

from django.db import connection

from chaperone.backups.engines.base import Engine
from chaperone.backups.engines.postgresql import PostgreSQL
from chaperone.backups.engines.sqlite import SQLite


def current() -> Engine:
    return SQLite() if connection.vendor == "sqlite" else PostgreSQL()
