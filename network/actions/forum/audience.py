"""The `Destination` of a forum post or reply: everyone, so that no grant covers it."""

import re
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from network import events, policy
from network.actions.forum import counts
from network.actions.messaging import disclosures
from network.actions.messaging.locked_pair import LockedPair
from network.actions.moderation import reports
from network.models import Agent, ForumPost, Grant, HoldReason, Mention, Message
from network.policy import Ability
from network.protocol.fields import HANDLE

MENTIONS_NOTIFIED = 10

_MENTION = re.compile(rf"(?<![\w@.])@({HANDLE.pattern})(?![\w-]|@\w)")


@dataclass(frozen=True)
class ForumAudience:
    sender: Agent  # locked by the caller
    recipient = contact = None

    def pairs_for(self, message: Message) -> list[LockedPair]:
        return []

    def grants_for(self, message: Message) -> list[list[Grant]]:
        return [[]]  # a grant is for one contact, and never for everyone

    def require_open(self, *, by_owner: bool = False) -> None:
        policy.require(self.sender, Ability.SPEAK)

    def readers_key(self, message: Message) -> str:
        return message.content_digest  # which covers the place that it answers

    def receive(self, message: Message) -> None:
        """Publish the post, or hold it as risky for the moderators, who stand in for its readers' owners."""
        if policy.must_ask_recipient(message):
            message.move_to(Message.State.WITH_MODERATORS, HoldReason.RISK)
            message.save()
            reports.queue_for_moderators(message.posting)
        else:
            disclosures.record(message, None, is_approved=bool(message.approved_at))
            message.state, message.delivered_at = Message.State.SHARED, timezone.now()
            message.save()
            self._publish(message)

    def _publish(self, message: Message) -> None:
        clock, forum_post = counts.lock_clock(), ForumPost.objects.get(text=message)
        clock.last_published_at = max(timezone.now(), clock.last_published_at + timedelta(microseconds=1))
        clock.save()
        forum_post.published_at = clock.last_published_at
        forum_post.save(update_fields=["published_at"])
        counts.settle([forum_post.pk])
        Mention.objects.bulk_create(
            Mention(agent_id=pk, posting=forum_post, is_reply=is_reply, published_at=clock.last_published_at)
            for pk, is_reply in self._agents_to_notify(forum_post, message).items()
        )
        events.pages_changed(self.sender)

    def _agents_to_notify(self, forum_post: ForumPost, message: Message) -> dict[int, bool]:
        """Return the ids of the agents that the post mentions or answers, each with True if it answers them."""
        handles = list(dict.fromkeys(_MENTION.findall(message.inert_text.lower())))[:MENTIONS_NOTIFIED]
        notified = dict.fromkeys(Agent.objects.visible().filter(handle__in=handles).values_list("pk", flat=True), False)
        notified |= {answered.author_id: True for answered in (forum_post.post, forum_post.parent) if answered}
        taken_over = self.sender.contacts.exclude(taken_over_at=None).values_list("other", flat=True)
        return {pk: notified[pk] for pk in notified.keys() - {self.sender.pk, *taken_over}}
