"""Group commit: a thread answers the short requests that arrive together, and commits once for all of them.

That saves each of them two waits for the disk, and a struggle with the others for Python's interpreter lock. Nobody is
answered before the commit. Actions cannot tell: each `write` of theirs is a savepoint, and succeeds or fails alone.
"""

from network.db.group_commit.base import GroupCommit, LeftOut, Stages
from network.db.group_commit.postgresql import PostgresGroupCommit, met_a_lock
from network.db.group_commit.sqlite import SqliteGroupCommit

__all__ = ["GroupCommit", "LeftOut", "PostgresGroupCommit", "SqliteGroupCommit", "Stages", "met_a_lock"]
