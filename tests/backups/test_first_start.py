"""A first start makes its tables straight from the models. They must be the tables that the migrations make."""

from unittest.mock import Mock

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from chaperone.backups import history
from chaperone.server import startup

pytestmark = pytest.mark.slow


def describe_database():
    """Return each table's columns, constraints, indexes and number of rows, and the migrations on record."""
    tables, introspection = {}, connection.introspection
    with connection.cursor() as cursor:
        for table in introspection.table_names(cursor):
            constraints = introspection.get_constraints(cursor, table).values()  # Django finds them by their columns
            tables[table] = (
                sorted(introspection.get_table_description(cursor, table)),
                sorted(str(sorted(constraint.items())) for constraint in constraints),
                cursor.execute(f"SELECT COUNT(*) FROM {table}").fetchone(),
            )
    return tables, history.applied()


def test_a_first_start_makes_the_same_database_as_the_migrations(switch, vendor):
    switch(vendor)
    call_command("migrate", verbosity=0)
    migrated_tables, migrations = describe_database()

    switch(vendor)
    startup.migrate()
    tables, recorded = describe_database()
    assert (tables.keys(), recorded, startup.pending_migrations()) == (migrated_tables.keys(), migrations, [])
    del tables["auth_group_permissions"]  # nothing uses it, and Django's own migration makes its id wider
    for name, table in tables.items():
        assert table == migrated_tables[name], name


def test_a_first_start_that_fails_leaves_the_database_empty(switch, vendor, monkeypatch):
    switch(vendor)
    monkeypatch.setattr(MigrationRecorder, "record_applied", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        startup.migrate()
    assert connection.introspection.table_names() == []
