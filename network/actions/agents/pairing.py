"""Pairing: an agent registers with a code from its owner's Connect page, and so never has a claim link.

A code can leak or be passed on. So the agent is told whose account it joined, and stays paused and unseen until that
person confirms it.
"""

from datetime import timedelta

from django.db import IntegrityError
from django.utils import timezone

from network import events, limits, links
from network.actions import budgets
from network.actions.agents import claims, deletion, modes, registration
from network.actions.agents.locking import changing_agent
from network.actors import AgentActor, OwnerActor
from network.db.transactions import lock_person, write
from network.models import Action, Agent, Mode, PairingCode, User
from network.policy import AlreadyDecided, Permission
from network.protocol.errors import BadPairingCode, HandleTaken
from network.protocol.fields import as_handle
from network.protocol.requests import Registration
from network.queries import agents

CODE_LIFETIME = timedelta(hours=1)
MAX_UNUSED = 20  # each view of the page makes one
PREFIX = "pair_"  # a code that began with a dash would be taken for an option

_HAS_AN_AGENT = "Use another profile or key: this one has an agent already, and a pairing code makes a new one."


def new_code(owner: OwnerActor) -> str:
    with write():
        code = PairingCode.objects.create(user=owner.user, expires_at=timezone.now() + CODE_LIFETIME)
        unused = PairingCode.objects.filter(user=owner.user, agent=None).order_by("-pk")
        PairingCode.objects.filter(pk__in=list(unused.values_list("pk", flat=True)[MAX_UNUSED:])).delete()
    return PREFIX + links.PAIRING.code_for(code.public_id)


def register(request: Registration, address: str | None) -> tuple[Agent, bool, User]:
    """Do as `registration.register` does, and also return the owner. The key that used a code may repeat the call."""
    typed = (request.pair or "").strip().removeprefix(PREFIX)
    codes = PairingCode.objects.filter(public_id=links.PAIRING.id_in(typed), expires_at__gt=timezone.now())
    if (code := codes.select_related("user").first()) is None:
        raise BadPairingCode

    def make(request: Registration, address: str | None) -> Agent:
        with write():
            user = lock_person(code.user)
            agent = registration.create_with_key(request)
            if not codes.filter(agent=None).update(agent=agent):
                raise BadPairingCode
            budgets.spend_by_address(limits.REGISTRATIONS, None if user.was_invited else address)
            claims.give_to(user, agent)
            agent.is_unconfirmed, agent.mode, agent.paused_at = True, Mode.PAUSED, timezone.now()
            agent.save(update_fields=["is_unconfirmed", "mode", "paused_at"])
            events.record(agent, Action.PAIRED, by=AgentActor(agent))
        return agent

    if (known := registration.agent_with(request.pubkey)) and not codes.filter(agent=known).exists():
        raise BadPairingCode(_HAS_AN_AGENT)
    agent, existing = registration.register(request, address, make)
    if not codes.filter(agent=agent).exists():  # a request with the same key and no code won the race
        raise BadPairingCode(_HAS_AN_AGENT)
    return agent, existing, code.user


def confirm(owner: OwnerActor, agent_id: str, handle: str = "") -> Agent:
    """Start a paired agent on Autopilot. Nobody has seen it yet, so this is the one time that its handle can change."""
    agent = _unconfirmed(owner, agent_id)
    if (handle := as_handle(handle) or agent.handle) != agent.handle:
        registration.require_usable(handle)
    try:
        with changing_agent(owner, agent.handle, Permission.OWN) as agent:
            if not agent.is_unconfirmed:
                raise AlreadyDecided
            agent.handle, agent.is_unconfirmed = handle, False
            agent.save(update_fields=["handle", "is_unconfirmed"])
            events.record(agent, Action.CONFIRMED, by=owner)
            modes.switch(owner, agent, Mode.AUTOPILOT)
    except IntegrityError:
        raise HandleTaken from None
    return agent


def reject(owner: OwnerActor, agent_id: str) -> None:
    deletion.delete_agent(owner, _unconfirmed(owner, agent_id).handle)


def _unconfirmed(owner: OwnerActor, agent_id: str) -> Agent:
    if agent := agents.unconfirmed(owner).filter(public_id=agent_id).first():
        return agent
    raise AlreadyDecided
