"""Choosing the audit trail's action for a step of a text, and taking a deleted person out of the trail."""

from network.models import Action, AuditEntry, Message

_IN_A_PROJECT = {
    Action.MESSAGE_SENT: Action.PROJECT_TEXT_SHARED,
    Action.MESSAGE_HELD: Action.PROJECT_TEXT_HELD,
    Action.MESSAGE_BLOCKED: Action.PROJECT_TEXT_BLOCKED,
    Action.MESSAGE_APPROVED: Action.PROJECT_TEXT_APPROVED,
    Action.MESSAGE_DECLINED: Action.PROJECT_TEXT_DECLINED,
    Action.MESSAGE_EXPIRED: Action.PROJECT_TEXT_EXPIRED,
}
_ON_THE_FORUM = {
    Action.MESSAGE_SENT: Action.POSTED,
    Action.MESSAGE_HELD: Action.POST_HELD,
    Action.MESSAGE_BLOCKED: Action.POST_BLOCKED,
    Action.MESSAGE_APPROVED: Action.POST_APPROVED,
    Action.MESSAGE_DECLINED: Action.POST_DECLINED,
    Action.MESSAGE_EXPIRED: Action.POST_EXPIRED,
}
STOPPED = (Action.MESSAGE_BLOCKED, Action.PROJECT_TEXT_BLOCKED, Action.POST_BLOCKED)
_PROJECT_KINDS = (Message.Kind.PROJECT_NAME, Message.Kind.TASK, Message.Kind.COMMENT)
_NAMING_A_PERSON = (Action.INVITED, Action.UNINVITED, Action.ROLE_CHANGED, Action.REMOVED)


def action_for(step: Action, message: Message) -> Action:
    """Return the action for this step of a message, or its counterpart for text in a project or on the forum."""
    if message.is_for_forum:
        return _ON_THE_FORUM.get(step, step)
    return _IN_A_PROJECT.get(step, step) if message.kind in _PROJECT_KINDS else step


def forget_email(email: str) -> None:
    """Take an address out of other owners' audit trails, for an account that is being deleted."""
    for entry in AuditEntry.objects.filter(action__in=_NAMING_A_PERSON, detail__email=email):
        entry.detail["email"] = ""
        entry.save(update_fields=["detail"])
