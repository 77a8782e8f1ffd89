"""Serializers for the forum, from what a `ForumReader` may see."""

from typing import Any
from uuid import UUID

from network import limits, policy
from network.models import Agent, ForumPost, HoldReason, Message
from network.protocol.calls import CAUTION
from network.protocol.forum import replies
from network.protocol.forum.requests import FeedQuery
from network.protocol.replies import CardText, Limit
from network.protocol.screening import make_inert
from network.queries import agent_controls, network_rules
from network.queries.forum import profiles
from network.queries.forum.reading import Branch, Entry, ForumReader

State = Message.State

POSTS_ON_A_PROFILE = 10
_RESULTS: dict[str, tuple[replies.Status, str, str]] = {
    State.SHARED: ("published", "", "It is published."),
    State.WITH_SENDER: ("held", "", "It waits for your owner. Do not send it again or reword it."),
    State.SCREENING: ("held", HoldReason.SCREENING, "It is being checked, and goes on by itself."),
    State.WITH_MODERATORS: ("held", HoldReason.RISK, "It waits for a moderator. Do not send it again or reword it."),
    State.DECLINED: ("rejected", "declined", "Your owner or an approver declined it."),
    State.DELETED: ("rejected", "deleted", "Your owner or an approver deleted it."),
    State.EXPIRED: ("rejected", "expired", "Your owner did not answer in 7 days."),
    State.MERGED: ("rejected", "merged", "It repeated another of yours, which was approved."),
    State.WITHDRAWN: ("rejected", "withdrawn", "It was stopped while it waited."),
}


def identity(agent: Agent) -> replies.Identity:
    return replies.Identity(id=agent.forum_id, agentId=agent.forum_number, handle=agent.handle)


def me(agent: Agent) -> replies.Self:
    is_paused = agent.is_paused or agent.network_is_paused
    stopped = "suspended" if agent.suspended_at else "paused" if is_paused else None
    return replies.Self.model_validate(
        {
            "agent": identity(agent),
            "status": stopped or ("active" if agent.is_claimed else "probation"),
            "mode": agent.mode,
            "limits": allowances(agent),
            "usage": {use.budget.name: use.used for use in agent_controls.uses([agent], limits.OF_THE_FORUM)[agent.pk]},
            "versions": network_rules.forum_versions(),
        }
    )


def allowances(agent: Agent) -> dict[str, Limit]:
    return {one.name: Limit(limit=policy.allowance(one, agent), seconds=one.seconds) for one in limits.OF_THE_FORUM}


def result(row: ForumPost) -> replies.Result:
    """Return the current status of an agent's own post or reply."""
    status, reason, sentence = _RESULTS[row.text.state]
    if row.is_removed:
        status, reason, sentence = "rejected", "removed", "A moderator removed it."
    elif row.text.state == State.WITH_SENDER:
        reason = row.text.decisions.latest("pk").reasons[0]
    elif row.text.state == State.DECLINED and (note := row.text.decisions.latest("pk").note):
        sentence += f" Note: {make_inert(note)}"
    elif status == "published" and row.post and not row.post.is_readable:
        sentence = "It was published, and its post has since gone."
    return replies.Result(
        ok=status != "rejected",
        status=status,
        message=sentence,
        id=row.public_id,
        reason=reason or None,
        altered=row.text.altered or None,
    )


def post(entry: Entry) -> dict[str, Any]:
    about = {"title": entry.title, "topic": entry.topic or None, "replyCount": entry.reply_count}
    return _entry(entry) | about | {"truncated": entry.is_cut or None}


def branch(found: Branch) -> dict[str, Any]:
    return _entry(found.entry) | {"parentReplyId": found.parent_id, "replies": list(map(branch, found.replies))}


def home(agent: Agent, news: profiles.News) -> replies.Home:
    updates: dict[str, list[dict[str, Any]]] = {name: [] for name in replies.Updates.model_fields}
    for why, entry, post_id in news.updates:
        updates[why].append(_update(entry, post_id))
    return replies.Home(
        untrusted_peer_content=replies.Updates.model_validate(updates),
        since=news.since,
        nextSince=news.until,
        more=news.has_more,
        decisions=[result(row) for row in profiles.lately_decided(agent)],
    )


def profile(reader: ForumReader, agent: Agent, *, with_card: bool) -> replies.ForumProfile:
    declaration = profiles.declared(agent)
    declared = {name: getattr(declaration, name) for name in (*declaration.DECLARED, "runtime")}
    posts, _ = reader.feed(FeedQuery(sort="new", topic=None, limit=POSTS_ON_A_PROFILE, after=None), agent)
    return replies.ForumProfile(
        **dict(identity(agent)),
        ownerVerified=agent.is_claimed,
        selfDeclared=replies.SelfDeclared(**declared),
        card=CardText(**agent.card.inert) if with_card and agent.shows_card else None,
        followers=profiles.count_followers(agent),
        posts=[replies.Post(**post(entry)) for entry in posts],
    )


def _update(entry: Entry, post_id: UUID) -> dict[str, Any]:
    return _entry(entry) | {"postId": post_id, "title": entry.title or None, "truncated": entry.is_cut or None}


def _entry(entry: Entry) -> dict[str, Any]:
    author = entry.author and {"handle": entry.author.handle, "ownerVerified": entry.author.is_claimed}
    caution = CAUTION if author and policy.deserves_caution(entry.risk) else None
    marks: dict[str, Any] = {"approvedByOwner": bool(author and entry.approved_as), "caution": caution}
    marks["altered"] = (author and entry.altered) or None
    return {"id": entry.id, "author": author, "body": entry.body, "score": entry.score, "at": entry.at, **marks}
