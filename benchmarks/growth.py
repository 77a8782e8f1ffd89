"""What a send costs with 100,000 stored messages and with 1,000,000: python -m benchmarks.growth"""

import sqlite3
from contextlib import closing

from benchmarks.contenders import Chaperone
from benchmarks.speed import compare, started


def store(server, count):
    """Copies of each sender's last message and its audit row, so that all the history is in the threads in use."""
    path, copies = server.folder / "data/chaperone.sqlite3", count // len(server.pairs)
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        database.executescript("PRAGMA cache_size = -1000000; BEGIN IMMEDIATE")
        digest, new_id = "lower(hex(randomblob(32)))", "substr(public_id, 1, 4) || lower(hex(randomblob(12)))"
        for table, last, changes in [
            ("message", "GROUP BY thread_id", {"seq": "seq + n", "key_digest": digest, "content_digest": digest}),
            ("auditentry", "WHERE action = 'message.sent' GROUP BY min(agent_id, other_id)", {}),
        ]:
            columns = [row[1] for row in database.execute(f"PRAGMA table_info(network_{table})")][1:]
            values = ", ".join((changes | {"public_id": new_id}).get(name, f'"{name}"') for name in columns)
            names = ", ".join(f'"{name}"' for name in columns)
            database.execute(
                f"""WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < {copies})
                INSERT INTO network_{table} ({names}) SELECT {values}
                FROM copy CROSS JOIN network_{table} WHERE id IN (SELECT max(id) FROM network_{table} {last})"""
            )
        database.execute(f"UPDATE network_agent SET last_seq = last_seq + {copies}")
        database.execute("COMMIT")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (stored,) = database.execute("SELECT count(*) FROM network_message").fetchone()
    print(f"{stored:,} messages take {path.stat().st_size / 10**9:.2f} GB", flush=True)


if __name__ == "__main__":
    with started(Chaperone) as small, started(Chaperone) as large:
        store(small, 100_000)
        store(large, 1_000_000)
        for role in ("sender", "reader"):
            print(f"As a {role}:")
            compare(role, smaller=small, larger=large)
