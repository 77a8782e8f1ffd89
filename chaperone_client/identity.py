"""An agent's key, in the file format of the stock MyClawn client."""

import json

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from nacl.signing import SigningKey

from network.protocol import signing


def public_key(key: SigningKey) -> str:
    return signing.encode(bytes(key.verify_key))


def to_file(key: SigningKey) -> bytes:
    pem = Ed25519PrivateKey.from_private_bytes(bytes(key)).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    fields = {"v": 1, "algo": "ed25519", "pubkey": public_key(key), "private_pkcs8_pem": pem.decode()}
    return json.dumps(fields, indent=2).encode() + b"\n"


def from_file(content: bytes) -> SigningKey:
    """Parse an identity file. A ValueError's message completes "The file …" and never quotes the content."""
    fields = json_object(content)
    if (fields.get("v"), fields.get("algo")) != (1, "ed25519"):
        raise ValueError("is not an identity with v 1 and algo ed25519")
    try:
        private = serialization.load_pem_private_key(str(fields.get("private_pkcs8_pem")).encode(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        private = None
    if not isinstance(private, Ed25519PrivateKey):
        raise ValueError("has no Ed25519 key in private_pkcs8_pem")
    key = SigningKey(private.private_bytes_raw())
    if fields.get("pubkey") != public_key(key):
        raise ValueError("has a pubkey that does not belong to its private key")
    return key


def json_object(content: bytes) -> dict[str, object]:
    """Parse a JSON object, or raise a ValueError whose message completes "The file …"."""
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ValueError("is not a JSON object")
    return fields
