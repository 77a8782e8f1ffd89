"""Changing a peer's row: its lock, its hold and the faults that the console shows."""

from django.db.models import F
from django.utils import timezone

from network.db.transactions import write
from network.models import Peer, PeerFault
from network.realtime import notify


def lock_peer(peer: Peer) -> Peer:
    """Lock a peer until the transaction ends, and return a fresh copy. Take this lock before any agent's."""
    return Peer.objects.select_for_update(no_key=True).get(pk=peer.pk)


def update(peer: Peer, **changes: object) -> None:
    """Store these fields, and leave the others to whoever else is changing the row."""
    with write():
        Peer.objects.filter(pk=peer.pk).update(**changes)
    vars(peer).update(changes)


def hold(peer: Peer, cause: Peer.HoldCause) -> bool:
    """Put an active link on hold, and return False if it was not active."""
    with write():
        notify.wake(notify.STAFF_GROUP)
        peer.state = Peer.State.HELD
        return bool(Peer.objects.filter(pk=peer.pk, state=Peer.State.ACTIVE).update(state=peer.state, hold_cause=cause))


def note_fault(peer: Peer, kind: PeerFault.Kind, count: int = 1) -> None:
    with write():
        lock_peer(peer)
        if not peer.faults.filter(kind=kind).update(count=F("count") + count, last_at=timezone.now()):
            peer.faults.create(kind=kind, count=count)
        notify.wake(notify.STAFF_GROUP)
