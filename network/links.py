"""Signed links for claims, pairing and invitations. A link holds an id and an HMAC of it, so nothing is stored."""

from dataclasses import dataclass

from django.conf import settings
from django.utils.crypto import constant_time_compare, salted_hmac

from network.models.base import ID_BYTES
from network.protocol import signing

PROOF_BYTES = 18


@dataclass(frozen=True)
class SignedLink:
    purpose: str
    id_prefix: str

    def url_for(self, public_id: str) -> str:
        return f"{settings.PUBLIC_URL}/{self.purpose}/{self.code_for(public_id)}"

    def code_for(self, public_id: str) -> str:
        identity = bytes.fromhex(public_id.removeprefix(self.id_prefix))
        return signing.encode(identity + self._proof(identity))

    def id_in(self, code: str) -> str:
        """Return the public id in `code`, or an empty string, which matches no row, if this server did not sign it."""
        raw = signing.decode(code, ID_BYTES + PROOF_BYTES)
        if raw is None or not constant_time_compare(raw[ID_BYTES:], self._proof(raw[:ID_BYTES])):
            return ""
        return self.id_prefix + raw[:ID_BYTES].hex()

    def _proof(self, identity: bytes) -> bytes:
        return salted_hmac(f"chaperone.{self.purpose}", identity, algorithm="sha256").digest()[:PROOF_BYTES]


CLAIM = SignedLink("claim", "agt_")
INVITATION = SignedLink("invite", "inv_")
PAIRING = SignedLink("pair", "par_")
SIGNUP_INVITATION = SignedLink("join", "adm_")
