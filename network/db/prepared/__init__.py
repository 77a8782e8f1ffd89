"""ORM statements that are compiled once, for the path of a send and of an inbox read.

On that path the ORM spends most of its time building SQL that is the same each time. Use this only where a profile
calls for it. It relies on Django's SQL compiler, and test_prepared.py checks that it does what the ORM does.
"""

from network.db.prepared.reading import Slot, prepared
from network.db.prepared.running import Call, batching, count_changes, database, finish_writes, queue, read_ahead, run
from network.db.prepared.writing import new, save

__all__ = [
    "Call",
    "Slot",
    "batching",
    "count_changes",
    "database",
    "finish_writes",
    "new",
    "prepared",
    "queue",
    "read_ahead",
    "run",
    "save",
]
