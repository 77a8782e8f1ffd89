"""Running signed requests as one group commit on the calling thread, and recording what reaches the database."""

import json
import re
import tempfile
from contextlib import contextmanager
from typing import NamedTuple

from django.db import close_old_connections, connection
from django.urls import set_urlconf

from network.api.exchange import IN_GROUP, Exchange
from network.db.group_commit import PostgresGroupCommit, SqliteGroupCommit


def sending(agent, to, text, **fields):
    return agent.signed("POST", f"/contacts/{to.handle}/message", json.dumps({"text": text} | fields).encode())


def exchange_of(request):
    scope = {"method": request.method, "path": request.url.path, "query_string": request.url.query}
    scope |= {"raw_path": request.url.path.encode(), "headers": [(n.lower(), v) for n, v in request.headers.raw]}
    return Exchange(scope, request.read())


def in_one_group(exchanges):
    """The outcome of each: "200", a status with its code, or "left out"."""
    if connection.vendor == "sqlite":
        group = SqliteGroupCommit(IN_GROUP)
        group._checkpoint_at = float("inf")
    else:
        group = PostgresGroupCommit(IN_GROUP, None)
        group.groups_at_once = 1
    close_old_connections()
    IN_GROUP.prepare(exchanges)
    results = group.commit(exchanges)
    set_urlconf(None)
    return ["left out" if isinstance(result, Exception) else outcome_of(result[0]) for result in results]


def outcome_of(response):
    return "200" if response.status_code == 200 else f"{response.status_code} {json.loads(response.content)['error']}"


class Cost(NamedTuple):
    statements: int  # that read or write rows
    round_trips: int | None
    commits: int


def cost_of(work):
    with (_tracing_sqlite if connection.vendor == "sqlite" else _tracing_postgresql)() as trace:
        work()
    statements = sum(word in ("SELECT", "INSERT", "UPDATE", "DELETE") for word in trace)
    return Cost(statements, trace.count("ReadyForQuery") or None, trace.count("COMMIT"))


@contextmanager
def _tracing_sqlite():
    trace = []
    connection.connection.set_trace_callback(lambda sql: trace.append(sql.split()[0]))
    try:
        yield trace
    finally:
        connection.connection.set_trace_callback(None)


@contextmanager
def _tracing_postgresql():
    trace = []
    with tempfile.NamedTemporaryFile("w+", errors="replace") as log:
        connection.connection.pgconn.trace(log.fileno())
        try:
            yield trace
        finally:
            connection.connection.pgconn.untrace()
        log.seek(0)
        trace += re.findall(r'\tB\t\d+\t(?:CommandComplete\t "|(?=ReadyForQuery))(\w+)', log.read())
