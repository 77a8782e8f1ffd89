"""This server's key and epoch, by which linked servers know it."""

import secrets

from django.conf import settings
from nacl.signing import SigningKey

from network import policy
from network.actors import Operator
from network.db.transactions import write
from network.federation import schemas
from network.federation.client import NotConnected
from network.federation.signatures import Signer
from network.models import Peer, ServerIdentity
from network.protocol import signing
from network.queries import peers


def turn_on(admin: Operator) -> ServerIdentity:
    """Return the server's identity, which is made at the first call."""
    policy.require_administrator(admin)
    private_key, public_key = _new_key()
    first = {"private_key": private_key, "keys": [{"public_key": public_key}], "epoch": new_epoch()}
    with write():
        return ServerIdentity.objects.get_or_create(pk=1, defaults=first)[0]


def replace_key(admin: Operator) -> ServerIdentity:
    """Make a new key. The old one signs it, so that peers accept it, unless the old one can no longer be decrypted."""
    turn_on(admin)
    private_key, public_key = _new_key()
    with write():
        identity, entry = locked(), {"public_key": public_key}
        if old := signing.decode(identity.private_key, 32):
            vouching = schemas.key_succession(settings.PUBLIC_URL, public_key).encode()
            entry["signature"] = signing.encode(SigningKey(old).sign(vouching).signature)
        identity.private_key, identity.keys = private_key, [*identity.keys, entry][-schemas.MAX_KEYS :]
        identity.save()
        Peer.objects.update(needs_greeting=True)
    return identity


def locked() -> ServerIdentity:
    return ServerIdentity.objects.select_for_update(no_key=True).get()


def signer() -> Signer:
    if not ((identity := peers.identity()) and identity.private_key):
        raise NotConnected("This server's key was encrypted under another secret key. Run `chaperone peers new-key`.")
    return Signer(settings.PUBLIC_URL, identity.private_key)


def new_epoch() -> str:
    return secrets.token_hex(16)


def _new_key() -> tuple[str, str]:
    key = SigningKey.generate()
    return signing.encode(bytes(key)), signing.encode(bytes(key.verify_key))
