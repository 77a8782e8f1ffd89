"""The ORM's statements, compiled once, for the path of a send and of an inbox read.

On that path the ORM spends eight parts in ten on building SQL that is the same each time. Use it only where a profile
says so. It leans on Django's SQL compiler, and tests/wiring/test_prepared.py holds it to what the ORM does.
"""

from network.db.prepared.reading import Slot, prepared
from network.db.prepared.running import count_changes, database, run
from network.db.prepared.writing import new, save

__all__ = ["Slot", "count_changes", "database", "new", "prepared", "run", "save"]
