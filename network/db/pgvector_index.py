# ruff: noqa: S608  (every name in these statements is this module's own)
"""The search index in PostgreSQL, with pgvector, where every process shares it and none loads it.

Its tables belong to no model and no migration, since the extension is optional. Backups therefore leave them out, a
restore drops them, and the first process to need them makes them again.
"""

import json
import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

from django.db import DatabaseError, OperationalError, connection, transaction
from psycopg.errors import LockNotAvailable

from network.matching.index import Busy, Entry, Hit, Kind, LineIndex
from network.matching.vectors import Vector

logger = logging.getLogger(__name__)

OLDEST_VERSION = (0, 8)  # the first whose scans can go on past their first candidates
CREATION_LOCK, UPDATE_LOCK = 0x63686170_00000003, 0x63686170_00000004  # advisory locks: "chap", numbered
VERSIONS_TABLE = "network_index_versions"
LEAST_SEARCH_WIDTH, MOST_SEARCH_WIDTH = 200, 1000  # HNSW's ef_search
LINES_PER_TERM = 5  # times the number wanted: a common word's other lines are not looked at
BUILD_MEMORY = "512MB"

_NEAREST = """
    SELECT asked.number, line, document, -distance
    FROM unnest(%s::halfvec[]) WITH ORDINALITY AS asked(vector, number), LATERAL (
        SELECT line, document, vector <#> asked.vector AS distance FROM {table}
        WHERE vector IS NOT NULL ORDER BY distance LIMIT %s
    ) AS hit
    ORDER BY distance
"""
_SHARING_WORDS = """
    WITH asked AS (SELECT * FROM unnest(%(terms)s::text[], %(weights)s::real[]) AS asked(term, weight)),
    groups AS (SELECT ARRAY[term] AS wanted FROM asked UNION SELECT %(terms)s::text[]),
    found AS (
        SELECT DISTINCT ON (line) hit.* FROM groups, LATERAL (
            SELECT line, document, terms FROM {table} WHERE terms @> wanted LIMIT %(most)s
        ) AS hit
    )
    SELECT line, document, (SELECT sum(weight) FROM asked WHERE term = ANY(terms)) AS score FROM found
    ORDER BY score DESC, cardinality(terms) LIMIT %(count)s
"""
# A line's text never changes. One whose vector is the same is left alone, since HNSW is slow to add to.
_UPSERT = """
    INSERT INTO {table} AS stored (line, document, terms, vector)
    SELECT line, document, terms, vector::halfvec
    FROM json_to_recordset(%s) AS given(line bigint, document bigint, terms text[], vector text)
    ON CONFLICT (document, line) DO UPDATE SET vector = excluded.vector
    WHERE stored.vector IS DISTINCT FROM excluded.vector
"""


