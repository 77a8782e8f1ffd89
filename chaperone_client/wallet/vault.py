"""The wallet's files: its key under AES-256-GCM, and its records under an HMAC. One master key guards both."""

import hmac
import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import keyring
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from chaperone_client import identity
from chaperone_client.files import PrivateFolder, damaged
from chaperone_client.profile import WALLET_KEY
from chaperone_client.wallet import evm
from network.protocol.calls import ChaperoneError
from network.protocol.screening.digests import digest_of

MASTER = "wallet-master.key"
KEYCHAIN_SERVICE = "chaperone-wallet"
LOCK, LOCK_SECONDS = "wallet.lock", 90


class Tampered(ChaperoneError):
    def __init__(self, record: str) -> None:
        cure = "Payments have stopped until the owner runs `wallet limits` for this profile, in a terminal."
        super().__init__("tampered", f"The wallet's {record} file has been edited or is missing. {cure}")


@dataclass(frozen=True)
class Vault:
    folder: PrivateFolder
    address: str
    is_in_keychain: bool
    key: bytes = field(repr=False)
    _hmac_key: bytes = field(repr=False)

    @classmethod
    def open(cls, folder: PrivateFolder, first_records: Mapping[str, object]) -> Self:
        """Open the wallet, creating it if none of its files exist. A key that cannot be read is never replaced."""
        if folder.read(WALLET_KEY) is None:
            with folder.locked(LOCK, LOCK_SECONDS):
                if folder.read(WALLET_KEY) is None:
                    if any(folder.read(_file(name)) is not None for name in first_records):
                        cure = "Restore it from a backup, or for a new wallet move every wallet-* file away"
                        raise damaged(folder.path / WALLET_KEY, f"is missing. {cure}")
                    _make_key(folder)
                    for name, record in first_records.items():
                        cls._unlock(folder).write(name, record)
        return cls._unlock(folder)

    def read(self, name: str) -> Any:
        """Return a record's data, or raise Tampered if its file is missing or fails the HMAC."""
        try:
            stored = identity.json_object(self.folder.read(_file(name)) or b"")
        except (ValueError, ChaperoneError):
            raise Tampered(name) from None
        mac = self._mac(name, stored.get("data"))
        if stored.get("v") != 1 or not hmac.compare_digest(ascii(stored.get("hmac")), ascii(mac)):
            raise Tampered(name)
        return stored["data"]

    def write(self, name: str, data: object) -> None:
        self.folder.write(_file(name), _json({"v": 1, "data": data, "hmac": self._mac(name, data)}))

    def set_aside(self, name: str) -> None:
        if (self.folder.path / _file(name)).exists():
            self.folder.rename(_file(name), f"{_file(name)}.replaced-{time.time_ns()}")

    def _mac(self, name: str, data: object) -> str:
        """Return a record's HMAC. It covers the address and the name too, so that no file can stand in for another."""
        covered = json.dumps([self.address, name, data], sort_keys=True)
        return hmac.new(self._hmac_key, covered.encode(), "sha256").hexdigest()

    @classmethod
    def _unlock(cls, folder: PrivateFolder) -> Self:
        try:
            stored = identity.json_object(folder.read(WALLET_KEY) or b"")
            address, is_in_keychain = str(stored["address"]), stored["master"] == "keychain"
            nonce, sealed = (bytes.fromhex(str(stored[name])) for name in ("nonce", "ciphertext"))
            master = bytes.fromhex(_from_keychain(address) if is_in_keychain else _from_file(folder))
            key = AESGCM(_derive(master, b"key")).decrypt(nonce, sealed, address.encode())
            if (stored["v"], stored["key_sha256"]) != (1, digest_of(key)):
                raise ValueError
        except (ValueError, KeyError, InvalidTag):
            raise damaged(folder.path / WALLET_KEY, "cannot be decrypted: it or its master key has changed") from None
        return cls(folder, address, is_in_keychain, key, _derive(master, b"records"))


def _make_key(folder: PrivateFolder) -> None:
    key, master, nonce = evm.new_key(), os.urandom(32).hex(), os.urandom(12)
    address = evm.address_of(key)
    if not (is_in_keychain := _into_keychain(address, master)):
        if folder.read(MASTER) is None:  # an existing master key may open a backup of an earlier key
            folder.write(MASTER, master.encode())
        master = _from_file(folder)
    sealed = AESGCM(_derive(bytes.fromhex(master), b"key")).encrypt(nonce, key, address.encode())
    about = {
        "v": 1,
        "address": address,
        "key_sha256": digest_of(key),
        "master_sha256": digest_of(bytes.fromhex(master)),
        "master": "keychain" if is_in_keychain else "file",
    }
    folder.write(WALLET_KEY, _json(about | {"nonce": nonce.hex(), "ciphertext": sealed.hex()}))


def _into_keychain(address: str, master: str) -> bool:
    try:
        keyring.set_password(KEYCHAIN_SERVICE, address, master)
        return keyring.get_password(KEYCHAIN_SERVICE, address) == master  # some backends silently keep nothing
    except Exception:  # each platform's keychain raises its own types
        return False


def _from_keychain(address: str) -> str:
    try:
        master = keyring.get_password(KEYCHAIN_SERVICE, address)
    except Exception:
        master = None
    if master is None:
        cure = "Unlock that. On Linux, the MCP client must also pass DBUS_SESSION_BUS_ADDRESS on to the connector."
        raise ChaperoneError("keychain_locked", f"The wallet's master key is in the system's keychain. {cure}")
    return master


def _from_file(folder: PrivateFolder) -> str:
    if (master := folder.read(MASTER)) is None:
        raise damaged(folder.path / MASTER, "is missing. Restore it from a backup")
    return master.decode(errors="replace").strip()


def _derive(master: bytes, purpose: bytes) -> bytes:
    return HKDF(hashes.SHA256(), 32, None, b"chaperone-wallet-v1 " + purpose).derive(master)


def _file(record: str) -> str:
    return f"wallet-{record}.json"


def _json(fields: Mapping[str, object]) -> bytes:
    return json.dumps(fields, indent=1).encode() + b"\n"
