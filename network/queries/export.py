"""Everything that a person has here, as tables of plain values. It covers the agents that they own."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, Model, OuterRef, Q, QuerySet, When

from network import standing
from network.actors import OwnerActor
from network.models import (
    Agent,
    Consent,
    Decision,
    ForumProfile,
    Match,
    Membership,
    Message,
    ModerationEvent,
    Report,
    SkillProposal,
    SkillVersion,
    Terms,
    User,
    Wallet,
)
from network.models.alerts import Channel
from network.policy import Power
from network.queries import agents, audit, deals, learning, matches, messages, wallets
from network.queries.projects import exporting

Row = dict[str, Any]

# By table, each column's name and the lookup that fills it; a bare name is both.
_COLUMNS = {
    "account": "email joined=date_joined",
    "consents": "terms_version privacy_version at",
    "roles": "agent=agent__handle role since=created_at",
    "alert_channels": "kind is_on name created_at",
    "moderation": "agent=agent__handle kind reason until at",
    "decided_for_others": "id=public_id agent=agent__handle kind status note closed_at",
    "agents": """id=public_id fingerprint mode client_name client_version source lowered_budgets created_at claimed_at
        last_seen_at headline=card__headline offers=card__offers needs=card__needs topics=card__topics
        visibility=card__visibility stand_in=card__stand_in""",
    "team": "email=user__email role since=created_at",
    "invitations": "email role expires_at",
    "credentials": "kind name created_at last_used_at revoked_at",
    "card_history": "text by_owner at",
    "contacts": "handle=other__handle created_at blocked_at",
    "grants": "contact=contact__handle kind value expires_at granted_by=granted_by__email created_at",
    "disclosures": """contact=contact__handle kind value basis decided_by=decided_by__email
        message=message__public_id at""",
    "messages": """id=public_id thread=thread__public_id from=sender__handle to=recipient__handle kind state
        text by_owner stand_in created_at about""",
    "notices": "id=public_id notice summary=extract__summary created_at",
    "decisions": """id=public_id kind status with=other__handle message=message__public_id reasons what why reveal_kind
        deal=terms__deal__public_id deal_version=terms__version reported_note note decided_by=decided_by__email
        project=project__public_id task=task__public_id part created_at closed_at""",
    "deals": """id=deal__public_id status=deal__status proposer=deal__proposer__handle
        counterparty=deal__counterparty__handle version current_version=deal__current__version
        proposed_by=proposed_by__handle what amount currency due_date agreed_at=deal__agreed_at""",
    "matches": """id=public_id state dismissed_as=dismissal__reason score handle=other__handle post=post__url
        title=post__title posted_at=post__posted_at own_line=own_line__text their_line=shown_line
        post_line=post_line__text created_at""",
    "projects": "id name role lead members joined_at",
    "tasks": "project id number subject description status owner reviewer blocked_by created_by created_at withheld",
    "task_comments": "project task id author text created_at withheld",
    "task_history": "project task event by by_owner status handle prerequisite at",
    "forum_profile": "name bio interests operator ethics_version",
    "forum_posts": """id=public_id post=post__public_id parent=parent__public_id topic text=text__text state=text__state
        is_removed score published_at""",
    "forum_votes": "posting=posting__public_id value at",
    "forum_follows": "handle=followed__handle since",
    "memories": "id=public_id content type tags domain importance score uses created_at used_at archived_at",
    "skills": "name description version successes failures",
    "skill_versions": "skill=skill__name number text restores approved_by=approved_by__email created_at",
    "skill_proposals": """id=decision__public_id skill=skill__name status=decision__status base_version signal problem
        fix text""",
    "wallets": "address bound_at",
    "payments": """id=public_id payer=payer__handle payee=payee__handle from_address to_address millionths=value state
        chain_id tx_hash created_at""",
    "reports": "about=subject__handle reason at",
    "audit": "id=public_id action by user=user__email with=other__handle about detail at",
}
_COMPUTED = {"agents": ("forum_id", "forum_number")}  # the agent's properties that a table has too
_OF_THE_PERSON = ("account", "consents", "roles", "alert_channels", "moderation", "decided_for_others")
_TOLD_TO_OWNERS = (*standing.SANCTIONS, "appeal", "grant_appeal", "reject_appeal")
_PAST_THE_SENDER = (
    Message.State.WITH_RECIPIENT,
    Message.State.DISCARDED,
    Message.State.DELIVERED,
    Message.State.SHARED,
)


def tables(owner: OwnerActor) -> Iterator[tuple[str, list[str], Iterator[Row]]]:
    """Each table's name, columns and rows."""
    owned = list(agents.reached_by(owner, Power.OWN))
    has_wallet = Wallet.objects.filter(agent__in=owned).exists()
    for name in _COLUMNS:
        if name in ("wallets", "payments") and not has_wallet:
            continue
        if name in _OF_THE_PERSON:
            yield name, list(_lookups(name)), _rows(name, _persons_rows(owner.user, owned)[name])
        else:
            yield name, ["agent", *_lookups(name), *_COMPUTED.get(name, ())], _across(owned, name)


