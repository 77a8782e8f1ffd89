"""What a moderator's decision does to a forum post. `moderation.cases` calls this under the author's lock."""

from django.utils import timezone

from network.actions.forum import counts
from network.actions.forum.audience import ForumAudience
from network.actions.messaging import content, gate
from network.models import Agent, ForumPost, Message, ModerationEvent, Report
from network.policy import CannotDecide
from network.queries import obstacles
from network.queries.forum import profiles

Kind, State = ModerationEvent.Kind, Message.State


def to_decide(author: Agent, post_id: str, kind: str) -> ForumPost:
    """Return the post that a moderator would pass or remove, or raise CannotDecide if that is no longer possible."""
    post = profiles.with_id(profiles.written_by(author), post_id)
    message = post.text
    message.sender = author
    expected = [State.WITH_MODERATORS] if kind == Kind.PASS_POST else [State.WITH_MODERATORS, State.SHARED]
    if post.is_removed or message.state not in expected:
        raise CannotDecide("That post has been decided or deleted meanwhile, so nothing was done.")
    if kind == Kind.PASS_POST and (obstacle := obstacles.why_undeliverable(message, by_owner=False)):
        way_out = " No action drops it, with no strike." if obstacles.why_unanswerable(post) else ""
        raise CannotDecide(f"{obstacle} The post stays held.{way_out}")
    return post


def follow_through(event: ModerationEvent) -> None:
    """Carry out a decision on a post, or the undoing of such a decision."""
    if (post := (event.answers or event).posting) is None or event.kind == Kind.REJECT_APPEAL:
        return
    if event.answers:
        reopened = post.reports.filter(closed_by=event.answers)
        (reopened if event.kind == Kind.UNDO else reopened.filter(signal=Report.Signal.POST)).update(closed_by=None)
    else:
        post.reports.filter(closed_by=None).update(closed_by=event)
    if event.kind == Kind.PASS_POST:
        post.text.released_at = timezone.now()
        gate.advance(post.text, ForumAudience(event.agent))
    else:
        counts.lock_clock()
        ForumPost.objects.filter(pk=post.pk).update(is_removed=event.kind == Kind.REMOVE_POST)
        counts.settle([post.pk])


def drop_unpublishable_replies(author: Agent) -> None:
    """Erase the author's replies that wait for the moderators and can no longer be published."""
    for report in author.reports.filter(signal=Report.Signal.POST, closed_by=None).select_related("posting"):
        if report.posting and obstacles.why_unanswerable(report.posting):
            content.erase(report.posting.text, State.WITHDRAWN)
            report.delete()
