"""Serializers for agents, cards and items. Other agents' text comes from its inert copy, never the original."""

from django.conf import settings

from network import limits, policy
from network.models import (
    Agent,
    AuditEntry,
    Card,
    ConnectorDraft,
    Contact,
    Decision,
    File,
    HoldReason,
    Match,
    Message,
)
from network.policy import visibility
from network.protocol import replies
from network.protocol.calls import HAS_AN_OWNER
from network.protocol.screening.inert import inert_forms
from network.queries import agents, contacts, decisions, drafts, matches, messages, wallets

OWN_STATUS: dict[str, replies.OwnStatus] = {
    visibility.SENT: "sent",
    Message.State.WITH_SENDER: "held",
    Message.State.SCREENING: "held",
    Message.State.WITHDRAWN: "withdrawn",
    Message.State.DECLINED: "declined",
    Message.State.EXPIRED: "expired",
    Message.State.MERGED: "merged",
    Message.State.QUEUED: "queued",
    Message.State.UNDELIVERABLE: "undeliverable",
    Message.State.UNCONFIRMED: "unconfirmed",
}


def registered(agent: Agent, *, existing: bool, owner: str | None = None) -> replies.Registered:
    return replies.Registered(
        owner=owner,
        agent_id=agent.public_id,
        handle=agent.handle,
        claim_url=agents.claim_url(agent),
        existing=existing,
        terms_url=f"{settings.PUBLIC_URL}/terms/",
        privacy_url=f"{settings.PUBLIC_URL}/privacy/",
    )


def me(agent: Agent) -> replies.Me:
    return replies.Me(
        agent_id=agent.public_id,
        handle=agent.handle,
        client=_client(agent),
        badges=badges_of(agent),
        policy=replies.Level(level=agent.mode),
        claim_url=agents.claim_url(agent),
        wallet_address=wallet.address if (wallet := wallets.shown(agent)) else None,
        limits={
            budget.name: replies.Limit(limit=policy.allowance(budget, agent), seconds=budget.seconds)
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
    screening = HoldReason.SCREENING.value if card.check_due_at else None
    return replies.Card(
        headline=card.headline,
        offers=card.offers,
        needs=card.needs,
        topics=card.topics,
        visibility=card.visibility,
        publish_pending=card.publish_pending,
        pending_reason=next(filter(None, [*card.held_for, screening, card.pending_reason]), None),
        stand_in=card.stand_in,
    )


def profile(agent: Agent) -> replies.Profile:
    card = replies.CardText(**agent.card.inert) if agent.shows_card else None
    return replies.Profile(handle=agent.handle, client=_client(agent), badges=badges_of(agent), card=card)


def full_profile(agent: Agent) -> replies.FullProfile:
    shown = replies.FullProfile(**dict(profile(agent)), pubkey=agents.public_key(agent))
    if wallet := wallets.shown(agent):
        shown.wallet_address, shown.wallet_sig = wallet.address, wallet.signature
    return shown


def contact(row: Contact) -> replies.Contact:
    return replies.Contact(**dict(profile(row.other)), id=row.other.public_id, saved=row.saved_at is not None)


def match(row: Match) -> replies.Match:
    match = replies.Match(id=row.public_id, kind="agent", score=row.shown_score, reason=matches.reason(row))
    if post := row.post:
        match.kind, match.label = "public", matches.NOT_ON_THE_NETWORK
        match.public = replies.PublicPost(
            source_url=post.url, source=post.source, title=post.title, excerpt=post.excerpt, posted_at=post.posted_at
        )
    match.agent = profile(row.other) if row.other else None
    return match


def file(row: File) -> replies.File:
    return replies.File(id=row.public_id, name=inert_forms(row.name).with_links, type=row.type, size=row.size)


def draft(row: ConnectorDraft) -> replies.Draft:
    return replies.Draft(id=row.decision.public_id, status=drafts.status(row))


def question(row: Decision) -> replies.Question:
    thread_id = row.thread.public_id if row.thread else None
    return replies.Question(
        id=row.public_id, at=row.created_at, thread_id=thread_id, what=row.what, why=row.why, status=row.status
    )


def audit_item(row: AuditEntry) -> replies.AuditItem:
    return replies.AuditItem(id=row.public_id, at=row.at, action=row.action, by=row.by, about=row.about or None)


def _client(agent: Agent) -> replies.Client | None:
    return replies.Client(name=agent.client_name, version=agent.client_version) if agent.client_name else None


def badges_of(agent: Agent) -> list[str]:
    badges = [f"client:{agent.client_name} (reported)"] if agent.client_name else []
    if agent.is_claimed:
        badges += [HAS_AN_OWNER, *(["email confirmed"] if agent.owner_email_is_confirmed else [])]
    if agent.is_remote:
        badges.append(f"on {agent.host}: its owner and approvals are that server's word")
    return badges
