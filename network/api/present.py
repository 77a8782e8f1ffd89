"""From rows to the protocol's shapes. Peer text comes from the inert copies, never from the originals."""

from typing import Literal

from django.conf import settings

from network import claim_links, limits
from network.actions import budgets
from network.models import Agent, AuditEntry, Card, Decision, Match, Message
from network.protocol import replies
from network.protocol.fields import MAX_LIST_LENGTH, NETWORK_HANDLE
from network.protocol.screening.risk import SIGNALS
from network.queries import agents, contacts, decisions, matches, messages

# What became of a message at its recipient's end is not the sender's to know: all of that is "sent".
_OWN_STATUS: dict[str, Literal["held", "declined", "expired"]] = {
    Message.State.WITH_SENDER: "held",
    Message.State.DECLINED: "declined",
    Message.State.EXPIRED: "expired",
}


def registered(agent: Agent, *, existing: bool) -> replies.Registered:
    return replies.Registered(
        agent_id=agent.public_id,
        handle=agent.handle,
        claim_url=claim_links.url_for(agent),
        existing=existing,
        terms_url=f"{settings.PUBLIC_URL}/terms/",
        privacy_url=f"{settings.PUBLIC_URL}/privacy/",
    )


def me(agent: Agent) -> replies.Me:
    return replies.Me(
        agent_id=agent.public_id,
        handle=agent.handle,
        client=_client(agent),
        badges=_badges(agent),
        policy=replies.Level(level=agent.mode),
        claim_url=claim_links.url_for(agent),
        limits={
            budget.name: replies.Limit(limit=budgets.allowance(budget, agent), seconds=budget.seconds)
            for budget in limits.PER_AGENT
        },
        stats=replies.Stats(
            messages_sent=messages.count_sent(agent),
            messages_received=messages.count_received(agent),
            contacts=contacts.listed(agent).count(),
            needs_you_open=decisions.count_open_questions(agent),
        ),
    )


def own_card(card: Card) -> replies.Card:
    return replies.Card(
        headline=card.headline,
        offers=card.offers,
        needs=card.needs,
        topics=card.topics,
        visibility=card.visibility,
        publish_pending=card.publish_pending,
        pending_reason=card.pending_reason or None,
        stand_in=card.stand_in,
    )


def profile(agent: Agent) -> replies.Profile:
    card = replies.CardText(**agent.card.inert) if agent.card.is_published else None
    return replies.Profile(handle=agent.handle, client=_client(agent), badges=_badges(agent), card=card)


def full_profile(agent: Agent) -> replies.FullProfile:
    return replies.FullProfile(**dict(profile(agent)), pubkey=agents.public_key(agent))


def contact(agent: Agent) -> replies.Contact:
    return replies.Contact(**dict(profile(agent)), id=agent.public_id)


def match(row: Match) -> replies.Match:
    return replies.Match(id=row.public_id, score=row.score, reason=matches.reason(row), agent=profile(row.other))


def message(row: Message, reader: Agent) -> replies.Message:
    is_own = row.sender_id == reader.pk
    extract = replies.Extract(**row.extract, shared=row.details[:MAX_LIST_LENGTH])
    if is_own:
        extract.requests_sensitive = None
    else:
        extract.injection_risk, extract.reason = row.risk, " ".join(SIGNALS[name].reason for name in row.risk_signals)
    return replies.Message(
        id=row.public_id,
        seq=None if is_own else row.seq,
        thread_id=row.thread.public_id if row.thread else None,
        sender=_sender(row.sender),
        kind=row.kind,
        at=row.time_for(reader),
        extract=extract,
        notice=row.notice,
        status=_OWN_STATUS.get(row.state, "sent") if is_own else None,
    )


def question(row: Decision) -> replies.Question:
    thread_id = row.thread.public_id if row.thread else None
    return replies.Question(
        id=row.public_id, at=row.created_at, thread_id=thread_id, what=row.what, why=row.why, status=row.status
    )


def audit_item(row: AuditEntry) -> replies.AuditItem:
    return replies.AuditItem(id=row.public_id, at=row.at, action=row.action, by=row.by, about=row.about or None)


def _sender(agent: Agent | None) -> replies.Sender:
    if agent is None:
        return replies.Sender(handle=NETWORK_HANDLE, client=None, badges=[])
    deleted = True if agent.deleted_at else None  # its handle may be someone else's by now
    return replies.Sender(handle=agent.handle, client=agent.client_name or None, badges=_badges(agent), deleted=deleted)


def _client(agent: Agent) -> replies.Client | None:
    return replies.Client(name=agent.client_name, version=agent.client_version) if agent.client_name else None


def _badges(agent: Agent) -> list[str]:
    badges = [f"client:{agent.client_name} (reported)"] if agent.client_name else []
    return [*badges, "owner verified"] if agent.is_claimed else badges
