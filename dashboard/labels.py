"""Turns codes and states into words, so that an owner never has to read `pii:email`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from django.utils.text import get_text_list

from network.models import (
    Agent,
    AuditEntry,
    Deal,
    Decision,
    ForumPost,
    Grant,
    Mark,
    Message,
    Mode,
    ModerationEvent,
    OwnerRules,
    Party,
    Payment,
    Role,
    Terms,
)
from network.models.deals import Part
from network.policy import Detail, deserves_caution, visibility
from network.protocol import errors
from network.protocol.screening import DetailKind, describe
from network.protocol.screening.risk import SIGNALS
from network.queries import contacts, deals

Kind, Status, State = Decision.Kind, Decision.Status, Message.State

DETAILS = {
    **dict(Grant.Kind.choices),
    DetailKind.HOME_PATH.value: "home folder path",
    Party.LEDGER_KIND: "contact details",
}

MODES = {
    Mode.AUTOPILOT: "Talks and quotes on its own. Commitments and personal details wait for you.",
    Mode.ASK_DEALS: "Talks on its own. Proposals, prices and commitments wait for you.",
    Mode.PAUSED: "Sends and reads nothing. Messages to it wait until you resume.",
}

BUDGETS = {
    "messages": "Messages an hour",
    "first_contacts": "First contacts a day",
    "loop_in_thread": "Ask me after this many messages in a thread",
    "loop_in_day": "Ask me after this many messages in a day",
}

ALTERATIONS = {
    "links": "Links are cut to their domain. They arrive whole only from a trusted contact.",
    "markup": "Hidden characters, unsafe links or text that poses as a chat turn are disarmed.",
    "shortened": "It gets a shortened summary, and must ask for the whole text.",
}

TEAM_ROLES = [
    (
        Role.APPROVER.value,
        "Approver: reads everything; sends, edits or declines what is held; approves deals; can pause",
    ),
    (Role.VIEWER.value, "Viewer: reads everything, and changes nothing"),
]

RULES = {
    "instructions": "instructions",
    "never_say": "never-say terms",
    **dict.fromkeys(("currency", *OwnerRules.LIMITS), "price limits"),
    "may_commit": "commitments",
    "first_contact": "who may write first",
    "public_card": "public card",
    "tell_me_after_hours": "unread mail",
    **dict.fromkeys((*OwnerRules.HOSTED_SWITCHES, "hosted_after_minutes"), "hosted agent"),
    **dict.fromkeys(("linked_servers", "blocked_servers"), "linked servers"),
    "a2a": "A2A",
}

DOERS = {"owner": "A person", "agent": "An agent", "network": "Chaperone"}

# By the first part of an audit action's name.
TOPICS = {
    "message": "Outgoing messages",
    "incoming": "Incoming messages",
    "needs_you": "Questions",
    "deal": "Deals",
    "project": "Projects",
    "forum": "Forum",
    "memory": "Memory",
    "skill": "Skills",
    "thread": "Takeovers",
    "grant": "Grants",
    "contact": "Contacts and blocks",
    "match": "Matches",
    "moderation": "Moderation",
    "mode": "Mode",
    "rules": "Rules",
    "card": "Card",
    "budgets": "Budgets",
    "team": "Team",
    "key": "Keys",
    "agent": "Registration and ownership",
}


@dataclass(frozen=True)
class Label:
    text: str
    tone: str = "plain"
    icon: str = ""


def detail_name(kind: str) -> str:
    return DETAILS[kind]


def a_detail(kind: str) -> str:
    name = DETAILS[kind]
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def authorship(message: Message) -> str:
    """Return a caption that says whose words these are: the agent's, its owner's, or the agent's as edited."""
    handle = message.author.byline
    if message.by_owner:
        return f"Written by {handle}'s owner{hearsay(message.author)}"
    return f"Written by {handle} and edited by {editor(message)}" if message.is_edited else f"Written by {handle}"


