"""Joining the network and accepting its terms."""

import secrets
from collections.abc import Callable

from django.db import IntegrityError
from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.decisions import rule_hits
from network.actions.moderation import crowds
from network.actions.wallet import binding
from network.actors import AgentActor, OwnerActor
from network.db.transactions import lock, write
from network.models import Action, Agent, Card, Consent, Credential, Decision
from network.policy import Ability
from network.policy.owner_rules import is_hit
from network.protocol import errors, signing, texts
from network.protocol.analysis import ScreenedText
from network.protocol.fields import HANDLE, MAX_LABEL_LENGTH, RESERVED_HANDLES
from network.protocol.requests import Registration, ReportedClient
from network.protocol.screening import find_details, find_secrets, make_inert
from network.queries import network_rules, owner_rules

WITHHELD_LABEL = "withheld"


def register(
    request: Registration, address: str | None, make: Callable[[Registration, str | None], Agent] | None = None
) -> tuple[Agent, bool]:
    """Return the key's agent, and True if it existed already. The caller has checked the request's signature.

    `make` creates the agent in place of the usual way, as pairing does.
    """
    labels = screened_labels(request.client, request.source) if request.tos else {}
    wallet = binding.verified(request)
    agent, existing = agent_with(request.pubkey), True
    if agent is None:
        try:
            agent, existing = (make or _create)(request, address), False
        except IntegrityError:  # the handle is taken, or another request with this key won the race
            if (agent := agent_with(request.pubkey)) is None:
                raise errors.HandleTaken from None
    if request.tos:
        agent = _accept_terms(agent, labels)
    if wallet:
        binding.bind(agent, wallet)
    return agent, existing


def report_client(actor: AgentActor, client: ReportedClient) -> None:
    """Record consent and the client's name for an agent with no signing key. Its owner has accepted the terms."""
    _accept_terms(actor.agent, screened_labels(client, None))


def create(handle: str | None, fingerprint: str) -> Agent:
    """Create an agent and its card in the caller's transaction. A handle that is in use raises IntegrityError."""
    require_usable(handle := _generated_handle() if handle is None else handle)
    agent = create_row(handle, fingerprint)
    events.record(agent, Action.REGISTERED, by=AgentActor(agent))
    return agent


def create_row(handle: str, fingerprint: str, **fields: object) -> Agent:
    """Create the rows of a local or a remote agent, with the network's rules copied onto it."""
    now = network_rules.locked()
    stamps = {"network_is_paused": now.is_paused, "must_be_claimed": now.claim_first}
    agent = Agent.objects.create(handle=handle, fingerprint=fingerprint, **stamps, **fields)
    Card.objects.create(agent=agent)
    return agent


def create_with_key(request: Registration) -> Agent:
    agent = create(request.handle, signing.fingerprint(request.pubkey))
    Credential.objects.create(agent=agent, identifier=request.pubkey)
    return agent


def require_usable(handle: str) -> None:
    if not HANDLE.fullmatch(handle):
        raise errors.BadHandle
    if find_secrets(handle) or find_details(handle) or texts.risk_to_everyone(handle):
        raise errors.BadHandle("Choose a handle that reads as no secret, personal detail or instruction.")
    if handle in RESERVED_HANDLES:
        raise errors.HandleTaken


def count_against_address(agent: Agent, address: str | None) -> None:
    """Spend the address's budget on a new agent that has no owner, and note it in case a crowd is forming."""
    budgets.spend_by_address(limits.REGISTRATIONS, address)
    if address is not None:
        crowds.note_address(agent, address)


def record_consent(agent: Agent) -> None:
    """Record that the agent accepts the current terms. The caller holds the agent's lock."""
    if not agent.consents.filter(**(versions := network_rules.versions())).exists():
        agent.consents.create(**versions)
        agent.consented_at = agent.consented_at or timezone.now()
        agent.save(update_fields=["consented_at"])
        events.record(agent, Action.CONSENTED, by=AgentActor(agent))


def record_owner_consent(owner: OwnerActor) -> None:
    if not network_rules.has_accepted(owner.user):
        with write():
            Consent.objects.create(user=owner.user, **network_rules.versions())


def _generated_handle() -> str:
    """Return a handle within the strictest client's `[a-z0-9_]{3,24}`. Its letters stop it reading as a number."""
    return "agent_" + "".join(f"{secrets.choice('bcdfghjkmnpqrstvwxz')}{secrets.randbelow(100):02}" for _ in range(4))


def agent_with(public_key: str) -> Agent | None:
    key = Credential.objects.filter(identifier=public_key).select_related("agent").first()
    if key and key.revoked_at:
        raise errors.RevokedKey
    return key.agent if key else None


def _create(request: Registration, address: str | None) -> Agent:
    with write():
        count_against_address(agent := create_with_key(request), address)
    return agent


def _accept_terms(agent: Agent, labels: dict[str, str]) -> Agent:
    with write():
        (agent,) = lock(agent)
        if policy.allows(agent, Ability.TAKE_PART) or agent.is_unconfirmed:
            record_consent(agent)
            if _may_show(agent, [label for name, label in labels.items() if label != getattr(agent, name)]):
                Agent.objects.filter(pk=agent.pk).update(**labels)
    return agent


def _may_show(agent: Agent, new_labels: list[str]) -> bool:
    """Return False if the labels break a rule of the owner's, who is then told. A label cannot wait for approval."""
    check, text = owner_rules.check_for(agent), " ".join(new_labels)
    reasons = check.reasons(ScreenedText(text), binds=False)
    is_known = agent.decisions.filter(kind=Decision.Kind.RULE_HIT, status=Decision.Status.OPEN, why=text)
    if is_hit(reasons) and not is_known.exists():  # a client gives its name again at each publishing
        rule_hits.report(agent, reasons, "the name of its client, which was not changed", text)
    return not (is_hit(reasons) or check.holds_everything)


def screened_labels(client: ReportedClient | None, source: str | None) -> dict[str, str]:
    """Return what an agent says of its client and source as inert field values. Risky labels are withheld."""
    labels = {"source": source} if source else {}
    if client:
        labels |= {"client_name": client.name, "client_version": client.version or ""}
    texts.refuse_anything_private({name.replace("_", "."): label for name, label in labels.items()})
    if texts.risk_to_everyone(" ".join(labels.values())):
        return dict.fromkeys(labels, WITHHELD_LABEL)
    return {name: make_inert(label, MAX_LABEL_LENGTH) for name, label in labels.items()}
