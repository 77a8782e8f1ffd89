import gzip
import os
import secrets
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from chaperone.backups import history
from tests.backups import databases, visiting
from tests.backups.make_fixture import DATABASE

SQLITE = pytest.param("sqlite", marks=pytest.mark.one_database)
POSTGRESQL = pytest.param("postgresql", marks=pytest.mark.needs_postgres)


@pytest.fixture(params=[SQLITE, POSTGRESQL])
def vendor(request):
    return request.param


@pytest.fixture
def new_database(tmp_path, settings, django_db_blocker):
    """Makes empty databases, and returns their URLs. Migrations, which the other tests do without, are on."""

    def make(vendor):
        name = f"test_backups_{secrets.token_hex(4)}"
        if vendor == "sqlite":
            return f"sqlite:///{tmp_path / name}"
        cursor = made.enter_context(closing(databases.connect(os.environ["DATABASE_URL"]))).cursor()
        cursor.execute(f"CREATE DATABASE {name}")
        made.callback(cursor.execute, f"DROP DATABASE {name} WITH (FORCE)")
        return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()

    settings.MIGRATION_MODULES = {}
    settings.DATA_DIR = tmp_path
    with django_db_blocker.unblock(), ExitStack() as made:
        yield make


@pytest.fixture
def live(site, new_database, settings):
    """The URL of the database behind the tests' server, marked as migrated."""
    settings.LIMIT_SCALE = 1000
    recorder, name = MigrationRecorder(connection), connection.settings_dict["NAME"]
    for key in MigrationLoader(None).disk_migrations:
        recorder.record_applied(*key)
    is_sqlite = connection.vendor == "sqlite"
    yield f"sqlite:///{name}" if is_sqlite else urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    recorder.flush()


@pytest.fixture
def switch(new_database):
    """Turns this thread to a new database, or to a copy of a release's, until the next call or the test's end."""

    def switch(vendor, release=None):
        stack.close()
        url = new_database(vendor)
        if release:
            Path(url.removeprefix("sqlite:///")).write_bytes(gzip.decompress((release / DATABASE).read_bytes()))
        stack.enter_context(visiting.no_worker())
        stack.enter_context(databases.using(url))
        return url

    with ExitStack() as stack:
        yield switch


@pytest.fixture
def toy(new_database, settings, monkeypatch):
    """Puts the toy's migrations in the network's place. Migrates to one, and returns the models by name."""
    monkeypatch.setattr("network.actions.federation.links.after_restore", lambda taken_at: None)  # it has no links
    others = {app.label: "tests.backups.migrations.none" for app in apps.get_app_configs() if app.label != "sessions"}
    settings.MIGRATION_MODULES = others | {"network": "tests.backups.migrations"}

    def migrate(name=None):
        executor = MigrationExecutor(connection)
        executor.loader.replace_migrations = name is None  # or one within a squash could not be named
        executor.loader.build_graph()
        graph = executor.loader.graph
        executor.migrate([("network", name), *graph.leaf_nodes("sessions")] if name else graph.leaf_nodes())
        return databases.models()

    return migrate


@pytest.fixture
def quick_schema(monkeypatch):
    """Makes a backup's tables straight from its models, since running the real migrations takes many seconds."""

    def replay(keys):
        for key in keys:
            MigrationRecorder(connection).record_applied(*key)
        state = history.state()
        with connection.schema_editor() as editor:
            for model in state.apps.get_models():
                editor.create_model(model)
        call_command("createcachetable")
        return state

    monkeypatch.setattr(history, "replay", replay)
