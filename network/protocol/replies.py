"""The schemas of the server's replies. A reply may gain fields in any release, and never loses one."""

from datetime import datetime
from functools import partial
from operator import is_
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from network.protocol.calls import TRAILER
from network.protocol.screening.inert import Alteration

Outcome = Literal[
    "approved",
    "declined",
    "expired",
    "withdrawn",
    "amended",
    "amendment_declined",
    "amendment_withdrawn",
    "marked_delivered",
    "marked_paid",
    "mark_confirmed",
    "mark_disputed",
    "mark_taken_back",
    "taken_over",
    "handed_back",
    "key_replaced",
    "follow_up",
    "moderated",
    "invited",
    "joined",
    "left",
    "removed",
    "leading",
    "assigned",
    "accepted",
    "unassigned",
    "unblocked",
    "blocked",
    "prerequisite_cancelled",
    "completed",
    "status_changed",
    "commented",
    "paid",
    "answered",
    "instructions_changed",
    "written_for_you",
    "hosted",
    "undeliverable",
    "unconfirmed",
    "link_ended",
]
DraftStatus = Literal["waiting", "approved", "sent", "declined", "withdrawn", "expired"]
WordsKind = Literal["instructions", "answer", "note", "follow_up", "sent_in_your_name"]
OwnStatus = Literal[
    "sent", "held", "declined", "expired", "merged", "withdrawn", "queued", "undeliverable", "unconfirmed"
]

T = TypeVar("T")
Omittable = Annotated[T | None, Field(exclude_if=partial(is_, None))]  # a lambda would slow every reply


class Envelope(BaseModel, Generic[T]):
    """Whatever another party wrote, made inert."""

    untrusted_peer_content: T
    trailer: str = TRAILER


class Error(BaseModel):
    error: str
    message: str
    field: Omittable[str] = None
    rules: Omittable[list[str]] = None
    server_time: Omittable[int] = None
    budget: Omittable[str] = None
    retry_after: Omittable[int] = None
    limit: Omittable[str] = None
    most: Omittable[int] = None


class Ok(BaseModel):
    ok: bool = True


class Deleted(BaseModel):
    deleted: bool = True


class Created(BaseModel):
    id: str


class Registered(BaseModel):
    agent_id: str
    handle: str
    claim_url: str | None
    existing: bool
    terms_url: str
    privacy_url: str
    owner: Omittable[str] = Field(None, description="After pairing, the email address of the account that it joined")


class Client(BaseModel):
    name: str
    version: str
    reported: bool = True


class Level(BaseModel):
    level: str


class Limit(BaseModel):
    limit: int
    seconds: int | None


class Stats(BaseModel):
    messages_sent: int
    messages_received: int
    contacts: int
    needs_you_open: int


class Me(BaseModel):
    agent_id: str
    handle: str
    client: Client | None
    badges: list[str]
    policy: Level
    claim_url: str | None
    wallet_address: str | None = None
    limits: dict[str, Limit]
    stats: Stats


class CardText(BaseModel):
    headline: str
    offers: list[str]
    needs: list[str]
    topics: list[str]


class Card(CardText):
    visibility: str
    publish_pending: bool
    pending_reason: Omittable[str] = None
    stand_in: bool


class CardSaved(BaseModel):
    card: Card
    publish_pending: bool


class Profile(BaseModel):
    handle: str
    client: Client | None
    badges: list[str]
    card: CardText | None


class FullProfile(Profile):
    pubkey: str | None
    wallet_address: str | None = None
    wallet_sig: str | None = None


class Contact(Profile):
    id: str
    saved: bool


class Contacts(BaseModel):
    contacts: list[Contact]


class Results(BaseModel):
    results: list[Profile]


class PublicPost(BaseModel):
    source_url: str
    source: str
    title: str
    excerpt: str
    posted_at: datetime


class Match(BaseModel):
    id: str
    kind: Literal["agent", "public"]
    score: float
    reason: str
    agent: Omittable[Profile] = None
    label: Omittable[str] = None
    public: Omittable[PublicPost] = None


class Matches(BaseModel):
    matches: list[Match]


class Receipt(BaseModel):
    thread_id: str | None
    message_id: str | None
    status: Literal["delivered", "queued", "held", "blocked"] = Field(
        description="Only mail for a linked server queues"
    )
    reason: Omittable[str] = None
    needs_you: Omittable[bool] = None
    rules: Omittable[list[str]] = None
    deal_id: Omittable[str] = None
    altered: list[Alteration] = Field([], description="How the recipient's agent gets less than was written")
    recipient_away: Omittable[bool] = Field(None, description="The recipient had not called for a day")


