"""The relay pays the gas for a transfer that a wallet has signed. It can change neither the sum nor the payee."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Max, Sum
from django.utils import timezone

from network import chain, limits, policy
from network.actions import budgets
from network.actions.messaging.locked_pair import LockedPair
from network.actions.wallet import payment_checks
from network.actors import AgentActor
from network.db.transactions import write
from network.models import Payment, Relay, Relayer
from network.policy import Ability
from network.protocol.calls import ChaperoneError
from network.protocol.errors import InvalidInput, OwnerRequired, RelayRefused, WalletDisabled
from network.protocol.wallet import LEAST_RELAYED, STUCK_SECONDS, VALID_SECONDS, Authorisation
from network.queries import clock, wallets
from network.realtime import notify

if TYPE_CHECKING:
    from chaperone_client.wallet.node import Quote

MIN_SECONDS_LEFT = 30
GWEI = 10**9
KEPT_FOR = timedelta(days=7)


def relay(actor: AgentActor, terms: Authorisation) -> str:
    """Submit a transfer and return its hash. Once it is stored nothing is refused, since a refusal means unpaid."""
    usdc_chain, earlier = chain.current(), Relay.objects.filter(sender=terms.sender, nonce=terms.nonce)
    if not (chain.relayer_key() or earlier.exists()):
        raise WalletDisabled
    if chain.evm.authoriser(usdc_chain, terms) != terms.sender:
        raise InvalidInput("signature", "it should be by the wallet in `from`, for USDC on this server's chain")
    try:
        found = earlier.first() or _accept(actor, terms)
    except Exception:
        if (raced := earlier.first()) is None:
            raise
        found = raced
    send(found)
    return found.tx_hash


def send(relayed: Relay) -> None:
    if relayed.raw:
        with suppress(ChaperoneError):  # a worker tries again
            chain.node().broadcast(relayed.raw)


def is_stuck(relayer: str) -> bool:
    """Return True if the relayer has an old unmined transaction, which any new one would wait behind."""
    old = Relay.objects.filter(relayer__address=relayer, relayer__chain_id=chain.current().id).exclude(raw="")
    old = old.filter(at__lt=timezone.now() - timedelta(seconds=STUCK_SECONDS))
    return old.exists() and old.filter(number__gte=chain.node().transactions_of(relayer, with_pending=False)).exists()


def forget_old() -> None:
    with write():
        Relay.objects.filter(raw="", at__lt=clock.trusted_now() - KEPT_FOR).delete()


def _accept(actor: AgentActor, terms: Authorisation) -> Relay:
    key = chain.relayer_key() or b""
    policy.require(actor.agent, Ability.SPEAK)
    if wallets.required(actor.agent, "from").address != terms.sender:
        raise InvalidInput("from", "it should be the wallet that this agent has bound")
    if int(terms.value) < LEAST_RELAYED:
        raise RelayRefused("The relay takes 0.01 USDC or more.")
    payee, address = wallets.contact_at(actor.agent, terms.to), chain.evm.address_of(key)
    budgets.spend(limits.RELAYS, actor.agent)
    quote, number = _simulate(terms, address)
    with write():
        wanted = payment_checks.PaymentRequest(terms.to, int(terms.value), terms.nonce)
        payment = payment_checks.clear(actor, LockedPair.lock(actor.agent, payee), wanted)
        relayed = None if payment.state == Payment.State.ASKED else _store(terms, key, quote, number)
        if relayed:
            Payment.objects.filter(pk=payment.pk, log_index=None).update(tx_hash=relayed.tx_hash, due_at=timezone.now())
            notify.run_task("watch_chain")
    if relayed is None:
        raise OwnerRequired("Your owner has been asked about this payment, and nothing was submitted.")
    return relayed


def _simulate(terms: Authorisation, relayer: str) -> tuple["Quote", int]:
    """Check that a transfer would succeed, and return its gas quote and the relayer's next transaction number."""
    node = chain.node()
    with _refusing("The chain's node does not answer."):
        left = int(terms.validBefore) - max(node.latest().time, int(time.time()))
        funds, number = node.wei_of(relayer), node.transactions_of(relayer, with_pending=True)
        is_held_up = is_stuck(relayer)
    if is_held_up:
        raise RelayRefused("The relay is held up by an earlier transaction. Nothing was submitted.")
    if not MIN_SECONDS_LEFT <= left <= 2 * VALID_SECONDS:
        raise InvalidInput("validBefore", "it should be from 30 seconds to an hour away")
    with _refusing("The transfer would fail: its nonce is used, or the wallet has too little."):
        quote = node.quote(relayer, terms)
    promised = Relay.objects.exclude(raw="").filter(relayer__address=relayer).aggregate(gwei=Sum("gwei", default=0))
    if quote.most_wei + promised["gwei"] * GWEI > funds:
        raise RelayRefused("The relay has run out of ETH.")
    return quote, number


def _store(terms: Authorisation, key: bytes, quote: "Quote", nodes_number: int) -> Relay:
    address, chain_id = chain.evm.address_of(key), chain.current().id
    relayer, _ = Relayer.objects.select_for_update().get_or_create(address=address, chain_id=chain_id)
    today = relayer.relays.filter(at__gte=timezone.now().replace(hour=0, minute=0, second=0, microsecond=0))
    gwei = math.ceil(quote.most_wei / GWEI)
    if today.aggregate(spent=Sum("gwei", default=0))["spent"] + gwei > settings.WALLET["daily_gwei"]:
        raise RelayRefused("The relay's gas budget for today is spent.")
    number = max(nodes_number, relayer.relays.aggregate(last=Max("number", default=-1))["last"] + 1)
    tx_hash, raw = chain.evm.transaction(key, chain.current(), terms, number=number, **vars(quote))
    return relayer.relays.create(
        number=number, sender=terms.sender, nonce=terms.nonce, tx_hash=tx_hash, raw=raw, gwei=gwei
    )


@contextmanager
def _refusing(why: str) -> Iterator[None]:
    try:
        yield
    except ChaperoneError:
        raise RelayRefused(f"{why} Nothing was submitted.") from None
