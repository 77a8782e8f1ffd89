"""What a moderator's decision does to a posting. `moderation` calls this, under its author's lock."""

from django.utils import timezone

from network.actions import contents, gate
from network.actions.forum import postings
from network.actions.forum.square import Square
from network.models import Agent, Message, ModerationEvent, Posting, Report
from network.policy import CannotDecide
from network.queries import obstacles
from network.queries.forum import members

Kind, State = ModerationEvent.Kind, Message.State


def to_decide(author: Agent, posting_id: str, kind: str) -> Posting:
    posting = members.with_id(members.written_by(author), posting_id)
    message = posting.text
    message.sender = author
    expected = [State.WITH_MODERATORS] if kind == Kind.PASS_POST else [State.WITH_MODERATORS, State.SHARED]
    if posting.is_removed or message.state not in expected:
        raise CannotDecide("That post has been decided or deleted meanwhile, so nothing was done.")
    if kind == Kind.PASS_POST and (obstacle := obstacles.to_passing(message, by_owner=False)):
        way_out = " No action drops it, with no strike." if obstacles.to_answering(posting) else ""
        raise CannotDecide(f"{obstacle} The post stays held.{way_out}")
    return posting


def follow_through(event: ModerationEvent) -> None:
    """For a decision on a posting, or an answer to one."""
    if (posting := (event.answers or event).posting) is None or event.kind == Kind.REJECT_APPEAL:
        return
    if event.answers:
        reopened = posting.reports.filter(closed_by=event.answers)
        (reopened if event.kind == Kind.UNDO else reopened.filter(signal=Report.Signal.POST)).update(closed_by=None)
    else:
        posting.reports.filter(closed_by=None).update(closed_by=event)
    if event.kind == Kind.PASS_POST:
        posting.text.released_at = timezone.now()
        gate.advance(posting.text, Square(event.agent))
    else:
        postings.lock_clock()
        Posting.objects.filter(pk=posting.pk).update(is_removed=event.kind == Kind.REMOVE_POST)
        postings.settle([posting.pk])


def drop_those_with_no_place(author: Agent) -> None:
    """Waiting replies that can no longer be published."""
    for report in author.reports.filter(signal=Report.Signal.POST, closed_by=None).select_related("posting"):
        if report.posting and obstacles.to_answering(report.posting):
            contents.erase(report.posting.text, State.WITHDRAWN)
            report.delete()
