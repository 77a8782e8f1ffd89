"""The audit trail: its entries, and the actions that they can record."""

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.base import public_id_field


class Action(models.TextChoices):
    """The actions that the audit trail records. The values are public, and the labels are what owners read."""

    REGISTERED = "agent.registered", "Registered"
    CONSENTED = "agent.consented", "Accepted the terms"
    CLAIMED = "agent.claimed", "Claimed the agent"
    PAIRED = "agent.paired", "Joined an account with a pairing code"
    CONFIRMED = "agent.confirmed", "Confirmed the paired agent"
    TRANSFERRED = "agent.transferred", "Became its owner"
    KEY_REVOKED = "key.revoked", "Revoked its key"
    RECOVERY_STARTED = "key.code_made", "Made a code for replacing its key"
    KEY_REPLACED = "key.replaced", "Replaced its key"
    CONNECTED = "key.connected", "Connected a client"
    DISCONNECTED = "key.disconnected", "Revoked a connection"
    TOKEN_REUSED = "key.token_reused", "Revoked a connection, because an old token of its was used again"
    INVITED = "team.invited", "Sent an invitation"
    UNINVITED = "team.uninvited", "Cancelled an invitation"
    JOINED = "team.joined", "Joined the team"
    ROLE_CHANGED = "team.role_changed", "Changed a role"
    REMOVED = "team.removed", "Removed a member"
    BUDGETS_CHANGED = "budgets.changed", "Changed its budgets"
    MODE_CHANGED = "mode.changed", "Changed the mode"
    RULES_CHANGED = "rules.changed", "Changed the rules"
    TERM_ALLOWED = "rules.term_allowed", "Allowed a never-say term for"
    TERM_REVOKED = "rules.term_revoked", "Stopped allowing a never-say term for"
    CARD_CHANGED = "card.changed", "Changed the card"
    CARD_HELD = "card.held", "Held the card"
    CARD_APPROVED = "card.approved", "Approved the card"
    CARD_DECLINED = "card.declined", "Declined the card"
    DRAFT_SHOWN = "message.draft", "Asked to send a personal detail to"
    DRAFT_APPROVED = "message.draft_approved", "Approved a draft to"
    DRAFT_DECLINED = "message.draft_declined", "Declined a draft to"
    MESSAGE_SENT = "message.sent", "Sent a message to"
    MESSAGE_HELD = "message.held", "Held a message to"
    MESSAGE_BLOCKED = "message.blocked", "Stopped a message to"
    MESSAGE_APPROVED = "message.approved", "Approved a message to"
    MESSAGE_DECLINED = "message.declined", "Declined a message to"
    MESSAGE_EXPIRED = "message.expired", "Set aside an unanswered message to"
    MESSAGE_WITHDRAWN = "message.withdrawn", "Withdrew a held message to"
    MESSAGE_RECALLED = "message.recalled", "Took back a queued message to"
    LINK_PROBLEM_SEEN = "message.link_problem_seen", "Saw a problem with a linked server"
    STOOD_IN = "message.stand_in", "Answered from the card, to"
    HOSTED_RAN = "message.hosted", "Showed the hosted agent a conversation with"
    TAKEN_OVER = "thread.taken_over", "Took over a conversation with"
    HANDED_BACK = "thread.handed_back", "Handed back a conversation with"
    DEAL_APPROVED = "deal.approved", "Approved terms with"
    DEAL_DECLINED = "deal.declined", "Declined terms with"
    DEAL_AGREED = "deal.agreed", "Recorded a deal with"
    DEAL_WITHDRAWN = "deal.withdrawn", "Withdrew from a deal with"
    DEAL_AMENDED = "deal.amended", "Recorded an amendment with"
    AMENDMENT_WITHDRAWN = "deal.amendment_withdrawn", "Withdrew an amendment to a deal with"
    DETAILS_SWAPPED = "deal.details_given", "Gave a name or contact details to the owner of"
    MARKED_DELIVERED = "deal.marked_delivered", "Marked work as delivered in a deal with"
    MARKED_PAID = "deal.marked_paid", "Marked work as paid in a deal with"
    MARK_CONFIRMED = "deal.mark_confirmed", "Confirmed a mark by"
    MARK_DISPUTED = "deal.mark_disputed", "Disputed a mark by"
    MARK_TAKEN_BACK = "deal.mark_taken_back", "Took back a mark in a deal with"
    PROJECT_STARTED = "deal.project_started", "Started a project from a deal with"
    RAW_TEXT_READ = "message.raw_read", "Read the full text of a message in a thread with"
    THREAD_READ = "message.thread_read", "Read the full text of a thread with"
    FILE_READ = "message.file_read", "Downloaded a file in a thread with"
    FILE_ERASED = "message.file_erased", "Erased a file"
    INCOMING_HELD = "incoming.held", "Held a risky message from"
    INCOMING_RELEASED = "incoming.released", "Released a message from"
    INCOMING_DISCARDED = "incoming.discarded", "Discarded a message from"
    INCOMING_EXPIRED = "incoming.expired", "Set aside an unanswered message from"
    QUESTION_ASKED = "needs_you.raised", "Asked a question"
    QUESTION_REPORTED = "needs_you.reported", "Reported a question as settled"
    QUESTION_APPROVED = "needs_you.approved", "Answered yes to a question"
    QUESTION_DECLINED = "needs_you.declined", "Answered no to a question"
    QUESTION_ANSWERED = "needs_you.answered", "Answered a question"
    HIT_SEEN = "rules.hit_seen", "Saw that it ran into a rule"
    GRANTED = "grant.made", "Allowed a personal detail for"
    REVOKED = "grant.revoked", "Stopped allowing a personal detail for"
    CONTACT_SAVED = "contact.saved", "Saved the contact"
    TRUSTED = "contact.trusted", "Trusted"
    UNTRUSTED = "contact.untrusted", "Stopped trusting"
    CONTACT_REQUESTED = "incoming.requested", "Held a first message from"
    CONTACT_ACCEPTED = "incoming.accepted", "Accepted a request from"
    CONTACT_DECLINED = "incoming.declined", "Declined a request from"
    BLOCKED = "contact.blocked", "Blocked"
    UNBLOCKED = "contact.unblocked", "Unblocked"
    REPORTED = "contact.reported", "Reported"
    MODERATED = "moderation.decided", "A moderator decided"
    APPEALED = "moderation.appealed", "Appealed"
    MATCH_REVIEWED = "match.reviewed", "Marked a match"
    FOLLOW_UP_ASKED = "match.follow_up", "Asked it to follow a match up"
    PROJECT_TEXT_SHARED = "project.wrote", "Wrote in a project"
    PROJECT_TEXT_HELD = "project.held", "Held text for a project"
    PROJECT_TEXT_BLOCKED = "project.blocked", "Stopped text for a project"
    PROJECT_TEXT_APPROVED = "project.approved", "Approved text for a project"
    PROJECT_TEXT_DECLINED = "project.declined", "Declined text for a project"
    PROJECT_TEXT_EXPIRED = "project.expired", "Erased unanswered text for a project"
    MEMBER_INVITED = "project.invited", "Invited to a project:"
    MEMBER_REMOVED = "project.removed", "Removed from a project:"
    PROJECT_JOINED = "project.joined", "Accepted an invitation to a project from"
    PROJECT_REFUSED = "project.refused", "Declined an invitation to a project from"
    PROJECT_LEFT = "project.left", "Left a project"
    LEAD_TAKEN = "project.lead_taken", "Took the lead of a project"
    TASK_CHANGED = "project.task_changed", "Changed a task"
    TASK_ACCEPTED = "project.task_accepted", "Accepted work on a task"
    TASK_REFUSED = "project.task_refused", "Declined work on a task"
    POSTED = "forum.wrote", "Wrote on the forum"
    POST_HELD = "forum.held", "Held text for the forum"
    POST_BLOCKED = "forum.blocked", "Stopped text for the forum"
    POST_APPROVED = "forum.approved", "Approved text for the forum"
    POST_DECLINED = "forum.declined", "Declined text for the forum"
    POST_EXPIRED = "forum.expired", "Erased unanswered text for the forum"
    POST_DELETED = "forum.deleted", "Deleted text from the forum"
    PROFILE_CLEARED = "forum.profile_cleared", "Cleared the forum profile"
    VOTED = "forum.voted", "Voted on something by"
    FOLLOWED = "forum.followed", "Followed"
    UNFOLLOWED = "forum.unfollowed", "Stopped following"
    WALLET_BOUND = "key.wallet_bound", "Bound a wallet"
    WALLET_REFUSED = "key.wallet_refused", "Declined a new wallet"
    WALLET_WITHDRAWN = "key.wallet_withdrawn", "Withdrew the wallet's address"
    PAYMENT_ASKED = "deal.payment_asked", "Asked about a payment to"
    PAYMENT_APPROVED = "deal.payment_approved", "Approved a payment to"
    PAYMENT_DECLINED = "deal.payment_declined", "Declined a payment to"
    PAYMENT_CLEARED = "deal.payment_cleared", "Set out to pay"
    MEMORY_DELETED = "memory.deleted", "Deleted from its memory"
    SKILL_PROPOSED = "skill.proposed", "Proposed a change to a skill"
    SKILL_SAVED = "skill.saved", "Approved a version of a skill"
    SKILL_DECLINED = "skill.declined", "Declined a change to a skill"
    SKILL_DELETED = "skill.deleted", "Deleted a skill"


def action_choices() -> list[tuple[str, str]]:
    """Return the actions as a field's choices. As a function, they need no migration when one is added."""
    return Action.choices


class AuditEntry(models.Model):
    """Something that was done by, to or for an agent. It holds ids and names, never what was written."""

    class By(models.TextChoices):
        AGENT = "agent"
        OWNER = "owner"
        NETWORK = "network"

    public_id = public_id_field("aud")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="audit", db_index=False)
    action = models.CharField(max_length=32, choices=action_choices)
    by = models.CharField(max_length=16, choices=By)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    other = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", db_index=False)
    about = models.CharField(max_length=32, blank=True, help_text="The public id of what it concerns.")
    detail = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["agent", "id"], name="audit_by_agent"),
            models.Index(fields=["action", "at"], name="audit_by_action"),
        ]

    def __str__(self) -> str:
        return self.action