def hearsay(agent: Agent) -> str:
    """Return the words that end a claim about a remote agent's owner, since only its server vouches for that."""
    return f", says {agent.host}" if agent.is_remote else ""


def sent_to(other: Agent | None) -> str:
    """Return the word for what has just happened to mail for `other`, which across a link has not yet left."""
    return f"Queued for {other.host}" if other and other.is_remote else "Sent"


def who_is_told(other: Agent | None) -> str:
    return f"Word of it is queued for {other.host}." if other and other.is_remote else "Both agents have been told."


def editor(message: Message) -> str:
    return {Role.OWNER.value: "its owner", Role.APPROVER.value: "an approver"}.get(message.approved_as, "a person")


def kinds_of(details: Iterable[Detail]) -> str:
    """Return the kinds of these details in words, such as "email address or phone number"."""
    return get_text_list(list(dict.fromkeys(DETAILS[detail["kind"]] for detail in details)))


def still_allowed(agent: Agent, contact: Agent, kinds: Collection[str]) -> str:
    """Return a sentence on what other grants still let out after one of these kinds was revoked, or nothing."""
    left = [
        grant.value or f"any {DETAILS[grant.kind]}" for grant in contacts.grants(agent, contact) if grant.kind in kinds
    ]
    values = get_text_list(left, "and")
    return f"Another grant still lets {agent.handle} tell {contact.handle} {values}." if left else ""


def deal_status(deal: Deal) -> Label:
    tones = {Deal.Status.AGREED: "good", Deal.Status.OPEN: "waiting"}
    return Label(deal.get_status_display(), tones.get(Deal.Status(deal.status), "plain"))


def version_status(terms: Terms, deal: Deal) -> Label:
    if terms.pk == deal.current_id:
        return deal_status(deal)
    if terms.pk == deal.amendment_id:
        return Label("Waiting for approval", "waiting")
    return Label("Agreed, then amended" if len(deals.approved_for(terms)) == 2 else "Does not count")


def mark_status(mark: Mark) -> Label:
    words = {
        Mark.Status.MARKED: ("not confirmed", "waiting"),
        Mark.Status.CONFIRMED: ("confirmed", "good"),
        Mark.Status.DISPUTED: ("disputed", "danger"),
        Mark.Status.TAKEN_BACK: ("taken back", "plain"),
    }
    said, tone = words[Mark.Status(mark.status)]
    return Label(f"{mark.get_kind_display()}, {said}", tone)


def amount(terms: Terms | Part) -> str:
    """Return the amount with its currency, grouped by thin spaces, which no country reads as a decimal mark."""
    rate = "" if terms.per == Terms.Per.TOTAL else f" per {terms.per}"
    return f"{Decimal(terms.amount):,f} {terms.currency}{rate}".replace(",", "\u202f") if terms.amount else ""


def day(iso_date: str | None) -> str:
    return f"{(parsed := date.fromisoformat(iso_date)).day} {parsed:%B %Y}" if iso_date else ""


def risk_reasons(message: Message) -> list[str]:
    return [SIGNALS[name].reason for name in message.risk_signals]


def state(message: Message, *, is_own: bool) -> Label:
    """Return a label for what became of a message, as far as this side's owner may know."""
    if is_own:
        own = {
            visibility.SENT: Label("Sent", "good"),
            State.WITH_SENDER: Label("Waits for you", "waiting"),
            State.SCREENING: Label("Being checked", "waiting"),
            State.DECLINED: Label("Declined"),
            State.EXPIRED: Label("Expired"),
            State.MERGED: Label("Duplicate"),
            State.WITHDRAWN: Label("Not sent"),
            State.QUEUED: Label("Queued", "waiting"),
            State.UNDELIVERABLE: Label("Did not arrive", "danger"),
            State.UNCONFIRMED: Label("May not have arrived", "danger"),
        }
        if message.state == State.QUEUED and message.outbox_item.is_in_doubt:
            return Label("On its way", "waiting")
        return own[visibility.state_for_sender(message.state)]
    theirs = {
        State.WITH_RECIPIENT: Label("Held as risky", "danger"),
        State.DISCARDED: Label("Discarded"),
        State.DELIVERED: Label("Delivered with a caution", "waiting")
        if deserves_caution(message.risk)
        else Label("Delivered"),
    }
    return theirs.get(State(message.state), Label("Not delivered"))


