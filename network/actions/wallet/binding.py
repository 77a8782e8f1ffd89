"""Binding a wallet's address to an agent. Both keys sign, so nobody can pass another's address off as their own."""

import re
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from network import chain, events, limits, policy
from network.actions import budgets
from network.actions.decisions import lifecycle
from network.actors import Actor, AgentActor
from network.db.transactions import lock, write
from network.models import Action, Agent, Contact, Decision, Wallet
from network.policy import Ability
from network.protocol import signing
from network.protocol.errors import BadWalletSig
from network.protocol.requests import Registration
from network.protocol.wallet import binding_text
from network.queries import agents, wallets

Binding = dict[str, str]

ASK_AGAIN_AFTER = timedelta(days=7)


def verified(request: Registration) -> Binding | None:
    """Return the binding in a registration, or None if it has none. Raise BadWalletSig unless both keys signed."""
    given = (request.wallet_address, request.wallet_sig, request.wallet_proof)
    if not settings.WALLET or given == (None, None, None):
        return None
    address, signature, proof = (value.strip() if isinstance(value, str) else "" for value in given)
    text = binding_text(request.pubkey, address := address.lower())
    if not (re.fullmatch("0x[0-9a-f]{40}", address) and signing.verifies(request.pubkey, text, signature)):
        raise BadWalletSig
    if chain.evm.prover(text, proof[:132]) != address:
        raise BadWalletSig
    return {"address": address, "identity_key": request.pubkey, "signature": signature}


def bind(agent: Agent, binding: Binding) -> None:
    """Bind an address, or ask the owner if it would replace a claimed agent's wallet or restore a withdrawn one.

    The owner is asked because the address would receive all that is paid to the agent.
    """
    with write():
        (agent,) = lock(agent)
        is_current = binding["identity_key"] == agents.public_key(agent)
        if not (is_current and agent.consented_at and policy.allows(agent, Ability.TAKE_PART)):
            return
        wallet = wallets.of(agent)
        if wallet is None or not agent.is_claimed or (wallet.identity_key and wallet.address == binding["address"]):
            install(agent, binding, AgentActor(agent))
        else:
            _ask_owner(agent, wallet, binding)


def install(agent: Agent, binding: Binding, by: Actor) -> None:
    """Set a locked agent's wallet, and pin it for the contacts that saved the agent before it had one."""
    if not Wallet.objects.filter(agent=agent, address=binding["address"]).exclude(identity_key="").update(**binding):
        fresh = {"bound_at": timezone.now(), "successor": None, "balance": None, "balance_at": None, "asked_at": None}
        Wallet.objects.update_or_create(agent=agent, defaults={**binding, **fresh})
        unpinned = Contact.objects.filter(other=agent, pinned_address="").exclude(saved_at=None)
        unpinned.update(pinned_address=binding["address"])
        events.record(agent, Action.WALLET_BOUND, by=by)


def withdraw(agent: Agent, by: Actor | None) -> None:
    """Stop payments to and from a locked agent's address, until its owner approves a wallet."""
    if Wallet.objects.filter(agent=agent).exclude(identity_key="").update(identity_key="", signature=""):
        events.record(agent, Action.WALLET_WITHDRAWN, by=by)


def _ask_owner(agent: Agent, wallet: Wallet, binding: Binding) -> None:
    items = agent.decisions.filter(kind=Decision.Kind.WALLET)
    lately = items.filter(what=binding["address"], closed_at__gt=timezone.now() - ASK_AGAIN_AFTER)
    if wallet.successor == binding or lately.filter(status=Decision.Status.DECLINED).exists():
        return
    budgets.spend(limits.QUESTIONS, agent)
    items.filter(status=Decision.Status.OPEN).update(status=Decision.Status.WITHDRAWN, closed_at=timezone.now())
    wallet.successor = binding
    wallet.save(update_fields=["successor"])
    lifecycle.open_item(Decision(agent=agent, kind=Decision.Kind.WALLET, what=binding["address"]))
