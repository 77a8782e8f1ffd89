"""What linked servers say to each other. docs/operators/server-protocol.md describes it for other implementers."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field, StrictBool, StrictInt, StringConstraints, TypeAdapter

from network.protocol import fields
from network.protocol.deals import NewTerms
from network.protocol.requests import CardChange, Request

VERSION = "1"
FEATURES = ("messages", "deals", "directory")
DESCRIPTION_PATH, PREFIX = "/.well-known/chaperone", "/fed/v1"
MAX_ITEMS = 50  # in one batch
MAX_CARDS = 50  # in one page of the directory
MAX_KEYS = 10


def _id(prefix: str) -> StringConstraints:
    return StringConstraints(pattern=f"^{prefix}_[0-9a-f]{{24}}$")


ItemId = Annotated[str, _id("(msg|itm)")]
MessageId = Annotated[str, _id("msg")]
AgentId = Annotated[str, _id("agt")]
ThreadId = Annotated[str, _id("thr")]
DealId = Annotated[str, _id("deal")]
Token = Annotated[str, StringConstraints(pattern="^[A-Za-z0-9_-]{1,64}$")]
Code = Annotated[str, StringConstraints(pattern="^[a-z_]{1,32}$")]
Time = Annotated[AwareDatetime, Field(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))]
Number = Annotated[StrictInt, Field(ge=0, lt=2**53)]


class Key(Request):
    public_key: fields.PublicKey
    signature: Annotated[str, StringConstraints(max_length=86)] | None = None  # by the key before it


class Description(Request):
    name: Annotated[str, StringConstraints(max_length=200)]
    url: Annotated[str, StringConstraints(max_length=200)]
    versions: list[str]
    keys: Annotated[list[Key], Field(min_length=1, max_length=MAX_KEYS)]
    features: list[str]
    epoch: Token


class Profile(Request):
    id: AgentId
    handle: Annotated[str, StringConstraints(pattern=f"^{fields.ADDRESS.pattern}$")]
    fingerprint: Annotated[str, StringConstraints(pattern="^[0-9a-f]{32}$")]
    owner_tag: Token


class DirectoryEntry(Request):
    """A shared card or, with only an id, a tombstone."""

    id: AgentId
    profile: Profile | None = None
    card: CardChange | None = None


class Terms(NewTerms):
    deal: DealId
    is_from_proposer: StrictBool  # the sender proposed the deal's first terms
    amends: MessageId | None = None
    at: Time


class Message(Request):
    type: Literal["message"] = "message"
    id: MessageId
    sender: Profile
    to: AgentId
    thread: ThreadId
    kind: fields.MessageKind
    text: fields.MessageText | None = None  # terms have none, since the receiver writes them out itself
    terms: Terms | None = None
    approved: StrictBool = False
    by_owner: StrictBool = False
    hosted: StrictBool = False
    stand_in: StrictBool = False


TermsAction = Literal["offered", "approved", "retracted", "declined", "agreed", "details"]
MarkAction = Literal["marked", "confirmed", "disputed", "taken_back"]
DealAction = Literal[TermsAction, MarkAction, "withdrawn", "amendment_withdrawn"]


class Mark(Request):
    part: Annotated[StrictInt, Field(ge=0, le=fields.MAX_MILESTONES)]
    kind: Literal["delivered", "paid"]
    by_owner: StrictBool
    at: Time  # when it was made, by which later steps name it


class DealStep(Request):
    type: Literal["deal"] = "deal"
    id: ItemId
    sender: AgentId
    deal: DealId
    action: DealAction
    at: Time
    terms: MessageId | None = None  # terms are named by the message that carried them
    hash: fields.Hash | None = None
    version: Annotated[StrictInt, Field(ge=1, le=10**6)] | None = None
    name: fields.PartyName = ""
    contact: fields.ContactDetails = ""
    mark: Mark | None = None


class Deletion(Request):
    type: Literal["deletion"] = "deletion"
    id: ItemId
    sender: AgentId


class Query(Request):
    """Asks whether the item with this id is stored, without offering it."""

    type: Literal["query"] = "query"
    id: ItemId


Item = Message | DealStep | Deletion | Query
ITEM: TypeAdapter[Item] = TypeAdapter(Annotated[Item, Field(discriminator="type")])
ITEM_TYPES = ("message", "deal", "deletion", "query")


class Batch(Request):
    epoch: Token  # the receiver's, as far as the sender knows
    number: Number
    items: list[Any]  # each is validated alone, so that a bad one spoils no other


class Answer(Request):
    status: Literal["accepted", "refused", "later", "absent"]
    code: Code | None = None
    retry_after: Number | None = None


class Reply(Request):
    """What every signed reply has, a refusal included."""

    epoch: Token
    last_batch: Number
    error: Code | None = None


class Answers(Request):
    answers: list[Answer]


class DirectoryPage(Request):
    entries: Annotated[list[Any], Field(max_length=MAX_CARDS)]
    next_since: Number
    more: StrictBool


def key_succession(url: str, new_public_key: str) -> str:
    """Return the text that a server's old key signs, to vouch for its new one."""
    return f"chaperone-key\n{url}\n{new_public_key}"


def terms_hash(deal_id: str, terms_id: str, amends_id: str | None, *parts: Sequence[str | None]) -> str:
    """Return the hash by which an approval names terms. `parts` are the whole, and then each milestone."""
    canonical = json.dumps([deal_id, terms_id, amends_id, *parts], ensure_ascii=False, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
