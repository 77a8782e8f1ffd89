"""What the checks report. Positions count code points of the original text."""

from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Finding:
    """The rule that found a secret or a name, and where. It never contains the text, so it is safe to log."""

    rule: str
    start: int
    end: int


class DetailKind(StrEnum):
    """The kinds of personal detail. details.py says how to add one."""

    EMAIL = "email"
    PHONE = "phone"
    ADDRESS = "address"
    BANK_ACCOUNT = "bank_account"
    HOME_PATH = "home_path"
    NAME = "name"
    PROFILE = "profile"
    ID_NUMBER = "id_number"
    BIRTH_DATE = "birth_date"


@dataclass(frozen=True)
class Detail:
    """A personal detail, and where it is in the original text."""

    kind: DetailKind
    value: str = field(repr=False)  # as the recipient would read it
    start: int
    end: int
