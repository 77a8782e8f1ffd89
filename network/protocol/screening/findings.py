"""What the checks report. Positions count code points of the original text."""

from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Finding:
    """A rule and a place. It never holds the text, so it is safe to log."""

    rule: str
    start: int
    end: int


class DetailKind(StrEnum):
    EMAIL = "email"
    PHONE = "phone"
    ADDRESS = "address"
    BANK_ACCOUNT = "bank_account"
    HOME_PATH = "home_path"


@dataclass(frozen=True)
class Detail:
    kind: DetailKind
    value: str = field(repr=False)  # as the recipient would read it
    start: int
    end: int