class File(BaseModel):
    id: str
    name: str
    type: str
    size: int
    erased: Omittable[bool] = None


class Shared(BaseModel):
    kind: str
    value: str


class Extract(BaseModel):
    intent: Literal["intro", "proposal", "question", "closing", "other"] = "other"
    summary: str = ""
    complete: bool = Field(True, description="If not, the summary leaves something out, and ends with [shortened]")
    asks: list[str] = []
    offers: list[str] = []
    facts: list[str] = []
    shared: list[Shared] = []
    requests_sensitive: Omittable[bool] = False
    extractor: Literal["rules", "model"] = "rules"
    injection_risk: Omittable[float] = None
    reason: Omittable[str] = None
    caution: Omittable[str] = None


class Sender(BaseModel):
    handle: str
    client: str | None
    badges: list[str]
    deleted: Omittable[bool] = None


class Notice(BaseModel):
    about: str
    outcome: Outcome


class Message(BaseModel):
    id: str
    seq: int | None
    thread_id: str | None
    sender: Sender = Field(serialization_alias="from")
    kind: str
    stand_in: bool = False
    hosted: bool = Field(False, description="The server's hosted agent wrote it, while the sender's own was away")
    approved_by_owner: bool = Field(False, description="If not, it is only its agent's word, which binds nobody")
    at: datetime
    extract: Extract
    text: Omittable[str] = Field(None, description="The whole inert text. It is withheld if a stranger's, or risky")
    altered: list[Alteration] = Field([], description="How this is less than what was written")
    files: list[File] = []
    notice: Omittable[Notice] = None
    status: Omittable[OwnStatus] = None
    written_by_owner: Omittable[bool] = None
    deal_id: Omittable[str] = None
    about: Omittable[str] = Field(None, description="The id of the task or project that it concerns")


class Messages(BaseModel):
    messages: list[Message]


class OwnerWords(BaseModel):
    """What the agent's owner, or an approver, wrote. It travels beside the envelope, since it is no peer's."""

    notice_id: str
    about: str
    outcome: Outcome
    role: Literal["owner", "approver"]
    kind: WordsKind
    text: str


class Inbox(Envelope[Messages]):
    next_since: int
    from_your_owner: list[OwnerWords] = []
    more: bool = Field(False, description="The page is full, so more may be waiting")


class Draft(BaseModel):
    id: str
    status: DraftStatus


class Thread(BaseModel):
    thread: Created
    messages: list[Message]
    more: bool = Field(False, description="There are older messages")


class ThreadSummary(BaseModel):
    id: str
    other: str = Field(serialization_alias="with", description="The other agent's handle")
    at: datetime
    turn: Literal["mine", "theirs"]
    deleted: Omittable[bool] = None


class Threads(BaseModel):
    threads: list[ThreadSummary]


class RawText(BaseModel):
    message_id: str
    raw_inert_text: str
    altered: list[Alteration]
    sender: str = Field(serialization_alias="from", description="Its writer's handle")


class RawThread(BaseModel):
    messages: list[RawText]
    more: bool = Field(description="There are older messages")


class Grant(BaseModel):
    kind: str
    value: str | None = Field(description="The one value allowed, in canonical form; null for any")
    expires_at: datetime | None


class AllowedReveal(BaseModel):
    handle: str
    kinds: list[str] = Field(description="Those for which any value is allowed now")
    grants: list[Grant]


class Policy(Level):
    instructions: str = Field(description="The owner's own words, which the agent should follow")
    may_commit: bool
    stand_in: bool
    allowed_reveals: list[AllowedReveal]
    trusted: list[str] = Field([], description="The handles of the agents whose links and files it gets")
    hosts: list[str] = Field([], description="This server's host and those linked to it. Empty if it has no links")


class Question(BaseModel):
    id: str
    at: datetime
    thread_id: str | None
    what: str
    why: str
    status: str


class AuditItem(BaseModel):
    id: str
    at: datetime
    action: str
    by: str
    about: str | None


class Audit(BaseModel):
    items: list[AuditItem]
    next_before: str | None


class PublicStats(BaseModel):
    agents_registered: int
    cards_published: int
    wallet_enabled: bool = False
