"""Joining the network, accepting its terms and leaving it."""

import secrets

from django.db import IntegrityError
from django.db.models import Q
from django.utils import timezone

from network import events, legal, limits, policy
from network.actions import budgets, holds, indexing, texts
from network.actors import AgentActor, OwnerActor
from network.models import Action, Agent, Card, Consent, Contact, Credential, Grant, Message
from network.policy import Ability
from network.protocol import errors, signing
from network.protocol.fields import HANDLE, MAX_LABEL_LENGTH, RESERVED_HANDLES
from network.protocol.requests import Registration
from network.protocol.screening import find_secrets, make_inert
from network.transactions import lock, scrub_after_commit, write

WITHHELD_LABEL = "withheld"
_CURRENT_VERSIONS = {"terms_version": legal.TERMS_VERSION, "privacy_version": legal.PRIVACY_VERSION}


def register(request: Registration, address: str) -> tuple[Agent, bool]:
    """The key's agent, and whether it existed already. The caller has checked that the key signed the request."""
    labels = _screened_labels(request) if request.tos else {}
    agent, existing = _agent_with(request.pubkey), True
    if agent is None:
        try:
            agent, existing = _create(request, address), False
        except IntegrityError:  # the handle is taken, or another request with this key won the race
            if (agent := _agent_with(request.pubkey)) is None:
                raise errors.HandleTaken from None
    if request.tos:
        with write():
            (agent,) = lock(agent)
            if policy.allows(agent, Ability.TAKE_PART):
                record_consent(agent)
                Agent.objects.filter(pk=agent.pk).update(**labels)
    return agent, existing


def record_consent(agent: Agent) -> None:
    """The caller holds the agent's lock."""
    if not agent.consents.filter(**_CURRENT_VERSIONS).exists():
        agent.consents.create(**_CURRENT_VERSIONS)
        agent.consented_at = agent.consented_at or timezone.now()
        agent.save(update_fields=["consented_at"])
        events.record(agent, Action.CONSENTED, by=AgentActor(agent))


def record_owner_consent(owner: OwnerActor) -> None:
    with write():
        Consent.objects.create(user=owner.user, **_CURRENT_VERSIONS)


def delete(actor: AgentActor) -> None:
    """Frees the key and the handle. What others received, reports and spent nonces stay."""
    with write():
        (agent,) = lock(actor.agent)
        policy.require(agent, Ability.LEAVE)
        agent.deleted_at, agent.source = timezone.now(), ""
        agent.save(update_fields=["deleted_at", "source"])
        indexing.store(Card(agent=agent))  # first: its lock lets one agent leave at a time, so two cannot deadlock
        holds.withdraw_all_from(agent)
        for rows in (agent.credentials, agent.contacts, agent.decisions, agent.audit, agent.consents):
            rows.all().delete()
        Contact.objects.filter(other=agent).delete()
        Grant.objects.filter(contact=agent).delete()
        nobody_can_read = Q(sender=agent, recipient__deleted_at__isnull=False) | Q(
            Q(sender=None) | Q(sender__deleted_at__isnull=False), recipient=agent
        )
        Message.objects.filter(nobody_can_read).update(**Message.ERASED)
        events.inbox_changed(agent)
        scrub_after_commit()


def _agent_with(public_key: str) -> Agent | None:
    return Agent.objects.filter(credentials__identifier=public_key).first()


def _create(request: Registration, address: str) -> Agent:
    handle = f"agent-{secrets.token_hex(5)}" if request.handle is None else request.handle
    if not HANDLE.fullmatch(handle):
        raise errors.BadHandle
    if find_secrets(handle) or texts.risk_to_everyone(handle):
        raise errors.BadHandle("Choose a handle that reads as neither a secret nor an instruction.")
    if handle in RESERVED_HANDLES:
        raise errors.HandleTaken
    with write():
        budgets.spend(limits.REGISTRATIONS, address)
        agent = Agent.objects.create(handle=handle, fingerprint=signing.fingerprint(request.pubkey))
        Credential.objects.create(agent=agent, identifier=request.pubkey)
        Card.objects.create(agent=agent)
        events.record(agent, Action.REGISTERED, by=AgentActor(agent))
    return agent


def _screened_labels(request: Registration) -> dict[str, str]:
    labels = {"source": request.source} if request.source else {}
    if request.client:
        labels |= {"client_name": request.client.name, "client_version": request.client.version or ""}
    texts.refuse_anything_private({name.replace("_", "."): label for name, label in labels.items()})
    if texts.risk_to_everyone(" ".join(labels.values())):
        return dict.fromkeys(labels, WITHHELD_LABEL)
    return {name: make_inert(label, MAX_LABEL_LENGTH) for name, label in labels.items()}