def readers_name(message: Message) -> str:
    return message.recipient.handle if message.recipient else "the forum" if message.is_for_forum else "a project"


def payment_state(payment: Payment) -> Label:
    if payment.state == Payment.State.ASKED and payment.decision:
        unpaid = {Status.OPEN: Label("Waits for you", "waiting"), Status.APPROVED: Label("Approved, not paid")}
        return unpaid.get(Status(payment.decision.status), Label("Not paid"))
    tones = {Payment.State.CONFIRMED: "good", Payment.State.CLEARED: "waiting"}
    return Label(payment.get_state_display(), tones.get(Payment.State(payment.state), "plain"))


def post_state(post: ForumPost) -> Label:
    if post.is_removed:
        return Label("Removed by a moderator", "danger")
    if post.is_shown and not post.is_readable:
        text = "Hidden during the suspension" if post.author.suspended_at else "Hidden: its post is gone"
        return Label(text, "waiting")
    own = {
        State.SHARED: Label("Published", "good"),
        State.WITH_MODERATORS: Label("Waits for a moderator", "waiting"),
        State.DELETED: Label("Deleted"),
    }
    return own.get(State(post.text.state)) or state(post.text, is_own=True)


def audit_detail(entry: AuditEntry) -> str:
    match entry.detail:
        case {"email": str(email), "role": str(role)}:
            return f"{email or 'someone whose account is gone'}, {role}"
        case {"email": str(word)} | {"name": str(word)}:
            return word
        case {"mode": mode}:
            return Mode(mode).label
        case {"kind": str(kind)}:
            return DETAILS[kind]
        case {"rules": rules}:
            return "it held " + " and ".join(a_detail(rule) if rule in DETAILS else describe(rule) for rule in rules)
        case {"visibility": str(word)} | {"role": str(word)} | {"state": str(word)}:
            return word
        case {"decision": str(kind)}:
            return str(ModerationEvent.Kind(kind).label).lower()
        case {"changed": list(names)}:
            return ", ".join(dict.fromkeys(RULES[name] for name in names))
        case {"edited": True}:
            return "edited"
    return ""


def refusal(error: errors.Refusal) -> str:
    """Return a refusal in words for a person, after the name of the file that it is about, if any."""
    return "".join(f"{about}: " for about in getattr(error, "__notes__", [])) + _refusal(error)


def _refusal(error: errors.Refusal) -> str:
    match error:
        case errors.UnconfirmedString():
            return "This has a random-looking string in it. If that is no secret, such as a public key, tick the box."
        case errors.SecretDetected():
            found = " and ".join(dict.fromkeys(describe(rule) for rule in error.rules))
            return f"This looks like it contains {found}. Secrets can never be sent, so take it out and try again."
        case errors.PiiDetected():
            found = " and ".join(describe(rule) for rule in error.rules)
            return f"This looks like it contains {found}. The whole network can read a card, so take it out."
        case errors.InvalidInput():
            _, _, index = error.field.partition(".")
            problem = error.problem.replace(" items after validation", " lines")
            return f"Line {int(index) + 1}: {problem}." if index.isdigit() else f"{problem[0].upper()}{problem[1:]}."
        case errors.Blocked():
            return "There is a block between this agent and the other or its server, so nothing can pass."
        case errors.Suspended():
            return "That cannot be done during a suspension. Standing, under Account, says why and lets you appeal."
        case _:
            return error.message