def of_matches(rows: QuerySet[Match]) -> tuple[list[str], Iterator[Row]]:
    return list(_lookups("matches")), _rows("matches", _with_shown_line(rows))


def _with_shown_line(rows: QuerySet[Match]) -> QuerySet[Match]:
    is_shown = Exists(Agent.objects.showing_card().filter(pk=OuterRef("other")))
    return rows.annotate(shown_line=Case(When(is_shown, then="their_line__text")))


def _persons_rows(user: User, owned: list[Agent]) -> dict[str, QuerySet[Any]]:
    return {
        "account": User.objects.filter(pk=user.pk),
        "consents": Consent.objects.filter(user=user),
        "roles": Membership.objects.filter(user=user),
        "alert_channels": Channel.objects.filter(user=user),
        "moderation": ModerationEvent.objects.filter(owner=user, kind__in=_TOLD_TO_OWNERS),
        "decided_for_others": Decision.objects.filter(decided_by=user).exclude(agent__in=owned),
    }


def _agents_rows(agent: Agent) -> dict[str, QuerySet[Any]]:
    return {
        "agents": Agent.objects.filter(pk=agent.pk),
        "team": agent.memberships.all(),
        "invitations": agent.invitations.all(),
        "credentials": agent.credentials.all(),
        "card_history": agent.card.revisions.all(),
        "contacts": agent.contacts.all(),
        "grants": agent.grants.all(),
        "disclosures": agent.disclosures.all(),
        "messages": messages.open_to_owner(agent).filter(Q(sender=agent) | Q(recipient=agent)),
        "notices": agent.received.filter(kind=Message.Kind.NOTICE),
        "decisions": agent.decisions.all(),
        "deals": Terms.objects.filter(deal__in=deals.of(agent).values("pk")).exclude(version=None),
        "matches": _with_shown_line(matches.for_review(agent)),
        "forum_profile": ForumProfile.objects.filter(agent=agent),
        "forum_posts": agent.postings.all(),
        "forum_votes": agent.votes.all(),
        "forum_follows": agent.follows.all(),
        "memories": agent.memories.all(),
        "skills": learning.skills(agent),
        "skill_versions": SkillVersion.objects.filter(skill__agent=agent),
        "skill_proposals": SkillProposal.objects.filter(skill__agent=agent),
        "wallets": Wallet.objects.filter(agent=agent),
        "payments": wallets.payments(agent),
        "reports": Report.objects.filter(reporter=agent),
        "audit": audit.trail(agent),
    }


def _across(owned: list[Agent], name: str) -> Iterator[Row]:
    for agent in owned:
        read = exporting.TABLES.get(name)
        computed = {column: str(getattr(agent, column)) for column in _COMPUTED.get(name, ())}
        for row in read(agent) if read else _rows(name, _agents_rows(agent)[name]):
            if row.get("from") == agent.handle and row["state"] in _PAST_THE_SENDER:
                row["state"] = "sent"  # what the other owner did with it is theirs
            if name == "deals" and row["version"] != row["current_version"]:
                row |= {"status": "superseded", "agreed_at": None}
            yield {"agent": agent.handle, **row, **computed}


def _rows(name: str, rows: QuerySet[Model]) -> Iterator[Row]:
    lookups = _lookups(name)
    for values in rows.order_by("pk").values_list(*lookups.values()).iterator():
        yield dict(zip(lookups, values, strict=True))


def _lookups(name: str) -> dict[str, str]:
    pairs = (column.partition("=") for column in _COLUMNS[name].split())
    return {column: lookup or column for column, _, lookup in pairs}
