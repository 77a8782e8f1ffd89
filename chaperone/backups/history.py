"""The migrations that a database has had, and the models as those migrations left them."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.exceptions import InconsistentMigrationHistory, NodeNotFoundError
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState

from chaperone.backups.errors import BackupError, quoted

Key = tuple[str, str]


def applied() -> list[Key]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def are_ours(keys: Iterable[Key]) -> bool:
    return any(app == "network" for app, _ in keys)


def first_unknown(keys: Iterable[Key]) -> str | None:
    """Return the name of the first migration that this release lacks, or None."""
    loader = MigrationLoader(None)
    known = {*loader.disk_migrations, *(key for squashed in loader.replacements.values() for key in squashed.replaces)}
    return next((".".join(key) for key in keys if key not in known), None)


def state() -> ProjectState:
    """Return the models that the database's tables were made from, which may be older than the code's."""
    built = ProjectState()
    for migration in _applied_in_order(MigrationExecutor(connection)):
        migration.mutate_state(built, preserve=False)
    return built


def replay(keys: list[Key]) -> ProjectState:
    """Apply exactly these migrations to an empty database."""
    # Record them for a moment, so that Django picks between squashed migrations and their parts as it did then.
    recorder = MigrationRecorder(connection)
    for key in keys:
        recorder.record_applied(*key)
    try:
        executor = MigrationExecutor(connection)
        executor.loader.check_consistent_history(connection)
    except (InconsistentMigrationHistory, NodeNotFoundError) as error:
        raise BackupError(f"The backup's migrations cannot be run: {quoted(error)}.") from None
    recorder.flush()
    return executor.migrate([], [(migration, False) for migration in _applied_in_order(executor)], ProjectState())


def catch_up(current: ProjectState) -> ProjectState:
    """Apply the remaining migrations, within the caller's transaction."""
    executor = MigrationExecutor(connection, _check_constraints)
    return executor.migrate(executor.loader.graph.leaf_nodes(), state=current)


def _applied_in_order(executor: MigrationExecutor) -> list[Migration]:
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    return [step for step, _ in everything if (step.app_label, step.name) in executor.loader.applied_migrations]


def _check_constraints(action: str, *_: object) -> None:
    """Run deferred checks after each migration, as a commit would: PostgreSQL alters no table that has them."""
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()
