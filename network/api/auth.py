"""Authentication of signed requests. The signature is always checked before the body is validated."""

from pydantic import BaseModel, ValidationError

from network.actions.auth import authentication
from network.actors import AgentActor
from network.api.request import AgentRequest
from network.protocol import fields


class Signature:
    openapi_security_schema = {
        "type": "apiKey",
        "in": "header",
        "name": "X-Net-Sig",
        "description": (
            "An Ed25519 signature in unpadded base64url, sent with X-Net-Agent, X-Net-Ts and X-Net-Nonce. It covers "
            "five lines joined by LF: timestamp, nonce, method, path with query, and the body's SHA-256 in hex."
        ),
    }

    def __call__(self, request: AgentRequest) -> AgentActor | bool:
        actor = request.actor
        _ = request.json  # refuses a malformed body, even on routes that do not read it
        return actor


class _Key(BaseModel):
    pubkey: fields.PublicKey


class SignatureOfNewKey(Signature):
    """The signature check for a key that has no agent yet, and so is given in the body."""

    def __call__(self, request: AgentRequest) -> bool:
        signed = request.signed
        try:
            public_key = _Key.model_validate(request.json).pubkey
        except ValidationError:
            raise fields.invalid("pubkey", "It should be 32 bytes in unpadded base64url") from None
        authentication.authenticate_key(signed, public_key, request.address)
        return True
