"""The first steps of a process: refusing unsafe settings, taking locks and bringing the database up to date."""

import ctypes
import os
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DEFAULT_DB_ALIAS, DatabaseError, OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from chaperone import environment

MIGRATION_LOCK, SERVING_LOCK = 0x63686170_00000001, 0x63686170_00000002  # PostgreSQL's advisory locks: "chap", numbered
SECONDS_FOR_PREDECESSOR = 3
M_ARENA_MAX = -8  # from glibc's malloc.h
SMALL_STACK_BYTES = 4 * 2**20
MOST_FILES_ON_MACOS = 10_240  # it calls its hard limit infinite, and refuses that as the soft one
CONNECTIONS_PER_WEB_PROCESS, OTHER_CONNECTIONS = 21, 15  # the others: one worker, a backup, the doctor, a superuser
CONNECTIONS_FOR_LINKS = 6  # in each web process, once there are any. A worker takes one more for each link
NEEDS_REDIS = "Without REDIS_URL, processes cannot wake each other's inboxes and pages"

_held_locks: list[Any] = []  # kept here so that they last as long as the process


def refuse_what_is_unsafe(workers: int = 1, host: str = "localhost") -> None:
    is_local = "127.0.0.1" in settings.ALLOWED_HOSTS and host in ("localhost", "127.0.0.1", "::1")
    if settings.DEBUG and not is_local:
        raise ImproperlyConfigured("CHAPERONE_DEBUG shows people's text to strangers. Turn it off on a public address.")
    if workers > 1 and not settings.REDIS_URL:
        raise ImproperlyConfigured(f"{NEEDS_REDIS}. Set it, or leave --workers out.")
    if workers > 1 and connection.vendor == "sqlite":
        raise ImproperlyConfigured("SQLite has one writer at a time, so --workers needs PostgreSQL in DATABASE_URL.")


def require_room_for(workers: int) -> None:
    """Refuse more workers than PostgreSQL has connections for, or agents could take those that Pause needs."""
    if workers > 1:
        with connection.cursor() as cursor:
            cursor.execute("SELECT current_setting('max_connections')::int")
            (most,) = cursor.fetchone()
        from network.queries import peers

        for_links = links + workers * CONNECTIONS_FOR_LINKS if (links := peers.linked().count()) else 0
        if (needed := workers * CONNECTIONS_PER_WEB_PROCESS + OTHER_CONNECTIONS + for_links) > most:
            raise ImproperlyConfigured(
                f"{workers} web processes need PostgreSQL's max_connections at {needed}, and it is {most}. "
                "Raise it, or ask for fewer --workers."
            )


def require_writable(folder: Path, *files: Path) -> None:
    """Raise an error that names the folder, if the folder or one of these files in it cannot be written."""
    for path in (folder, *files):
        if os.path.exists(path) and not os.access(path, os.W_OK):  # noqa: PTH110  # Path.exists can raise
            place = f"the folder {folder}" if path == folder else f"{path.name} in the folder {folder}"
            raise ImproperlyConfigured(f"Cannot write to {place}: make it writable for the user who runs Chaperone.")


def require_writable_database() -> None:
    """Require that SQLite's folder is writable, for its log and our locks. PostgreSQL needs no writable folder."""
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        require_writable(database.parent, database, *map(_beside_database, ("wal", "shm", "serving", "migrating")))


def open_database() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        place = "in DATABASE_URL" if environment.text("DATABASE_URL") else connection.settings_dict["NAME"]
        raise ImproperlyConfigured(f"Cannot open the database {place}: {str(error).splitlines()[0]}") from None


def pending_migrations() -> list[str]:
    """Return the migrations that have not been applied. Refuse a database that a newer release has migrated."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(app == "network" and (app, name) not in loader.graph.nodes for app, name in loader.applied_migrations):
        raise ImproperlyConfigured("The database is of a newer release. Install that one, or restore an older backup.")
    return [str(migration) for migration, _ in executor.migration_plan(loader.graph.leaf_nodes())]


def migrate() -> None:
    open_database()
    with _migration_lock():
        if not connection.introspection.table_names():
            _create_tables()
        elif pending_migrations():
            call_command("migrate", interactive=False, verbosity=0)
    connection.close()


def _create_tables() -> None:
    """Make an empty database's tables straight from the models, which is many times quicker than migrating."""
    executor = MigrationExecutor(connection)
    with connection.schema_editor() as editor:  # one transaction, so a start that is killed leaves nothing behind
        for model in apps.get_models():
            editor.create_model(model)
        call_command("createcachetable", "network_cache")
        for key in executor.loader.graph.nodes:
            executor.recorder.record_applied(*key)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=DEFAULT_DB_ALIAS)


def agree_on_secret_key() -> None:
    """Record the key in use. Refuse a new machine's generated key, which would break every link and retry."""
    from network.actions.maintenance import secret_key

    if not (environment.text("CHAPERONE_SECRET_KEY") or secret_key.matches_database()):
        raise ImproperlyConfigured(
            f"This database is used with another secret key than the one in {settings.DATA_DIR / 'secret_key'}. "
            "Set CHAPERONE_SECRET_KEY to that key on every machine; or, if it is lost, to a new one."
        )
    secret_key.take_into_use()
    connection.close()


def require_only_server() -> None:
    """Lock out other servers, as is needed without Redis. Wait a moment for a server that is stopping."""
    open_database()
    try:
        if connection.vendor == "sqlite":
            _held_locks.append(FileLock(_beside_database("serving")).acquire(timeout=SECONDS_FOR_PREDECESSOR))
        else:
            _held_locks.append(own := connections.create_connection(DEFAULT_DB_ALIAS))
            own.cursor().execute(f"SET lock_timeout = '{SECONDS_FOR_PREDECESSOR}s'; SET statement_timeout = 0")
            own.cursor().execute("SELECT pg_advisory_lock(%s)", [SERVING_LOCK])
    except (Timeout, OperationalError):
        problem = f"Another server is using this database. {NEEDS_REDIS}. Stop it, or set that."
        raise ImproperlyConfigured(problem) from None


def allow_many_connections() -> None:
    """Raise the limit on open files, often 1,024, since each waiting inbox and open page takes one."""
    if os.name == "posix":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = MOST_FILES_ON_MACOS if most == resource.RLIM_INFINITY else most
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def spare_address_space() -> None:
    """Under `ulimit -v`, use one malloc arena and smaller stacks. glibc's 72 MB a thread leave no room to sign in."""
    if platform.libc_ver()[0] == "glibc":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
            threading.stack_size(SMALL_STACK_BYTES)


def _beside_database(ending: str) -> Path:
    return Path(f"{connection.settings_dict['NAME']}-{ending}")


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Hold a lock across processes, since those that start together would each try the same migration."""
    if connection.vendor == "sqlite":
        with FileLock(_beside_database("migrating")):
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])  # until the connection is closed
        yield