def installed_version() -> tuple[int, ...] | None:
    """Return the version of pgvector that this database uses, or None."""
    found = _query("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    return tuple(map(int, found[0][0].split("."))) if found else None


def is_available() -> bool:
    """Return True if the server has pgvector, whether or not this database uses it."""
    return bool(_query("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"))


class PgvectorIndex(LineIndex):
    @classmethod
    def open(cls, dimensions: int, layout: str) -> Self | None:
        """Return the index, or None without pgvector. Tables that were made for another `layout` are made again."""
        with transaction.atomic():
            _query("SELECT pg_advisory_xact_lock(%s)", [CREATION_LOCK])
            if installed_version() is None and is_available():
                _try_to_install()
            if (installed_version() or ()) < OLDEST_VERSION:
                return None
            if _query("SELECT obj_description(to_regclass(%s), 'pg_class')", [VERSIONS_TABLE]) != [(layout,)]:
                _create_tables(dimensions, layout)
        return cls()

    def versions(self) -> dict[str, int]:
        return dict(_query(f"SELECT documents, version FROM {VERSIONS_TABLE}"))

    @contextmanager
    def updating(self, wait_seconds: float | None = None) -> Iterator[dict[str, int]]:
        with transaction.atomic():
            _lock(wait_seconds)
            yield (versions := self.versions())
            _query(
                f"INSERT INTO {VERSIONS_TABLE} SELECT key, value::bigint FROM json_each_text(%s) "
                "ON CONFLICT (documents) DO UPDATE SET version = excluded.version",
                [json.dumps(versions)],
            )

    def replace(self, kind: Kind, documents: Collection[int], entries: Sequence[Entry]) -> None:
        kept = [entry.line for entry in entries]
        _query(f"DELETE FROM {_table(kind)} WHERE document = ANY(%s) AND line <> ALL(%s)", [list(documents), kept])
        if entries:
            rows = [entry._asdict() | {"vector": _literal(entry.vector)} for entry in entries]
            _query(_UPSERT.format(table=_table(kind)), [json.dumps(rows)])

    def nearest(self, kind: Kind, vectors: Sequence[Vector], count: int) -> list[list[Hit]]:
        hits: list[list[Hit]] = [[] for _ in vectors]
        width = min(max(2 * count, LEAST_SEARCH_WIDTH), MOST_SEARCH_WIDTH)
        with _searching({"hnsw.ef_search": str(width), "hnsw.iterative_scan": "relaxed_order"}):
            for number, *hit in _query(_NEAREST.format(table=_table(kind)), [list(map(_literal, vectors)), count]):
                hits[number - 1].append(Hit(*hit))
        return hits

    def sharing_words(self, kind: Kind, queries: Sequence[Mapping[str, float]], count: int) -> list[list[Hit]]:
        def find(terms: Mapping[str, float]) -> list[Hit]:
            values = {"terms": [*terms], "weights": [*terms.values()], "most": LINES_PER_TERM * count, "count": count}
            return [Hit(*row) for row in _query(_SHARING_WORDS.format(table=_table(kind)), values)] if terms else []

        with _searching({}):
            return [find(terms) for terms in queries]

    def optimise(self) -> None:
        """Build the HNSW graphs. That is left until the tables are full, as it is far quicker than adding each line."""
        for table in map(_table, Kind):
            if _query("SELECT to_regclass(%s)", [f"{table}_hnsw"]) == [(None,)]:
                with transaction.atomic():
                    _lock(None)
                    # A parallel build would need that memory in /dev/shm, of which a container has little.
                    _set({"maintenance_work_mem": BUILD_MEMORY, "max_parallel_maintenance_workers": "0"})
                    _query(f"CREATE INDEX IF NOT EXISTS {table}_hnsw ON {table} USING hnsw (vector halfvec_ip_ops)")
                    _query(f"ANALYZE {table}")

    def clear(self) -> None:
        with transaction.atomic():
            _lock(None)
            for table in (VERSIONS_TABLE, *map(_table, Kind)):
                _query(f"DELETE FROM {table}")


def _try_to_install() -> None:
    try:
        with transaction.atomic():
            _query("CREATE EXTENSION vector")
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        logger.warning("pgvector is not in use, so each process loads the search index. Cause: %s", cause)


def _create_tables(dimensions: int, layout: str) -> None:
    _query(f"DROP TABLE IF EXISTS {VERSIONS_TABLE}, {', '.join(map(_table, Kind))}")
    _query(f"CREATE TABLE {VERSIONS_TABLE} (documents text PRIMARY KEY, version bigint NOT NULL)")
    _query(connection.ops.compose_sql(f"COMMENT ON TABLE {VERSIONS_TABLE} IS %s", [layout]))  # type: ignore[attr-defined]
    for table in map(_table, Kind):
        columns = f"document bigint, line bigint, terms text[] NOT NULL, vector halfvec({dimensions})"
        _query(f"CREATE TABLE {table} ({columns}, PRIMARY KEY (document, line))")
        _query(f"CREATE INDEX ON {table} USING gin (terms) WITH (fastupdate = off)")


def _lock(wait_seconds: float | None) -> None:
    """Take the update lock until the transaction ends. The operator's timeouts are meant for requests."""
    _set({"lock_timeout": f"{round(1000 * (wait_seconds or 0))}ms", "statement_timeout": "0"})
    try:
        _query("SELECT pg_advisory_xact_lock(%s)", [UPDATE_LOCK])
    except OperationalError as error:
        if isinstance(error.__cause__, LockNotAvailable):
            raise Busy from None
        raise


@contextmanager
def _searching(options: Mapping[str, str]) -> Iterator[None]:
    """Keep the planner to the indexes. It cannot see the values that a lateral join passes, and guesses badly."""
    with transaction.atomic():
        _set({"enable_seqscan": "off", "jit": "off", **options})
        yield


def _set(options: Mapping[str, str]) -> None:
    _query("SELECT set_config(key, value, true) FROM json_each_text(%s)", [json.dumps(options)])


def _table(kind: Kind) -> str:
    return f"network_index_{kind}"


def _literal(vector: Vector | None) -> str | None:
    return None if vector is None else json.dumps(vector.astype(float).round(5).tolist())


def _query(sql: str, values: Sequence[Any] | Mapping[str, Any] | None = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if cursor.description else []
