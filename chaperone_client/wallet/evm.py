"""Encodes USDC's calls and signatures. eth-account and eth-abi do all the cryptography and encoding."""

import re
import secrets
import sys
from typing import Any

from eth_abi.abi import encode
from eth_utils.address import to_checksum_address
from eth_utils.crypto import keccak

from network.protocol.wallet import Authorisation, Chain

# py-ecc, which eth-account brings, raises the limit to 100,000. Deeply nested JSON would then crash the process.
_recursion_limit = sys.getrecursionlimit()
from eth_account import Account  # noqa: E402
from eth_account.messages import SignableMessage, encode_defunct, encode_typed_data  # noqa: E402

sys.setrecursionlimit(_recursion_limit)

TRANSFER = "0x" + keccak(text="Transfer(address,address,uint256)").hex()
AUTHORIZATION_USED = "0x" + keccak(text="AuthorizationUsed(address,bytes32)").hex()

_FIELDS = {
    "from": "address",
    "to": "address",
    "value": "uint256",
    "validAfter": "uint256",
    "validBefore": "uint256",
    "nonce": "bytes32",
}


def new_key() -> bytes:
    return bytes(Account.create().key)


def new_nonce() -> str:
    return "0x" + secrets.token_hex(32)


def address_of(key: bytes) -> str:
    return str(Account.from_key(key).address).lower()


def for_people(address: str) -> str:
    """Return the address in mixed case, the checksum by which wallets notice typing mistakes."""
    return to_checksum_address(address)


def word(text: str) -> str:
    """Return 32 bytes of hexadecimal in lower case, or raise ValueError."""
    if not re.fullmatch("0x[0-9a-f]{64}", text := text.lower()):
        raise ValueError("not 32 bytes in hexadecimal")
    return text


def as_topic(address: str) -> str:
    return f"0x{address[2:]:0>64}"


def as_address(topic: str) -> str:
    return f"0x{topic[-40:]}"


def prove(key: bytes, text: str) -> str:
    """Sign the text as an EIP-191 message."""
    return _sign(key, encode_defunct(text=text))


def prover(text: str, proof: str) -> str | None:
    """Return the address that signed the text, or None if the proof is not a signature."""
    return _signer(encode_defunct(text=text), proof)


def authorise(key: bytes, chain: Chain, *, to: str, value: int, nonce: str, valid_before: int) -> Authorisation:
    """Sign an EIP-3009 authorisation, with which anyone can make this one transfer."""
    terms = {"from": address_of(key), "to": to, "value": value, "validAfter": 0, "validBefore": valid_before}
    terms["nonce"] = nonce
    return Authorisation.model_validate(terms | {"signature": _sign(key, _typed(chain, terms))})


def authoriser(chain: Chain, authorisation: Authorisation) -> str | None:
    return _signer(_typed(chain, authorisation.model_dump(by_alias=True)), authorisation.signature)


def balance_call(address: str) -> str:
    return _call("balanceOf", ["address"], [address])


def state_call(address: str, nonce: str) -> str:
    return _call("authorizationState", ["address", "bytes32"], [address, _bytes(nonce)])


def transfer_call(authorisation: Authorisation) -> str:
    terms, signature = _values(authorisation.model_dump(by_alias=True)), _bytes(authorisation.signature)
    kinds = [*_FIELDS.values(), "uint8", "bytes32", "bytes32"]
    return _call("transferWithAuthorization", kinds, [*terms.values(), signature[64], signature[:32], signature[32:64]])


def transaction(
    key: bytes, chain: Chain, authorisation: Authorisation, *, number: int, gas: int, max_fee: int, tip: int
) -> tuple[str, str]:
    """Sign a transaction that submits the authorisation, and return its hash and its bytes."""
    fees = {"gas": gas, "maxFeePerGas": max_fee, "maxPriorityFeePerGas": tip}
    call = {"to": chain.usdc, "data": transfer_call(authorisation)}
    unsigned: Any = {"chainId": chain.id, "nonce": number, **call, **fees}
    signed = Account.sign_transaction(unsigned, key)
    return signed.hash.to_0x_hex(), signed.raw_transaction.to_0x_hex()


def _typed(chain: Chain, terms: dict[str, Any]) -> SignableMessage:
    domain = {"name": chain.token_name, "version": "2", "chainId": chain.id, "verifyingContract": chain.usdc}
    types = {"TransferWithAuthorization": [{"name": name, "type": kind} for name, kind in _FIELDS.items()]}
    return encode_typed_data(domain, types, _values(terms))


def _values(terms: dict[str, Any]) -> dict[str, Any]:
    read: dict[str, Any] = {"address": str, "uint256": int, "bytes32": _bytes}
    return {name: read[kind](terms[name]) for name, kind in _FIELDS.items()}


def _sign(key: bytes, message: SignableMessage) -> str:
    return str(Account.sign_message(message, key).signature.to_0x_hex())


def _signer(message: SignableMessage, signature: str) -> str | None:
    try:
        return str(Account.recover_message(message, signature=_bytes(signature))).lower()
    except Exception:  # the underlying libraries raise several types for an invalid signature
        return None


def _call(name: str, kinds: list[str], values: list[Any]) -> str:
    return "0x" + (keccak(text=f"{name}({','.join(kinds)})")[:4] + encode(kinds, values)).hex()


def _bytes(text: str) -> bytes:
    return bytes.fromhex(text.removeprefix("0x"))
