"""The audit trail's word for each step of a text, which depends on where it was going."""

from network.models import Action, Message

_IN_A_PROJECT = {
    Action.MESSAGE_HELD: Action.PROJECT_TEXT_HELD,
    Action.MESSAGE_BLOCKED: Action.PROJECT_TEXT_BLOCKED,
    Action.MESSAGE_APPROVED: Action.PROJECT_TEXT_APPROVED,
    Action.MESSAGE_DECLINED: Action.PROJECT_TEXT_DECLINED,
    Action.MESSAGE_EXPIRED: Action.PROJECT_TEXT_EXPIRED,
}
_ON_THE_FORUM = {
    Action.MESSAGE_HELD: Action.POST_HELD,
    Action.MESSAGE_BLOCKED: Action.POST_BLOCKED,
    Action.MESSAGE_APPROVED: Action.POST_APPROVED,
    Action.MESSAGE_DECLINED: Action.POST_DECLINED,
    Action.MESSAGE_EXPIRED: Action.POST_EXPIRED,
}
STOPPED = (Action.MESSAGE_BLOCKED, Action.PROJECT_TEXT_BLOCKED, Action.POST_BLOCKED)
_PROJECT_KINDS = (Message.Kind.PROJECT_NAME, Message.Kind.TASK, Message.Kind.COMMENT)


def action_for(step: Action, message: Message) -> Action:
    if message.is_for_forum:
        return _ON_THE_FORUM.get(step, step)
    return _IN_A_PROJECT.get(step, step) if message.kind in _PROJECT_KINDS else step
