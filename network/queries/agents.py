"""Looks up agents, and their credentials, for other agents and for people."""

from dataclasses import replace
from datetime import datetime

from allauth.account.models import EmailAddress
from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from network import links, policy
from network.actors import AgentActor, OwnerActor
from network.db.prepared import Slot, prepared
from network.db.transactions import lock
from network.models import Agent, Card, CardRevision, Credential, Membership, RecoveryCode, Role, User
from network.policy import Ability, Permission
from network.protocol.errors import InvalidInput, NotFound, RevokedKey, UnknownAddress
from network.protocol.fields import ADDRESS, as_handle
from network.queries import peers
from network.queries.lookup import one


@prepared
def _with_id(pk: Slot) -> QuerySet[Agent]:
    return Agent.objects.filter(pk=pk).defer(*Agent.SELDOM_READ, "last_seen_at", "attended_at")


@prepared
def _visible(handle: Slot, *, only: tuple[str, ...] = ()) -> QuerySet[Agent]:
    rows = Agent.objects.visible().filter(handle=handle)
    return rows.only(*only) if only else rows


@prepared
def ownership_of(agent: Slot) -> QuerySet[Membership]:
    return Membership.objects.filter(agent=agent, role=Role.OWNER).only("user")


@prepared
def _live_credential(agent: Slot) -> QuerySet[Credential]:
    return Credential.objects.filter(agent=agent, revoked_at=None).only("pk")[:1]


def has_client(agent: Agent) -> bool:
    """Return False if no program can read the agent's mail: it was made in the browser, or its keys are revoked."""
    has_called = agent.claimed_at is None or agent.last_seen_at > agent.claimed_at
    return (has_called and agent.keys_changed_at is None) or bool(_live_credential(agent.pk))


def refreshed(actor: AgentActor) -> AgentActor:
    """Reload the actor's agent and check its credential, since a waiting request can outlast a Pause or its key."""
    agent = one(_with_id(actor.agent.pk))
    require_credential_stands(actor, agent)
    return replace(actor, agent=agent)


def require_credential_stands(actor: AgentActor, current: Agent) -> None:
    """Raise RevokedKey if the actor's credential was revoked while its request was under way."""
    may_be_gone = actor.agent.keys_changed_at != current.keys_changed_at
    if may_be_gone and not current.credentials.filter(pk=actor.credential_id or 0, revoked_at=None).exists():
        raise RevokedKey


def locked_for(actor: AgentActor, ability: Ability) -> Agent:
    """Lock the actor's agent and return it, if it still has `ability`. Call this inside a transaction."""
    (agent,) = lock(actor.agent)
    require_credential_stands(actor, agent)
    policy.require(agent, ability)
    return agent


def connections(agent: Agent) -> QuerySet[Credential]:
    return agent.credentials.filter(revoked_at=None).exclude(kind=Credential.Kind.SIGNING_KEY).order_by("-pk")


def visible(handle: str) -> Agent:
    return _one_visible(_as_stored(handle))


def counterpart(agent: Agent, handle: str, field: str = "handle") -> Agent:
    """Return the other agent that `agent` names by `handle`, in order to write to, save or block it."""
    return _one_visible(_of_another(agent, handle, field))


def addressee(agent: Agent, handle: str) -> Agent:
    """Return what `counterpart` does, with only its id loaded, which is enough to lock it."""
    return _one_visible(_of_another(agent, handle, "handle"), only=("pk",))


def _one_visible(handle: str, *, only: tuple[str, ...] = ()) -> Agent:
    if not (found := _visible(handle, only=only)) and ADDRESS.fullmatch(handle):
        if not peers.linked().filter(host=handle.partition("@")[2]).exists():
            raise NotFound("Check the part of the handle after @: this server is not linked to one there.")
        raise UnknownAddress(handle)
    return one(found)


def _as_stored(typed: str) -> str:
    """Return a typed handle without this server's own host, which is how agents elsewhere know its agents."""
    return as_handle(typed).removesuffix(f"@{settings.PUBLIC_HOST}")


def _of_another(agent: Agent, handle: str, field: str) -> str:
    if (handle := _as_stored(handle)) == agent.handle:
        raise InvalidInput(field, "it should name another agent, not this one")
    return handle


def counterpart_by_id(agent: Agent, public_id: str) -> Agent:
    return one(Agent.objects.visible().exclude(pk=agent.pk).filter(public_id=public_id))


def profile(actor: AgentActor, handle: str) -> Agent:
    if _as_stored(handle) == actor.agent.handle:
        return actor.agent
    policy.require(actor.agent, Ability.TAKE_PART)
    return visible(handle)


def public_key(agent: Agent) -> str | None:
    keys = agent.credentials.filter(kind=Credential.Kind.SIGNING_KEY, revoked_at=None)
    return keys.order_by("pk").values_list("identifier", flat=True).last()


def key_changed_at(agent: Agent) -> datetime | None:
    """Return when a new signing key last changed the agent's fingerprint. Revoking a connection is no such change."""
    newest = agent.credentials.filter(kind=Credential.Kind.SIGNING_KEY).order_by("pk").last()
    return newest.created_at if newest and agent.credentials.filter(pk__lt=newest.pk).exists() else None


def has_had_key(agent: Agent) -> bool:
    return agent.credentials.filter(kind=Credential.Kind.SIGNING_KEY).exists()


def unused_recovery_code(agent: Agent) -> RecoveryCode | None:
    return RecoveryCode.objects.filter(agent=agent, used_by_key="", expires_at__gt=timezone.now()).first()


def claim_url(agent: Agent) -> str | None:
    return None if agent.is_claimed else links.CLAIM.url_for(agent.public_id)


def by_claim_code(code: str) -> Agent:
    return one(Agent.objects.existing().filter(public_id=links.CLAIM.id_in(code)).select_related("card"))


def for_user(owner: OwnerActor, permission: Permission = Permission.READ) -> QuerySet[Agent]:
    """Return the agents for which this person has `permission`, each annotated with the person's `role`."""
    agents = Agent.objects.filter(memberships__user=owner.user, memberships__role__in=policy.roles_with(permission))
    through = {"role": F("memberships__role"), "membership_id": F("memberships__pk")}
    return agents.annotate(**through).order_by("handle")


def get_for_user(owner: OwnerActor, handle: str, permission: Permission = Permission.READ) -> Agent:
    agent = one(for_user(owner).filter(handle=as_handle(handle)))
    policy.require_permission(agent.role, permission)
    return agent


def unconfirmed(owner: OwnerActor) -> QuerySet[Agent]:
    return for_user(owner, Permission.OWN).filter(is_unconfirmed=True)


def has_confirmed_email(user: User) -> bool:
    return bool(EmailAddress.objects.filter(user=user, email__iexact=user.email, verified=True).exists())


def card_history(agent: Agent) -> QuerySet[CardRevision]:
    return agent.card.revisions.select_related("edited_by").order_by("-pk")


def owner_id(agent: Agent) -> int | None:
    ownership = ownership_of.first(agent.pk) if agent.is_claimed else None
    return ownership.user_id if ownership else None


def count_registered() -> int:
    return Agent.objects.existing().local().count()


def count_published() -> int:
    return Card.objects.filter(visibility=Card.Visibility.PUBLISHED, agent__server=None).count()
