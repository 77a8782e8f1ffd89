"""The progress of a person's exports, kept briefly in the cache table so that any process can show it."""

from typing import Literal, TypedDict

from django.core.cache import cache

from network.actors import OwnerActor
from network.db.transactions import write
from network.queries.export import Export
from network.realtime import notify

State = Literal["running", "finished", "stopped"]

KEPT_SECONDS = 60


class Progress(TypedDict):
    state: State
    percent: int
    rows: int


def report(export: Export, kind: str, state: State) -> None:
    progress = Progress(state=state, percent=export.percent, rows=export.rows_done)
    with write():
        cache.set(_key(export.owner, kind), progress, KEPT_SECONDS)
        notify.wake(notify.owner_group(export.owner.user.pk))


def latest(owner: OwnerActor, kind: str) -> Progress | None:
    progress: Progress | None = cache.get(_key(owner, kind))
    return progress


def _key(owner: OwnerActor, kind: str) -> str:
    return f"export:{owner.user.pk}:{kind}"
