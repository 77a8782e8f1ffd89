"""Revoking an agent's signing key, and replacing it by means of a recovery code."""

from datetime import timedelta

from django.db import IntegrityError
from django.utils import timezone

from network import events
from network.actions.agents.locking import changing_agent
from network.actions.auth import credentials
from network.actions.messaging import inbox
from network.actors import AgentActor, OwnerActor
from network.db.transactions import lock, write
from network.models import Action, Agent, Credential, RecoveryCode
from network.policy import Permission
from network.protocol import errors, signing
from network.protocol.requests import Rekey
from network.queries import agents, contacts

CODE_LIFETIME = timedelta(hours=1)


def revoke(owner: OwnerActor, handle: str) -> None:
    """Revoke the agent's key, and any unused recovery code, since whoever has the key may have seen the code."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        RecoveryCode.objects.filter(agent=agent).delete()
        _revoke_keys(agent)
        events.record(agent, Action.KEY_REVOKED, by=owner)


def make_recovery_code(owner: OwnerActor, handle: str) -> str:
    """Return a new recovery code, which replaces any earlier one. Only its hash is stored."""
    code = credentials.new_secret()
    with changing_agent(owner, handle, Permission.OWN) as agent:
        fresh = {"digest": credentials.digest(code), "expires_at": timezone.now() + CODE_LIFETIME, "used_by_key": ""}
        RecoveryCode.objects.update_or_create(agent=agent, defaults=fresh)
        events.record(agent, Action.RECOVERY_STARTED, by=owner)
    return code


def replace(request: Rekey) -> Agent:
    """Install the new key, whose signature the caller has checked. Repeating the request changes nothing."""
    usable = RecoveryCode.objects.filter(digest=credentials.digest(request.code), expires_at__gt=timezone.now())
    if (found := usable.select_related("agent").first()) is None:
        raise errors.BadRecoveryCode
    try:
        with write():
            agent, *others = lock(found.agent, *contacts.who_know(found.agent))
            if usable.filter(used_by_key="").update(used_by_key=request.pubkey):
                _install(agent, request.pubkey, others)
            elif not usable.filter(used_by_key=request.pubkey).exists():
                raise errors.BadRecoveryCode
    except IntegrityError:
        raise errors.InvalidInput("pubkey", "it should be a new key, not one that has been registered here") from None
    return agent


def _install(agent: Agent, public_key: str, others: list[Agent]) -> None:
    if agents.public_key(agent) == public_key:
        return  # an earlier code put it there, and the answer was lost
    _revoke_keys(agent)
    Credential.objects.create(agent=agent, identifier=public_key)
    agent.fingerprint = signing.fingerprint(public_key)
    agent.save(update_fields=["fingerprint"])
    events.record(agent, Action.KEY_REPLACED, by=AgentActor(agent))
    for other in others:
        sentence = f"{agent.handle} has a new key, which its owner put in place of the old one."
        inbox.notify(other, agent.public_id, "key_replaced", sentence)


def _revoke_keys(agent: Agent) -> None:
    credentials.revoke(agent, agent.credentials.filter(kind=Credential.Kind.SIGNING_KEY))
