"""Restoring a backup, in one transaction: whatever goes wrong, the database and the files stay as they were."""

from datetime import datetime
from typing import IO

from django.apps.registry import Apps
from django.db import DataError, IntegrityError, connection
from django.db.models.functions import Greatest
from django.utils import timezone
from pydantic import ValidationError

from chaperone.backups import archive, engines, history, secret, stored_files
from chaperone.backups.engines.base import Engine
from chaperone.backups.errors import BackupError, database_name, quoted
from chaperone.backups.tables import Table, tables_of
from network.actions.federation import links
from network.actions.moderation import network_rules
from network.actors import Shell

_FILLED_BY_MIGRATING = {"auth_permission", "django_content_type", "django_migrations"}


def restore(file: IO[bytes], *, replace: bool, paused: bool = True) -> tuple[archive.Header, list[str]]:
    """Restore a backup, and return its header and the ids of the files whose bytes it was made without."""
    engine, first_pass = engines.current(), archive.ArchiveReader(file)
    header = first_pass.header
    if unknown := history.first_unknown(header.migrations):
        raise archive.too_new(header.release, f"the migration {unknown}")
    if not history.are_ours(header.migrations):
        raise BackupError("The backup holds no network.")
    files = stored_files.Restoration()
    with secret.adopted(header.secret_key), files.following_the_database(), engine.takeover():
        existing = connection.introspection.table_names()
        _require_replaceable(engine, existing, replace=replace)
        first_pass.verify()  # before the slow part, and so that damage is not reported as whatever it breaks first
        files.note_replaced(existing)
        for name in existing:
            engine.drop(name)
        state = history.replay(header.migrations)
        _load(engine, reader := archive.ArchiveReader(file), tables_of(state.apps))
        files.load(reader, state.apps, connection.introspection.table_names())
        _advance_inbox_numbers(history.catch_up(state).apps, header.taken_at)
        links.after_restore(header.taken_at)
        if paused:
            network_rules.set_paused(Shell(), paused=True)
    return header, files.absent


def _require_replaceable(engine: Engine, existing: list[str], *, replace: bool) -> None:
    if set(existing) - _FILLED_BY_MIGRATING and not history.are_ours(history.applied()):
        raise BackupError(f"The database {database_name()} holds another program's tables. Name an empty one.")
    if not replace and any(engine.has_rows(name) for name in existing if name not in _FILLED_BY_MIGRATING):
        raise BackupError(f"The database {database_name()} holds data. To delete it all and restore, add --replace.")


def _load(engine: Engine, reader: archive.ArchiveReader, expected: dict[str, Table]) -> None:
    try:
        with engine.loading():
            for heading, lines in reader.sections():
                table = expected.pop(heading.table, None)
                if table is None or heading.columns != table.column_names:
                    raise BackupError(f"The backup's table {quoted(heading.table)} does not fit its migrations.")
                _load_table(engine, table, (heading, lines), reader)
            if expected:
                raise BackupError(f"The backup lacks the table {min(expected)}.")
    except IntegrityError as error:
        raise BackupError(f"The backup's rows contradict each other: {quoted(error)}.") from None


def _load_table(engine: Engine, table: Table, section: archive.Section, reader: archive.ArchiveReader) -> None:
    heading, lines = section
    engine.empty(table.name)  # the backup has its own copy of any rows that a migration makes
    try:
        engine.insert(table, map(table.codec.validator.validate_json, lines))
    except ValidationError:
        raise BackupError(f"Line {reader.line_number} of the backup is not a row of {table.name}.") from None
    except (DataError, OverflowError) as error:
        raise BackupError(f"This database cannot hold a value in {table.name}: {quoted(error)}.") from None
    if table.counter and (last_id := max(heading.last_id or 0, engine.highest_id(table))):
        engine.set_last_id(table, last_id)


def _advance_inbox_numbers(apps: Apps, taken_at: datetime) -> None:
    """Continue every inbox's numbers from the time in milliseconds, which is above any cursor that an agent has kept.

    An agent never sees a message numbered below its cursor. A fixed step would reuse numbers after a second restore.
    """
    floor = int(max(timezone.now(), taken_at).timestamp() * 1000)
    apps.get_model("network", "Agent")._base_manager.update(last_seq=Greatest("last_seq", floor))
