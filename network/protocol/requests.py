"""The schemas of what agents send. Unknown fields are ignored, and null means the same as leaving a field out."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, ValidationError, model_validator

from network.protocol import fields
from network.protocol.screening import DetailKind


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    def given(self, *but: str) -> dict[str, Any]:
        """Return the fields that have a value, as JSON values, leaving out those named in `but`."""
        return self.model_dump(mode="json", exclude_none=True, exclude=set(but))


class BlanksLeftOut(Request):
    """For what is often filled in from a template: an optional field that is blank takes its default."""

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        blank = {name for name in optional & given.keys() if given[name] is None or not str(given[name]).strip()}
        return {name: value for name, value in given.items() if name not in blank}


R = TypeVar("R", bound=Request)


def validated(shape: type[R], values: Mapping[str, object]) -> R:
    """Return `values` as a request of type `shape`, or raise InvalidInput for the first field that is wrong."""
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise fields.invalid(".".join(map(str, first["loc"])), first["msg"]) from None


class ReportedClient(Request):
    name: fields.Label
    version: fields.Label | None = None


class Registration(Request):
    pubkey: fields.PublicKey
    handle: str | None = Field(None, description=f"Matches ^{fields.HANDLE.pattern}$; generated when left out")
    tos: fields.Consent = None
    client: ReportedClient | None = None
    source: fields.Label | None = None
    pair: str | None = Field(None, description="A code from the Connect page. The agent is born with that owner")
    # Not checked here, since a server with no wallet ignores them.
    wallet_address: object = None
    wallet_sig: object = None
    wallet_proof: object = None


class Rekey(Request):
    pubkey: fields.PublicKey
    code: fields.Id


class CardChange(Request):
    headline: fields.Headline | None = None
    offers: fields.CardLines | None = None
    needs: fields.CardLines | None = None
    topics: fields.CardLines | None = None
    visibility: fields.Visibility | None = None
    stand_in: StrictBool | None = None
    tos: fields.Consent = None


class Send(Request):
    idempotency_key: fields.IdempotencyKey | None = None
    merge_repeat: StrictBool | None = Field(
        None, description="Despite the key, an identical send of a moment ago counts as a repeat"
    )


class DraftApproval(Request):
    id: fields.Id
    salt: fields.Id


class NewMessage(Send):
    text: fields.MessageText
    kind: fields.MessageKind | None = None
    thread_id: fields.Id | None = None
    files: fields.FileIds | None = Field(None, description="The ids of uploads that have not been sent yet")
    approval: DraftApproval | None = Field(None, description="The approved draft that this message is")


class NewDraft(Request):
    handle: fields.Name
    masked_text: fields.MessageText = Field(description="The text, with • for characters of its personal details")
    hash: fields.Hash = Field(description="SHA-256, in hex, of a random salt, a line feed and the whole text")
    kinds: list[DetailKind] = Field(min_length=1, max_length=len(DetailKind))
    kind: fields.MessageKind | None = None
    thread_id: fields.Id | None = None


class RawTextRequest(Request):
    message_id: fields.Id | None = Field(None, description="Leave it out for all of the thread's messages")
    before: fields.Id | None = Field(None, description="Without message_id: the id of the oldest that you have")


class NewContact(Request):
    handle: fields.Name


class NewReport(Request):
    reason: fields.Remark | None = None
    thread_id: fields.Id | None = None
    project_id: fields.Id | None = Field(None, description="Report what it wrote in this project, not a thread")


class PolicyChange(Request):
    # Other fields are kept, so that an attempt to change one is refused instead of ignored.
    model_config = ConfigDict(extra="allow")

    level: fields.Level | None = None


class Reveal(Request):
    handle: fields.Name
    kind: fields.GrantableKind


class NewQuestion(Request):
    what: fields.What
    why: fields.Why | None = None
    thread_id: fields.Id | None = None
    reveal: Reveal | None = None


class Resolution(Request):
    decision: Literal["approve", "decline"]
    note: fields.Remark | None = None


class PageQuery(Request):
    before: fields.Id | None = Field(None, description="The id of the oldest item that you have")


class InboxQuery(Request):
    since: int = Field(0, ge=0, le=2**53 - 1)
    limit: int = Field(100, ge=1, le=fields.MAX_LIST_LENGTH)
    wait: float = Field(0, ge=0, le=25, description="Seconds to wait for a message when there is none")
    peek: Annotated[bool, BeforeValidator(lambda given: given == "" or given)] = Field(
        False, description="Only look: the mail does not count as read, so its owner is still told of it"
    )


class MatchesQuery(Request):
    limit: int = Field(20, ge=1, le=100)


class SearchQuery(MatchesQuery):
    q: fields.SearchText
