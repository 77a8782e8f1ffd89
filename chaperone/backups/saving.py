"""Writing a backup from one snapshot of the database, and the files that it names."""

from collections.abc import Iterator
from contextlib import ExitStack
from importlib.metadata import version
from typing import IO

from django.db import connection
from django.utils import timezone

from chaperone.backups import archive, engines, history, stored_files
from chaperone.backups.engines.base import Engine
from chaperone.backups.errors import BackupError, database_name, quoted
from chaperone.backups.tables import Table, tables_of


def save(file: IO[bytes], *, secret_key: str | None) -> list[str]:
    """Write a backup, and return the ids of the files that the store has lost."""
    engine = engines.current()
    with ExitStack() as snapshot:
        snapshot.enter_context(engine.snapshot())
        taken_at, migrations = timezone.now(), history.applied()
        if not history.are_ours(migrations):
            name = database_name()
            raise BackupError(f"The database {name} holds no network. Give this command the server's settings.")
        if unknown := history.first_unknown(migrations):
            raise BackupError(f"The database is from a newer release: it has {quoted(unknown)}. Back up with that one.")
        header = archive.Header(
            format="chaperone-backup",
            version=archive.VERSION,
            release=version("chaperone-network"),
            taken_at=taken_at,
            database=connection.vendor,
            migrations=migrations,
            secret_key=secret_key,
        )
        apps = history.state().apps
        wanted = stored_files.wanted(apps)
        lost: list[str] = []

        def tables() -> Iterator[archive.Section]:
            for table in tables_of(apps).values():
                yield _heading(engine, table), _lines(engine, table)
            snapshot.close()  # files never change, and copying them can take long

        archive.write(file, header, tables(), stored_files.sections(apps, wanted, lost))
        return lost


def _heading(engine: Engine, table: Table) -> archive.Heading:
    last_id = engine.last_id(table) if table.counter else None
    return archive.Heading(table=table.name, columns=table.column_names, rows=engine.count(table.name), last_id=last_id)


def _lines(engine: Engine, table: Table) -> Iterator[bytes]:
    encode = table.codec.serializer.to_json
    try:
        for row in engine.rows(table):
            yield encode(row, warnings="error")
    except ValueError:  # a restore would refuse it
        raise BackupError(f"A row of {table.name} holds a value of the wrong type for its column.") from None
