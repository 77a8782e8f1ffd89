"""A copy of each wallet's balance, so that no page waits for a node."""

import threading
from contextlib import suppress
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from network import chain, events
from network.db.transactions import write
from network.models import Wallet
from network.protocol.calls import ChaperoneError
from network.realtime import notify

FRESH_FOR = timedelta(seconds=15)

_asking = threading.BoundedSemaphore(2)


def ask_worker(wallet: Wallet) -> None:
    if _stale(wallet.pk).exists():
        notify.run_task("read_balance", wallet.pk)


def refresh(agent_id: int) -> None:
    """Read a stale balance from the node. If too many threads wait for it already, keep the old, dated figure."""
    if _asking.acquire(blocking=False):
        try:
            _refresh(agent_id)
        finally:
            _asking.release()


def _refresh(agent_id: int) -> None:
    with write():
        wallet = _stale(agent_id).select_related("agent").first()
        if not (wallet and _stale(agent_id).update(asked_at=timezone.now())):
            return
    with suppress(ChaperoneError):
        balance = min(chain.node().usdc_of(wallet.address), 2**63 - 1)
        with write():
            Wallet.objects.filter(pk=agent_id, address=wallet.address).update(
                balance=balance, balance_at=timezone.now(), balance_chain_id=chain.current().id
            )
            events.pages_changed(wallet.agent)


def _stale(agent_id: int) -> QuerySet[Wallet]:
    return Wallet.objects.filter(Q(asked_at=None) | Q(asked_at__lt=timezone.now() - FRESH_FOR), pk=agent_id)
