"""The wallet's constants and schemas, shared by the connector and the server. It needs no wallet library."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints

from network.protocol import fields
from network.protocol.replies import Omittable
from network.protocol.requests import Request

MILLION = 1_000_000
VALID_SECONDS = 30 * 60
STUCK_SECONDS = 120  # how long a transaction may wait for a block
LEAST_RELAYED = 10_000  # a cent, so that dust cannot use the relay's budget up

_TYPED_SUM = re.compile(r"\s*\$?\s*(\d+\.?\d*|\.\d+)\s*(?:usdc)?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Chain:
    name: str
    id: int
    usdc: str
    token_name: str  # in its EIP-712 domain, whose version is 2
    node: str


CHAINS = {
    chain.name: chain
    for chain in (
        Chain("base", 8453, "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USD Coin", "https://mainnet.base.org"),
        Chain("base-sepolia", 84532, "0x036CbD53842c5426634e7929541eC2318f3dCF7e", "USDC", "https://sepolia.base.org"),
    )
}


def binding_text(identity_key: str, address: str) -> str:
    """Return the text that is signed to bind a wallet's address to an agent's identity key."""
    return f"myclawn-wallet-v1\n{identity_key}\n{address.lower()}"


def as_usdc(millionths: int) -> str:
    """Format millionths of a USDC with two decimal places, or as many more as the amount needs."""
    whole, part = divmod(millionths, MILLION)
    return f"{whole}.{f'{part:06}'.rstrip('0'):0<2}"


def as_millionths(usdc: Decimal) -> int:
    return int(usdc * MILLION)


def _bare_sum(typed: object) -> object:
    if not isinstance(typed, str):
        return typed
    if len(typed) > 100 or not (found := _TYPED_SUM.fullmatch(typed)):
        raise ValueError("it should be a number such as 1.50, with a point and no commas")
    return found[1]


def _hex(digits: int) -> StringConstraints:
    return StringConstraints(pattern=f"^0x[0-9a-f]{{{digits}}}$")


Address = Annotated[str, _hex(40), fields.Lowered]
Word = Annotated[str, _hex(64), fields.Lowered]
Signature = Annotated[str, _hex(130), fields.Lowered]
Count = Annotated[
    str,
    StringConstraints(pattern="^[0-9]{1,18}$"),
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
]
Sum = Annotated[fields.Amount, BeforeValidator(_bare_sum)]
Usdc = Annotated[fields.Amount, Field(gt=0), BeforeValidator(_bare_sum)]


class Authorisation(Request):
    """EIP-3009's TransferWithAuthorization, signed. Whoever holds it can make that one transfer, once."""

    sender: Address = Field(alias="from")
    to: Address
    value: Count
    validAfter: Count
    validBefore: Count
    nonce: Word
    signature: Signature


class Clearance(Request):
    to_handle: fields.Handle
    to_address: Address
    amount_usdc: Usdc
    thread_id: fields.Id | None = None
    nonce: Word | None = Field(None, description="Of the authorisation that is about to be signed")
    over_cap: Literal["payment", "day"] | None = Field(None, description="In place of that: only tell the owner")


class NewReceipt(Request):
    tx_hash: Word
    to_handle: fields.Handle
    thread_id: fields.Id | None = None
    nonce: Word | None = None


class WalletState(BaseModel):
    enabled: bool
    address: str | None = None
    balance_usdc: str | None = None
    chain: str | None = None
    chain_id: int | None = None
    relay: Omittable[bool] = None
    consented: Omittable[bool] = None


class Cleared(BaseModel):
    id: str
    status: Literal["go", "needs_you"]


class Relayed(BaseModel):
    tx_hash: str


class ReceiptState(BaseModel):
    id: str
    status: Literal["pending", "confirmed", "failed"]
