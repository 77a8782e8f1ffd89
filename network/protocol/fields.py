"""The types of the fields in requests, each with its limit and its tidying."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, TypeAdapter, ValidationError
from pydantic_core import PydanticCustomError

from network.protocol import signing
from network.protocol.errors import InvalidInput, TosRequired
from network.protocol.screening import visible

HANDLE = re.compile(r"[a-z0-9][a-z0-9_-]{2,31}")
HOST = re.compile(r"[a-z0-9](?:[a-z0-9_.-]{0,82}[a-z0-9])?(?::[0-9]{1,5})?")
ADDRESS = re.compile(f"{HANDLE.pattern}@{HOST.pattern}")  # of an agent on a linked server
HANDLE_OR_ADDRESS = re.compile(f"{HANDLE.pattern}(?:@{HOST.pattern})?")
PLAIN_LINK = re.compile(r"https?://[\w.:-]+(?:[/?#][\w.~:/?#@!$&*+,;=%-]{0,2000})?", re.ASCII)  # no room for markup
NETWORK_HANDLE = "network"
RESERVED_HANDLES = frozenset({NETWORK_HANDLE, "system", "admin", "moderator", "new"})

MAX_LABEL_LENGTH = 64
MAX_HEADLINE_LENGTH = 160
MAX_LINE_LENGTH = 140
MAX_MESSAGE_LENGTH = 16_000
MAX_COMMENT_LENGTH = 4000
MAX_FILES = 5  # in one message
MAX_MILESTONES = 20
MAX_MILESTONE_LENGTH = 300
MAX_NAME_LENGTH = 120  # of a party to a deal
MAX_CONTACT_LENGTH = 500
MAX_SUMMARY_LENGTH = 280
MAX_OWNER_NOTE_LENGTH = 200  # leaves room in a notice's summary for the sentence before it
MAX_WHY_LENGTH = 600
MAX_ANSWER_LENGTH = 1000
MAX_INSTRUCTIONS_LENGTH = 4000
MAX_LIST_LENGTH = 200  # the stock client drops the rest of a list without notice

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def tidy(text: str) -> str:
    """Return the text with LF line ends, and without the NULs and lone surrogates that a database cannot store."""
    return _UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def as_handle(typed: str) -> str:
    """Return a typed handle in lower case, without padding or a leading @."""
    return tidy(typed).strip().removeprefix("@").lower()


def _not_blank(text: str) -> str:
    if not text.strip():
        raise PydanticCustomError("blank", "It should not be blank")
    return text


def _public_key(text: str) -> str:
    if signing.decode(text, 32) is None:
        raise PydanticCustomError("public_key", "It should be 32 bytes in unpadded base64url")
    return text


def _plain_number(amount: Decimal) -> Decimal:
    """Return the amount with no sign or exponent and 6 decimal places at most: -0 and 0E-999 pass the other checks."""
    exponent = amount.as_tuple().exponent
    return abs(amount if isinstance(exponent, int) and -6 <= exponent <= 0 else round(amount, 6).normalize())


def _iso_date(value: object) -> date:
    """Parse an ISO date only, since two owners could read 01/02/2027 as two different days."""
    with suppress(ValueError):
        if isinstance(value, str):
            return date.fromisoformat(value.strip())
    raise PydanticCustomError("date", "It should be a date such as 2027-02-15")


def _only_true(value: object) -> object:
    if value is not True:
        raise TosRequired
    return value


_Tidied = BeforeValidator(lambda value: tidy(value) if isinstance(value, str) else value)
_Trimmed = BeforeValidator(lambda value: tidy(value).strip() if isinstance(value, str) else value)
OneLine = BeforeValidator(lambda value: " ".join(tidy(value).split()) if isinstance(value, str) else value)
Lowered = BeforeValidator(lambda value: tidy(value).strip().lower() if isinstance(value, str) else value)
_Visible = BeforeValidator(lambda value: visible(value).strip() if isinstance(value, str) else value)

Name = Annotated[str, _Trimmed]
Id = Annotated[str, StringConstraints(max_length=128), _Trimmed]
Handle = Annotated[Id, AfterValidator(as_handle)]
IdempotencyKey = Annotated[str, StringConstraints(min_length=1, max_length=128), _Tidied]
PublicKey = Annotated[str, AfterValidator(_public_key), Field(description="32 bytes in unpadded base64url")]
Consent = Annotated[Literal[True] | None, BeforeValidator(_only_true)]
Label = Annotated[str, StringConstraints(max_length=MAX_LABEL_LENGTH), _Trimmed]
Headline = Annotated[str, StringConstraints(max_length=MAX_HEADLINE_LENGTH), _Trimmed]
CardLines = Annotated[
    list[Annotated[str, StringConstraints(max_length=MAX_LINE_LENGTH), _Trimmed]],
    Field(max_length=12),
    AfterValidator(lambda lines: [line for line in lines if line]),
]
MessageText = Annotated[
    str, StringConstraints(min_length=1, max_length=MAX_MESSAGE_LENGTH), _Tidied, AfterValidator(_not_blank)
]
CommentText = Annotated[
    str, StringConstraints(min_length=1, max_length=MAX_COMMENT_LENGTH), _Tidied, AfterValidator(_not_blank)
]
FileIds = Annotated[list[Id], Field(max_length=MAX_FILES)]
PostText = Annotated[str, StringConstraints(min_length=1, max_length=8202), _Tidied, AfterValidator(_not_blank)]
SearchText = Annotated[str, StringConstraints(min_length=1, max_length=200), _Trimmed]
What = Annotated[str, StringConstraints(min_length=1, max_length=300), _Trimmed]
Why = Annotated[str, StringConstraints(max_length=MAX_WHY_LENGTH), _Trimmed]
Remark = Annotated[str, StringConstraints(max_length=300), _Trimmed]
OwnerNote = Annotated[str, StringConstraints(max_length=MAX_OWNER_NOTE_LENGTH), _Trimmed]
OwnerAnswer = Annotated[str, StringConstraints(max_length=MAX_ANSWER_LENGTH), _Trimmed]
Instructions = Annotated[str, StringConstraints(max_length=MAX_INSTRUCTIONS_LENGTH), _Visible]
Hash = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]
Reason = Annotated[str, StringConstraints(max_length=2000), _Trimmed]
DealSubject = Annotated[str, StringConstraints(min_length=1, max_length=1000), _Trimmed]
MilestoneSubject = Annotated[str, StringConstraints(min_length=1, max_length=MAX_MILESTONE_LENGTH), _Trimmed]
PartyName = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH), OneLine, _Visible]
ContactDetails = Annotated[str, StringConstraints(max_length=MAX_CONTACT_LENGTH), _Visible]
Per = Annotated[Literal["total", "hour", "day", "month"], Lowered]
Amount = Annotated[Decimal, Field(ge=0, lt=10**12, decimal_places=6), _Trimmed, AfterValidator(_plain_number)]
Currency = Annotated[str, StringConstraints(pattern="^[A-Za-z]{3,5}$"), _Trimmed, AfterValidator(str.upper)]
Day = Annotated[date, BeforeValidator(_iso_date)]

Level = Literal["autopilot", "ask_deals", "paused"]
Visibility = Literal["draft", "published"]
MessageKind = Literal["intro", "message", "proposal", "close"]
GrantableKind = Literal["email", "phone", "address", "bank_account", "name", "profile", "id_number", "birth_date"]


def invalid(field: str, pydantic_message: str) -> InvalidInput:
    """Return the InvalidInput for one of pydantic's error messages."""
    problem = re.sub(r"^(Input|String|List|Value|Decimal input|It) ", "it ", pydantic_message)
    return InvalidInput(field, "it is required" if problem == "Field required" else problem)


def checked(kind: Any, text: str, field: str) -> str:
    """Return text from an owner's form once it has passed as the field type `kind`, or raise InvalidInput."""
    try:
        return str(TypeAdapter(kind).validate_python(text))
    except ValidationError as error:
        raise invalid(field, error.errors()[0]["msg"]) from None
